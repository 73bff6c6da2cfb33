"""A large problem's points, with searches that are shared among threads."""

from collections.abc import Callable
from functools import partial

import numpy as np

from datascape.measures._kernels import nearest
from datascape.measures._kernels.distance import Interpolated, Metric
from datascape.measures._kernels.hops import hop
from datascape.measures._kernels.kd_tree import Index, build_index
from datascape.measures._kernels.nearest import ENEMIES, FRIENDS, GLANCE, ROW, Exclusions, Neighbours
from datascape.measures._kernels.neighbourhood import misled, sift
from datascape.measures._kernels.simd import WIDTH
from datascape.measures._kernels.spheres import Spheres, absorb, grow_spheres
from datascape.measures.threads import Workers, once

# Pairs × coordinates between two looks at Ctrl-C: a fraction of a second at worst.
_CHUNK_WORK = 4e9
# With more, an interpolated point has hardly a nearer friend than the rows that it lies between.
_FEW_COORDINATES = 20


class LabelledPoints:
    """Labelled points. Each of them keeps its `k` nearest friends and enemies once they are asked for.

    Those lie outside its group, if there are `groups`.
    """

    def __init__(
        self,
        points: np.ndarray,
        metric: Metric,
        labels: np.ndarray,
        workers: Workers,
        k: int = 1,
        groups: np.ndarray | None = None,
    ) -> None:
        self.points, self.metric, self.labels, self.workers, self.k = points, metric, labels, workers, k
        self.parts: dict[object, object] = {}
        starts = np.concatenate(([0], np.bincount(labels).cumsum()))
        self.index: Index = build_index(points, metric, np.argsort(labels, kind="stable"), starts)
        self.apart, self.grouped = nearest.excluding_self(len(points)), groups is not None
        if groups is not None:
            self.apart = self.apart._replace(groups=groups)

    def in_order(self, rows: np.ndarray) -> np.ndarray:
        """Each of them once, in the order that makes a search quick."""
        return self.index.order[np.isin(self.index.order, rows, kind="table")]

    def _in_chunks(self, function: Callable[[np.ndarray], object], chosen: np.ndarray, counted: bool) -> None:
        def work(chunk: np.ndarray) -> None:
            function(chunk)
            self.workers.advance(len(chunk) * counted)

        threads = self.workers.threads
        share = len(chosen) if threads == 1 else max(len(chosen) / (8 * threads), 256)
        size = WIDTH * (int(min(share, _CHUNK_WORK / self.points.size)) // WIDTH + 1)
        runs = [chosen]
        if self.index.reach < 1:  # a row then finds what its packet does, which threads must not change
            runs, size = np.split(chosen, np.flatnonzero(np.diff(self.labels[chosen])) + 1), 64 * WIDTH
        self.workers.map(work, [run[at : at + size] for run in runs for at in range(0, len(run), size)])

    def search_rows(
        self, rows: np.ndarray, among: int, exclusions: Exclusions, found: Neighbours, counted: bool = True
    ) -> Neighbours:
        """Search from some of the points themselves."""
        search = partial(nearest.search, self.index, self.points, self.labels)
        self._in_chunks(lambda chunk: search(chunk, among, exclusions, found), rows, counted)
        return found

    def within(self, rows: np.ndarray, tags: np.ndarray, k: int) -> np.ndarray:
        """The tags of each row's `k` nearest points, itself too, filled up with its own of `tags`."""
        found, nobody = (
            Neighbours(tags[:, None].repeat(k, axis=1), np.zeros(len(rows))),
            nearest.excluding_self(0),
        )
        search = partial(nearest.search, self.index, self.points[rows], self.labels[rows])
        self._in_chunks(
            lambda chunk: search(chunk, FRIENDS | ENEMIES, nobody, found), np.arange(len(rows)), False
        )
        return found.tags

    @once
    def friends(self) -> Neighbours:
        found = nearest.no_neighbours(len(self.points), self.k)
        return self.search_rows(self.index.order, FRIENDS, self.apart, found)

    @once
    def enemies(self) -> Neighbours:
        found = nearest.no_neighbours(len(self.points), self.k)
        return self.search_rows(
            self.index.order, ENEMIES, self.apart if self.grouped else nearest.excluding_self(0), found
        )

    def descend(self) -> None:
        """Improve the lists from those of the listed points, and of some that list a point in turn."""
        lists, rows = (self.friends(), self.enemies()), np.arange(len(self.points), dtype=np.int32)
        listed = (np.hstack([tags for tags, _ in lists]) & ROW).astype(np.int32)
        known = rows[:, None].repeat(WIDTH, axis=1)
        known[:, : 2 * self.k] = np.where(listed == ROW, rows[:, None], listed)
        for spare, slot in enumerate((0, self.k, 1, self.k + 1), WIDTH - 4):
            known[:, spare] = 0
            np.maximum.at(known[:, spare], known[:, slot], rows)
        order = self.index.order
        index, known = (
            self.index._replace(points=self.points[order]),
            order.argsort().astype(np.int32)[known[order]],
        )
        self.workers.map(
            partial(hop, index, self.labels, self.apart.groups, known, lists),
            np.array_split(rows, len(rows) // 4096 + 1),
        )

    def spheres(self, enemies: Neighbours, rows: np.ndarray) -> Spheres:
        """All the spheres, and which of those of the `rows` are absorbed."""
        spheres = grow_spheres(self.index, enemies.squares)
        self._in_chunks(lambda chunk: absorb(self.index, self.labels, chunk, spheres), rows, True)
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
