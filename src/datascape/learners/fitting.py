"""Fitting any learner on one fold, with as little overhead as it allows."""

from collections.abc import Sequence
from copy import copy
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state

from datascape.learners.base import most_probable, takes_attributes
from datascape.learners.building import needs_positive_input
from datascape.learners.folds import Fold
from datascape.learners.registry import LearnerSpec


class Detail(IntEnum):
    """How much a classifier is asked about each row."""

    CLASSES = 0
    CONFIDENCE = 1  # also its probabilities, or failing those its margins
    EVERYTHING = 2


class Predictions(NamedTuple):
    """For each row its class and, as far as known, a probability and a margin for each class."""

    classes: np.ndarray
    probabilities: np.ndarray | None = None
    margins: np.ndarray | None = None

    def filled(self, n_classes: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The classes, probabilities and scores to rank rows by. With no probabilities, the class is sure."""
        if self.probabilities is not None:
            return self.classes, self.probabilities, self.probabilities
        sure = (self.classes[:, None] == np.arange(n_classes)).astype(np.float64)
        return self.classes, sure, sure if self.margins is None else self.margins

    @classmethod
    def joined(cls, parts: Sequence["Predictions"], n_classes: int) -> "Predictions":
        """The rows of all. A part that lacks what others have, as when it saw one class, is filled."""
        classes, probabilities, _ = zip(*(part.filled(n_classes) for part in parts), strict=True)
        margins = [part._replace(probabilities=None).filled(n_classes)[2] for part in parts]
        return cls(
            np.concatenate(classes),
            np.concatenate(probabilities) if any(part.probabilities is not None for part in parts) else None,
            np.concatenate(margins) if any(part.margins is not None for part in parts) else None,
        )


class Fitted(NamedTuple):
    """A fitted `model`, and the fold's `test` rows in the form that it takes."""

    model: Any  # None if the training rows hold one class
    test: Any
    fold: Fold

    def predict(self, detail: Detail, X: Any = None) -> Predictions:
        """What it says of `X`, or of the test rows, in terms of all the data set's classes."""
        X = self.test if X is None else X
        trained, n_classes = self.fold.trained_classes, self.fold.table.n_classes
        if self.model is None:
            return Predictions(np.full(len(X), trained[0]))
        if takes_attributes(self.model):
            probabilities = self.model._probabilities(np.ascontiguousarray(X.T))
            predictions = Predictions(most_probable(probabilities), probabilities)
        else:
            predictions = _widen(_ask(self.model, X, len(trained), detail), trained, n_classes)
        if not all(np.isfinite(part).all() for part in predictions[1:] if part is not None):
            raise ValueError("the classifier's probabilities or scores are not all finite")
        return predictions


def fit_model(model: Any, spec: LearnerSpec, fold: Fold, as_frame: bool, whole: bool) -> Fitted:
    """Fit on the fold's training rows. Unless it must be `whole`, the model may only predict."""
    if len(fold.trained_classes) == 1:
        return Fitted(None, fold.test.columns.T, fold)
    if takes_attributes(model):
        model._fit_table(fold.train)
        return Fitted(model, fold.test.columns.T, fold)

    # Some libraries insist on classes 0, 1, ... with none absent.
    classes = np.searchsorted(fold.trained_classes, fold.train.classes)
    if as_frame:
        frame, test_frame = fold.frames()
        model.fit(frame, classes)
        return Fitted(model, test_frame, fold)

    train, test = fold.matrices(spec.scaling)
    if not spec.preset and spec.scaling == "range" and needs_positive_input(model):
        test = np.maximum(test, 0.0)
    if spec.samples_attributes:
        n_attributes = len(fold.train.levels)
        model.max_features = max(1, round(train.shape[1] * n_attributes.bit_length() / n_attributes))
    # Trees and forests take shortcuts past input checks, which cost as much as a small fit.
    if type(model) is DecisionTreeClassifier:
        model.fit(train.astype(np.float32), classes, check_input=False)
    elif spec.preset and not whole and _Forest.suits(model, narrow := train.astype(np.float32)):
        model = _Forest(model, narrow, classes)
    else:
        model.fit(train, classes)
    return Fitted(model, test, fold)


class Learner(NamedTuple):
    spec: LearnerSpec

    def fit(self, fold: Fold, seed: int) -> Fitted:
        return fit_model(self.spec.build(), self.spec, fold, False, False)


class _Forest:
    """The trees that a built-in forest would grow, without the cloning that outweighs a small tree."""

    @staticmethod
    def suits(model: Any, X: np.ndarray) -> bool:
        is_forest = type(model) in (RandomForestClassifier, ExtraTreesClassifier)
        return is_forest and not (model.class_weight or model.max_samples) and bool(np.isfinite(X).all())

    def __init__(self, model: Any, X: np.ndarray, y: np.ndarray) -> None:
        tree = type(model.estimator)(**{name: getattr(model, name) for name in model.estimator_params})
        random = tree.random_state = np.random.RandomState(0)  # seeding it again is cheaper than a new one
        self._trees = []
        for seed in check_random_state(model.random_state).randint(2**31 - 1, size=model.n_estimators):
            random.seed(seed)
            drawn = random.randint(0, len(y), len(y))
            weights = np.bincount(drawn, minlength=len(y)).astype(np.float64) if model.bootstrap else None
            random.seed(seed)
            self._trees.append(copy(tree).fit(X, y, weights, check_input=False))

    def predict_proba(self, X: np.ndarray, check_input: bool) -> np.ndarray:
        return np.divide(sum(tree.predict_proba(X, check_input) for tree in self._trees), len(self._trees))


def _ask(model: Any, X: Any, n_classes: int, detail: Detail) -> Predictions:
    """What a classifier says, in terms of the classes that it was trained on."""
    is_array = isinstance(X, np.ndarray)
    if type(model) in (DecisionTreeClassifier, _Forest) and is_array:
        probabilities = model.predict_proba(X.astype(np.float32), check_input=False)
        return Predictions(probabilities.argmax(axis=1), probabilities)
    has_probabilities = hasattr(model, "predict_proba")
    if (
        type(model) is SVC
        and model.kernel == "linear"
        and n_classes == 2
        and is_array
        and not has_probabilities
    ):
        margins = X @ model.coef_[0] + model.intercept_[0]
        return Predictions((margins >= 0).astype(np.int64), margins=margins)

    # Each call gets a copy, since a classifier may write to its input.
    answers = np.ravel(model.predict(X.copy()))
    if len(answers) != len(X) or not (answers[:, None] == np.arange(n_classes)).any(axis=1).all():
        raise ValueError("predict did not return one of the training classes for each row")
    predictions = Predictions(answers.astype(np.int64))
    if detail >= Detail.CONFIDENCE and has_probabilities:
        predictions = predictions._replace(probabilities=model.predict_proba(X.copy()))
    if detail >= (Detail.EVERYTHING if has_probabilities else Detail.CONFIDENCE) and hasattr(
        model, "decision_function"
    ):
        predictions = predictions._replace(margins=model.decision_function(X.copy()))
    return predictions


def _widen(answers: Predictions, trained: np.ndarray, n_classes: int) -> Predictions:
    """The answers in terms of all the data set's classes."""
    shape = (len(answers.classes), n_classes)
    probabilities = margins = None
    if answers.probabilities is not None:
        probabilities = np.zeros(shape)
        probabilities[:, trained] = answers.probabilities
    if answers.margins is not None:
        given = np.reshape(answers.margins, (shape[0], -1))
        margins = np.full(shape, np.finfo(np.float64).min)
        margins[:, trained] = np.hstack([-given, given]) if given.shape[1] == 1 else given
    return Predictions(trained[answers.classes], probabilities, margins)
