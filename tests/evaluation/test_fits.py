import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from datascape import DatascapeWarning
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol, Split
from datascape.evaluation.validation import evaluate, score_learners
from datascape.learners.registry import BASELINES, MODERN, specify

FOLDS = Protocol(folds=3)


def test_a_pipeline_gets_the_dataframe_if_it_asks(labelled):
    data = labelled()
    data.X["hint"] = pd.Categorical(np.where(data.y == "ill", "yes", None))
    pipeline = make_pipeline(make_column_transformer((OneHotEncoder(), ["hint"])), GaussianNB())
    with pytest.warns(DatascapeWarning, match="failed"):
        evaluate([data], [specify(pipeline)], FOLDS)
    pipeline.wants_dataframe = True
    assert evaluate([data], [specify(lambda: pipeline)], FOLDS)["accuracy"].eq(1).all()


def test_resampling_touches_only_the_training_rows(labelled):
    imblearn = pytest.importorskip("imblearn")
    sampler = imblearn.over_sampling.RandomOverSampler(sampling_strategy={1: 99})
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


@pytest.mark.parametrize("name", BASELINES)
def test_every_value_in_a_space_is_allowed(name):
    for key, values in MODERN[name].space.items():
        assert [getattr(specify(name, params={key: value}).build(), key) for value in values] == values
