import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import datascape
from datascape import DatascapeError
from datascape.generation.recipes.genome import GENES, decode, shape_of
from datascape.generation.recipes.recipe import Recipe

EVEN = (0.5, 0.5)
MIXED = Recipe(
    300, 8, 5, (0.6, 0.3, 0.1), linear=2, clustered=3, rules=4, smooth=2, interacting=3, detail=0.5,
    focus=0.5, noise=0.1, nominal=2, levels=5, counts=2, skew=1.5, correlation=0.6, redundancy=0.5, gaps=0.1,
    structure=7,
)  # fmt: skip
DRAWN = MIXED.to_dict()["drawn"]


@pytest.mark.parametrize(("apart", "share", "correlation"), [(1, 0.5, 0), (3, 0.5, 0.8), (2, 0.85, 0.4)])
def test_bayes_error_of_two_normal_classes(apart, share, correlation):
    recipe = Recipe(100, 4, 3, (share, 1 - share), clustered=apart, correlation=correlation, redundancy=0.5)
    shift = np.log(share / (1 - share)) / apart
    exact = share * stats.norm.cdf(-apart / 2 - shift) + (1 - share) * stats.norm.cdf(-apart / 2 + shift)
    assert recipe.bayes_error == pytest.approx(exact, abs=0.004)


@pytest.mark.parametrize("slope", [1, 4, 20])
def test_bayes_error_of_a_logistic_boundary(slope):
    exact = 2 * integrate.quad(lambda z: special.expit(-slope * z) * stats.norm.pdf(z), 0, 10)[0]
    assert Recipe(100, 3, 3, EVEN, linear=slope, skew=2).bayes_error == pytest.approx(exact, abs=0.004)


def test_bayes_error_of_noise_and_of_no_signal():
    assert Recipe(100, 2, 2, (0.25,) * 4, clustered=50, noise=0.2).bayes_error == pytest.approx(
        0.15, abs=1e-3
    )
    assert Recipe(100, 2, 2, (0.7, 0.2, 0.1)).bayes_error == pytest.approx(0.3, abs=1e-3)


def test_a_missing_value_costs_what_it_hides():
    recipe = Recipe(100, 1, 1, EVEN, clustered=50, gaps=0.3)
    assert recipe.bayes_error == pytest.approx(0.3 / 2, abs=0.01)


def test_counting_the_cells_of_a_nominal_problem_gives_its_bayes_error():
    recipe = replace(MIXED, attributes=3, relevant=3, nominal=3, counts=0, levels=3)
    drawn = recipe.sample(200_000)
    counts = pd.crosstab([drawn.X[name].cat.codes for name in drawn.X], drawn.y)
    assert 1 - counts.max(axis=1).sum() / len(drawn) == pytest.approx(recipe.bayes_error, abs=0.004)


def test_the_posterior_reaches_the_bayes_error_and_a_learner_only_nears_it():
    train, test = MIXED.sample(5000, 1), MIXED.sample(20_000, 2)
    best = (MIXED.posterior(20_000, 2).idxmax(axis=1) != test.y).mean()
    model = HistGradientBoostingClassifier(max_iter=40, random_state=0).fit(train.X, train.y)
    assert best == pytest.approx(MIXED.bayes_error, abs=0.01)
    assert best < 1 - model.score(test.X, test.y) < best + 0.1


def test_a_draw_has_the_shape_that_the_recipe_states():
    drawn = MIXED.sample(20_000)
    numbers = drawn.X.loc[:, ~drawn.nominal]
    assert (len(MIXED.sample()), drawn.X.shape[1], drawn.nominal.sum()) == (300, 8, 2)
    assert (numbers.fillna(0) % 1 == 0).all().sum() == 2
    assert numbers.skew().max() > 1
    assert drawn.X.isna().to_numpy().mean() == pytest.approx(0.1, abs=0.01)
    assert list(drawn.y.value_counts(normalize=True)) == pytest.approx(MIXED.class_shares, abs=0.025)


def test_irrelevant_attributes_are_correlated_but_tell_nothing():
    drawn = Recipe(20_000, 6, 3, EVEN, clustered=4, correlation=0.9).sample()
    links = drawn.X.assign(y=drawn.y.cat.codes).corr().abs()
    assert links.iloc[3:6, [0, 1, 2, 6]].max().max() < 0.03
    assert links.iloc[3, 4:6].max() > 0.3


@pytest.mark.parametrize(
    ("kind", "linear_suffices", "tree_suffices"),
    [("linear", True, False), ("rules", False, True), ("smooth", False, False), ("interacting", False, True)],
)
def test_each_boundary_is_of_its_kind(kind, linear_suffices, tree_suffices):
    recipe = Recipe(2000, 5, 5, EVEN, detail=0.6, **{kind: 100})
    train, test = recipe.sample(), recipe.sample(random_state=1)
    models = LogisticRegression(C=100), DecisionTreeClassifier(random_state=0)
    excess = [1 - model.fit(train.X, train.y).score(test.X, test.y) - recipe.bayes_error for model in models]
    assert [value < 0.03 for value in excess] == [linear_suffices, tree_suffices]
    assert list(recipe.boundaries.index) == [kind]


def test_the_seed_alone_decides_the_rows():
    first, other = MIXED.sample(50, 3), MIXED.sample(50, 4)
    again = pickle.loads(pickle.dumps(MIXED)).sample(50, 3)
    assert first.X.equals(again.X) and first.y.equals(again.y)
    assert first.X.merge(other.X).empty


