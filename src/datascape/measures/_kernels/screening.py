"""Cheap tests that rule rows out for a *packet*: up to 16 nearby queries of a class, one to a lane.

The tests run in float32, or on bytes, against a limit widened by more than their rounding error.
They never rule out a row that matters, and every row they let through is measured in float64.
"""

from typing import Any, NamedTuple

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels import simd
from datascape.measures._kernels.kd_tree import AXIS, CHILD, Index
from datascape.measures._kernels.simd import WIDTH, convert, item, load, maximum, minimum, spread, view

# Rows screened before the limit is tightened again.
STRIP = 32
_EACH_BYTE = 0x01010101
_EVERY_FOURTH = 0x1111111111111111


class Packet(NamedTuple):
    """Coordinates × lanes, in each precision."""

    exact: np.ndarray
    rough: np.ndarray
    codes: np.ndarray  # a query's byte four times over, to meet four rows at once


@kernel
def new_packet(size: int) -> Packet:
    return Packet(
        np.zeros((size, WIDTH)), np.zeros((size, WIDTH), np.float32), np.zeros((size, WIDTH), np.int32)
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
        simd.store(packet.exact, j * WIDTH, simd.gather(queries, lanes, 0, size, j))
        rough = convert(load(packet.exact, j * WIDTH), np.float32)
        simd.store(packet.rough, j * WIDTH, rough)
        simd.store(packet.codes, j * WIDTH, (convert(minimum(rough, 2.0**30), np.int32) & 255) * _EACH_BYTE)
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
def reaches_box(index: Index, packet: Packet, node: int, limit: Any) -> Any:
    """Which lanes come within their limit of a node's box."""
    size, sums = index.rough.shape[1], spread(np.float32(0))
    for j in range(size):
        query = load(packet.rough, j * WIDTH)
        low, high = item(index.boxes, 2 * node * size + j), item(index.boxes, (2 * node + 1) * size + j)
        gap = query - minimum(maximum(query, low), high)
        if j >= index.metric.numeric:
            gap = minimum(simd.absolute(gap), index.metric.cap)
        sums = simd.add_square(sums, gap)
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
def _screen_floats(index: Index, packet: Packet, start: int, count: int, limit: Any) -> int:
    rough, size, cap, passed = index.rough, index.rough.shape[1], index.metric.cap, 0
    for offset in range(0, count, 4):
        at = (start + offset) * size
        a = b = c = d = spread(np.float32(0))
        for j in range(index.metric.numeric):
            query = load(packet.rough, j * WIDTH)
            a = simd.add_square(a, query - item(rough, at + j))
            b = simd.add_square(b, query - item(rough, at + size + j))
            c = simd.add_square(c, query - item(rough, at + 2 * size + j))
            d = simd.add_square(d, query - item(rough, at + 3 * size + j))
        for j in range(index.metric.numeric, size):
            query = load(packet.rough, j * WIDTH)
            a = simd.add_square(a, minimum(simd.absolute(query - item(rough, at + j)), cap))
            b = simd.add_square(b, minimum(simd.absolute(query - item(rough, at + size + j)), cap))
            c = simd.add_square(c, minimum(simd.absolute(query - item(rough, at + 2 * size + j)), cap))
            d = simd.add_square(d, minimum(simd.absolute(query - item(rough, at + 3 * size + j)), cap))
        four = (simd.bits(a <= limit) != 0) + 2 * (simd.bits(b <= limit) != 0)
        passed |= (four + 4 * (simd.bits(c <= limit) != 0) + 8 * (simd.bits(d <= limit) != 0)) << offset
    return passed


@step
def _screen_bytes(index: Index, packet: Packet, start: int, count: int, limit: Any) -> int:
    size, stride = index.codes.shape
    mismatches = convert(minimum(maximum(limit, 0), size), np.int32)
    needed, passed = view((spread(np.int32(size)) - mismatches) * _EACH_BYTE, np.uint8), 0
    for offset in range(0, count, 8):
        a = b = view(spread(np.int32(0)), np.uint8)
        for j in range(size):
            query, at = view(load(packet.codes, j * WIDTH), np.uint8), j * stride + start + offset
            a += convert(query == view(spread(simd.four_bytes(index.codes, at)), np.uint8), np.uint8)
            b += convert(query == view(spread(simd.four_bytes(index.codes, at + 4)), np.uint8), np.uint8)
        if simd.bits(needed <= maximum(a, b)):
            first, second = simd.bits(needed <= a), simd.bits(needed <= b)
            for row in range(4):
                found = ((first >> row) & _EVERY_FOURTH != 0) + 16 * ((second >> row) & _EVERY_FOURTH != 0)
                passed |= found << (offset + row)
    return passed


@step
def screen(index: Index, packet: Packet, start: int, stop: int, limit: Any) -> int:
    """A bit for each row of the strip at `start` that may lie within some lane's limit."""
    count = min(STRIP, stop - start)
    if len(index.codes):
        return _screen_bytes(index, packet, start, count, limit) & ((1 << count) - 1)
    return _screen_floats(index, packet, start, count, limit) & ((1 << count) - 1)
