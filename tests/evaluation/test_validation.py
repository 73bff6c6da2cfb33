import os
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from naive_learners import random_problem
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_info

from datascape import DatascapeError, DatascapeWarning, Dataset
from datascape.evaluation.metrics import METRICS
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate, evaluate_split
from datascape.learners import C45, PART, IBk, NaiveBayes
from datascape.learners.registry import BUILT_IN, LearnerSpec, specify

THREE_FOLDS = Protocol(folds=3)


class Moody(ClassifierMixin, BaseEstimator):
    """Answers 0, unless it is told to misbehave."""

    def __init__(self, mood="calm"):
        self.mood = mood

    def fit(self, X, y):
        if self.mood == "fails" or (self.mood == "fails on odd" and len(y) % 2):
            raise RuntimeError("out of\nluck")
        if self.mood == "counts threads":
            raise RuntimeError(max(pool["num_threads"] for pool in threadpool_info()))
        X[:] = 0
        return self

    def predict(self, X):
        return np.full(len(X), 7 if self.mood == "invents" else 0)


class MoodyTree(C45):
    def fit(self, X, y):
        raise RuntimeError("my own fit")


def moody(mood):
    return LearnerSpec(mood, "moody:Moody", {"mood": mood})


@pytest.fixture(autouse=True)
def importable_moody(monkeypatch):
    monkeypatch.setitem(sys.modules, "moody", SimpleNamespace(Moody=Moody, MoodyTree=MoodyTree))


def specs(*names):
    return [LearnerSpec.from_config(name) for name in names]


def blobs(sizes=(30, 30), name="blobs", gap=1.5):
    classes = np.repeat(range(len(sizes)), sizes)
    X = np.random.default_rng(0).normal(size=(len(classes), 2)) + gap * classes[:, None]
    return Dataset(pd.DataFrame(X, columns=["a", "b"]), pd.Series(classes, dtype="category"), name)


def peer_scores(model, data, scoring, protocol=THREE_FOLDS):
    y = data.y.cat.codes.to_numpy()
    folds = [(split.train, split.test) for split in protocol.splits(data)]
    return cross_validate(model, data.X, y, cv=folds, scoring=scoring)


def test_the_table_has_a_row_per_set_learner_and_fold():
    scores = evaluate([blobs(name="p"), blobs(name="q")], specs("NB", "RT"), THREE_FOLDS, ["auc", "kappa"], 0)
    assert list(scores) == ["dataset", "learner", "protocol", "repeat", "fold", "auc", "kappa", "error"]
    expected = [[d, learner, "kfold", 0, f] for d in "pq" for learner in ("NB", "RT") for f in range(3)]
    assert scores.iloc[:, :5].to_numpy().tolist() == expected
    assert scores["error"].isna().all()
    assert evaluate([], specs("NB"), THREE_FOLDS, ["auc", "kappa"], 0).dtypes.equals(scores.dtypes)


@pytest.mark.parametrize(
    ("name", "model"), [("C4.5", C45()), ("PART", PART()), ("IB3", IBk(3)), ("NB", NaiveBayes())]
)
def test_the_fast_path_scores_as_the_public_classifier_does(name, model):
    frame, labels, _, _ = random_problem(4, n_rows=120)
    data = Dataset(frame, pd.Series(labels, dtype="category"))
    scores = evaluate([data], specs(name), THREE_FOLDS, ["accuracy", "log_loss"], 0)
    expected = peer_scores(model, data, ["accuracy", "neg_log_loss"])
    np.testing.assert_allclose(scores["accuracy"], expected["test_accuracy"])
    np.testing.assert_allclose(scores["log_loss"], -expected["test_neg_log_loss"])


