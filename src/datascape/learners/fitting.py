"""Fitting any learner on one fold, with as little overhead as it allows."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy, deepcopy
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from datascape.learners._forests import Boosting, Forest, is_plain_boosting, is_plain_forest
from datascape.learners.base import TableClassifier, most_probable
from datascape.learners.building import needs_positive_input, wants_dataframe
from datascape.learners.folds import Fold
from datascape.learners.registry import LearnerSpec
from datascape.learners.table import Table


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
    takes_tables: bool = False

    def predict(self, detail: Detail, X: Any = None) -> Predictions:
        """What it says of `X`, or of the test rows, in terms of all the data set's classes."""
        X = self.test if X is None else X
        trained, n_classes = self.fold.trained_classes, self.fold.table.n_classes
        if self.model is None:
            return Predictions(np.full(len(X), trained[0]))
        if self.takes_tables:
            probabilities = self.model._probabilities(np.ascontiguousarray(X.T))
            predictions = Predictions(most_probable(probabilities), probabilities)
        else:
            predictions = _widen(_ask(self.model, X, len(trained), detail), trained, n_classes)
        if not all(np.isfinite(part).all() for part in predictions[1:] if part is not None):
            raise ValueError("the classifier's probabilities or scores are not all finite")
        return predictions


class Learner:
    """A `LearnerSpec`, imported and ready to be fitted many times."""

    def __init__(self, spec: LearnerSpec) -> None:
        self.name, self.scaling = spec.name, spec.scaling
        self._unfitted = spec.build()
        self.wants_dataframe = wants_dataframe(self._unfitted)
        self._positive = needs_positive_input(self._unfitted)
        self._samples_attributes = spec.samples_attributes and "max_features" not in spec.params
        # Ours, but not a user's subclass whose own methods the direct way would skip.
        self._takes_tables = isinstance(self._unfitted, TableClassifier) and all(
            getattr(self._unfitted, method).__module__.startswith("datascape.learners.")
            for method in ("fit", "predict", "predict_proba")
        )
        # With no parts, copying it and setting its seed can take the short way.
        self._is_flat = getattr(type(self._unfitted), "set_params", None) is BaseEstimator.set_params and all(
            isinstance(value, int | float | str | None) for value in vars(self._unfitted).values()
        )
        self._free_seeds = [
            name
            for name, value in self._unfitted.get_params(deep=True).items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]

    def warm_up(self) -> None:
        """Load or compile our kernels, so that no fit is charged for it."""
        if self._takes_tables:
            rows = np.arange(12)
            table = Table(rows[None].astype(np.float64), np.zeros(1, np.int64), rows // 6, 2)
            with suppress(Exception):  # the first fit will name the fault
                self.fit(Fold(table, rows, rows), 0).predict(Detail.CLASSES)

    def fit(
        self, fold: Fold, seed: int, params: Mapping[str, Any] | None = None, whole: bool = False
    ) -> Fitted:
        """Fit on the fold's training rows. Unless it must be `whole`, the model may only predict."""
        if len(fold.trained_classes) == 1:
            return Fitted(None, fold.test.columns.T, fold)
        model = copy(self._unfitted) if self._is_flat else deepcopy(self._unfitted)
        if self._is_flat and self._free_seeds == ["random_state"] and not params:
            model.random_state = seed
        elif self._free_seeds or params:
            model.set_params(**dict.fromkeys(self._free_seeds, seed), **params or {})
        if self._takes_tables:
            model._fit_table(fold.train)
            return Fitted(model, fold.test.columns.T, fold, takes_tables=True)

        # Some libraries insist on classes 0, 1, ... with none absent.
        classes = np.searchsorted(fold.trained_classes, fold.train.classes)
        if self.wants_dataframe:
            frame, test_frame = fold.frames()
            model.fit(frame, classes)
            return Fitted(model, test_frame, fold)

        train, test = fold.matrices(self.scaling)
        if self._positive and self.scaling == "range":
            test = np.maximum(test, 0.0)
        if self._samples_attributes:
            n_attributes = len(fold.train.levels)
            model.max_features = max(1, round(train.shape[1] * n_attributes.bit_length() / n_attributes))
        # Trees and forests take shortcuts past input checks, which cost as much as a small fit.
        if type(model) is DecisionTreeClassifier:
            model.fit(train.astype(np.float32), classes, check_input=False)
        elif is_plain_forest(model) and not whole and np.isfinite(narrow := train.astype(np.float32)).all():
            model = Forest(model, narrow, classes)
        elif is_plain_boosting(model) and not whole and np.isfinite(narrow := train.astype(np.float32)).all():
            model = Boosting(**model.get_params()).fit(narrow, classes)
        else:
            model.fit(train, classes)
        return Fitted(model, test, fold)


def _ask(model: Any, X: Any, n_classes: int, detail: Detail) -> Predictions:
    """What a classifier says, in terms of the classes that it was trained on."""
    is_array = isinstance(X, np.ndarray)
    if type(model) is DecisionTreeClassifier and is_array:
        probabilities = model.predict_proba(X.astype(np.float32), check_input=False)
        return Predictions(probabilities.argmax(axis=1), probabilities)
    if type(model) is Forest:
        probabilities = model.predict_proba(X)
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
