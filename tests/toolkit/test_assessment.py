import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import datascape
from datascape import DatascapeError, DatascapeWarning
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate
from datascape.learners.registry import THESIS_LEARNERS, specify
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.packaged import packaged_run
from datascape.stats.rules import describe_rules, held_out_precision, learn_rules, rules_carry_over


def assess(estimator, **options):
    return datascape.assess(
        estimator, **{"sets": 10, "against": "NB", "progress": False, "jobs": 0} | options
    )


@pytest.fixture(scope="module")
def ours():
    return assess(datascape.learners.C45(), sets=25, against=THESIS_LEARNERS)


def test_our_own_c45_gets_the_stored_scores(ours):
    np.testing.assert_allclose(ours.scores["C45"], ours.scores["C4.5"], rtol=1e-12)
    assert ours.scores["C45"].nunique() > 5
    assert "win" not in set(ours.sets["outcome"])


def test_outcomes_follow_the_gap_to_the_best_rival(ours):
    gap = ours.scores["C45"] - ours.scores[list(THESIS_LEARNERS)].max(axis=1)
    np.testing.assert_allclose(ours.sets["gap"], gap, atol=1e-11)
    assert (ours.sets["outcome"] == "loss").equals(gap < -0.01 - 1e-11)


def test_each_seed_is_tested_on_its_own_sets(ours):
    assert set(ours.sets["seed"].value_counts()) == {5}
    assert set(ours.comparisons) == set(ours.sets["seed"])
    for seed, comparison in ours.comparisons.items():
        assert set(comparison.scores.index) == set(ours.sets.index[ours.sets["seed"] == seed])
        assert comparison.control == "C45"


def test_the_report_in_text_json_and_a_plot(ours):
    assert "only describes" in str(ours)
    record = json.loads(json.dumps(ours.to_dict(), allow_nan=False))
    assert record["outcomes"][-1]["sets"] == len(record["sets"]) == 25
    assert sum(len(dots.get_offsets()) for dots in ours.plot().axes[0].collections[2:]) == 25


def test_a_rivals_name_is_not_taken_and_lower_can_be_better():
    result = assess("NB", against="NB,C4.5", metric="brier")
    np.testing.assert_allclose(result.scores["NB (yours)"], result.scores["NB"], atol=1e-9)
    gap = result.scores[["NB", "C4.5"]].min(axis=1) - result.scores["NB (yours)"]
    np.testing.assert_allclose(result.sets["gap"], gap, atol=1e-11)


def test_a_local_class_that_fails_on_some_sets_is_scored_on_the_rest():
    class Planar(BaseEstimator):
        def fit(self, X, y):
            if X.shape[1] > 2:
                raise ValueError("only two attributes")
            return self

        def predict(self, X):
            return np.zeros(len(X))

    with pytest.warns(DatascapeWarning, match="Planar failed"):
        result = assess(Planar)
    assert (result.sets["outcome"] == "failed").equals(result.sets["seed"] == "pima")
    assert result.comparisons["pima"].ranks.to_dict() == {"NB": 1, "Planar": 2}
    assert all(
        part in " ".join(str(result).split()) for part in ("only two attributes", *result.failures["dataset"])
    )
    assert result.to_dict()["outcomes"][-1]["failed"] == 2


def test_composite_estimators_are_copied_and_score_like_their_core():
    run = packaged_run()
    dataset = run.dataset(run.collection("S1")["rows"].idxmin())
    fitted = GaussianNB().fit([[0], [1]], ["a", "b"])
    search = GridSearchCV(make_pipeline(StandardScaler(), fitted), {"gaussiannb__priors": [None]}, cv=2)
    specs = [specify(model) for model in (fitted, search.estimator, search)]
    scores = evaluate([dataset], specs, Protocol(folds=2)).groupby("learner")["accuracy"].mean()
    assert list(scores.index) == ["GaussianNB", "GridSearchCV", "Pipeline"] and scores.nunique() == 1
    assert list(fitted.classes_) == ["a", "b"] and not hasattr(specs[0].estimator, "classes_")


@pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
@pytest.mark.parametrize(
    ("estimator", "options", "cause"),
    [
        (LinearRegression(), {}, "not a classifier"),
        (3, {}, "not a scikit-learn estimator"),
        (make_pipeline(SVC(C=-1)), {}, "'C'"),
        (GridSearchCV, {}, "GridSearchCV cannot be built"),
        (DummyClassifier(strategy="constant"), {}, "no score on any data set"),
        (SVC(), {"sets": 3}, "at least 10"),
        (SVC(), {"against": "J48"}, "no scores of 'J48'"),
        (SVC(), {"metric": "speed"}, "no scores by 'speed'"),
        (SVC(), {"metric": "brier", "against": "NB,SMO"}, "no probabilities of SMO"),
        (SVC(), {"margin": -1}, "margin"),
        (SVC(), {"scaling": "log"}, "unknown scaling"),
    ],
)
def test_bad_arguments_are_named(estimator, options, cause):
    with pytest.raises(DatascapeError, match=cause):
        assess(estimator, **options)


def made_up_sets(competent):
    rng = np.random.default_rng(0)
    sets = pd.DataFrame(rng.random((300, len(THESIS_MEASURES))), columns=THESIS_MEASURES).assign(
        seed=np.resize(list("abcde"), 300)
    )
    sets["competent"] = competent(sets, rng)
    return sets.assign(outcome=np.where(sets["competent"], "win", "loss"), rival_competent=False)


def test_a_planted_rule_is_found_and_carries_over():
    sets = made_up_sets(lambda sets, _: (sets["F3"] > 0.5) & (sets["T1"] <= 0.6))
    (rule,) = describe_rules(sets)["rule"]
    assert sets.eval(rule).equals(sets["competent"])
    held_out = held_out_precision(sets)
    assert held_out.iloc[-1]["precision"] > 0.9 and rules_carry_over(held_out)


def test_a_threshold_keeps_the_digits_that_it_needs():
    measures = pd.DataFrame({"F4": [0.9996] * 20 + [1.0] * 20})
    (rule,) = learn_rules(measures, np.arange(40) >= 20)
    assert str(rule) == "F4 > 0.9998"


def test_rules_that_only_recognise_the_seed_do_not_carry_over():
    sets = made_up_sets(lambda sets, _: sets["seed"].isin(["a", "b"]))
    sets["T2"] += 10 * sets["competent"]
    held_out = held_out_precision(sets)
    assert held_out.iloc[-1]["precision"] == held_out.iloc[-1]["base_rate"] == 1
    assert not rules_carry_over(held_out)


@pytest.mark.parametrize(("hits", "verdict"), [(11, False), (15, True)])
def test_a_precision_that_luck_could_give_does_not_carry_over(hits, verdict):
    seeds = {"sets": 60, "covered": 20, "precision": hits / 20, "base_rate": 0.5}
    assert rules_carry_over(pd.DataFrame(seeds, index=[*"abcde", "all"])) is verdict


def test_a_held_out_seed_has_no_say_in_its_rules():
    sets = made_up_sets(lambda sets, _: (sets["F3"] > 0.5) != (sets["seed"] == "a"))
    assert held_out_precision(sets).set_index("seed").at["a", "precision"] < 0.1
