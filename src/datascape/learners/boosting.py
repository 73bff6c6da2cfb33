"""Gradient boosting on a table's own categories and missing values, outside the engine."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from datascape.learners.building import catboost_params


class Booster(ClassifierMixin, BaseEstimator):
    """Hands the `estimator` what the engine would: numbered classes, and coded categories.

    A nominal column keeps its `most` commonest categories. All others share a code with a missing value.
    """

    def __init__(self, estimator: Any = None, most: int | None = None) -> None:
        self.estimator, self.most = estimator, most

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        self.classes_, classes = np.unique(np.ravel(y), return_inverse=True)
        self.categories_ = [
            None if column.dtype.kind == "f" else column.astype(object).value_counts().index[: self.most]
            for _, column in X.items()
        ]
        self.estimator_ = clone(self.estimator)
        if type(self.estimator).__name__ == "CatBoostClassifier":
            nominal = [known is not None for known in self.categories_]
            self.estimator_.set_params(**catboost_params({}, nominal))
        self.estimator_.fit(self._coded(X), classes)
        return self

    def _coded(self, X: pd.DataFrame) -> pd.DataFrame:
        frame: dict[str, Any] = {}
        for at, known in enumerate(self.categories_):
            frame[f"x{at}"] = values = X.iloc[:, at].to_numpy(float if known is None else object)
            if known is not None:
                codes = known.get_indexer(values) + 1
                frame[f"x{at}"] = pd.Categorical.from_codes(codes, pd.RangeIndex(len(known) + 1))
        return pd.DataFrame(frame)

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        return self.estimator_.predict_proba(self._coded(X))

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
