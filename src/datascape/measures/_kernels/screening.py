"""Cheap tests that rule rows out for a *packet*: up to 16 nearby queries of a class, one to a lane.

The tests run in float32, or on bytes, against a limit widened by more than their rounding error.
They never rule out a row that matters, and every row they let through is measured in float64.
"""

from typing import Any, NamedTuple

import numpy as np

from datascape._utils.jit import part, step
from datascape.measures._kernels import simd
from datascape.measures._kernels.distance import in_the_plane, squared_distances
from datascape.measures._kernels.gower import UNIT, gower_distances
from datascape.measures._kernels.kd_tree import AXIS, CHILD, Index
from datascape.measures._kernels.simd import (
    WIDTH,
    convert,
    item,
    load,
    maximum,
    minimum,
    plain,
    spread,
    store,
    view,
)

# Rows screened at a time. Their distances stay in the nearest cache.
STRIP = 256
# Which of the rows within the limit a search needs. The last leaves out the query itself.
ALL, NEAREST, NEAREST_OTHER = range(3)
# Coordinates summed between two looks at whether a row is already too far.
_STRETCH = 32
_EACH_BYTE = 0x01010101
_INFINITY = 0x7F800000  # the bits of a float32


class Packet(NamedTuple):
    """The queries as coordinates × lanes, in each precision, and what `screen` found out about a strip."""

    exact: np.ndarray
    rough: np.ndarray
    codes: np.ndarray  # a query's byte four times over, to meet four rows at once
    matches: np.ndarray  # room for the byte counts of 16 rows
    passed: np.ndarray  # places in the strip
    squares: np.ndarray  # places × lanes: the rough squared distances of the rows that passed


@part
def new_packet(size: int) -> Packet:
    return Packet(
        np.zeros(size * WIDTH),
        np.zeros(size * WIDTH, np.float32),
        np.zeros(size * WIDTH, np.int32),
        np.zeros(4 * WIDTH, np.int32),
        np.zeros(STRIP, np.int64),
        np.zeros(STRIP * WIDTH, np.float32),
    )


@step
def fill_packet(
    packet: Packet, queries: np.ndarray, labels: np.ndarray, chosen: np.ndarray, start: int, lanes: np.ndarray
) -> tuple[int, Any]:
    """Take queries from `chosen[start:]` while the class lasts; spare lanes repeat the last one.

    Returns their count and each lane's allowance for rounding the coordinates to float32.
    """
    size, count = queries.shape[1], 1
    while count < min(WIDTH, len(chosen) - start) and labels[chosen[start + count]] == labels[chosen[start]]:
        count += 1
    for lane in range(WIDTH):
        lanes[lane] = item(chosen, start + min(lane, count - 1))
    norms = spread(np.float32(0))
    for j in range(size):
        store(packet.exact, j * WIDTH, simd.gather(queries, lanes, 0, size, j))
        rough = convert(load(packet.exact, j * WIDTH), np.float32)
        store(packet.rough, j * WIDTH, rough)
        store(packet.codes, j * WIDTH, (convert(minimum(rough, 2.0**30), np.int32) & 255) * _EACH_BYTE)
        norms = simd.add_square(norms, rough)
    return count, norms * 2.0**-34 + 1e-36


@step
def widen(squares: Any, allowance: Any, size: int) -> Any:
    """A limit that the float32 squared distance of a row within `squares` cannot exceed.

    Rounding moves a distance d by at most e = 2⁻²³·|query| + 2⁻²⁴·d, and (d + e)² is at most
    d²(1 + 2⁻¹⁰) + e²(1 + 2¹⁰). The sum adds a relative 2⁻²⁴ for each coordinate.
    """
    return squares * (1 + 2.0**-9 + size * 2.0**-22) + allowance


@step
def rival_limit(index: Index, squares: Any, allowance: Any) -> Any:
    """The limit for being as near as a row at these rough squares. VDM's may be `width` times as large."""
    size = index.rough.shape[1]
    return widen(widen(squares, allowance, size) * index.metric.width, allowance, size)


@step
def _add(sums: Any, gaps: Any, gower: bool | None) -> Any:
    return simd.add_square(sums, gaps) if gower is None else sums + simd.absolute(gaps)


