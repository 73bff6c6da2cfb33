"""Prim's tree of a large problem, without a serial pass over all pairs.

Prim's algorithm only ever takes an edge that belongs to some minimum spanning tree, so it grows the
same tree on any graph that has all such edges. Borůvka's algorithm finds them: in each round every
group of rows but the largest keeps *all* its shortest edges to other groups, and merges along one.
The lists of nearest friends and enemies settle most of that without another search.
"""

import heapq

import numpy as np

from datascape._utils.jit import kernel
from datascape.measures._kernels.kd_tree import CHILD, START, STOP
from datascape.measures._kernels.nearest import EVERYONE, NOTHING, ROW, Exclusions, no_neighbours
from datascape.measures._kernels.point_searches import Cloud
from datascape.measures._kernels.prim import dense_tree

LIST_LENGTH, _LONG_LIST = 6, 24
_TWICE_THE_SQUARE = 1 << 55  # one more in the exponent of a tag's float32
# Past these, ties make so many edges that the pass over all pairs is cheaper.
_MAX_EDGES_A_ROW, _MAX_SEARCHES_A_ROUND = 40, 8
# Up to this many rows, it is cheaper too if most lists hold nothing but ties.
_SMALL_LATTICE = 50_000


def prefers_lists(points: np.ndarray) -> bool:
    """Whether a problem is large enough for neighbour lists to beat the pass over all pairs."""
    n, size = points.shape
    return n > 200 and n * (size + 2) > 12_000


@kernel
def _merge(targets: np.ndarray) -> np.ndarray:
    """A new number, from 0, for each group, once each has joined its target."""
    roots, numbers, count = np.zeros(len(targets), np.int64), np.zeros(len(targets), np.int64), 0
    for first in range(len(targets)):
        group = first
        while not roots[group]:
            roots[group], group = first + 1, targets[group]
        number = count if roots[group] == first + 1 and not numbers[group] else numbers[group] - 1
        count += number == count
        group = first
        while not numbers[group]:
            numbers[group], group = number + 1, targets[group]
    for group in range(len(targets)):
        numbers[group] -= 1
    return numbers


@kernel
def _node_groups(nodes: np.ndarray, ordered_groups: np.ndarray) -> np.ndarray:
    groups = np.zeros(len(nodes), np.int64)
    for node in range(len(nodes) - 1, -1, -1):
        child = nodes[node, CHILD]
        if child:
            groups[node] = groups[child] if groups[child] == groups[child + 1] else -1
        else:
            groups[node] = ordered_groups[nodes[node, START]]
            for at in range(nodes[node, START], nodes[node, STOP]):
                groups[node] = groups[node] if groups[node] == ordered_groups[at] else -1
    return groups


@kernel
def _sparse_tree(n: int, sources: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Prim's algorithm on the edges from `sources` to `tags`."""
    starts, edges = np.zeros(n + 2, np.int64), np.zeros(2 * len(tags), np.int64)
    for edge in range(len(tags)):
        starts[sources[edge] + 2] += 1
        starts[(tags[edge] & ROW) + 2] += 1
    for row in range(n):
        starts[row + 2] += starts[row + 1]
    for edge in range(len(tags)):
        source, target = sources[edge], tags[edge] & ROW
        edges[starts[source + 1]], edges[starts[target + 1]] = tags[edge], tags[edge] - target + source
        starts[source + 1] += 1
        starts[target + 1] += 1

    parents, offers, waiting = np.zeros(n, np.int64), np.zeros(n, np.int64), [0]
    for row in range(1, n):
        offers[row] = NOTHING
    while waiting:
        row = heapq.heappop(waiting) & ROW
        if offers[row] >= 0:
            offers[row] = -1
            for tag in edges[starts[row] : starts[row + 1]]:
                if tag < offers[tag & ROW]:
                    offers[tag & ROW], parents[tag & ROW] = tag, row
                    heapq.heappush(waiting, tag)
    return parents


def _edges(rows: np.ndarray, lists: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    real = lists.astype(np.int32) != ROW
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
            k = _LONG_LIST if tied.mean() > 0.5 else LIST_LENGTH
            if searches == _MAX_SEARCHES_A_ROUND or max(len(tags), kept) > room:
                return None
            found = no_neighbours(n, k)
            found.tags[unsure] = np.minimum(bounds[unsure] + ~tied * _TWICE_THE_SQUARE, NOTHING)[:, None]
            exclusions = Exclusions(groups, _node_groups(cloud.index.nodes, groups[order]), frontier)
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
        groups = _merge(groups[shortest & ROW])[groups]
        count = groups.max() + 1
    return _sparse_tree(n, np.concatenate(kept_sources), np.concatenate(kept_tags))


def spanning_tree(cloud: Cloud) -> np.ndarray:
    """Each row's parent in Prim's tree from row 0. A cloud that keeps no lists gets the dense pass."""
    n = len(cloud.points)
    if cloud.k == 1:
        return dense_tree(cloud.points, cloud.metric, cloud.crew.signals())
    lists = np.hstack((cloud.friends().tags, cloud.enemies().tags))
    lists.sort(axis=1)
    lists = lists[:, : cloud.k]
    # A tag below the row's own number is an earlier row at distance 0.
    repeats = lists[:, 0] < np.arange(n)
    lattice = n < _SMALL_LATTICE and np.mean(lists[:, 0] | ROW == lists[:, -1] | ROW) > 0.5
    parents = None if lattice or repeats.mean() > 0.25 else _tree_from_lists(cloud, lists)
    if parents is not None:
        cloud.crew.advance(n)
        return parents
    if repeats.mean() <= 0.25 and lists[:, -1].min() > ROW:  # repeats are not the trouble
        return dense_tree(cloud.points, cloud.metric, cloud.crew.signals())
    # A repeat hangs from its first copy and is nobody's parent, so the rest form the same tree alone.
    parents, distinct = lists[:, 0].copy(), np.flatnonzero(~repeats)
    points = cloud.points[distinct]
    k = LIST_LENGTH if prefers_lists(points) else 1
    parents[distinct] = distinct[
        spanning_tree(Cloud(points, cloud.metric, np.zeros_like(distinct), cloud.crew, k))
    ]
    return parents
