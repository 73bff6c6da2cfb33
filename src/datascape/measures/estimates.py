"""The neighbour measures of a large table, without a pass over all pairs.

A sample of the rows would be another problem, with other neighbours, so all rows stay candidates. A search
of limited reach gives each one near neighbours, and a random few, the *asked*, also get their nearest.
What that changes for them corrects the value, and gives its standard error.
"""

from collections.abc import Callable
from copy import copy, deepcopy
from math import ceil

import numpy as np

from datascape._utils.streams import stream
from datascape.measures._kernels import nearest
from datascape.measures._kernels.boruvka import sparse_tree
from datascape.measures._kernels.nearest import ENEMIES, FRIENDS, NOTHING, ROW, Neighbours
from datascape.measures._kernels.simd import WIDTH
from datascape.measures._searches import LabelledPoints
from datascape.measures._spanning_tree import tree_edges
from datascape.measures.threads import once

EXACT_ROWS = 50_000
ASKED, _MOST_ERROR = 10_000, 0.005  # the standard error of a share of that many
# A search reaches as far as screening this many rows allows, and further if it would miss too many.
_ROWS_SCREENED, _LEAST_FOUND = 16_000, 0.4
_DESCENTS, _PILOT_PACKETS = 2, 32
_FEW_COPIES, _TIES_KEPT = 20, 256

Lists = tuple[Neighbours, ...]  # of friends, and of enemies


class Estimate(float):
    """A value with its standard `error`."""

    error: float

    def __new__(cls, value: float, error: float) -> "Estimate":
        estimate = super().__new__(cls, value)
        estimate.error = error
        return estimate


def standard_error(terms: np.ndarray) -> float:
    """Of their mean. It allows for one more term of 1, as a sample may lack all the rare ones."""
    return float(np.sqrt((terms.var() + 1 / len(terms)) / (len(terms) + 4)))


def share_of(terms: np.ndarray) -> Estimate:
    return Estimate(np.clip(terms.mean(), 0, 1), standard_error(terms))


