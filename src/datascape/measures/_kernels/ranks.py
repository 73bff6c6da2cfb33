"""F2 to F4 of each of many classes against the rest, from one sort of the table."""

from typing import Any, NamedTuple

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels.overlap import overlap_measures
from datascape.measures._kernels.preparation import prepare
from datascape.measures._kernels.simd import WIDTH, convert, item, load, plain, store

_SPARSE = 25


class Ranks(NamedTuple):
    table: np.ndarray  # attributes × rows
    labels: np.ndarray
    order: np.ndarray  # each attribute's rows, from its least value up
    ranks: np.ndarray  # rows × attributes, padded; equal values share one


def ranked(table: np.ndarray, labels: np.ndarray) -> Ranks:
    order, ranks = np.empty(table.shape, np.int32), np.zeros(table.shape, np.int32)
    for j, column in enumerate(table):
        rows = order[j] = column.argsort()
        ranks[j, rows[1:]] = np.cumsum(np.diff(column[rows]) > 0)
    return Ranks(table, labels, order, np.pad(ranks.T, ((0, 0), (0, -len(table) % WIDTH))).copy())


@step
def _close_in(data: Ranks, j: int, way: int, sides: np.ndarray, places: np.ndarray) -> tuple[int, int]:
    """Move one end of an attribute's overlap inwards. Return its row, and how many rows it has passed.

    `places` has those in the attribute's order of each side's outermost row, and of the first row not passed.
    """
    start, passed = j * len(sides), 0
    for side in range(2):
        at = places[side]
        while item(sides, item(data.order, start + at)) != side:
            at += way
        places[side] = at
    end, at = item(data.order, start + way * max(way * places[0], way * places[1])), places[2]
    while item(data.table, start + item(data.order, start + at)) != item(data.table, start + end):
        passed, at = passed + (item(sides, item(data.order, start + at)) >= 0), at + way
    places[2] = at
    return end, passed


@kernel
def _remove_rows(data: Ranks, label: int, collective: bool) -> tuple[Any, ...]:
    """F2, F3, its attribute, and the rows left; if F4 is to go on, their sides and the unused attributes.

    A row's side is 1 in the class, 0 in the rest, and -1 once it is removed.
    """
    (m, n), table, ranks = data.table.shape, data.table, data.ranks
    sides, places, own = np.zeros(n, np.int8), np.zeros((m, 2, 3), np.int64), 0
    size = ranks.shape[1]
    lows, highs, outside = np.zeros(size, np.int32), np.zeros(size, np.int32), np.zeros(size, np.int32)
    for row in range(n):
        sides[row], own = data.labels[row] == label, own + (data.labels[row] == label)
    places[:, 1], unused = n - 1, np.ones(m, np.bool_)
    volume, efficiency, behind, left = 1.0, 0.0, -1, n
    for turn in range(m):
        best, most = -1, 0
        for j in range(m):
            if unused[j]:
                low, below = _close_in(data, j, plain(1), sides, places[j, 0])
                high, above = _close_in(data, j, plain(-1), sides, places[j, 1])
                lows[j], highs[j] = ranks[low, j], ranks[high, j]
                outside[j] = left if lows[j] > highs[j] else outside[j] + below + above
                best, most = (j, outside[j]) if outside[j] > most else (best, most)
                if turn == 0:
                    span = table[j, data.order[j, -1]] - table[j, data.order[j, 0]]
                    volume *= max(0.0, table[j, high] - table[j, low]) / span if span > 0 else 1.0
        efficiency, behind = (efficiency, behind) if turn else (most / n, best)
        if most == 0 or not collective:
            break
        unused[best] = False
        for rows in (data.order[best, : places[best, 0, 2]], data.order[best, places[best, 1, 2] + 1 :]):
            for row in rows:
                if sides[row] >= 0:
                    left, own, sides[row] = left - 1, own - item(sides, row), -1
                    for j in range(0, size, WIDTH):
                        rank = load(ranks, row * size + j)
                        beyond = (rank < load(lows, j)) | (rank > load(highs, j))
                        store(outside, j, load(outside, j) - convert(beyond, np.int32))
        if turn < m - 1 and (own == 0 or own == left):
            return volume, efficiency, behind, plain(0), sides[:0], unused
        if turn < m - 1 and left - own < n // _SPARSE:
            return volume, efficiency, behind, left, sides, unused
    return volume, efficiency, behind, left, sides[:0], unused


def against_the_rest(data: Ranks, label: int, collective: bool) -> tuple[float, float, float, int]:
    """As `overlap_measures`, which takes over once the rows left lie far apart in the attributes' order."""
    volume, efficiency, behind, left, sides, unused = _remove_rows(data, label, collective)
    if len(rows := np.flatnonzero(sides >= 0)):
        table = data.ranks[rows].T[unused.nonzero()].astype(float, order="C")
        rest = prepare(table, ~unused[unused], sides[rows].astype(np.int64), False)
        left -= round(left * overlap_measures(rest, True)[2])
    return volume, efficiency, (len(data.labels) - left) / len(data.labels), behind
