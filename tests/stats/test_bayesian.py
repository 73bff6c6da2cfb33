import baycomp
import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeWarning, compare

# Differences in whole points put many means of two exactly on the rope's edge.
GAPS = np.random.default_rng(0).integers(-4, 7, 25).astype(float)
SCORES = pd.DataFrame({"A": 70 + GAPS, "B": 70.0})


def chances(scores, rope, **options):
    return compare(scores, rope=rope, **options).bayesian.iloc[0, 2:].tolist()


@pytest.mark.parametrize("rope", [1, 1.7])
def test_the_test_equals_baycomps(rope):
    a, b = SCORES.to_numpy().T
    expected = baycomp.SignedRankTest.probs(a, b, rope, nsamples=8000, random_state=0)
    assert chances(SCORES, rope, control="A") == pytest.approx(expected, abs=0.02)


def test_unit_direction_and_order_change_nothing_and_the_seed_little():
    usual = chances(SCORES, 1, control="A")
    assert chances(1 - SCORES[::-1] / 100, 0.01, control="A", lower_is_better=True) == pytest.approx(usual)
    assert usual != chances(SCORES, 1, control="A", random_state=1) == pytest.approx(usual, abs=0.02)
    assert chances(SCORES, 1, control="B")[::-1] == pytest.approx(usual, abs=0.02)


def test_learners_that_always_tie():
    tied = pd.DataFrame({"A": [0.6, 0.9], "B": [0.6, 0.9]})
    assert chances(tied, 0.01) == [0, 1, 0] and chances(tied, 0) == [0.5, 0, 0.5]
    with pytest.warns(DatascapeWarning, match="spans all the scores"):
        compare(tied, rope=1)