@step
def reaches_box(index: Index, packet: Packet, node: int, limit: Any) -> Any:
    """Which lanes come within their limit of a node's box."""
    size, sums = index.rough.shape[1], spread(np.float32(0))
    for j in range(size):
        query = load(packet.rough, j * WIDTH)
        low, high = item(index.boxes, 2 * node * size + j), item(index.boxes, (2 * node + 1) * size + j)
        gap = query - minimum(maximum(query, low), high)
        if j >= index.metric.numeric:
            gap = minimum(simd.absolute(gap), index.metric.cap)
        sums = _add(sums, gap, index.gower)
    return sums <= limit


@step
def push_children(index: Index, packet: Packet, node: int, stack: np.ndarray, depth: int) -> int:
    """Put a node's children on the stack, the one nearer to the packet on top."""
    size = index.rough.shape[1]
    child, axis = item(index.nodes, 4 * node + CHILD), item(index.nodes, 4 * node + AXIS)
    right = item(packet.rough, axis * WIDTH + WIDTH // 2) > item(index.boxes, (2 * child + 1) * size + axis)
    stack[np.uint64(depth)], stack[np.uint64(depth + 1)] = child + 1 - right, child + right
    return depth + 2


@step
def _add_numeric(index: Index, packet: Packet, at: int, apart: int, start: int, stop: int, sums: Any) -> Any:
    """Add some coordinates to the sums of four rows, which lie `apart` from `rough[at]` on."""
    (a, b, c, d), rough, gower = sums, index.rough, index.gower
    for j in range(start, stop):
        query = load(packet.rough, j * WIDTH)
        a = _add(a, query - item(rough, at + j), gower)
        b = _add(b, query - item(rough, at + apart + j), gower)
        c = _add(c, query - item(rough, at + 2 * apart + j), gower)
        d = _add(d, query - item(rough, at + 3 * apart + j), gower)
    return a, b, c, d


@step
def rough_squares(index: Index, packet: Packet, start: int, count: int, limit: Any) -> Any:
    """Fill in `packet.squares`, and return the least. A sum may be cut short once it is past the limit."""
    rough, size, least = index.rough, index.rough.shape[1], spread(np.float32(np.inf))
    numeric, cap, gower = index.metric.numeric, np.float32(index.metric.cap), index.gower
    if size == numeric == 2 and gower is None:  # the plane, where loops would cost as much as the arithmetic
        x, y = load(packet.rough, 0), load(packet.rough, WIDTH)
        for place in range(count):
            across = x - item(rough, 2 * (start + place))
            a = simd.add_square(across * across, y - item(rough, 2 * (start + place) + 1))
            store(packet.squares, place * WIDTH, a)
            least = minimum(a, least)
        return least
    # Four rows at a time, of which the last four may overlap those before; or one row four times over.
    rows, apart = (4, size) if count >= 4 else (1, plain(0))
    for first in range(0, count, rows):
        place, done = min(first, count - rows), plain(0)
        at = (start + place) * size
        a = b = c = d = spread(np.float32(0))
        while done + _STRETCH < numeric:
            a, b, c, d = _add_numeric(index, packet, at, apart, done, done + _STRETCH, (a, b, c, d))
            for row in range(4, 8):
                simd.prefetch(rough, at + row * size + done)
                simd.prefetch(rough, at + row * size + done + _STRETCH // 2)
            done = done + _STRETCH if simd.bits(minimum(minimum(a, b), minimum(c, d)) <= limit) else numeric
        a, b, c, d = _add_numeric(index, packet, at, apart, done, numeric, (a, b, c, d))
        for j in range(numeric, size):
            query = load(packet.rough, j * WIDTH)
            a = _add(a, minimum(simd.absolute(query - item(rough, at + j)), cap), gower)
            b = _add(b, minimum(simd.absolute(query - item(rough, at + apart + j)), cap), gower)
            c = _add(c, minimum(simd.absolute(query - item(rough, at + 2 * apart + j)), cap), gower)
            d = _add(d, minimum(simd.absolute(query - item(rough, at + 3 * apart + j)), cap), gower)
        store(packet.squares, place * WIDTH, a)
        store(packet.squares, (place + 1) * WIDTH, b)
        store(packet.squares, (place + 2) * WIDTH, c)
        store(packet.squares, (place + 3) * WIDTH, d)
        least = minimum(minimum(minimum(a, b), minimum(c, d)), least)
    return least


@step
def _screen_floats(
    index: Index, packet: Packet, start: int, count: int, limit: Any, allowance: Any, needed: int
) -> int:
    least, found = rough_squares(index, packet, start, count, limit), 0
    if not simd.bits(least <= limit):
        return 0
    if needed == NEAREST_OTHER:
        # Less one, the bits of a zero are the largest of all.
        below = view(spread(np.int32(_INFINITY - 1)), np.uint32)
        for place in range(count):
            below = minimum(view(load(packet.squares, place * WIDTH), np.uint32) - 1, below)
        least = view(below + 1, np.float32)
    if needed != ALL:
        limit = minimum(rival_limit(index, least, allowance), limit)
    for first in range(0, count, 32):
        rows = 0
        for place in range(min(first + 32, count) - 1, first - 1, -1):
            rows = 2 * rows + (simd.bits(load(packet.squares, place * WIDTH) <= limit) != 0)
        while rows:
            packet.passed[np.uint64(found)] = first + simd.lowest_bit(rows)
            found, rows = found + 1, rows & (rows - 1)
    return found


@step
def _rows_with(enough: int) -> int:
    """From a bit for each lane and each of four rows, a bit for each row."""
    enough |= enough >> 32
    enough |= enough >> 16
    enough |= enough >> 8
    return (enough | enough >> 4) & 15


@step
def _screen_bytes(index: Index, packet: Packet, start: int, count: int, limit: Any) -> int:
    codes, (size, stride), found = index.codes, index.codes.shape, 0
    everything, mismatches = spread(np.int32(size)), convert(minimum(maximum(limit, 0), size), np.int32)
    needed = view((everything - mismatches) * _EACH_BYTE, np.uint8)
    for first in range(0, count, 16):
        a = b = c = d = view(spread(np.int32(0)), np.uint8)
        for j in range(size):
            query, at = view(load(packet.codes, j * WIDTH), np.uint8), j * stride + start + first
            a += convert(query == view(spread(simd.four_bytes(codes, at)), np.uint8), np.uint8)
            b += convert(query == view(spread(simd.four_bytes(codes, at + 4)), np.uint8), np.uint8)
            c += convert(query == view(spread(simd.four_bytes(codes, at + 8)), np.uint8), np.uint8)
            d += convert(query == view(spread(simd.four_bytes(codes, at + 12)), np.uint8), np.uint8)
        if not simd.bits(needed <= maximum(maximum(a, b), maximum(c, d))):
            continue
        rows = 0
        for four, matches in enumerate((a, b, c, d)):
            store(packet.matches, four * WIDTH, view(matches, np.int32))
            rows |= _rows_with(simd.bits(needed <= matches)) << 4 * four
        rows &= (1 << min(count - first, 16)) - 1
        while rows:
            row, rows = simd.lowest_bit(rows), rows & (rows - 1)
            equal = (load(packet.matches, (row >> 2) * WIDTH) >> 8 * (row & 3)) & 255
            store(packet.squares, (first + row) * WIDTH, convert(everything - equal, np.float32))
            packet.passed[np.uint64(found)] = first + row
            found += 1
    return found


@step
def screen(
    index: Index, packet: Packet, start: int, count: int, limit: Any, allowance: Any, needed: int
) -> int:
    """List in `packet.passed` those of `count` rows from `start` that may be `needed`, and count them."""
    if len(index.codes):
        return _screen_bytes(index, packet, start, count, limit)
    return _screen_floats(index, packet, start, count, limit, allowance, needed)


@step
def exact_squares(index: Index, packet: Packet, place: int, row: int) -> Any:
    """The squared distances to a row that has passed."""
    if index.bytes_suffice:
        return convert(load(packet.squares, place * WIDTH), np.float64)
    return distances_to(index, packet.exact, row)


@step
def distances_to(index: Index, tile: np.ndarray, row: int) -> Any:
    """The same from any 16 points, stored coordinate by coordinate."""
    if index.gower is not None:
        return gower_distances(tile, plain(0), index.points, row, index.metric) * (1 / UNIT)
    if index.points.shape[1] == index.metric.numeric == 2:
        return in_the_plane(tile, plain(0), item(index.points, 2 * row), item(index.points, 2 * row + 1))
    return squared_distances(tile, plain(0), index.points, row, index.metric)
