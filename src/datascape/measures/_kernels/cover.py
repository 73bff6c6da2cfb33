"""The survey's T1: the greedy cover of one class with balls."""

import heapq

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels import simd
from datascape.measures._kernels.gower import UNIT, gower_distances
from datascape.measures._kernels.kd_tree import CHILD, MAX_DEPTH, START, STOP, Index
from datascape.measures._kernels.simd import WIDTH


@step
def _ball(
    index: Index, tiles: np.ndarray, row: int, radius: float, stack: np.ndarray, inside: np.ndarray
) -> int:
    """List the rows within `radius` of `row`, and count them."""
    size, nodes, count, depth, stack[0] = index.points.shape[1], index.nodes, 0, 1, 0
    while depth:
        node, depth, gap = stack[depth - 1], depth - 1, 0.0
        for j in range(size):
            value = np.float32(index.points[row, j])
            gap += min(max(index.boxes[node, j] - value, value - index.boxes[node, size + j], 0.0), 1.0)
        if gap > radius / UNIT + size * 2.0**-20:  # more than the boxes' rounding
            continue
        if nodes[node, CHILD]:
            stack[depth], stack[depth + 1], depth = nodes[node, CHILD], nodes[node, CHILD] + 1, depth + 2
            continue
        for at in range(nodes[node, START], nodes[node, STOP], WIDTH):
            far = simd.convert(gower_distances(tiles, at * size, index.points, row, index.metric), np.float32)
            near = simd.bits(simd.convert(far, np.float64) < radius)
            near &= (1 << min(nodes[node, STOP] - at, WIDTH)) - 1
            while near:
                inside[count], count, near = (
                    index.order[at + simd.lowest_bit(near)],
                    count + 1,
                    near & (near - 1),
                )
    return count


@kernel
def cover(
    index: Index,
    tiles: np.ndarray,
    radii: np.ndarray,
    bounds: np.ndarray,
    copies: np.ndarray,
    listed: np.ndarray,
    halt: np.ndarray,
) -> np.ndarray:
    """How many balls each row adds. It stands for some `copies`, and `tiles` follow the index's order.

    Only the ball with the highest bound on its rows is counted, and it is taken if it reaches that.
    A row of `listed` that ends in -1 has all the rows of that ball, which spares a search.
    """
    n, taken = len(radii), np.zeros(len(radii), np.int64)
    stack, inside = np.zeros(MAX_DEPTH, np.int64), np.zeros(n, np.int64)
    waiting = [row - (bounds[row] << 32) for row in range(n) if bounds[row] > 1]
    heapq.heapify(waiting)
    while waiting and not halt[0]:
        key = heapq.heappop(waiting)
        row, count = key & 0xFFFFFFFF, 0
        if not copies[row]:
            continue
        rows = (
            listed[row]
            if listed[row, -1] < 0
            else inside[: _ball(index, tiles, row, radii[row], stack, inside)]
        )
        for other in rows:
            count += copies[other] if other >= 0 else 0
        if count >= -(key >> 32):
            taken[row] = 1
            for other in rows:
                copies[other if other >= 0 else row] = 0
        elif count > 1:
            heapq.heappush(waiting, row - (count << 32))
    for row in range(n):
        taken[row] += copies[row]
    return taken
