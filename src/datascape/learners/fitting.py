"""Fitting any learner on one fold, with as little overhead as it allows."""

from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from datascape.learners._preparation import numeric_matrices
from datascape.learners.base import TableClassifier, most_probable
from datascape.learners.building import build, needs_positive_input
from datascape.learners.registry import LearnerSpec
from datascape.learners.table import Table


class Predictions(NamedTuple):
    """For each test row its class, and for each class a probability and a score to rank rows by."""

    classes: np.ndarray
    probabilities: np.ndarray
    scores: np.ndarray


class Fold:
    """Training and test rows, prepared once for all the learners that want them the same way."""

    def __init__(self, table: Table, train_rows: np.ndarray, test_rows: np.ndarray) -> None:
        self.train = table.take(train_rows)
        self.test = table.take(test_rows)
        self.trained_classes = np.flatnonzero(np.bincount(self.train.classes))
        self._matrices: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def matrices(self, scaling: str) -> tuple[np.ndarray, np.ndarray]:
        if scaling not in self._matrices:
            self._matrices[scaling] = numeric_matrices(self.train, self.test.columns, scaling)
        train, test = self._matrices[scaling]
        return train.copy(), test.copy()  # a classifier may write to its input


class Learner:
    """A `LearnerSpec`, imported and ready to be fitted many times."""

    def __init__(self, spec: LearnerSpec) -> None:
        self.spec = spec
        self._unfitted = build(spec.target, spec.params) if spec.estimator is None else spec.estimator
        self._positive = needs_positive_input(self._unfitted)
        # Ours, but not a user's subclass whose own methods the direct way would skip.
        self._takes_tables = all(
            getattr(type(self._unfitted), method, None) is getattr(TableClassifier, method)
            for method in ("fit", "predict", "predict_proba")
        )
        self._free_seeds = [
            name
            for name, value in self._unfitted.get_params(deep=True).items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]

    def predict(self, fold: Fold, seed: int, with_probabilities: bool = True) -> Predictions:
        """Fit on the fold's training rows and predict its test rows.

        A classifier without `predict_proba` gives its predicted class probability 1, and ranks rows by
        `decision_function` if it has one. Without `with_probabilities`, neither need be asked for.
        """
        if len(fold.trained_classes) == 1:
            return _certain(np.full(len(fold.test.classes), fold.trained_classes[0]), fold.train.n_classes)
        model = deepcopy(self._unfitted)
        if self._free_seeds:
            model.set_params(**dict.fromkeys(self._free_seeds, seed))
        if self._takes_tables:
            model._fit_table(fold.train)
            probabilities = model._probabilities(fold.test.columns)
            return Predictions(most_probable(probabilities), probabilities, probabilities)

        train, test = fold.matrices(self.spec.scaling)
        if self._positive and self.spec.scaling == "range":
            test = np.maximum(test, 0.0)
        if self.spec.samples_attributes and "max_features" not in self.spec.params:
            n_attributes = len(fold.train.levels)
            model.max_features = max(1, round(train.shape[1] * n_attributes.bit_length() / n_attributes))
        # Some libraries insist on classes 0, 1, ... with none absent.
        classes = np.searchsorted(fold.trained_classes, fold.train.classes)
        return _widen(_fit_and_ask(model, train, classes, test, with_probabilities), fold)


class _Answers(NamedTuple):
    """What a classifier says of the test rows, in terms of the classes that it was trained on."""

    classes: np.ndarray
    probabilities: np.ndarray | None = None
    margins: np.ndarray | None = None


def _fit_and_ask(
    model: Any, train: np.ndarray, classes: np.ndarray, test: np.ndarray, with_probabilities: bool
) -> _Answers:
    # RT, RF and SMO take public shortcuts past input checks, which cost as much as a small fit.
    if type(model) is DecisionTreeClassifier:
        model.fit(train.astype(np.float32), classes, check_input=False)
        probabilities = model.predict_proba(test.astype(np.float32), check_input=False)
        return _Answers(probabilities.argmax(axis=1), probabilities)
    model.fit(train, classes)
    if type(model) is RandomForestClassifier:
        probabilities = model.predict_proba(test)
        return _Answers(probabilities.argmax(axis=1), probabilities)
    has_probabilities = hasattr(model, "predict_proba")
    if type(model) is SVC and model.kernel == "linear" and classes.max() == 1 and not has_probabilities:
        margins = test @ model.coef_[0] + model.intercept_[0]
        return _Answers((margins >= 0).astype(np.int64), margins=margins)

    answers = np.ravel(model.predict(test))
    if len(answers) != len(test) or not (answers[:, None] == np.arange(classes.max() + 1)).any(axis=1).all():
        raise ValueError("predict did not return one of the training classes for each row")
    if with_probabilities and has_probabilities:
        return _Answers(answers.astype(np.int64), model.predict_proba(test))
    if with_probabilities and hasattr(model, "decision_function"):
        return _Answers(answers.astype(np.int64), margins=model.decision_function(test))
    return _Answers(answers.astype(np.int64))


def _certain(classes: np.ndarray, n_classes: int) -> Predictions:
    probabilities = (classes[:, None] == np.arange(n_classes)).astype(np.float64)
    return Predictions(classes, probabilities, probabilities)


def _widen(answers: _Answers, fold: Fold) -> Predictions:
    """The answers in terms of all the data set's classes."""
    trained = fold.trained_classes
    predictions = _certain(trained[answers.classes], fold.train.n_classes)
    if answers.probabilities is not None:
        predictions.probabilities[:, trained] = answers.probabilities
    elif answers.margins is not None:
        margins = np.reshape(answers.margins, (len(answers.classes), -1))
        scores = np.full(predictions.scores.shape, np.finfo(np.float64).min)
        scores[:, trained] = np.hstack([-margins, margins]) if margins.shape[1] == 1 else margins
        predictions = predictions._replace(scores=scores)
    return predictions
