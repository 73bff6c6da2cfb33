from dataclasses import replace
from hashlib import md5

import pandas as pd
import pytest

import datascape
from datascape.cli import main

DESIGNED = datascape.collection("designed")
RECIPES = list(DESIGNED.recipes.values())


def test_the_collection_spans_what_real_tables_have():
    table = pd.DataFrame([vars(recipe) for recipe in RECIPES])
    classes = table["class_shares"].map(len)
    assert len(set(RECIPES)) == len(DESIGNED) == 300
    assert (table["attributes"].min(), table["attributes"].max(), classes.min(), classes.max()) == (
        2,
        100,
        2,
        10,
    )
    traits = [
        "linear",
        "clustered",
        "rules",
        "smooth",
        "interacting",
        "noise",
        "nominal",
        "counts",
        "skew",
        "correlation",
        "gaps",
    ]
    assert (table[traits] > 0).any().all() and (table[traits] == 0).any().all()


def test_half_of_the_real_families_shaped_it():
    real, shaping = set(datascape.collection("ucipp").families.values()), set(DESIGNED.families.values())
    assert shaping < real and len(shaping) == len(real) // 2


@pytest.mark.parametrize("recipe", RECIPES[1::100], ids=lambda recipe: recipe.name)
def test_the_stored_bayes_error_is_the_recipes_own(recipe):
    assert replace(recipe).bayes_error == pytest.approx(recipe.bayes_error, abs=1e-4)


def test_a_recipe_is_sampled_by_its_name(tmp_path):
    assert main(["sample", "designed-002", "-o", str(tmp_path / "rows.parquet")]) == 0
    assert datascape.read(tmp_path / "rows.parquet").X.equals(DESIGNED["designed-002"].X)


@pytest.mark.filterwarnings("ignore:filled")
def test_an_audit_fills_empty_cells_from_it(monkeypatch):
    some = replace(DESIGNED, families=dict(list(DESIGNED.families.items())[:30]))
    monkeypatch.setattr("datascape.toolkit.auditing.empty_cells.collection", lambda name: some)
    before = datascape.audit("pima", fill_from="designed")
    after = datascape.audit(["pima", *before.fillers(3)])
    assert set(before.gaps.index) <= set(DESIGNED.names)
    assert after.coverage["yours"] == before.coverage["yours"] + 3


def test_its_problems_are_those_of_the_release(monkeypatch):
    monkeypatch.setattr("numpy.random.default_rng", None)
    drawn = (replace(recipe).sample() for recipe in RECIPES[::15])
    digests = [md5(each.X.join(each.y).to_csv().encode()).hexdigest() for each in drawn]
    assert md5("".join(digests).encode()).hexdigest() == "41c4c86c2f5ba3eb72e87ad37d2f4837"
