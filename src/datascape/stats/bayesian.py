"""The Bayesian signed-rank test of Benavoli, Corani, Demšar and Zaffalon (2017), "Time for a change"."""

import numpy as np

from datascape._utils.streams import stream

DRAWS = 20_000
# The weight of the prior, which is one more data set with no difference.
PRIOR = 0.5
_BATCH = 250


def posterior(difference: np.ndarray, rope: float, random_state: int) -> np.ndarray:
    """Draws of three shares: of the means of two differences that lie above the rope, within it, and below.

    A mean on the rope's edge counts half to each side. Running sums over the sorted differences give the
    sum over all pairs in linear time.
    """
    values, counts = np.unique(np.r_[difference, 0], return_counts=True)
    strengths = counts - (1 - PRIOR) * (values == 0)
    noise = 1e-9 * rope
    edges = [
        (values.searchsorted(edge - values - noise), values.searchsorted(edge - values + noise, "right"))
        for edge in (-2 * rope, 2 * rope)
    ]
    random, batches = stream(random_state, "signed ranks"), []
    for _ in range(DRAWS // _BATCH):
        weights = random.dirichlet(strengths, _BATCH)
        running = np.pad(weights, ((0, 0), (1, 0))).cumsum(axis=1)
        below, not_above = (
            (weights * (running[:, start] + running[:, end])).sum(axis=1) / 2 for start, end in edges
        )
        batches.append(np.c_[1 - not_above, not_above - below, below])
    return np.vstack(batches)


def probabilities(draws: np.ndarray) -> np.ndarray:
    """How often each share is the largest. Shares that tie split the draw."""
    largest = draws >= draws.max(axis=1, keepdims=True) - 1e-12
    return (largest / largest.sum(axis=1, keepdims=True)).mean(axis=0)