def test_in_the_thesiss_runs_auc_uses_the_margin_and_brier_the_answer():
    published = Protocol(folds=3, by_name=True)
    scores = evaluate([blobs()], specs("SMO"), published, METRICS, 0)
    expected = peer_scores(
        make_pipeline(MinMaxScaler(), SVC(kernel="linear")), blobs(), ["accuracy", "roc_auc"], published
    )
    np.testing.assert_allclose(scores["accuracy"], expected["test_accuracy"])
    np.testing.assert_allclose(scores["auc"], expected["test_roc_auc"])
    np.testing.assert_allclose(scores["brier"], 1 - scores["accuracy"])


@pytest.mark.parametrize(
    ("name", "params", "model"),
    [
        ("RT", {}, DecisionTreeClassifier(criterion="entropy", max_features=3)),
        ("WekaRF", {"n_estimators": 4}, RandomForestClassifier(criterion="entropy", max_features=3)),
    ],
)
def test_random_trees_score_as_in_scikit_learn_and_a_given_seed_is_kept(name, params, model):
    data = blobs((40, 40, 40), gap=1)
    data.X[list("cde")] = np.random.default_rng(1).normal(size=(120, 3))
    params = {**params, "random_state": 5}
    scores = evaluate([data], [LearnerSpec.from_config(name, {"params": params})], THREE_FOLDS, METRICS)
    expected = peer_scores(
        make_pipeline(MinMaxScaler(), model.set_params(**params)), data, ["accuracy", "roc_auc_ovr"]
    )
    np.testing.assert_allclose(scores["accuracy"], expected["test_accuracy"])
    np.testing.assert_allclose(scores["auc"], expected["test_roc_auc_ovr"])


@pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
def test_every_built_in_learner_learns_from_categories_missing_values_and_three_classes():
    data = blobs((40, 40, 40), gap=5)
    data.X["colour"] = pd.Categorical(["red", "green", "blue", None] * 30)
    data.X.loc[::15, "a"] = np.nan
    smaller = dict.fromkeys(["RF", "WekaRF", "ExtraTrees"], {"params": {"n_estimators": 10}})
    learners = [LearnerSpec.from_config(name, smaller.get(name)) for name in BUILT_IN]
    scores = evaluate([data], learners, THREE_FOLDS, METRICS, 0)
    assert scores[list(METRICS)].notna().all(axis=None)
    assert scores.groupby("learner")["accuracy"].mean().min() > 0.6


@pytest.mark.filterwarnings("ignore:vandal gave no probabilities")
def test_scores_depend_on_the_seed_but_not_on_company_or_on_other_metrics():
    data = blobs(gap=0.5)
    alone = evaluate([data], specs("RT"), THREE_FOLDS, ["accuracy"], 1)
    vandal = LearnerSpec("vandal", "moody:Moody", scaling="range")
    crowd = evaluate([blobs(name="other"), data], [vandal, *specs("Bagging", "RT")], THREE_FOLDS, METRICS, 1)
    pd.testing.assert_frame_equal(crowd[alone.columns].tail(3).reset_index(drop=True), alone)
    assert not evaluate([data], specs("RT"), THREE_FOLDS, ["accuracy"], 2).equals(alone)


def test_a_classifier_that_needs_positive_input_gets_it():
    spec = LearnerSpec.from_config("mine", {"class": "sklearn.naive_bayes:ComplementNB"})
    assert evaluate([blobs()], [spec], THREE_FOLDS)["error"].isna().all()


def test_a_pipeline_can_be_written_in_the_config():
    steps = [["tree", {"class": "datascape.learners:C45"}]]
    spec = LearnerSpec.from_config("mine", {"class": "sklearn.pipeline:Pipeline", "params": {"steps": steps}})
    mine, built_in = (evaluate([blobs()], [one], THREE_FOLDS)["accuracy"] for one in (spec, *specs("C4.5")))
    assert mine.equals(built_in)


def test_a_subclass_of_ours_is_fitted_by_its_own_method():
    with pytest.warns(DatascapeWarning, match="my own fit"):
        evaluate([blobs()], [LearnerSpec("mine", "moody:MoodyTree")], THREE_FOLDS)


