"""A large problem's points, with searches that are shared among threads."""

from collections.abc import Callable
from functools import partial

import numpy as np

from datascape.measures._kernels import nearest
from datascape.measures._kernels.distance import Interpolated, Metric
from datascape.measures._kernels.kd_tree import Index, build_index
from datascape.measures._kernels.nearest import ENEMIES, FRIENDS, GLANCE, Exclusions, Neighbours
from datascape.measures._kernels.neighbourhood import misled, sift
from datascape.measures._kernels.simd import WIDTH
from datascape.measures._kernels.spheres import Spheres, absorb, grow_spheres
from datascape.measures.threads import Workers, once

# Pairs × coordinates between two looks at Ctrl-C: a fraction of a second at worst.
_CHUNK_WORK = 4e9
# With more, an interpolated point has hardly a nearer friend than the rows that it lies between.
_FEW_COORDINATES = 20


class LabelledPoints:
    """Labelled points. Each of them keeps its `k` nearest friends and enemies once they are asked for."""

    def __init__(
        self, points: np.ndarray, metric: Metric, labels: np.ndarray, workers: Workers, k: int = 1
    ) -> None:
        self.points, self.metric, self.labels, self.workers, self.k = points, metric, labels, workers, k
        self.parts: dict[object, object] = {}
        starts = np.concatenate(([0], np.bincount(labels).cumsum()))
        self.index: Index = build_index(points, metric, np.argsort(labels, kind="stable"), starts)

    def _in_chunks(self, function: Callable[[np.ndarray], None], chosen: np.ndarray, counted: bool) -> None:
        def work(chunk: np.ndarray) -> None:
            function(chunk)
            self.workers.advance(len(chunk) * counted)

        threads = self.workers.threads
        share = len(chosen) if threads == 1 else max(len(chosen) / (8 * threads), 256)
        size = WIDTH * (int(min(share, _CHUNK_WORK / self.points.size)) // WIDTH + 1)
        self.workers.map(work, [chosen[start : start + size] for start in range(0, len(chosen), size)])

    def search_rows(
        self, rows: np.ndarray, among: int, exclusions: Exclusions, found: Neighbours, counted: bool = True
    ) -> Neighbours:
        """Search from some of the points themselves."""
        search = partial(nearest.search, self.index, self.points, self.labels)
        self._in_chunks(lambda chunk: search(chunk, among, exclusions, found), rows, counted)
        return found

    @once
    def friends(self) -> Neighbours:
        n = len(self.points)
        itself, found = nearest.excluding_self(n), nearest.no_neighbours(n, self.k)
        return self.search_rows(self.index.order, FRIENDS, itself, found)

    @once
    def enemies(self) -> Neighbours:
        nobody, found = nearest.excluding_self(0), nearest.no_neighbours(len(self.points), self.k)
        return self.search_rows(self.index.order, ENEMIES, nobody, found)

    def spheres(self) -> Spheres:
        spheres = grow_spheres(self.index, self.enemies().squares)
        self._in_chunks(lambda chunk: absorb(self.index, self.labels, chunk, spheres), self.index.order, True)
        return spheres

    def errors_on(self, between: Interpolated) -> int:
        """How many of these points are nearest to a row of another class.

        Most are not, and any friend nearer than every enemy proves it. Only the rest meet all friends.
        """
        queries, truths, _, tags = between
        index, found, nobody = self.index, Neighbours(tags, np.zeros(len(tags))), nearest.excluding_self(0)

        def improve(chosen: np.ndarray, *passes: int) -> None:
            def work(chunk: np.ndarray) -> None:
                for among in passes:
                    nearest.search(index, queries, truths, chunk, among, nobody, found)

            self._in_chunks(work, chosen, ENEMIES in passes)

        glance = len(index.nodes) > index.classes and queries.shape[1] <= _FEW_COORDINATES
        errors, chosen = sift(index, between)
        improve(chosen, *[FRIENDS | GLANCE] * glance, ENEMIES)
        chosen = misled(found, chosen, truths, self.labels)
        improve(chosen, FRIENDS)
        return errors + len(misled(found, chosen, truths, self.labels))
