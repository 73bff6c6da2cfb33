"""A k-d tree for each class, over single-precision copies of the points."""

from typing import NamedTuple

import numpy as np

from datascape._utils.jit import kernel, part, step
from datascape.measures._kernels.distance import Metric
from datascape.measures._kernels.quickselect import split_at
from datascape.measures._kernels.simd import WIDTH, item

# The columns of a node. A leaf has CHILD 0; other nodes have the children CHILD and CHILD + 1.
START, STOP, CHILD, AXIS = range(4)
# No split leaves under an eighth on one side, which bounds the depth.
MAX_DEPTH = 256
# The screen on bytes reads whole groups of rows, up to this far past the last.
OVERREAD = 16


class Index(NamedTuple):
    """Node c is the root of class c, and a node holds the rows `order[START:STOP]`."""

    points: np.ndarray
    metric: Metric
    classes: int
    order: np.ndarray
    nodes: np.ndarray
    boxes: np.ndarray  # float32: a node's lowest coordinates, then its highest
    rough: np.ndarray  # float32: the points, in `order`
    codes: np.ndarray  # bytes, coordinates × rows in `order`; empty unless every attribute is a code
    bytes_suffice: bool  # no two codes share a byte
    reach: float  # under 1, a search skips the boxes beyond this share of its limit, and may miss rows
    gower: bool | None  # that distance stands in for the squared one. With None, its code is not compiled


@step
def _widest_axis(
    points: np.ndarray, metric: Metric, order: np.ndarray, start: int, stop: int
) -> tuple[int, float]:
    """The coordinate that varies most in a sample of the rows, and its mean."""
    size, count = points.shape[1], 16 if stop - start < 512 else 64
    stride, axis, centre, most = (stop - start) // count, 0, 0.0, -1.0
    for j in range(size):
        origin, total, squares = item(points, item(order, start) * size + j), 0.0, 0.0
        for k in range(count):
            value = item(points, item(order, start + k * stride) * size + j) - origin
            total, squares = total + value, squares + value * value
        variance = (squares - total * total / count) / count
        if j >= metric.numeric and variance > metric.cap * metric.cap / 4:
            # Many codes are no further apart than two, and take more splits to tell apart.
            variance = metric.cap * metric.cap / 4 / np.sqrt(np.sqrt(variance) / metric.cap * 2)
        if variance > most:
            axis, centre, most = j, origin + total / count, variance
    return axis, centre


@part
def arrange(
    points: np.ndarray, metric: Metric, order: np.ndarray, starts: np.ndarray, leaf: int
) -> np.ndarray:
    """Reorder each class's part of `order` so that near points stand together, and return the nodes."""
    n, size = points.shape
    count = len(starts) - 1
    nodes, keys = np.zeros((2 * (n // WIDTH + count), 4), np.int64), np.empty(n)
    for label in range(count):
        nodes[label, START], nodes[label, STOP] = starts[label], starts[label + 1]
    for node in range(len(nodes)):
        start, stop = nodes[node, START], nodes[node, STOP]
        if stop - start <= leaf:
            continue
        axis, centre = _widest_axis(points, metric, order, start, stop)
        below = 0
        for at in range(start, stop):
            key = keys[np.uint64(at)] = item(points, item(order, at) * size + axis)
            below += key < centre
        # Cut near the mean, at a whole number of vectors.
        vectors = (stop - start + WIDTH - 1) // WIDTH
        least = (vectors + 7) // 8
        middle = start + WIDTH * min(max((below + WIDTH // 2) // WIDTH, least), vectors - least)
        split_at(keys, order, start, stop, middle, centre)
        nodes[node, CHILD], nodes[node, AXIS] = count, axis
        nodes[count, START], nodes[count, STOP] = start, middle
        nodes[count + 1, START], nodes[count + 1, STOP] = middle, stop
        count += 2
    return nodes[:count]


@step
def _fit_boxes(nodes: np.ndarray, rough: np.ndarray, boxes: np.ndarray) -> None:
    size = rough.shape[1]
    for node in range(len(nodes) - 1, -1, -1):
        child = nodes[node, CHILD]
        for j in range(size):
            if child:
                low = min(boxes[child, j], boxes[child + 1, j])
                high = max(boxes[child, size + j], boxes[child + 1, size + j])
            else:
                low = high = rough[nodes[node, START], j]
                for at in range(nodes[node, START] + 1, nodes[node, STOP]):
                    value = item(rough, at * size + j)
                    low, high = value if value < low else low, value if value > high else high
            boxes[node, j], boxes[node, size + j] = low, high


@step
def _leaf_size(n: int, size: int, only_codes: bool) -> int:
    """The more coordinates, the less a box rules out. With few rows, no split pays."""
    if only_codes:
        return 32 * size
    if n <= min(200 * size, 800):
        return n
    return 32 if size <= 8 else 64 if size <= 16 or n < 2500 else 128


@kernel
def build_index(points: np.ndarray, metric: Metric, members: np.ndarray, starts: np.ndarray) -> Index:
    n, size = points.shape
    only_codes = metric.numeric == 0 and metric.cap == 1 and size < 256
    order = np.zeros(n, np.int64)
    for at in range(n):
        order[at] = members[at]
    nodes = arrange(points, metric, order, starts, _leaf_size(n, size, only_codes))

    rough, boxes = np.zeros((n, size), np.float32), np.zeros((len(nodes), 2 * size), np.float32)
    for at in range(n):
        row, copy = points[item(order, at)], rough[at]
        for j in range(size):
            copy[j] = row[j]
    _fit_boxes(nodes, rough, boxes)
    # Codes that share their low byte look equal, which only lets more rows through the screen.
    codes, suffice = np.zeros((size if only_codes else 0, n + OVERREAD), np.uint8), only_codes
    for j in range(len(codes)):
        for at in range(n):
            codes[j, at], suffice = int(rough[at, j]) & 255, suffice and rough[at, j] < 256
    return Index(points, metric, len(starts) - 1, order, nodes, boxes, rough, codes, suffice, 1.0, None)
