import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import loguniform, randint
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from datascape import DatascapeError, DatascapeWarning
from datascape.evaluation.engine import Engine
from datascape.evaluation.packages import packages
from datascape.evaluation.protocols import Protocol, Split
from datascape.evaluation.validation import evaluate, score_learners
from datascape.learners.naming import specify_all, tuned_all
from datascape.learners.registry import BUILT_IN, specify

FOLDS = Protocol(folds=3)


def test_a_learner_that_asks_for_the_dataframe_gets_categoricals(labelled):
    data = labelled()
    data.X["hint"] = pd.Categorical(np.where(data.y == "ill", "yes", None))
    model = HistGradientBoostingClassifier(max_iter=9, min_samples_leaf=2)
    model.wants_dataframe = True
    scores = evaluate([data], [specify(lambda: model)], FOLDS, lambda model, *_: model.is_categorical_.sum())
    assert scores["lambda"].eq(1).all()


def test_resampling_touches_only_the_training_rows(labelled):
    imblearn = pytest.importorskip("imblearn")
    sampler = imblearn.over_sampling.RandomOverSampler(sampling_strategy={"ill": 99})
    pipeline = imblearn.pipeline.make_pipeline(sampler, DummyClassifier())
    assert evaluate([labelled(well=40, ill=20)], [specify(pipeline)], FOLDS)[
        "accuracy"
    ].mean() == pytest.approx(1 / 3)


@pytest.mark.parametrize("metric", ["accuracy", "brier", "f1"])
def test_tuning_mends_a_bad_default_in_each_metrics_direction(labelled, metric):
    spec = replace(specify("kNN", params={"n_neighbors": 45}), space={"n_neighbors": [7, 999]}).tuned(3)
    result = score_learners(Engine(0), [labelled(well=90, ill=24)], [spec], FOLDS, metric)
    assert {"n_neighbors": 7} in list(map(json.loads, result.times["tuned"]))
    assert "999" not in "".join(result.times["tuned"]) and result.scores["error"].isna().all()


def test_tuning_is_blind_to_the_test_rows_and_keeps_the_defaults_in_a_tie(labelled):
    data, rows = labelled(), np.arange(60)
    split = Split(0, 0, rows[rows % 3 > 0], rows[::3])
    idle = replace(specify("kNN", "idle"), space={"leaf_size": [5, 9]})
    specs = [specify("CART").tuned(8), idle.tuned(3)]
    before = score_learners(Engine(0), [data], specs, Protocol(splitter=[split[2:]])).times["tuned"]
    data.X.loc[split.test] *= -50
    assert (
        score_learners(Engine(0), [data], specs, Protocol(splitter=[split[2:]])).times["tuned"].equals(before)
    )
    assert before[1] == "{}"


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_value_in_a_space_is_allowed(name):
    for key, values in BUILT_IN[name].space.items():
        assert [specify(name, params={key: value}).build().get_params()[key] for value in values] == values


@pytest.mark.parametrize("metric", ["accuracy", "log_loss"])
def test_any_learner_is_tuned_from_lists_and_distributions(labelled, tmp_path, metric):
    def run():
        specs = specify_all({"Mine": make_pipeline(StandardScaler(), SVC(gamma=1e4)), "kNN": "kNN"})
        search = {"Mine": {"svc__gamma": loguniform(0.1, 1), "svc__C": [1, 3]}, "kNN": {"p": randint(1, 3)}}
        specs = tuned_all(specs, 3, search)
        assert [spec.tune for spec in specs] == [3, 3]
        return score_learners(
            Engine(0, store=tmp_path), [labelled(well=45, ill=45)], specs, FOLDS, metric
        ).fits

    assert all(0.1 <= json.loads(tuned)["svc__gamma"] <= 1 for tuned in run()["tuned"][:3])
    np.random.random()  # noqa: NPY002
    assert run()["reused"].all()


@pytest.mark.parametrize(
    ("tune", "search", "cause"),
    [
        (3, {"knn": {"p": [1]}}, "'knn', which is none of the learners: kNN"),
        (3, {"kNN": {"k": [1]}}, "search space of kNN: .*'k'"),
        (3, {"kNN": {"p": [1, -1]}}, "'p' parameter"),
        (3, {"kNN": {"p": 2}}, "p needs a list"),
        (0, {"kNN": {"p": [1]}}, "search needs tune"),
    ],
)
def test_a_wrong_search_is_named(tune, search, cause):
    with pytest.raises(DatascapeError, match=cause):
        tuned_all(specify_all("kNN"), tune, search)


def test_a_learner_with_nothing_to_search_is_named():
    with pytest.warns(DatascapeWarning, match="not tuned, .*: SVC$"):
        tuned_all(specify_all(["kNN", SVC]), 3)


def test_tuning_and_calibration_keep_groups_apart(labelled):
    data, groups, fits = labelled(), np.arange(60) % 12, []

    class Spy(SVC):
        def fit(self, X, y):
            self.groups_ = set(X[:, 0])
            return super().fit(X, y)

        def decision_function(self, X):
            fits.append(self.groups_.isdisjoint(X[:, 0]))
            return super().decision_function(X)

    data = replace(data, X=data.X.assign(a=groups / 1), groups=groups)
    evaluate([data], [specify(Spy, scaling="none").tuned(2, {"C": [9]})], FOLDS, "brier")
    assert len(fits) > 3 * 2 * 3 and all(fits)


def test_the_packages_of_every_part_are_named():
    imblearn = pytest.importorskip("imblearn")
    inner = imblearn.pipeline.make_pipeline(imblearn.over_sampling.SMOTE(), SVC())
    plain, versions = (
        packages(specify_all("RF")),
        packages(specify_all(make_pipeline(StandardScaler(), inner))),
    )
    assert list(plain) == ["datascape", "scikit-learn", "numpy", "scipy"]
    assert versions == plain | {"imbalanced-learn": imblearn.__version__}


def test_where_a_learner_fails_the_majority_rule_is_scored(labelled):
    specs, data = (
        [specify("kNN", params={"n_neighbors": 50})],
        [labelled(well=45, ill=15), labelled("big", a=60, b=60)],
    )
    with pytest.warns(DatascapeWarning, match="failed in 3"):
        result = score_learners(Engine(0), data, specs, FOLDS, "accuracy,neg_brier_score")
    assert result.majority == {
        "accuracy": {"clouds": 0.75},
        "neg_brier_score": {"clouds": pytest.approx(-3 / 16)},
    }
