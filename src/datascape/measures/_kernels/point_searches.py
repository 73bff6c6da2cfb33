"""A large problem's points, with searches that are shared among threads."""

from collections.abc import Callable

import numpy as np

from datascape.measures._kernels.distance import Metric
from datascape.measures._kernels.kd_tree import Index, build_index
from datascape.measures._kernels.nearest import (
    ENEMIES,
    FRIENDS,
    GLANCE,
    Exclusions,
    Neighbours,
    excluding_self,
    no_neighbours,
    search,
)
from datascape.measures._kernels.neighbourhood import misled, packet_order
from datascape.measures._kernels.simd import WIDTH
from datascape.measures._kernels.spheres import Spheres, absorb, grow_spheres
from datascape.measures.threads import Crew

# Pairs × coordinates between two looks at Ctrl-C: a fraction of a second at worst.
_CHUNK_WORK = 4e9


class Cloud:
    """Labelled points. Each of them keeps its `k` nearest friends and enemies once they are asked for."""

    def __init__(
        self, points: np.ndarray, metric: Metric, labels: np.ndarray, crew: Crew, k: int = 1
    ) -> None:
        self.points, self.metric, self.labels, self.crew, self.k = points, metric, labels, crew, k
        starts = np.concatenate(([0], np.bincount(labels).cumsum()))
        self.index: Index = build_index(points, metric, np.argsort(labels, kind="stable"), starts)

    def _in_chunks(self, function: Callable[[np.ndarray], None], chosen: np.ndarray, counted: bool) -> None:
        def work(chunk: np.ndarray) -> None:
            function(chunk)
            self.crew.advance(len(chunk) * counted)

        share = len(chosen) if self.crew.threads == 1 else max(len(chosen) / (8 * self.crew.threads), 256)
        size = WIDTH * (int(min(share, _CHUNK_WORK / self.points.size)) // WIDTH + 1)
        self.crew.map(work, [chosen[start : start + size] for start in range(0, len(chosen), size)])

    def search_rows(
        self, rows: np.ndarray, among: int, exclusions: Exclusions, found: Neighbours, counted: bool = True
    ) -> Neighbours:
        """Search from some of the points themselves."""
        index, points, labels = self.index, self.points, self.labels
        self._in_chunks(
            lambda chunk: search(index, points, labels, chunk, among, exclusions, found), rows, counted
        )
        return found

    # Not cached_property, whose lock before Python 3.12 is shared by all instances.
    _friends: Neighbours | None = None
    _enemies: Neighbours | None = None

    def friends(self) -> Neighbours:
        if self._friends is None:
            n = len(self.points)
            self._friends = self.search_rows(
                self.index.order, FRIENDS, excluding_self(n), no_neighbours(n, self.k)
            )
        return self._friends

    def enemies(self) -> Neighbours:
        if self._enemies is None:
            found = no_neighbours(len(self.points), self.k)
            self._enemies = self.search_rows(self.index.order, ENEMIES, excluding_self(0), found)
        return self._enemies

    def spheres(self) -> Spheres:
        spheres = grow_spheres(self.index, self.enemies().squares)
        self._in_chunks(lambda chunk: absorb(self.index, self.labels, chunk, spheres), self.index.order, True)
        return spheres

    def error_on(self, queries: np.ndarray, truths: np.ndarray, starts: np.ndarray) -> float:
        """The nearest neighbour's error on other points, which come class by class.

        Most are right, and any friend nearer than every enemy proves it. Only the rest meet all friends.
        """
        index, found, nobody = self.index, no_neighbours(len(queries), 1), excluding_self(0)

        def improve(chosen: np.ndarray, *passes: int) -> None:
            def work(chunk: np.ndarray) -> None:
                for among in passes:
                    search(index, queries, truths, chunk, among, nobody, found)

            self._in_chunks(work, chosen, ENEMIES in passes)

        chosen = packet_order(index, queries, starts)
        improve(chosen, FRIENDS | GLANCE, ENEMIES)
        chosen = misled(found, chosen, truths, self.labels)
        improve(chosen, FRIENDS)
        return len(misled(found, chosen, truths, self.labels)) / len(queries)
