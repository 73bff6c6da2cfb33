"""A linear classifier in dissimilarity space, one of the contest's stand-ins."""

from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import RidgeClassifierCV
from sklearn.utils import check_random_state


class DissimilarityClassifier(ClassifierMixin, BaseEstimator):
    """Describes a row by its Euclidean distances to `prototypes` random training rows, and fits those.

    The fit is by least squares, with the ridge that has the least leave-one-out error.
    """

    def __init__(self, prototypes: int = 150, random_state: int | None = None) -> None:
        self.prototypes = prototypes
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: Any) -> Self:
        chosen = check_random_state(self.random_state).permutation(len(X))[: self.prototypes]
        self.prototypes_ = X[chosen]
        self.linear_ = RidgeClassifierCV(np.logspace(-3, 3, 7)).fit(cdist(X, self.prototypes_), y)
        self.classes_ = self.linear_.classes_
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.linear_.predict(cdist(X, self.prototypes_))
