"""Fitting a classifier on one fold with as little overhead as it allows, and checking what it answers."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import BaggingClassifier, ExtraTreesClassifier, RandomForestClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state

from datascape._utils.errors import DatascapeError
from datascape.learners.base import most_probable, takes_attributes
from datascape.learners.building import parts
from datascape.learners.folds import Fold
from datascape.learners.inputs import Given

# The margin of a class that the training rows lack.
NO_MARGIN = np.finfo(np.float64).min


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
    calibrated: np.ndarray | None = None  # probabilities for a learner that has none of its own

    def filled(self, n_classes: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The classes, probabilities and scores to rank rows by. With no probabilities, the class is sure."""
        if self.probabilities is not None:
            return self.classes, self.probabilities, self.probabilities
        sure = (self.classes[:, None] == np.arange(n_classes)).astype(np.float64)
        probabilities = sure if self.calibrated is None else self.calibrated
        return self.classes, probabilities, sure if self.margins is None else self.margins

    def made_sure(self, n_classes: int) -> "Predictions":
        """With the probability 1 for each predicted class, if it has no others."""
        return self if self.probabilities is not None else self._replace(calibrated=self.filled(n_classes)[1])

    @classmethod
    def joined(cls, parts: Sequence["Predictions"], n_classes: int) -> "Predictions":
        """The rows of all. A part that lacks what others have, as when it saw one class, is filled."""
        classes, probabilities, _ = zip(*(part.filled(n_classes) for part in parts), strict=True)
        margins = [part._replace(probabilities=None).filled(n_classes)[2] for part in parts]
        return cls(
            np.concatenate(classes),
            np.concatenate(probabilities) if any(part.probabilities is not None for part in parts) else None,
            np.concatenate(margins) if any(part.margins is not None for part in parts) else None,
            np.concatenate(probabilities) if all(part.calibrated is not None for part in parts) else None,
        )


class Fitted(NamedTuple):
    """A fitted `model`, and what it was `given`."""

    model: Any  # None if the training rows hold one class
    given: Given
    fold: Fold

    def predict(self, detail: Detail, X: Any = None) -> Predictions:
        """What it says of `X`, or of the test rows, in terms of all the data set's classes."""
        model, labels, X = self.model, self.given.labels, self.given.test if X is None else X
        if model is None:
            return Predictions(np.full(len(X), self.fold.trained_classes[0])).made_sure(len(labels))
        if takes_attributes(model):
            probabilities = model._probabilities(np.ascontiguousarray(X.T))
            return Predictions(np.argsort(labels)[most_probable(probabilities)], probabilities[:, labels])
        answers, probabilities, margins = _ask(model, X, detail)
        classes = self._classes(answers, "predict")
        if len(classes) != len(X):
            raise ValueError("predict did not return one of the training classes for each row")
        if len(getattr(model, "classes_", labels)) == 1:  # as when it takes -1 for no label
            return Predictions(classes)
        return Predictions(
            classes,
            None if probabilities is None else self._probabilities(probabilities, len(X)),
            None if margins is None else self._margins(margins, len(X), probabilities is None),
        )

    def _classes(self, labels: Any, source: str) -> np.ndarray:
        matches = np.ravel(labels)[:, None] == self.given.labels[self.fold.trained_classes]
        if not matches.any(axis=1).all():
            raise ValueError(f"{source} gave a label that is none of the training classes")
        return self.fold.trained_classes[matches.argmax(axis=1)]

    def _by_class(self, values: np.ndarray, n_rows: int, source: str, absent: float) -> np.ndarray:
        """The values, whose columns follow the model's `classes_`, in the data set's order."""
        labels = getattr(self.model, "classes_", None)
        labels = np.sort(self.given.labels[self.fold.trained_classes]) if labels is None else labels
        if values.shape != (n_rows, len(labels)):
            raise DatascapeError(f"{source} gave the shape {values.shape}, and not {(n_rows, len(labels))}")
        if not np.isfinite(values).all():
            raise DatascapeError(f"{source} gave values that are not all finite")
        wide = np.full((n_rows, len(self.given.labels)), absent)
        wide[:, self._classes(labels, "classes_")] = values
        return wide

    def _probabilities(self, values: Any, n_rows: int) -> np.ndarray:
        wide = self._by_class(np.asarray(values, np.float64), n_rows, "predict_proba", 0.0)
        totals = wide.sum(axis=1)  # 0 for a row on which it abstains
        if wide.min() < -1e-6 or wide.max() > 1 + 1e-6 or (np.abs(totals[totals != 0] - 1) > 0.01).any():
            raise DatascapeError("predict_proba gave no probabilities, which lie from 0 to 1 and add up to 1")
        return wide

    def _margins(self, values: Any, n_rows: int, needed: bool) -> np.ndarray | None:
        values, n_classes = np.asarray(values, np.float64), len(self.fold.trained_classes)
        if n_classes == 2 and values.shape in ((n_rows,), (n_rows, 1)):
            values = np.column_stack([-values, values])
        # Three classes make three pairs, so the shape would not show it.
        elif getattr(_last_step(self.model), "decision_function_shape", None) == "ovo":
            if needed:
                raise DatascapeError("its margins are of pairs of classes: set decision_function_shape='ovr'")
            return None
        return self._by_class(values, n_rows, "decision_function", NO_MARGIN)


