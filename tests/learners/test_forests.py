from itertools import product

import numpy as np
import pytest

from datascape.learners.fitting import _Forest
from datascape.learners.registry import specify

random = np.random.default_rng(0)
# Rounded, so that splits tie and a tree's seed decides.
X, y = random.normal(size=(120, 6)).round(1).astype(np.float32), np.array([2, *random.integers(0, 2, 119)])


SETTINGS = [
    {},
    {"bootstrap": True, "criterion": "entropy"},
    {"bootstrap": False, "min_samples_leaf": 3, "max_features": 0.75},
]


@pytest.mark.parametrize(("name", "params"), [*product(["RF", "ExtraTrees"], SETTINGS), ("Bagging", {})])
def test_the_probabilities_are_scikit_learns_bit_for_bit(name, params):
    model = specify(name, params={"n_estimators": 7, "random_state": 3, **params}).build()
    ours = _Forest(model, X[:80], y[:80]).predict_proba(X, check_input=False)
    np.testing.assert_array_equal(ours, model.fit(X[:80], y[:80]).predict_proba(X))


@pytest.mark.parametrize("params", [{}, {"class_weight": "balanced"}, {"max_samples": 0.5}])
def test_a_forest_that_weights_or_subsamples_is_left_to_scikit_learn(params):
    assert _Forest.suits(specify("RF", params=params).build(), X) == (not params)


@pytest.mark.parametrize("params", [{}, {"max_features": 1}, {"bootstrap": False}])
def test_only_plain_bagging_is_grown_here(params):
    assert _Forest.suits(specify("Bagging", params=params).build(), X) == (not params)