def test_any_genome_gives_a_problem_within_the_span():
    random = np.random.default_rng(0)
    corners = [np.zeros(len(GENES)), np.ones(len(GENES))]
    recipes = [decode(genes, {}, 0) for genes in [*corners, *random.beta(0.4, 0.4, (25, len(GENES)))]]
    assert [(each.attributes, len(each.classes)) for each in recipes[:2]] == [(2, 2), (100, 10)]
    for recipe in recipes:
        chances = recipe.posterior(2000)
        assert np.allclose(chances.sum(axis=1), 1)
        assert list(chances.mean()) == pytest.approx(recipe.class_shares, abs=0.06)


def test_the_shape_of_a_draw_is_that_of_its_recipe():
    shape = shape_of(MIXED.sample(3000))
    assert (shape["rows"], shape["attributes"], shape["nominal"]) == (3000, 8, 2)
    assert shape["gaps"] == pytest.approx(MIXED.gaps, abs=0.01)


@pytest.mark.parametrize("suffix", ["csv", "arff", "parquet"])
def test_a_draw_comes_back_from_its_file(tmp_path, suffix):
    datascape.write(drawn := MIXED.sample(), tmp_path / f"rows.{suffix}")
    assert datascape.measure(tmp_path / f"rows.{suffix}").equals(datascape.measure(drawn))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recipe_comes_back_from_its_file_however_it_is_saved(tmp_path, encoding):
    (path := tmp_path / "recipe.json").write_text(MIXED.to_json(), encoding=encoding, newline="\r\n")
    assert Recipe.load(path) == MIXED


def test_a_stored_recipe_is_the_same_problem_without_drawing_it_again(tmp_path, monkeypatch):
    MIXED.save(tmp_path / "recipe.json")
    monkeypatch.setattr("datascape.generation.recipes.recipe.lay_out", None)
    monkeypatch.setattr(np.random, "default_rng", None)
    stored = replace(Recipe.load(tmp_path / "recipe.json"), name="other", rows=50)
    assert pickle.loads(pickle.dumps(stored)).sample().digest == MIXED.sample(50).digest
    assert stored.posterior().to_numpy() == pytest.approx(MIXED.posterior(50).to_numpy(), abs=1e-12)


@pytest.mark.parametrize("edit", [{"linear": 50}, {"structure": 8}, {"attributes": 9}])
def test_an_edited_field_outranks_what_was_drawn(edit):
    edited = Recipe.from_dict(MIXED.to_dict() | edit).sample()
    assert edited.digest == replace(MIXED, **edit).sample().digest != MIXED.sample().digest


def test_an_edited_recipe_states_its_true_bayes_error():
    assert Recipe.from_dict(MIXED.to_dict() | {"noise": 1}).bayes_error == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "no recipe"),
        ({"format_version": 3}, "version '3' is unknown"),
        ({"drawn": []}, '"drawn" is damaged'),
        ({"drawn": DRAWN | {"centres": [[1.0]]}}, '"drawn" is damaged'),
        ({"drawn": DRAWN | {"weights": [1, float("nan"), 1]}}, '"drawn" is damaged'),
        ({"code": "import os"}, "unknown field 'code'"),
        ({"rows": "many"}, "rows must be a whole number"),
        ({"rows": True}, "rows must be a whole number"),
        ({"attributes": 10**9}, "from 1 to 500"),
        ({"noise": float("nan")}, "noise must be a number from 0 to 1"),
        ({"relevant": 9}, "only 8 attributes"),
        ({"class_shares": [1]}, "2 to 50 shares"),
        ({"class_shares": [0.9, 0.9]}, "add up to 1"),
        ({"class_shares": [1, 0]}, "each of class_shares"),
        ({"bayes_error": "low"}, "bayes_error must be a number"),
        ({"name": 3}, "name must be text"),
        ({"rows": None}, "lacks rows"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_cause(tmp_path, change, cause):
    record = {key: value for key, value in (MIXED.to_dict() | change).items() if value is not None}
    (path := tmp_path / "bad.json").write_text(json.dumps(record))
    with pytest.raises(DatascapeError, match=f"bad.json: .*{cause}"):
        Recipe.load(path)


@pytest.mark.parametrize(
    "content", [b"", b"a,b\n1,2", b"\xff\xfe\x00", b"[" * 50_000, b" " * 200_000, b"[1]"], ids=len
)
def test_another_file_is_no_recipe(tmp_path, content):
    (path := tmp_path / "other").write_bytes(content)
    with pytest.raises(DatascapeError, match="no recipe"):
        Recipe.load(path)


@pytest.mark.parametrize(("rows", "cause"), [(0, "at least 1"), (2.5, "whole number"), (10**9, "limit")])
def test_an_impossible_number_of_rows_is_refused(rows, cause):
    with pytest.raises(DatascapeError, match=cause):
        MIXED.sample(rows)


def test_interacting_attributes_tell_nothing_alone():
    recipe = Recipe(5000, 2, 2, EVEN, interacting=100)
    drawn = recipe.sample()
    assert recipe.bayes_error < 0.05
    for name in drawn.X:
        shares = drawn.y.cat.codes.groupby(pd.qcut(drawn.X[name], 4), observed=True).mean()
        assert list(shares) == pytest.approx([0.5] * 4, abs=0.05)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_recipe_gives_the_rows_that_its_release_gave(monkeypatch, version):
    monkeypatch.setattr(np.random, "default_rng", None)
    stored = Path(__file__).with_name("format-1")
    recipe = Recipe.load(stored.with_name(f"format-{version}") / "recipe.json")
    drawn, rows = recipe.sample(40, random_state=1), pd.read_csv(stored / "rows.csv", na_values="?")
    pd.testing.assert_frame_equal(drawn.X.join(drawn.y).astype(rows.dtypes), rows, atol=2e-6)
    assert recipe.bayes_error == json.loads((stored / "recipe.json").read_text())["bayes_error"]
