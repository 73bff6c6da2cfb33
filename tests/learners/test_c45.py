import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from naive_learners import NaiveC45, leaves, random_problem
from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier

import datascape
from datascape.learners import C45


@pytest.mark.parametrize("seed", range(80))
def test_matches_the_naive_tree(seed):
    frame, labels, rows, levels = random_problem(seed)
    settings = {"confidence": [0.25, 0.05, 0.5][seed % 3], "min_leaf": [2, 2, 1, 4][seed % 4]}
    naive = NaiveC45(rows[3:], np.unique(labels[3:], return_inverse=True)[1], levels, **settings)
    grown = naive.grow(naive.cases)
    for options, tree in [
        ({"prune": False}, grown),
        ({"subtree_raising": False}, naive.prune(grown, raising=False)),
        ({}, naive.prune(grown, raising=True)),
    ]:
        model = C45(**settings, **options).fit(frame[3:], labels[3:])
        assert model.get_n_leaves() == len(leaves(tree))
        expected = [naive.probabilities(tree, row) for row in rows]
        np.testing.assert_allclose(model.predict_proba(frame), expected, atol=1e-9)


def test_the_random_problems_exercise_subtree_raising():
    problems = [random_problem(seed)[:2] for seed in range(80)]
    raised = [C45().fit(*p).to_text() != C45(subtree_raising=False).fit(*p).to_text() for p in problems]
    assert sum(raised) >= 5


def test_pima_gives_the_tree_of_j48(shared):
    pima = datascape.read(shared / "data/uci/pim.dat")
    model = C45().fit(pima.X, pima.y)
    assert model.get_n_leaves() == 20
    assert (model.predict(pima.X) == pima.y).sum() == 646


def colours():
    colour = pd.Categorical(["red"] * 6 + ["blue"] * 3 + [None], ["red", "blue", "green"])
    return pd.DataFrame({"colour": colour}), ["stop"] * 6 + ["go"] * 4


def test_a_missing_value_is_shared_among_the_branches():
    assert C45().fit(*colours()).to_text().splitlines() == [
        "colour = red: stop (6.67/0.67)",
        "colour = blue: go (3.33)",
        "colour = green: stop (0)",
    ]


def test_a_missing_unknown_or_untrained_category_gets_the_shares_of_the_node():
    model = C45().fit(*colours())
    probabilities = model.predict_proba(pd.DataFrame({"colour": [None, "pink", "green", "blue"]}))
    np.testing.assert_allclose(probabilities, [[0.4, 0.6]] * 3 + [[1, 0]])


def test_a_tree_without_a_test_prints_its_leaf():
    model = C45().fit([[1], [1], [1]], ["a", "a", "b"])
    assert (model.to_text(), model.get_depth(), model.get_n_leaves()) == ("a (3/1)", 0, 1)


@pytest.mark.parametrize(
    ("low", "high"), [(1e-12, 2e-12), (1e9, 1e9 + 1), (1.0, 1 + 2**-52), (-1e300, 1e300)]
)
def test_any_two_different_numbers_can_be_told_apart(low, high):
    X, y = [[low]] * 5 + [[high]] * 5, [0] * 5 + [1] * 5
    assert C45().fit(X, y).predict(X).tolist() == y


def test_a_tree_deeper_than_the_recursion_limit_is_fitted_printed_and_pickled():
    stripes = sys.getrecursionlimit() + 100
    X = np.arange(25.0 * stripes)[:, None]
    y = np.arange(len(X)) // 25 % 2
    model = pickle.loads(pickle.dumps(C45().fit(X, y)))
    assert model.get_depth() > sys.getrecursionlimit()
    assert model.score(X, y) == 1
    assert len(model.to_text().splitlines()) == 2 * (stripes - 1)
    np.testing.assert_allclose(model.predict_proba([[np.nan]]), [[0.5, 0.5]])


@pytest.mark.parametrize("seed", range(8))
def test_a_whole_weight_counts_as_so_many_rows(seed):
    frame, labels, _, _ = random_problem(seed, n_rows=120)
    weights = np.random.default_rng(seed).integers(0, 5, len(frame))
    rows = np.repeat(np.arange(len(frame)), weights)
    weighted, repeated = (
        C45().fit(frame, labels, weights),
        C45().fit(frame.iloc[rows], np.asarray(labels)[rows]),
    )
    np.testing.assert_allclose(weighted.predict_proba(frame), repeated.predict_proba(frame))
    shares = C45().fit(frame, labels, np.full(len(frame), 1 / len(frame)))
    assert shares.to_text() == C45().fit(frame, labels).to_text()


def test_boosted_stumps_beat_one_and_use_both_attributes():
    X = np.random.default_rng(0).normal(size=(600, 3))
    y = X[:, 0] + X[:, 1] > 0
    stump = C45(max_depth=1).fit(X[:300], y[:300])
    boosted = AdaBoostClassifier(stump, n_estimators=30).fit(X[:300], y[:300])
    assert stump.get_depth() == 1 and C45(max_depth=2).fit(X, y).get_depth() == 2
    assert boosted.score(X[300:], y[300:]) > stump.score(X[300:], y[300:]) + 0.1
    assert boosted.feature_importances_[:2].min() > 0.35


def test_importances_are_shares_of_the_entropy_removed():
    X = np.repeat([[0, 0, 5], [0, 1, 5], [1, 0, 5], [1, 0, 5]], 10, axis=0)
    np.testing.assert_allclose(
        C45().fit(X, np.repeat([0, 1, 2, 2], 10)).feature_importances_, [2 / 3, 1 / 3, 0]
    )


def test_a_pickle_from_before_the_depth_limit_can_be_refitted():
    model = C45()
    del model.max_depth
    assert clone(pickle.loads(pickle.dumps(model))).fit([[0], [1]], [0, 1]).max_depth is None
