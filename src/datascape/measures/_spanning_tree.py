"""Prim's tree of a large problem, without a pass over all pairs unless ties are everywhere.

Prim's algorithm only ever takes an edge that belongs to some minimum spanning tree, so it grows the
same tree on any graph that has all such edges. Borůvka's algorithm finds them: in each round every
group of rows but the largest keeps *all* its shortest edges to other groups, and merges along one.
The lists of nearest friends and enemies settle most of that without another search.
"""

import time

import numpy as np

from datascape.measures._kernels.boruvka import keep_outward, merge_groups, node_groups, sparse_tree
from datascape.measures._kernels.distance import Metric
from datascape.measures._kernels.nearest import ENEMIES, FRIENDS, NOTHING, ROW, Exclusions, no_neighbours
from datascape.measures._kernels.prim import grow, plant
from datascape.measures._searches import LabelledPoints
from datascape.measures.threads import Workers, usable_cores

_SHORT_LIST, _LONG_LIST = 6, 24
_TWICE_THE_SQUARE = 1 << 52  # one more in a tag's exponent
# Past these, ties make so many edges that the pass over all pairs is cheaper.
_MAX_EDGES_A_ROW, _MAX_SEARCHES_A_ROUND = 48, 12
# Up to this many rows, it is cheaper too if most lists hold nothing but ties.
_SMALL_LATTICE = 50_000
# Coordinates that make a part of that pass worth a thread, which meets the others after every row.
_PART, _MAX_PARTS = 25_000, 8
_SECONDS_OF_REST = 0.02


def list_length(points: np.ndarray) -> int:
    """The neighbours to keep for each row: 1 if the problem is too small for lists to beat all pairs."""
    n, size = points.shape
    return _SHORT_LIST if n > 200 and n * (size + 16) > 85_000 else 1


def dense_tree(points: np.ndarray, metric: Metric, workers: Workers, gower: bool | None = None) -> np.ndarray:
    """Each row's parent, from all pairs. Waiting threads spin, so there are no more of them than cores."""
    parts = max(min(workers.threads, usable_cores(), points.size // _PART, _MAX_PARTS), 1)
    tree, signals = plant(points, parts), workers.signals()

    def share(part: int) -> None:
        while not grow(tree, points, metric, signals, gower, part):
            time.sleep(_SECONDS_OF_REST)

    workers.map(share, range(parts))
    workers.advance(0)
    return tree.parents


class _Edges:
    """The known edges between groups. A row has all to friends, and to enemies, up to a frontier each."""

    def __init__(self, cloud: LabelledPoints, all_ties: bool) -> None:
        lists = {FRIENDS: cloud.friends().tags, ENEMIES: cloud.enemies().tags}
        self.cloud, self.frontiers = cloud, {among: tags[:, -1].copy() for among, tags in lists.items()}
        self.sources = np.arange(len(cloud.points), dtype=np.int32).repeat(2 * cloud.k)
        self.tags = np.hstack([*lists.values()]).ravel()
        self.all_ties = all_ties

    def _keep_outward(self, groups: np.ndarray, shortest: np.ndarray) -> None:
        count = keep_outward(self.sources, self.tags, groups, shortest)
        self.sources, self.tags = self.sources[:count], self.tags[:count]

    def _search(self, rows: np.ndarray, among: int, groups: np.ndarray, bounds: np.ndarray) -> None:
        index, frontier = self.cloud.index, self.frontiers[among]
        # A list that ended among ties needs the rest of them. Any other looks ahead to later rounds.
        tied = frontier[rows] | ROW == bounds
        k = _LONG_LIST if tied.mean() > 0.5 else _SHORT_LIST
        found = no_neighbours(len(groups), k)
        found.tags[rows] = np.minimum(bounds + ~tied * _TWICE_THE_SQUARE, NOTHING)[:, None]
        exclusions = Exclusions(groups, node_groups(index.nodes, groups[index.order]), frontier)
        more = self.cloud.search_rows(rows, among, exclusions, found, counted=False).tags[rows]
        frontier[rows] = more[:, -1]
        self.sources = np.concatenate((self.sources, rows.astype(np.int32).repeat(k)))
        self.tags = np.concatenate((self.tags, more.ravel()))

    def complete(self, groups: np.ndarray, shortest: np.ndarray) -> bool:
        """Find all of each group's shortest edges, and put the first in `shortest`. False if too many tie."""
        order, searches = self.cloud.index.order, 0
        self._keep_outward(groups, shortest)
        for among, frontier in self.frontiers.items():
            while len(
                unsure := order[
                    (frontier < (shortest | ROW if self.all_ties else shortest & ~ROW)[groups])[order]
                ]
            ):
                searches += 1
                if self.all_ties and (
                    searches > _MAX_SEARCHES_A_ROUND or len(self.tags) > _MAX_EDGES_A_ROW * len(groups)
                ):
                    return False
                self._search(unsure, among, groups, shortest[groups[unsure]] | ROW)
                self._keep_outward(groups, shortest)
        return True


def tree_edges(cloud: LabelledPoints, all_ties: bool = True) -> tuple[np.ndarray, np.ndarray] | None:
    """The sources and tags of the edges that the tree may take, or None if `all_ties` are too many."""
    n, edges = len(cloud.points), _Edges(cloud, all_ties)
    groups, count, kept, kept_sources, kept_tags = np.arange(n), n, 0, [], []
    while count > 1:
        shortest, largest = np.full(count, NOTHING), np.bincount(groups).argmax()
        shortest[largest] = -1
        if (all_ties and kept > _MAX_EDGES_A_ROW * n) or not edges.complete(groups, shortest):
            return None
        tight = np.flatnonzero(edges.tags <= (shortest | ROW)[groups].take(edges.sources))
        kept_sources.append(edges.sources[tight])
        kept_tags.append(edges.tags[tight])
        kept += len(tight)
        shortest[largest] = np.argmax(groups == largest)
        groups = merge_groups(groups[shortest & ROW])[groups]
        count = groups.max() + 1
    return np.concatenate(kept_sources), np.concatenate(kept_tags)


def spanning_tree(cloud: LabelledPoints) -> np.ndarray:
    """Each row's parent in Prim's tree from row 0. A cloud that keeps no lists gets the dense pass."""
    n = len(cloud.points)
    if cloud.k == 1:
        return dense_tree(cloud.points, cloud.metric, cloud.workers)
    lists = np.hstack((cloud.friends().tags, cloud.enemies().tags))
    lists.sort(axis=1)
    lists = lists[:, : cloud.k]
    # A tag below the row's own number is an earlier row at distance 0.
    repeats = lists[:, 0] < np.arange(n)
    lattice = n < _SMALL_LATTICE and np.mean(lists[:, 0] | ROW == lists[:, -1] | ROW) > 0.5
    if not lattice and repeats.mean() <= 0.25 and (edges := tree_edges(cloud)):
        cloud.workers.advance(n)
        return sparse_tree(n, *edges)[0]
    if repeats.mean() <= 0.25 and lists[:, -1].min() > ROW:  # repeats are not the trouble
        return dense_tree(cloud.points, cloud.metric, cloud.workers)
    # A repeat hangs from its first copy and is nobody's parent, so the rest form the same tree alone.
    parents, distinct = lists[:, 0].copy(), np.flatnonzero(~repeats)
    points = cloud.points[distinct]
    rest = LabelledPoints(points, cloud.metric, np.zeros_like(distinct), cloud.workers, list_length(points))
    parents[distinct] = distinct[spanning_tree(rest)]
    return parents
