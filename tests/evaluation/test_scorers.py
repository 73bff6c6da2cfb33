from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as peer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from datascape import DatascapeError, DatascapeWarning
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.scorers import as_metrics
from datascape.evaluation.validation import evaluate
from datascape.learners.registry import specify

FOLDS = Protocol(folds=2)
HINGE = peer.make_scorer(peer.hinge_loss, response_method="decision_function", greater_is_better=False)


def check(data, scorers, labels):
    ours = evaluate([data], [specify("Logistic")], FOLDS, scorers)
    splits = [split[2:] for split in FOLDS.splits(data)]
    model = make_pipeline(StandardScaler(), LogisticRegression())
    theirs = cross_validate(model, data.X, labels, cv=splits, scoring=scorers, error_score="raise")
    for name in scorers:
        np.testing.assert_allclose(ours[name], theirs[f"test_{name}"], err_msg=name)


def test_the_rarer_class_is_the_positive_one(labelled):
    names = [
        "f1",
        "recall",
        "average_precision",
        "roc_auc",
        "neg_brier_score",
    ]
    data = labelled()
    check(data, {name: name for name in names}, data.y == "ill")


def test_but_1_is_positive_beside_0(labelled):
    data = labelled(**{"1": 40, "0": 20})
    check(data, {"f1": "f1", "precision": "precision"}, data.y.astype(int))


def test_scorers_and_callables_see_the_original_labels(labelled):
    def cost(truth, predicted):
        return 5 * np.sum((truth == "ill") & (predicted == "well"))

    scorers = {
        "cost": peer.make_scorer(cost, greater_is_better=False),
        "well": peer.make_scorer(peer.f1_score, pos_label="well"),
        "hinge": HINGE,
        "sure": lambda model, X, y: model.predict_proba(X[:5])[:, 0].mean() + np.mean(model.predict(X) == y),
    }
    data = labelled()
    check(data, scorers, data.y.to_numpy())


def test_three_classes_that_are_not_declared_in_sorted_order(labelled):
    names = ["f1_macro", "neg_log_loss", "roc_auc_ovo", "top_k_accuracy", "matthews_corrcoef"]
    data = labelled(z=20, a=30, m=10)
    check(data, {name: name for name in names} | {"hinge": HINGE}, data.y.to_numpy())
    with pytest.raises(DatascapeError, match="f1 cannot score clouds, which has 3 classes: .*f1_macro"):
        evaluate([data], [specify("NB")], FOLDS, "f1")


def test_a_fold_that_lacks_a_class_still_has_a_log_loss(labelled):
    with pytest.warns(DatascapeWarning, match="fewer rows"):
        scores = evaluate([labelled(z=20, a=30, m=1)], [specify("NB")], FOLDS, "log_loss,neg_log_loss")
    np.testing.assert_allclose(scores["neg_log_loss"], -scores["log_loss"])
    assert scores["log_loss"].notna().all()


def test_a_callable_sees_the_whole_model_and_fails_alone(labelled):
    scorers = {"trees": lambda model, X, y: len(model.estimators_), "bad": lambda *_: 1 / 0, "kappa": "kappa"}
    forest = replace(specify("RF"), params={"n_estimators": 3})
    with pytest.warns(DatascapeWarning, match="the metric bad failed: ZeroDivisionError"):
        scores = evaluate([labelled()], [forest], FOLDS, scorers)
    assert scores["trees"].eq(3).all() and scores["bad"].isna().all()
    assert scores["kappa"].equals(evaluate([labelled()], [forest], FOLDS, "kappa")["kappa"])


def test_names_and_directions():
    chosen = [*as_metrics("brier, neg_log_loss,brier"), *as_metrics(HINGE)]
    assert [(metric.name, metric.lower_is_better) for metric in chosen] == [
        ("brier", True),
        ("neg_log_loss", False),
        ("neg_hinge_loss", False),
    ]


@pytest.mark.parametrize(
    ("metrics", "cause"),
    [
        ("acuracy", "did you mean accuracy"),
        ([], "no metric"),
        (peer.f1_score, "make_scorer"),
        ({"fold": "f1"}, "two columns"),
    ],
)
def test_a_wrong_metric_is_named(metrics, cause):
    with pytest.raises(DatascapeError, match=cause):
        as_metrics(metrics)
