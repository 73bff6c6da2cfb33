import numpy as np
import pytest
from scipy.special import expit

from datascape.evaluation.label_noise import is_learnt, pooled, suspects

ROWS = 4000


def judged(sharpness, shift, slips=(0, 0), seed=0):
    """The flags and the flips, given what a good learner would say: the labels' probabilities, blurred."""
    random = np.random.default_rng(seed)
    chance = expit(sharpness * random.normal(size=ROWS) + shift)
    true = (random.random(ROWS) < chance).astype(int)
    flipped = random.random(ROWS) < np.take(slips, true)
    noisy = slips[0] + (1 - sum(slips)) * chance
    said = expit(np.log(noisy + 1e-9) - np.log1p(1e-9 - noisy) + random.normal(0, 0.4, (2, ROWS)))
    labels = true ^ flipped
    return suspects(pooled(np.stack([1 - said, said], axis=2), labels), labels), flipped


@pytest.mark.parametrize(("sharpness", "shift"), [(0, -3), (1, -3.3), (1.5, 0), (2, -4)])
def test_rare_and_overlapping_classes_are_not_taken_for_slips(sharpness, shift):
    assert judged(sharpness, shift)[0].mean() < 0.003


@pytest.mark.parametrize("slips", [(0.01, 0.01), (0.03, 0.03), (0.2, 0.2), (0.1, 0)])
@pytest.mark.parametrize("shift", [0, -15])
def test_slips_between_distinct_classes_are_found(slips, shift):
    flags, flipped = judged(15, shift, slips)
    assert flipped[flags].mean() > 0.7 and flags[flipped].mean() > 0.6


def test_pooling_follows_the_learner_that_knows_and_else_the_shares():
    random = np.random.default_rng(0)
    knowing, guessing = expit(random.normal(-1, 2, (2, ROWS)))
    labels = (random.random(ROWS) < knowing).astype(int)
    both = np.stack([[1 - knowing, 1 - guessing], [knowing, guessing]], axis=2)
    assert abs(pooled(both, labels)[:, 1] - knowing).mean() < 0.03 and is_learnt(pooled(both, labels), labels)
    assert pooled(both[1:], labels)[:, 1] == pytest.approx(np.full(ROWS, labels.mean()), abs=0.03)
    assert not is_learnt(pooled(both[1:], labels), labels)
