"""The nearest rows to many queries, exactly.

A neighbour is a *tag*: an int64 with the `rounded` squared distance above the row number.
The smaller tag is the nearer row, and among equals the earlier one, which is the rule for ties.
"""

from typing import Any, NamedTuple

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels import screening, simd
from datascape.measures._kernels.distance import ROW, rounded
from datascape.measures._kernels.kd_tree import CHILD, MAX_DEPTH, START, STOP, Index
from datascape.measures._kernels.screening import ALL, NEAREST, NEAREST_OTHER, STRIP, Packet, screen, widen
from datascape.measures._kernels.simd import WIDTH, item, load, maximum, minimum, plain, spread, store, view

# Further than any row, and nearer than an excluded one. ROW masks a tag's row; as a row it means none.
NOTHING = 0x47E << 52 | ROW
FRIENDS, ENEMIES, EVERYONE = 1, 2, 3  # which classes to search
GLANCE = 4  # with FRIENDS: stop after a few leaves, for a near row rather than the nearest


class Neighbours(NamedTuple):
    """What is known for each query. A search only improves on it, so it also sets a search's bounds."""

    tags: np.ndarray  # queries × k, nearest first
    squares: np.ndarray  # the least squared distance, in full precision


class Exclusions(NamedTuple):
    """What a query that is itself a row must not find. Empty arrays exclude nothing."""

    groups: np.ndarray  # for each row: rows of one group do not find each other
    node_groups: np.ndarray  # for each node: the group of all its rows, or -1
    floors: np.ndarray  # for each row: tags up to this one are known already


@kernel
def no_neighbours(count: int, k: int) -> Neighbours:
    tags, squares = np.zeros((count, k), np.int64), np.empty(count)
    for query in range(count):
        squares[query] = np.inf
        for slot in range(k):
            tags[query, slot] = NOTHING
    return Neighbours(tags, squares)


@kernel
def excluding_self(rows: int) -> Exclusions:
    """Each row may find any other. With `rows` 0, the queries are not rows, and may find all."""
    groups = np.zeros(rows, np.int64)
    for row in range(rows):
        groups[row] = row
    return Exclusions(groups, groups[:0], groups[:0])


@step
def _limit(slots: np.ndarray, allowance: Any, size: int) -> Any:
    worst = load(slots, len(slots) - WIDTH)
    return widen(simd.convert(view(worst, np.float64), np.float32), allowance, size)


@step
def _search_class(
    index: Index,
    packet: Packet,
    root: int,
    leaves: int,
    exclusions: Exclusions,
    group: Any,
    floor: Any,
    allowance: Any,
    slots: np.ndarray,
    nearest: Any,
    stack: np.ndarray,
) -> Any:
    """Insert the rows under `root` into `slots`, and return the least squared distances and the work."""
    size, nodes = index.points.shape[1], index.nodes
    limit, stack[0], depth, screened = _limit(slots, allowance, size), root, 1, 0
    needed = NEAREST_OTHER if len(exclusions.groups) else NEAREST
    if len(slots) > WIDTH or len(exclusions.floors) or len(index.codes):
        needed = ALL
    while depth and leaves:
        depth -= 1
        node = item(stack, depth)
        reaching = simd.bits(screening.reaches_box(index, packet, node, limit * index.reach))
        if len(exclusions.node_groups):
            reaching &= simd.bits(group != item(exclusions.node_groups, node))
        if not reaching:
            continue
        if item(nodes, 4 * node + CHILD):
            depth = screening.push_children(index, packet, node, stack, depth)
            continue
        leaves -= 1
        stop = item(nodes, 4 * node + STOP)
        screened += stop - item(nodes, 4 * node + START)
        for start in range(item(nodes, 4 * node + START), stop, STRIP):
            passed = screen(index, packet, start, min(STRIP, stop - start), limit, allowance, needed)
            for turn in range(passed):
                place = item(packet.passed, turn)
                if needed == ALL and not simd.bits(load(packet.squares, place * WIDTH) <= limit):
                    continue
                row = item(index.order, start + place)
                squares = screening.exact_squares(index, packet, place, row)
                if len(exclusions.groups):
                    squares = simd.where(group != item(exclusions.groups, row), squares, np.inf)
                tag = rounded(squares) | row
                if len(exclusions.floors):
                    tag = simd.where(tag > floor, tag, NOTHING)
                nearest = minimum(squares, nearest)
                for at in range(0, len(slots), WIDTH):
                    held = load(slots, at)
                    store(slots, at, minimum(held, tag))
                    tag = maximum(held, tag)
                if needed == ALL or turn == passed - 1:
                    limit = _limit(slots, allowance, size)
    return nearest, screened


@kernel
def search(
    index: Index,
    queries: np.ndarray,
    labels: np.ndarray,
    chosen: np.ndarray,
    among: int,
    exclusions: Exclusions,
    found: Neighbours,
) -> int:
    """Improve `found` for the `chosen` queries, which should come class by class and near ones together.

    Returns how many pairs of a query and a row it screened.
    """
    tags, k, pairs = found.tags, found.tags.shape[1], 0
    packet = screening.new_packet(queries.shape[1])
    slots, stack = np.zeros(k * WIDTH, np.int64), np.zeros(MAX_DEPTH, np.int64)
    lanes, floats = np.zeros(WIDTH, np.int64), np.empty(WIDTH)
    leaves, start = 2 + len(index.nodes) // 32 if among & GLANCE else -1, plain(0)
    while start < len(chosen):
        count, allowance = screening.fill_packet(packet, queries, labels, chosen, start, lanes)
        if index.gower is not None:
            allowance += queries.shape[1] * 2.0**-22  # each gap on the unit scale brings its own rounding
        for slot in range(k):
            store(slots, slot * WIDTH, simd.gather(tags, lanes, 0, k, slot))
        group = floor = load(lanes, 0)
        if len(exclusions.groups):
            group = simd.gather(exclusions.groups, lanes, 0, 1, 0)
        if len(exclusions.floors):
            floor = simd.gather(exclusions.floors, lanes, 0, 1, 0)
        nearest = spread(np.inf)
        for turn in range(0 if among & FRIENDS else 1, index.classes if among & ENEMIES else 1):
            root = (labels[lanes[0]] + turn) % index.classes
            nearest, screened = _search_class(
                index, packet, root, leaves, exclusions, group, floor, allowance, slots, nearest, stack
            )
            pairs += count * screened
        store(floats, 0, nearest)
        for lane in range(count):
            query = np.uint64(lanes[lane])
            found.squares[query] = min(found.squares[query], floats[lane])
            for slot in range(k):
                tags[query, slot] = item(slots, slot * WIDTH + lane)
        start += count
    return pairs
