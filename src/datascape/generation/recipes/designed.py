"""The collection `designed`, which scripts/shape-designed makes. To stay small, it holds no `drawn`."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from datascape.generation.recipes.recipe import Recipe

DESIGNED = Path(__file__).with_name("designed.json")


@cache
def _entries() -> list[dict[str, Any]]:
    return json.loads(DESIGNED.read_bytes())


@cache
def designed_recipes() -> dict[str, Recipe]:
    recipes = {}
    for entry in _entries():
        recipe = Recipe.from_dict(entry["recipe"])
        # Working out 300 of them again would take a minute.
        vars(recipe)["bayes_error"] = entry["recipe"]["bayes_error"]
        recipes[recipe.name] = recipe
    return recipes


def designed_families() -> dict[str, str]:
    """By recipe, the family of ucipp that shaped it. No other family had any say."""
    return {entry["recipe"]["name"]: entry["family"] for entry in _entries()}