def _limited(cloud: LabelledPoints) -> LabelledPoints:
    """The same points with lists from a shorter reach, which is tried out on a few packets of rows."""
    order, other = cloud.index.order, copy(cloud)
    packets = np.unique(np.arange(_PILOT_PACKETS) * (len(order) // WIDTH) // _PILOT_PACKETS)
    rows = order[(packets[:, None] * WIDTH + np.arange(min(WIDTH, len(order)))).ravel()]

    def trial(reach: float) -> tuple[np.ndarray, float]:
        cloud.workers.advance(0)
        search = (cloud.index._replace(reach=reach), cloud.points, cloud.labels, rows)
        found = {among: nearest.no_neighbours(len(order), cloud.k) for among in (FRIENDS, ENEMIES)}
        pairs = cloud.workers.map(
            lambda among: nearest.search(*search, among, cloud.apart, found[among]), [*found]
        )
        return np.array([each.tags[rows] for each in found.values()]), sum(pairs) / len(rows)

    (truth, screened), low, high = trial(1.0), -8.0, 0.0
    for _ in range(6 * (screened > _ROWS_SCREENED)):
        found, screened = trial(2 ** (middle := (low + high) / 2))
        missed = (found > truth[..., -1:]).sum(axis=(1, 2)) / (truth > ROW).sum(axis=(1, 2)).clip(1)
        enough = screened > _ROWS_SCREENED and 1 - missed.max() >= _LEAST_FOUND
        low, high = (low, middle) if enough else (middle, high)
    other.index, other.parts = cloud.index._replace(reach=2**high), {}
    for _ in range(_DESCENTS if high else 0):
        other.descend()
    other.index = cloud.index._replace(reach=min(2 * 2**high, 1.0))  # no descent follows N1's later searches
    return other if high else cloud


class NearNeighbours:
    """The `near` friends and enemies of all a cloud's points, and the same with the asked ones' made `true`.

    `places` has the point that answers for each row of the table.
    """

    def __init__(self, cloud: LabelledPoints, places: np.ndarray, seed: int) -> None:
        self.cloud, self.limited, self.copies = cloud, _limited(cloud), np.bincount(places)
        self.near: Lists = self.limited.friends(), self.limited.enemies()
        # The first point on each one's spot: a tag below its own number is an earlier one at distance 0.
        self.firsts = np.min([np.arange(len(self.copies)), *(tags[:, 0] for tags, _ in self.near)], axis=0)
        # A row with many copies, or far from all others, weighs too much to be left to chance.
        far = np.argsort(np.minimum(*(squares for _, squares in self.near)), kind="stable")[-ASKED // 20 :]
        heavy = np.append(far, np.flatnonzero(self.copies > max(len(places) / ASKED, _FEW_COPIES)))
        self.settle(np.append(heavy, self.firsts[heavy]), self.near)
        self.parts: dict[object, object] = {}
        self.queue = stream(seed, "asked").permutation(places)
        self.asked = self.queue[:ASKED]
        self.true = self.settle(self.asked, deepcopy(self.near))

    def settle(self, points: np.ndarray, lists: Lists) -> Lists:
        """Make these points' lists true. The search need look no further than they reach."""
        points = self.cloud.in_order(points)
        for among, found in zip((FRIENDS, ENEMIES), lists, strict=True):
            found.tags[points] = np.minimum(found.tags[points, -1:] + 1, NOTHING)
            self.cloud.search_rows(points, among, self.cloud.apart, found, counted=False)
        return lists

    def terms(self, term: Callable[..., np.ndarray]) -> np.ndarray:
        """For each asked row, the mean of `term(friends, enemies)` over all rows, plus its correction."""
        near = term(*self.near).astype(float)
        return np.average(near, weights=self.copies) + (term(*self.true) - near)[self.asked]

    def count(self, counts: Callable[[np.ndarray], np.ndarray]) -> Estimate:
        """A share of all rows, from the `counts` at each point once some are asked, which moves others too.

        It asks more rows if its error calls for that.
        """
        asked, near, rows = self.asked, counts(self.asked[:0]), len(self.queue)
        while True:
            changes = counts(asked) - near
            # Twice, as one better neighbour can change two rows.
            error = np.sqrt(2 * np.sum(changes**2) + 1) / len(asked)
            if error <= _MOST_ERROR or len(asked) == rows:
                return Estimate(np.clip(near.sum() / rows + changes.sum() / len(asked), 0, 1), error)
            asked = self.queue[: ceil(1.1 * len(asked) * (error / _MOST_ERROR) ** 2)]

    def _grown(self, sources: np.ndarray, tags: np.ndarray) -> tuple[np.ndarray, ...]:
        """The shortest tree on these edges: the parents, their turns, and the edges between first points."""
        firsts, n = self.firsts, len(self.firsts)
        sources, tags = firsts[sources].astype(np.int32), tags & ~ROW | firsts[tags & ROW]
        (parents, turns), hung_from = sparse_tree(n, sources, tags), firsts
        if self.cloud.index.gower:  # the survey has no edge between identical rows
            shortest, far = np.full(n, NOTHING & ~ROW), tags > ROW
            np.minimum.at(shortest, sources[far], tags[far])
            np.minimum.at(shortest, tags[far] & ROW, tags[far] & ~ROW | sources[far])
            hung_from = shortest[firsts] & ROW
        return np.where(firsts < np.arange(n), hung_from, parents), -turns[firsts] & ROW, sources, tags

    @once
    def _near_tree(self) -> tuple[np.ndarray, ...]:
        edges = tree_edges(self.limited, all_ties=False)
        assert edges
        return self._grown(*edges)

    def tree(self, asked: np.ndarray) -> np.ndarray:
        """Each point's parent in the shortest tree on the near neighbours and those true to the `asked`."""
        parents, turns, sources, tags = self._near_tree()
        if not len(asked := self.cloud.in_order(asked[self.firsts[asked] == asked])):
            return parents
        reach = np.minimum(*(tags[:, -1] for tags, _ in self.near)) | ROW
        np.maximum.at(reach, sources, tags | ROW)  # among copies, lists end before the tree's edges do
        found = self.cloud.within(asked, reach[asked], _TIES_KEPT)
        ends, found = asked[np.nonzero(found & ROW < ROW)[0]], found[found & ROW < ROW]
        # Only the lonelier end, or the later, brings an edge, or it would be drawn twice as often as a row.
        own = (reach - ROW + turns)[ends] > (reach - ROW + turns)[found & ROW]
        return self._grown(np.append(sources, ends[own]), np.append(tags, found[own]))[0]

    def boundary_share(self) -> Estimate:
        """N1."""

        def touching(asked: np.ndarray) -> np.ndarray:
            crossing = self.cloud.labels != self.cloud.labels[parents := self.tree(asked)]
            crossing[parents[crossing]] = True
            return crossing * self.copies

        return self.count(touching)

    def leave_one_out_error(self) -> Estimate:
        """N3."""
        return share_of(self.terms(lambda friends, enemies: enemies.tags[:, 0] < friends.tags[:, 0]))

    def spheres_left(self) -> Estimate:
        """The thesis's T1. A near enemy can only make a sphere too large, so each that absorbs is checked."""
        lists = tuple(Neighbours(tags[:, :1].copy(), squares.copy()) for tags, squares in self.true)
        holders, settled, unsure = np.zeros_like(self.copies), np.zeros(len(self.copies), bool), self.asked
        settled[unsure] = True
        while len(unsure):
            spheres = self.cloud.spheres(lists[1], unsure := self.cloud.in_order(unsure))
            holders[unsure] = spheres.absorbed[unsure]
            unsure = unsure[(holders[unsure] > 0) & ~settled[holders[unsure] - 1]]
            self.settle(holders[unsure] - 1, lists)
            settled[holders[unsure] - 1] = True
        return share_of(holders[self.asked] == 0)
