import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

from datascape.learners._forests import Forest, is_plain_forest


@pytest.mark.parametrize("kind", [RandomForestClassifier, ExtraTreesClassifier])
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"bootstrap": True, "criterion": "entropy"},
        {"bootstrap": False, "min_samples_leaf": 3, "ccp_alpha": 0.01},
    ],
)
def test_the_probabilities_are_scikit_learns_bit_for_bit(kind, params):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(120, 6)).astype(np.float32), np.array([2, *random.integers(0, 2, 119)])
    model = kind(7, random_state=3, **params)
    ours = Forest(model, X[:80], y[:80]).predict_proba(X)
    np.testing.assert_array_equal(ours, model.fit(X[:80], y[:80]).predict_proba(X))


def test_a_forest_that_weights_or_subsamples_is_left_to_scikit_learn():
    assert is_plain_forest(RandomForestClassifier())
    assert not is_plain_forest(RandomForestClassifier(class_weight="balanced"))
    assert not is_plain_forest(RandomForestClassifier(max_samples=0.5))
