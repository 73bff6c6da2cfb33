"""A few rows whose means are those of all."""

import numpy as np


def representative(features: np.ndarray, size: int, candidates: np.ndarray) -> np.ndarray:
    """The positions of `size` of the `candidates`, by herding (Chen, Welling and Smola, 2010) and then swaps.

    Beside the features it matches their Gaussian kernel, so that the rows spread as all do.
    """
    centred = features - features.mean(axis=0)
    linear = centred @ centred.T / (centred**2).sum(axis=1).mean()
    distances = np.add.outer(linear.diagonal(), linear.diagonal()) - 2 * linear
    kernel = linear + np.exp(-distances / np.median(distances))
    pull = kernel.mean(axis=0)

    def best(kept: list[int]) -> int:
        cost = kernel.diagonal() / 2 + kernel[kept].sum(axis=0) - (len(kept) + 1) * pull
        free = np.setdiff1d(candidates, kept)
        return int(free[cost[free].round(9).argmin()])

    chosen: list[int] = []
    while len(chosen) < size:
        chosen.append(best(chosen))
    before: list[int] = []
    while before != chosen:
        before = chosen.copy()
        for at in range(size):
            chosen[at] = best(chosen[:at] + chosen[at + 1 :])
    return np.sort(chosen)
