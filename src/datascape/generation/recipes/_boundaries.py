"""The kinds of boundary. Each is drawn as a few arrays, which turn relevant attributes into class scores.

A recipe that holds no arrays is drawn again by `lay`, so no draw or constant here may change.
"""

from typing import NamedTuple, Self

import numpy as np

_WAVES = 24


class Ground(NamedTuple):
    """What a boundary is laid on. The `pilot` is a first draw of the attributes, on a standard scale."""

    pilot: np.ndarray
    importance: np.ndarray  # of each attribute, with a norm of 1
    shares: np.ndarray
    detail: float


class Linear(NamedTuple):
    slopes: np.ndarray

    @classmethod
    def lay(cls, ground: Ground, random: np.random.RandomState) -> Self:
        shape = len(ground.importance), len(ground.shares)
        return cls(ground.importance[:, None] * random.standard_normal(shape))

    def scores(self, values: np.ndarray) -> np.ndarray:
        return values @ self.slopes


class Tree(NamedTuple):
    """Node n tests one attribute against a cut, and has the children 2n and 2n + 1."""

    tested: np.ndarray
    cuts: np.ndarray
    votes: np.ndarray

    @classmethod
    def lay(cls, ground: Ground, random: np.random.RandomState) -> Self:
        """The leaves go, largest first, to the class that most lacks rows."""
        classes = len(ground.shares)
        depth = int(np.ceil(np.log2(classes))) + 1 + int(4 * ground.detail)
        picks, places = random.random_sample((2**depth, 2)).T
        tested = np.searchsorted(np.cumsum(ground.importance)[:-1] / ground.importance.sum(), picks)
        cuts, reached = np.zeros(2**depth), {1: ground.pilot}
        for node in range(1, 2**depth):
            rows = reached.pop(node)
            if len(rows):
                column = np.sort(rows[:, tested[node]])
                cut = column[int((0.25 + 0.5 * places[node]) * len(column))]
                # Beside the value and not on it, since many rows of a nominal attribute share one.
                cuts[node] = cut + (1e-6 if cut < column[-1] else -1e-6)
            above = rows[:, tested[node]] > cuts[node]
            reached |= {2 * node: rows[~above], 2 * node + 1: rows[above]}
        sizes = np.array([len(rows) for rows in reached.values()])
        votes, lacking = np.zeros((len(sizes), classes)), ground.shares * sizes.sum()
        for leaf in np.argsort(-sizes, kind="stable"):
            votes[leaf, lacking.argmax()] = 1
            lacking[lacking.argmax()] -= sizes[leaf]
        return cls(tested, cuts, votes)

    def scores(self, values: np.ndarray) -> np.ndarray:
        nodes = np.ones(len(values), dtype=int)
        for _ in range(len(self.votes).bit_length() - 1):
            nodes = 2 * nodes + (values[np.arange(len(values)), self.tested[nodes]] > self.cuts[nodes])
        return self.votes[nodes - len(self.votes)]


class Waves(NamedTuple):
    """A sum of plane waves, which is near to a draw from a Gaussian process."""

    phases: np.ndarray
    heights: np.ndarray
    frequencies: np.ndarray

    @classmethod
    def lay(cls, ground: Ground, random: np.random.RandomState) -> Self:
        phases = random.uniform(0, 2 * np.pi, _WAVES)
        heights = random.standard_normal((len(ground.shares), _WAVES)).T.copy()
        frequencies = ground.importance[:, None] * random.standard_normal((len(ground.importance), _WAVES))
        return cls(phases, heights, frequencies * 0.7 * 5**ground.detail)

    def scores(self, values: np.ndarray) -> np.ndarray:
        return np.cos(values @ self.frequencies + self.phases) @ self.heights


class Interactions(NamedTuple):
    """Soft exclusive ors of two or three attributes, of which none tells anything alone."""

    heights: np.ndarray
    groups: np.ndarray

    @classmethod
    def lay(cls, ground: Ground, random: np.random.RandomState) -> Self:
        count, classes = len(ground.importance), len(ground.shares)
        order, terms = min(2 + (ground.detail > 0.7), count), classes - 1 + int(3 * ground.detail)
        heights = random.standard_normal((terms, classes))
        # The least of exponential waits is a draw by importance without replacement.
        waits = random.standard_exponential((terms, count)) / ground.importance**2
        return cls(heights, np.argsort(waits)[:, :order])

    def scores(self, values: np.ndarray) -> np.ndarray:
        return np.tanh(3 * values[:, self.groups]).prod(axis=2) @ self.heights


BOUNDARIES: dict[str, type[Linear | Tree | Waves | Interactions]] = {
    "linear": Linear,
    "rules": Tree,
    "smooth": Waves,
    "interacting": Interactions,
}
