"""What our classifiers share: scikit-learn's interface over nominal attributes and missing values."""

from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d, validate_data

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape.learners.table import EncodedTable, Schema


class TableClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that works on a `EncodedTable`.

    Cross-validation encodes a data set once and calls `_fit_table` and `_probabilities` directly.
    """

    def _check_params(self) -> None:
        """Raise `DatascapeError` for a parameter out of its range."""

    def _fit_table(self, table: EncodedTable) -> None:
        raise NotImplementedError

    def _probabilities(self, columns: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from an array of numbers or a DataFrame.

        A DataFrame's categorical, text and boolean columns are nominal. NaN and None are missing.
        """
        self._fit_table(self._training_table(X, y))
        return self

    def _training_table(self, X: Any, y: Any) -> EncodedTable:
        self._check_params()
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, y, skip_check_array=True)
            if X.empty:
                raise DatascapeError(
                    f"X has {X.shape[0]} rows and {X.shape[1]} columns: nothing to learn from"
                )
            self.schema_ = Schema.of(X)
            columns = self.schema_.encode(X)
        else:
            values = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
            self.schema_ = Schema.numeric(values.shape[1])
            columns = np.array(values.T, order="C")
        self.classes_, classes = _encode_classes(y)
        check_consistent_length(columns.T, classes)
        return EncodedTable(columns, self.schema_.levels, classes, len(self.classes_))

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each of `classes_`. A category unknown to `fit` counts as missing."""
        check_is_fitted(self)
        if isinstance(X, pd.DataFrame) or self.schema_.levels.any():
            validate_data(self, X, reset=False, skip_check_array=True)
            return self._probabilities(self.schema_.encode(pd.DataFrame(X)))
        values = validate_data(self, X, reset=False, dtype=np.float64, ensure_all_finite="allow-nan")
        return self._probabilities(np.array(values.T, order="C"))

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class, and of equals the first in `classes_`."""
        winners = most_probable(self.predict_proba(X))
        return self.classes_[winners]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def check_pruning(confidence: Any, min_leaf: Any) -> None:
    if not isinstance(confidence, Real) or not 0 < float(confidence) <= 0.5:
        raise DatascapeError(f"confidence must be above 0 and at most 0.5, not {confidence!r}")
    require_count("min_leaf", min_leaf)


def takes_attributes(model: Any) -> bool:
    """Whether it is ours, and no subclass of a user's whose own methods the direct way would skip."""
    return isinstance(model, TableClassifier) and type(model).__module__.startswith("datascape.learners.")


def most_probable(probabilities: np.ndarray) -> np.ndarray:
    # Sums of fractional weights leave rounding noise, which must not break a tie.
    return (probabilities >= probabilities.max(axis=1, keepdims=True) - 1e-12).argmax(axis=1)


def _encode_classes(y: Any) -> tuple[np.ndarray, np.ndarray]:
    if y is None:
        raise DatascapeError("fit requires y to be passed, but the target y is None")
    labels = column_or_1d(y, warn=True)
    if pd.isna(labels).any():
        raise DatascapeError("y contains NaN: every row needs a class")
    if labels.dtype.kind == "O":
        # Hashing is many times faster than sorting every row's text.
        codes, names = pd.factorize(labels, sort=True)
        check_classification_targets(np.repeat(names, 2))
    else:
        if labels.dtype.kind not in "biuU":
            check_classification_targets(labels)
        names, codes = np.unique(labels, return_inverse=True)
    return names, codes.astype(np.int64)
