"""Prim's tree of a large problem, without a serial pass over all pairs.

Prim's algorithm only ever takes an edge that belongs to some minimum spanning tree, so it grows the
same tree on any graph that has all such edges. Borůvka's algorithm finds them: in each round every
group of rows but the largest keeps *all* its shortest edges to other groups, and merges along one.
The lists of nearest friends and enemies settle most of that without another search.
"""

import numpy as np

from datascape.measures._kernels.boruvka import merge_groups, node_groups, sparse_tree
from datascape.measures._kernels.nearest import EVERYONE, NOTHING, ROW, Exclusions, no_neighbours
from datascape.measures._kernels.prim import dense_tree
from datascape.measures._searches import Cloud

_SHORT_LIST, _LONG_LIST = 6, 24
_TWICE_THE_SQUARE = 1 << 52  # one more in a tag's exponent
# Past these, ties make so many edges that the pass over all pairs is cheaper.
_MAX_EDGES_A_ROW, _MAX_SEARCHES_A_ROUND = 40, 8
# Up to this many rows, it is cheaper too if most lists hold nothing but ties.
_SMALL_LATTICE = 50_000


def list_length(points: np.ndarray) -> int:
    """The neighbours to keep for each row: 1 if the problem is too small for lists to beat all pairs."""
    n, size = points.shape
    return _SHORT_LIST if n > 200 and n * (size + 2) > 12_000 else 1


def _edges(rows: np.ndarray, lists: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    real = lists & ROW != ROW
    return np.repeat(rows.astype(np.int32), real.sum(axis=1)), lists[real]


def _tree_from_lists(cloud: Cloud, lists: np.ndarray) -> np.ndarray | None:
    """The parents, or None if there are too many ties. `lists` has each row's nearest tags."""
    n, order = len(lists), cloud.index.order
    groups, count = np.arange(n), n
    # Every edge from a row to another group, up to the row's frontier, is among `sources` and `tags`.
    (sources, tags), frontier = _edges(groups, lists), lists[:, -1].copy()
    kept_sources, kept_tags, kept, room = [], [], 0, _MAX_EDGES_A_ROW * n
    while count > 1:
        outward = groups[sources] != groups[tags & ROW]
        sources, tags = sources[outward], tags[outward]
        shortest, largest = np.full(count, NOTHING), np.bincount(groups).argmax()
        np.minimum.at(shortest, groups[sources], tags)
        shortest[largest] = -1
        for searches in range(_MAX_SEARCHES_A_ROUND + 1):
            bounds = (shortest | ROW)[groups]
            unsure = order[(frontier < bounds)[order]]
            if not len(unsure):
                break
            # A list that ended among ties needs the rest of them. Any other looks ahead to later rounds.
            tied = frontier[unsure] | ROW == bounds[unsure]
            k = _LONG_LIST if tied.mean() > 0.5 else _SHORT_LIST
            if searches == _MAX_SEARCHES_A_ROUND or max(len(tags), kept) > room:
                return None
            found = no_neighbours(n, k)
            found.tags[unsure] = np.minimum(bounds[unsure] + ~tied * _TWICE_THE_SQUARE, NOTHING)[:, None]
            exclusions = Exclusions(groups, node_groups(cloud.index.nodes, groups[order]), frontier)
            more = cloud.search_rows(unsure, EVERYONE, exclusions, found, counted=False).tags[unsure]
            del found
            frontier[unsure] = more[:, -1]
            new_sources, new_tags = _edges(unsure, more)
            np.minimum.at(shortest, groups[new_sources], new_tags)
            sources, tags = np.concatenate((sources, new_sources)), np.concatenate((tags, new_tags))
        tight = tags <= bounds[sources]
        kept_sources.append(sources[tight])
        kept_tags.append(tags[tight])
        kept += int(tight.sum())
        shortest[largest] = np.argmax(groups == largest)
        groups = merge_groups(groups[shortest & ROW])[groups]
        count = groups.max() + 1
    return sparse_tree(n, np.concatenate(kept_sources), np.concatenate(kept_tags))


def spanning_tree(cloud: Cloud) -> np.ndarray:
    """Each row's parent in Prim's tree from row 0. A cloud that keeps no lists gets the dense pass."""
    n = len(cloud.points)
    if cloud.k == 1:
        return dense_tree(cloud.points, cloud.metric, cloud.workers.signals(), None)
    lists = np.hstack((cloud.friends().tags, cloud.enemies().tags))
    lists.sort(axis=1)
    lists = lists[:, : cloud.k]
    # A tag below the row's own number is an earlier row at distance 0.
    repeats = lists[:, 0] < np.arange(n)
    lattice = n < _SMALL_LATTICE and np.mean(lists[:, 0] | ROW == lists[:, -1] | ROW) > 0.5
    parents = None if lattice or repeats.mean() > 0.25 else _tree_from_lists(cloud, lists)
    if parents is not None:
        cloud.workers.advance(n)
        return parents
    if repeats.mean() <= 0.25 and lists[:, -1].min() > ROW:  # repeats are not the trouble
        return dense_tree(cloud.points, cloud.metric, cloud.workers.signals(), None)
    # A repeat hangs from its first copy and is nobody's parent, so the rest form the same tree alone.
    parents, distinct = lists[:, 0].copy(), np.flatnonzero(~repeats)
    points = cloud.points[distinct]
    rest = Cloud(points, cloud.metric, np.zeros_like(distinct), cloud.workers, list_length(points))
    parents[distinct] = distinct[spanning_tree(rest)]
    return parents
