"""The toolkit's `Design` in words, as text and as JSON."""

from typing import Any

from datascape.generation.recipes.objectives import TEST_ROWS
from datascape.generation.recipes.recipe import Recipe
from datascape.reports.text import counted, json_records, paragraph, section, text_table

BOUNDARIES = {
    "linear": "linear",
    "clustered": "clustered",
    "rules": "rule-like",
    "smooth": "smooth",
    "interacting": "interacting",
}
# A boundary that decides fewer rows than this is not worth a word.
_SLIGHT = 0.05


def _joined(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def described(recipe: Recipe) -> str:
    """What a recipe is made of, in a few sentences."""
    kinds = [f"{recipe.nominal} nominal"] * bool(recipe.nominal)
    kinds += [counted(recipe.counts, "count")] * bool(recipe.counts)
    relevant = {1: "only the first matters", recipe.attributes: "all matter"}
    said = [
        f"It has {recipe.rows:,} rows and {counted(recipe.attributes, 'attribute')}"
        + (f" ({', '.join(kinds)})" if kinds else "")
        + f", of which {relevant.get(recipe.relevant, f'the first {recipe.relevant} matter')}"
        + (", the first by far the most." if recipe.focus > 1.2 and recipe.relevant > 2 else "."),
        f"The largest of its {len(recipe.classes)} classes holds {max(recipe.class_shares):.0%} of the rows.",
    ]
    deciding = [BOUNDARIES[name] for name, share in recipe.boundaries.items() if share >= _SLIGHT]
    if deciding:
        main, *rest = deciding
        said.append(f"The boundary is {f'mainly {main}, and in part {_joined(rest)}' if rest else main}.")
    else:
        said.append("The attributes seldom change which class is likeliest.")
    traits = {
        f"{'strongly ' * (recipe.correlation > 0.7)}correlated": recipe.correlation > 0.3,
        f"{'heavily ' * (recipe.skew > 1.5)}skewed": recipe.skew > 0.5,
        f"missing in {recipe.gaps:.0%} of the cells": recipe.gaps >= 0.005,
    }
    if present := [trait for trait, holds in traits.items() if holds]:
        said.append(f"The attributes are {_joined(present)}.")
    if recipe.noise >= 0.005:
        said.append(f"{recipe.noise:.0%} of the rows get their class at random.")
    return " ".join([*said, f"No classifier can err on fewer than {recipe.bayes_error:.1%} of fresh rows."])


def _duel(result: Any, recipe: Recipe) -> str:
    accuracies = result.accuracies.loc[recipe.name].dropna()
    lead = result.wishes.set_index(["recipe", "wish"]).loc[recipe.name, "lead"]
    first, second = (f"{name} {share:.1%}" for name, share in accuracies.mean().items())
    return (
        f"Accuracy on {counted(len(accuracies), 'fresh draw')}, each with {recipe.rows:,} rows to learn from "
        f"and {TEST_ROWS:,} to test on: {first}, {second}. That is a lead of {100 * lead['mean']:.1f} points "
        f"(95% interval {100 * lead['low']:.1f} to {100 * lead['high']:.1f}), so the wish for "
        f"{100 * lead['wanted']:.0f} is {'met' if lead['met'] else 'not met'}."
    )


def misses(result: Any) -> list[str]:
    def miss(row: Any) -> str:
        if row.wish == "lead":
            return f"the lead is {100 * row.mean:.1f} points for {100 * row.wanted:.0f}"
        return f"{row.wish} is {row.mean:.3g} for {row.wanted:.3g}"

    return [
        f"{name} does not meet every wish: on fresh draws, {_joined(list(map(miss, rows.itertuples())))}"
        for name, rows in result.wishes[~result.wishes["met"]].groupby("recipe")
    ]


def as_text(result: Any) -> str:
    columns = {"wish": ("Measure", ""), "wanted": ("Wanted", ".3f"), "mean": ("Mean of fresh draws", ".3f")}
    columns |= {"sd": ("SD", ".3f"), "verdict": ("", "")}
    wishes = result.wishes.assign(verdict=result.wishes["met"].map({True: "met", False: "NOT MET"}))
    sections = []
    for recipe in result:
        parts = [paragraph(described(recipe))]
        if len(measures := wishes[(wishes["recipe"] == recipe.name) & (wishes["wish"] != "lead")]):
            parts.append(text_table(measures, columns))
        if result.accuracies is not None:
            parts.append(paragraph(_duel(result, recipe)))
        sections.append(section(recipe.name, "\n\n".join(parts)))
    return "\n\n".join(sections)


def as_dict(result: Any) -> dict[str, Any]:
    return {
        "recipes": [recipe.to_dict() for recipe in result],
        "descriptions": [described(recipe) for recipe in result],
        "wishes": json_records(result.wishes),
        "accuracies": [] if result.accuracies is None else json_records(result.accuracies.reset_index()),
    }
