"""Prim's minimum spanning tree from row 0, over all pairs of rows."""

from typing import NamedTuple

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels import simd
from datascape.measures._kernels.distance import ROW, Metric, rounded, squared_distances
from datascape.measures._kernels.gower import gower_distances
from datascape.measures._kernels.simd import WIDTH, load, maximum, minimum, spread, store, view

# A key holds the bits of a float32, which sort as the number does. JOINED is below every key as a
# signed integer, so nothing replaces it, and above every key as an unsigned one, so it is never next.
_FAR, _WIDE_FAR, _JOINED = 0x7F800000, 0x7FF << 52, -1
_LEAST_NORMAL = 0x00800000  # a smaller key has lost digits


class _Waiting(NamedTuple):
    """The rows outside the tree, in their own order."""

    rows: np.ndarray
    tiles: np.ndarray  # their coordinates, 16 rows at a time
    keys: np.ndarray  # their squared distances to the tree
    turns: np.ndarray  # when their nearest rows of the tree joined it
    lanes: np.ndarray  # 0 to 15


@step
def _relax(
    waiting: _Waiting, count: int, points: np.ndarray, row: int, turn: int, metric: Metric, gower: bool | None
) -> int:
    """Offer `row` as a parent to the waiting rows, and return the place of the first nearest one."""
    least, first = view(spread(np.int32(_JOINED)), np.uint32), spread(np.int32(0))
    for at in range(0, count, WIDTH):
        if gower is None:
            squares = squared_distances(waiting.tiles, at * points.shape[1], points, row, metric)
        else:
            squares = gower_distances(waiting.tiles, at * points.shape[1], points, row, metric)
            squares = simd.where(squares > 0.0, squares, np.inf)
        offer, key = view(simd.convert(squares, np.float32), np.int32), load(waiting.keys, at)
        # Turns only grow. A maximum spares the masked store, which is slow on some processors.
        taken = simd.where(key > offer, spread(np.int32(turn)), 0)
        store(waiting.turns, at, maximum(load(waiting.turns, at), taken))
        key = minimum(key, offer)
        store(waiting.keys, at, key)
        lower = minimum(view(key, np.uint32), least)
        first, least = simd.where(lower == least, first, at), lower
    return simd.smallest(simd.where(least == simd.smallest(least), first + load(waiting.lanes, 0), count))


@step
def _close_gaps(waiting: _Waiting, count: int, points: np.ndarray) -> int:
    """Drop the rows that have joined, and return how many are left."""
    rows, tiles, keys, turns, _ = waiting
    size, left = points.shape[1], np.uint64(0)
    for at in range(count):
        key = keys[at]
        keys[left], turns[left], rows[left] = key, turns[at], rows[at]
        left += np.uint64(key != _JOINED)
    count = int(np.int64(left))
    store(keys, count, spread(np.int32(_JOINED)))
    for at in range(0, count, WIDTH):
        for j in range(size):
            store(tiles, at * size + j * WIDTH, simd.gather(points, rows, at, size, j))
    return count


@step
def _wide_tree(
    waiting: _Waiting, points: np.ndarray, metric: Metric, signals: np.ndarray, scratch: tuple
) -> None:
    """The same tree, more slowly, where an extreme value leaves other distances too small for a float32."""
    (n, size), (parents, keys, offers) = points.shape, scratch
    for row in range(n):
        waiting.rows[row], waiting.keys[row], keys[row] = row, _FAR, _WIDE_FAR
    _close_gaps(waiting, n, points)
    row = 0
    while row < n and not signals[0]:
        for at in range(0, n, WIDTH):
            store(offers, at, rounded(squared_distances(waiting.tiles, at * size, points, row, metric)))
        keys[row], nearest = _JOINED, _WIDE_FAR | n
        for other in range(n):
            if offers[other] < keys[other]:
                keys[other], parents[other] = offers[other], row
            if keys[other] != _JOINED:
                nearest = min(nearest, keys[other] | other)
        row = nearest & ROW


@kernel
def dense_tree(points: np.ndarray, metric: Metric, signals: np.ndarray, gower: bool | None) -> np.ndarray:
    """Each row's parent; row 0 is its own.

    Another thread may set `signals[0]` to abandon the work, and read the rows joined in `signals[1]`.
    `gower` takes that distance, with no edge between identical rows. With None, that code is not compiled.
    """
    n, size = points.shape
    room = n + WIDTH
    rows, keys, turns = np.zeros(room, np.int32), np.zeros(room, np.int32), np.zeros(room, np.int32)
    waiting = _Waiting(rows, np.empty(simd.padded(n) * size), keys, turns, np.zeros(WIDTH, np.int32))
    parents, joined = np.zeros(n, np.int64), np.zeros(n, np.int64)
    for row in range(n):
        keys[row], rows[row] = _FAR if row else _JOINED, row
    for lane in range(WIDTH):
        waiting.lanes[lane] = lane
    count, gaps = n, 0
    for turn in range(n - 1):
        if turn == 0 or gaps * gaps > 16 * count:
            count, gaps, signals[1] = _close_gaps(waiting, count, points), 0, turn
            if signals[0]:
                break
        at = _relax(waiting, count, points, joined[turn], turn, metric, gower)
        joined[turn + 1], parents[rows[at]] = rows[at], joined[turns[at]]
        for j in range(size if gower is None and keys[at] < _LEAST_NORMAL else 0):
            if points[rows[at], j] != points[parents[rows[at]], j]:
                _wide_tree(waiting, points, metric, signals, (parents, joined, np.zeros(room, np.int64)))
                return parents
        keys[at], gaps = _JOINED, gaps + 1
    return parents