def test_a_failed_fit_is_recorded_and_the_rest_go_on():
    with pytest.warns(DatascapeWarning, match="failed in 2 fit.*blobs: RuntimeError: out of luck"):
        scores = evaluate([blobs((31, 30))], [moody("fails on odd"), *specs("NB")], THREE_FOLDS)
    assert scores["error"].dropna().tolist() == ["RuntimeError: out of luck"] * 2
    assert scores["accuracy"].isna().equals(scores["error"].notna())


@pytest.mark.parametrize(
    ("mood", "error"), [("invents", "training classes"), ("counts threads", "Error: 1$")]
)
def test_answers_are_checked_and_fits_get_one_thread(mood, error):
    with pytest.warns(DatascapeWarning):
        assert evaluate([blobs()], [moody(mood)], THREE_FOLDS)["error"].str.contains(error).all()


def test_a_class_of_one_row_is_tested_once_by_a_learner_that_never_saw_it():
    with pytest.warns(DatascapeWarning, match="blobs: a class has fewer rows than there are folds"):
        scores = evaluate([blobs((29, 1), gap=9)], specs("SMO"), THREE_FOLDS, ["accuracy", "auc"])
    assert scores["error"].isna().all()
    assert scores["accuracy"].tolist() == [1, 1, 0.9]
    assert scores["auc"].isna().tolist() == [True, True, False]


def test_a_class_absent_from_training_does_not_shift_the_others():
    data = blobs((5, 20, 20), gap=9)
    scores = evaluate_split(
        data, range(5, 45, 2), range(6, 45, 2), specs("SMO", "RT", "NB"), ["accuracy", "auc"]
    )
    assert (scores[["accuracy", "auc"]] == 1).all(axis=None)
    assert set(scores["protocol"]) == {"reserved"}


def test_leave_one_out_pools_its_predictions_into_one_row():
    data = blobs((12, 12))
    X = data.X.to_numpy()
    right = [IBk().fit(np.delete(X, r, 0), data.y.drop(r)).predict(X[[r]])[0] for r in range(24)] == data.y
    with pytest.warns(DatascapeWarning, match="failed"):
        scores = evaluate(
            [data], [*specs("IBk"), moody("fails")], Protocol("leave_one_out"), ["accuracy", "auc"]
        )
    assert scores["error"].isna().tolist() == [True, False]
    assert scores.loc[0, ["accuracy", "auc"]].tolist() == pytest.approx([right.mean()] * 2)


def test_a_split_takes_masks_as_well_as_positions():
    test = np.arange(60) % 3 == 0
    by_position = evaluate_split(blobs(), np.flatnonzero(~test), np.flatnonzero(test), specs("RT"), METRICS)
    pd.testing.assert_frame_equal(evaluate_split(blobs(), ~test, test, specs("RT"), METRICS), by_position)


@pytest.mark.parametrize(
    ("train", "test", "cause"),
    [
        ([0, 1], [1, 2], "row 1 is both"),
        ([0, 1], [], "no test rows"),
        ([0, 60], [1], "training rows do not fit"),
    ],
)
def test_a_wrong_split_is_named(train, test, cause):
    with pytest.raises(DatascapeError, match=cause):
        evaluate_split(blobs(), train, test, specs("NB"))


def test_a_learner_listed_twice_is_refused():
    with pytest.raises(DatascapeError, match="'NB' is listed 2 times"):
        evaluate([blobs()], specs("NB", "NB"), THREE_FOLDS)


def test_an_isolated_learner_is_fitted_in_one_other_process():
    class Telltale(Moody):
        def fit(self, X, y):
            raise RuntimeError(os.getpid())

    spec = replace(specify(Telltale()), isolated=True)
    with pytest.warns(DatascapeWarning):
        tables = [evaluate([blobs()], [spec], THREE_FOLDS), evaluate_split(blobs(), [0, 59], [1], [spec])]
    (error,) = set(pd.concat(tables)["error"])
    assert error.startswith("RuntimeError: ") and error != f"RuntimeError: {os.getpid()}"
