import json
from math import inf

import numpy as np
import pandas as pd
import pytest
from figure_checks import assert_fits_a_page

import datascape
from datascape import DatascapeError, DatascapeWarning
from datascape.evaluation.race import ORDER
from datascape.learners.registry import BASELINES

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(150, 3)), columns=list("abc"))
Y = np.where(X.sum(axis=1) + RANDOM.normal(0, 0.3, 150) > 2.2, "gone", "kept")
X = X.assign(plan=RANDOM.choice(["basic", "plus", None], 150), a=X["a"].mask(X.index % 30 == 0))


@pytest.fixture(scope="module")
def result():
    with pytest.warns(DatascapeWarning, match="accuracy misleads"):
        return datascape.recommend(X, Y, budget=inf, jobs=0)


def test_the_report_gives_the_pick_and_what_to_expect(result):
    race, said = result.race, " ".join(str(result).split())
    assert sorted(race.standings.index) == sorted(ORDER) == sorted(BASELINES)
    assert race.finished and race.majority == np.mean(Y == "kept")
    assert race.expected.low < race.expected.value <= race.standings["score"].iloc[0] < race.expected.high
    assert f"use {result.learner}. Expect accuracy of {race.expected.value:.3f}" in said
    assert "Caution: accuracy misleads" in said and "<table" in result._repr_html_()
    stored = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert stored["learner"] == stored["race"]["standings"][0]["learner"] == result.learner
    assert_fits_a_page(result.plot(), 7)


def test_the_printed_lines_build_the_estimator(result):
    names = {}
    exec(str(result).partition("IN SCIKIT-LEARN")[2], names)
    assert repr(names["model"][-1]) == repr(result.estimator[-1])
    assert np.array_equal(names["model"].fit(X, Y).predict(X), result.estimator.fit(X, Y).predict(X))


@pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
def test_the_seed_decides_whatever_the_form_of_the_data_and_the_workers(result, tmp_path):
    X.assign(label=Y).to_parquet(tmp_path / "mine.parquet")
    again = datascape.recommend(tmp_path / "mine.parquet", budget=inf, jobs=2)
    pd.testing.assert_frame_equal(*(each.race.standings.drop(columns="seconds") for each in (again, result)))
    assert again.race.expected == result.race.expected


def test_a_budget_too_small_for_any_fit_says_so():
    with pytest.warns(DatascapeWarning, match="no fit ended within"):
        hurried = datascape.recommend(X, Y, budget=1e-9, jobs=0)
    assert hurried.learner == ORDER[0] and not hurried.race.finished and "no fit ended" in str(hurried)
    assert json.dumps(hurried.to_dict(), allow_nan=False) and hurried.plot().axes


def test_a_class_too_rare_to_judge_is_named():
    with pytest.warns(DatascapeWarning) as caught:
        datascape.recommend(X, X.index < 2, budget=1e-9, jobs=0)
    assert any("a class has only 2 rows" in str(warning.message) for warning in caught)


@pytest.mark.parametrize("budget", [0, -1, np.nan, "soon", None])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(DatascapeError, match="the budget must be"):
        datascape.recommend(X, Y, budget=budget)
