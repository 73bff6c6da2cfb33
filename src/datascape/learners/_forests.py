"""scikit-learn's forests, tree for tree, without the cloning and dispatch that outweigh a small tree."""

from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils import check_random_state

_TREES = {RandomForestClassifier: DecisionTreeClassifier, ExtraTreesClassifier: ExtraTreeClassifier}
_EXTRAS = ("class_weight", "max_samples", "oob_score", "verbose")


def is_plain_forest(model: Any) -> bool:
    return type(model) in _TREES and not any(getattr(model, name) for name in _EXTRAS)


class Forest:
    """The trees that `model.fit` would grow on `X`, which is finite and of type float32."""

    def __init__(self, model: Any, X: np.ndarray, y: np.ndarray) -> None:
        seeds = check_random_state(model.random_state)
        random = np.random.RandomState()  # seeding one again is far cheaper than making another
        params = {name: getattr(model, name) for name in model.estimator_params} | {"random_state": random}
        self._trees = []
        for _ in range(model.n_estimators):
            seed, weights = seeds.randint(np.iinfo(np.int32).max), None
            if model.bootstrap:
                random.seed(seed)
                weights = np.bincount(random.randint(0, len(y), len(y)), minlength=len(y)).astype(np.float64)
            random.seed(seed)
            self._trees.append(_TREES[type(model)](**params).fit(X, y, weights, check_input=False).tree_)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        X = X.astype(np.float32)
        return np.divide(sum(tree.predict(X) for tree in self._trees), len(self._trees))