def _last_step(model: Any) -> Any:
    """The part whose margins the classifier hands on."""
    if hasattr(model, "final_estimator_"):
        return _last_step(model.final_estimator_)
    return _last_step(model.best_estimator_) if hasattr(model, "best_estimator_") else parts(model)[-1]


def fit_model(model: Any, given: Given, fold: Fold, shortcuts: bool) -> Fitted:
    """Fit on the training rows. After `shortcuts`, which need valid input, the model may only predict."""
    X, y = given.train, given.labels[fold.train.classes]
    if len(fold.trained_classes) == 1:
        model = None
    elif takes_attributes(model):
        model._fit_table(X._replace(classes=y))
    # The checks of input cost as much as a small tree.
    elif shortcuts and type(model) is DecisionTreeClassifier:
        model.fit(X.astype(np.float32), y, check_input=False)
    elif shortcuts and _Forest.suits(model, X):
        model = _Forest(model, X.astype(np.float32), y)
    else:
        model.fit(X, pd.Series(y) if isinstance(X, pd.DataFrame) else y)
    return Fitted(model, given, fold)


class _Forest:
    """The trees that a built-in forest would grow, without the cloning that outweighs a small tree."""

    @staticmethod
    def suits(model: Any, X: np.ndarray) -> bool:
        if type(model) is BaggingClassifier:
            usual = BaggingClassifier(n_estimators=model.n_estimators, random_state=model.random_state)
            is_plain = repr(vars(model)) == repr(vars(usual))  # max_features of 1 is not 1.0
        else:
            is_forest = type(model) in (RandomForestClassifier, ExtraTreesClassifier)
            is_plain = is_forest and not (model.class_weight or model.max_samples)
        return is_plain and np.abs(X).max() < np.finfo(np.float32).max

    def __init__(self, model: Any, X: np.ndarray, y: np.ndarray) -> None:
        kind = DecisionTreeClassifier if model.estimator is None else type(model.estimator)
        tree = kind(**{name: getattr(model, name) for name in model.estimator_params})
        random = tree.random_state = np.random.RandomState(0)  # seeding it again is cheaper than a new one
        self._trees, self.classes_ = [], np.unique(y)
        for seed in check_random_state(model.random_state).randint(2**31 - 1, size=model.n_estimators):
            random.seed(seed)
            drawn = random.randint(0, len(y), len(y))
            weights = np.bincount(drawn, minlength=len(y)).astype(np.float64) if model.bootstrap else None
            random.seed(seed)
            if type(model) is BaggingClassifier:  # it draws its tree's seed from that seed
                random.seed(random.randint(2**31 - 1))
            self._trees.append(tree.fit(X, y, weights, check_input=False).tree_)

    def predict_proba(self, X: np.ndarray, check_input: bool) -> np.ndarray:
        return np.divide(sum(tree.predict(X) for tree in self._trees), len(self._trees))


def _ask(model: Any, X: Any, detail: Detail) -> tuple[Any, Any, Any]:
    """What a classifier says: its labels, and its probabilities and margins or None."""
    is_array, has_probabilities = isinstance(X, np.ndarray), hasattr(model, "predict_proba")
    if is_array and type(model) in (DecisionTreeClassifier, _Forest):
        probabilities = model.predict_proba(X.astype(np.float32), check_input=False)
        return model.classes_[probabilities.argmax(axis=1)], probabilities, None
    is_plane = type(model) is SVC and model.kernel == "linear" and len(model.classes_) == 2
    if is_array and is_plane and not has_probabilities:
        margins = X @ model.coef_[0] + model.intercept_[0]
        return model.classes_[(margins >= 0).astype(np.int64)], None, margins
    needs_margins = detail >= (Detail.EVERYTHING if has_probabilities else Detail.CONFIDENCE)
    # Each call gets a copy, since a classifier may write to its input.
    return (
        model.predict(X.copy()),
        model.predict_proba(X.copy()) if has_probabilities and detail >= Detail.CONFIDENCE else None,
        model.decision_function(X.copy()) if needs_margins and hasattr(model, "decision_function") else None,
    )
