"""A labelled table as the survey sees it: indicator columns, pairs of classes, and Gower's distance."""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any, TypeVar

import numpy as np

from datascape._utils.errors import DatascapeError
from datascape._utils.streams import stream
from datascape.measures import estimates
from datascape.measures._kernels.distance import RANGE, Metric, embed
from datascape.measures._kernels.gower import fill_distances
from datascape.measures._kernels.preparation import prepare
from datascape.measures._kernels.simd import WIDTH
from datascape.measures.inputs import MAX_COORDINATES, MAX_MATRIX_SIDE, MAX_ROWS
from datascape.measures.problem import Problem

Result = TypeVar("Result")

MAX_CLASSES = 100
_BLOCK = 1 << 17  # distances that a thread holds at a time, unless 16 rows have more


def tiled(points: np.ndarray) -> np.ndarray:
    """The points in groups of 16, each stored coordinate by coordinate."""
    tiles = np.zeros((-(-len(points) // WIDTH), WIDTH, points.shape[1]))
    tiles.reshape(-1, points.shape[1])[: len(points)] = points
    return tiles.transpose(0, 2, 1).copy()


class SurveyProblem(Problem):
    """`columns` is the coded table, and `owners` has each column's nominal attribute, or -1."""

    family, gower = "survey", True
    draw = 0  # which of the random rows the graph takes

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        table, nominal, n = self.sample.filled, self.sample.nominal, len(self.sample.labels)
        values = {j: np.unique(table[j])[min(turn, 1) :] for turn, j in enumerate(np.flatnonzero(nominal))}
        widths = np.ones(len(table), int)
        widths[nominal] = [len(kept) for kept in values.values()]
        m = widths.sum()
        if (
            self.classes > MAX_CLASSES
            or n > MAX_ROWS
            or min(n, m) > MAX_MATRIX_SIDE
            or n * m > MAX_COORDINATES
        ):
            raise DatascapeError(
                f"{self.classes:,} classes, {n:,} rows and {m:,} coded columns are past the survey's limits: "
                f"{MAX_CLASSES} classes, {MAX_ROWS:,} rows, {MAX_COORDINATES:,} cells, and "
                f"{MAX_MATRIX_SIDE:,} of rows or columns, whichever are fewer"
            )
        self.columns = table.repeat(widths, axis=0)
        self.owners = np.where(nominal, np.arange(len(table)), -1).repeat(widths)
        for j, kept in values.items():
            self.columns[self.owners == j] = table[j] == kept[:, None]
        self.members = np.split(self.sample.members, self.sample.starts[1:-1])
        self.points, self.metric = embed(self.sample, RANGE, False)

    @property
    def estimated(self) -> bool:
        return not self.exact and len(self.points) > estimates.EXACT_ROWS

    def embedding(self) -> tuple[np.ndarray, Metric]:
        return self.points, self.metric

    def pairs(self) -> list[Callable[[], Problem]]:
        """Each two classes. Their `sample` has the coded columns, which `unit` scales all alike."""

        def pair(*members: np.ndarray) -> Problem:
            rows = np.sort(np.concatenate(members))
            columns = self.columns.take(rows, axis=1)
            sample = prepare(columns, self.owners >= 0, self.sample.labels[rows], False)
            return self.but(sample=sample._replace(unit=columns / (np.ptp(columns, axis=1).max() or 1)))

        return [partial(pair, *two) for two in combinations(self.members, 2)]

    def between(self, columns: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As many interpolated points as rows, laid out like `columns`, and their labels."""
        labels, members, starts = self.sample[-3:]
        n, random = len(labels), stream(self.settings.seed, "survey")
        truths = labels[random.integers(n, size=n)]
        start, size = starts[truths], np.diff(starts)[truths]
        first = random.integers(size)
        second = (first + 1 + random.integers(np.maximum(size - 1, 1))) % size
        points = columns.take(members[start + first], axis=1)
        points += random.random(n) * (columns.take(members[start + second], axis=1) - points)
        for owner in np.unique(owners[owners >= 0]):
            points[owners == owner] = columns[owners == owner][:, members[start + random.integers(size)]]
        return points, truths

    def scan(self, function: Callable[[np.ndarray, np.ndarray], Result], points: np.ndarray) -> list[Result]:
        """`function` of each few of the `points` and their distances to all, padded with infinity."""
        tiles, n = tiled(points), len(points)

        def block(start: int) -> Result:
            rows = np.arange(start, min(start + size, n))
            distances = np.empty((len(rows), len(tiles) * WIDTH), np.float32)
            fill_distances(tiles, points[rows], self.metric, distances)
            distances[:, n:] = np.inf
            return function(rows, distances)

        size = max(WIDTH, _BLOCK // n)
        return self.workers.map(block, range(0, n, size))
