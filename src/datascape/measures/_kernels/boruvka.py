"""The compiled steps of Borůvka's algorithm, which `_spanning_tree.py` directs."""

import heapq

import numpy as np

from datascape._utils.jit import kernel
from datascape.measures._kernels.kd_tree import CHILD, START, STOP
from datascape.measures._kernels.nearest import NOTHING, ROW


@kernel
def merge_groups(targets: np.ndarray) -> np.ndarray:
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
def keep_outward(sources: np.ndarray, tags: np.ndarray, groups: np.ndarray, shortest: np.ndarray) -> int:
    """Move the edges between groups to the front and count them. Lower each group's `shortest` tag."""
    count = 0
    for edge in range(len(tags)):
        source, tag = sources[edge], tags[edge]
        group = groups[source]
        if tag & ROW != ROW and group != groups[tag & ROW]:
            sources[count], tags[count], shortest[group] = source, tag, min(shortest[group], tag)
            count += 1
    return count


@kernel
def node_groups(nodes: np.ndarray, ordered_groups: np.ndarray) -> np.ndarray:
    """The group of all the rows under each node of the index, or -1."""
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
def sparse_tree(n: int, sources: np.ndarray, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Prim's algorithm on the edges from `sources` to `tags`: each row's parent, and minus its turn."""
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
    turn = 0
    while waiting:
        row = heapq.heappop(waiting) & ROW
        if offers[row] >= 0:
            offers[row] = turn = turn - 1
            for tag in edges[starts[row] : starts[row + 1]]:
                if tag < offers[tag & ROW]:
                    offers[tag & ROW], parents[tag & ROW] = tag, row
                    heapq.heappush(waiting, tag)
    return parents, offers
