import json
import warnings
from functools import partial
from math import inf

import numpy as np
import pandas as pd
import pytest
from figure_checks import assert_fits_a_page

import datascape
from datascape import DatascapeError, DatascapeWarning
from datascape.evaluation.race import ORDER
from datascape.learners.registry import UNTUNED

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(150, 3)), columns=list("abc"))
Y = np.where(X.sum(axis=1) + RANDOM.normal(0, 0.3, 150) > 2.2, "gone", "kept")
X = X.assign(plan=RANDOM.choice(["basic", "plus", None], 150), a=X["a"].mask(X.index % 30 == 0))


@pytest.fixture(scope="module")
def result():
    with pytest.warns(DatascapeWarning, match="accuracy misleads"):
        return datascape.recommend(X, Y, budget=inf, metric="accuracy", jobs=0)


@pytest.fixture
def quick(monkeypatch):
    """`recommend` among two cheap learners."""
    monkeypatch.setattr("datascape.evaluation.race.ORDER", ("kNN", "Logistic"))
    with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
        yield partial(datascape.recommend, budget=inf, jobs=0)


def patients():
    """Forty of them, each with six near copies of a row, and a class that nothing foretells."""
    random, who = np.random.default_rng(0), np.random.default_rng(1).permutation(240) // 6
    X = pd.DataFrame(
        random.normal(size=(40, 5))[who] + random.normal(0, 0.05, (240, 5)), columns=list("abcde")
    )
    return X.assign(patient=[f"p{each}" for each in who]), who % 2


def test_the_report_gives_the_pick_and_what_to_expect(result):
    race, said = result.race, " ".join(str(result).split())
    assert sorted(race.standings.index) == sorted(ORDER) == sorted(UNTUNED)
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
    again = datascape.recommend(tmp_path / "mine.parquet", budget=inf, metric="accuracy", jobs=2)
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


def test_units_that_are_found_are_kept_apart_with_the_shuffled_score_beside(quick):
    X, y = patients()
    found, given = quick(X, y), quick(X, y, groups="patient")
    assert found.race.expected.value < 0.7 < 0.9 < quick(X, y, independent=True).race.expected.value
    assert found.race.expected.high - found.race.expected.low > 0.25
    assert f"shuffled it scores {found.race.beside['shuffled']:.3f}" in " ".join(str(found).split())
    assert "'patient'" in str(found) and "patient" not in found.code
    assert given.race.expected == found.race.expected and not given.race.beside
    assert len(found.estimator.fit(X, y).predict(X[:3])) == 3


def test_skewed_classes_get_a_learner_that_finds_the_small_one(quick):
    random = np.random.default_rng(0)
    X = random.normal(size=(1000, 2))
    y = X[:, 0] + random.normal(0, 1.5, 1000) > 2.8
    result = quick(X, y)
    assert result.race.metric == "balanced_accuracy" and "judged by balanced accuracy" in result.notes[0]
    assert result.estimator.fit(X, y).predict(X)[y].mean() > 0.6
    assert quick(X, np.where(np.arange(1000) < 2, 2, X[:, 0] > 0)).race.metric == "accuracy"


def test_the_score_without_a_strong_predictor_stands_beside_the_headline(quick):
    random = np.random.default_rng(0)
    y = random.integers(0, 2, 200)
    result = quick(pd.DataFrame({"noise": random.normal(size=200), "sign": random.normal(4 * y)}), y)
    assert (
        result.strong == ["sign"] and result.race.beside["without"] < 0.6 < 0.9 < result.race.expected.value
    )
    assert f"scores {result.race.beside['without']:.3f}" in " ".join(str(result).split())


def test_a_pick_with_only_margins_is_calibrated_for_a_metric_of_probabilities(quick, monkeypatch):
    monkeypatch.setattr("datascape.evaluation.race.ORDER", ("RBFSVM",))
    result = quick(X, Y, metric="log_loss")
    assert result.race.expected.value < 0.5 and "calibrated" in str(result)
    assert result.estimator.fit(X, Y).predict_proba(X).shape == (150, 2)
