"""Gower's distance over all pairs of rows, for the survey's measures."""

from typing import Any

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels import simd
from datascape.measures._kernels.distance import Metric
from datascape.measures._kernels.simd import WIDTH, item, load, minimum, spread, store

# No measure depends on the unit of distance. This one lets a float32 hold the smallest too.
_UNIT = 2.0**100


@step
def gower_distances(tile: np.ndarray, at: int, points: np.ndarray, row: int, metric: Metric) -> Any:
    """From one row of `points` to the 16 points stored coordinate by coordinate at `tile[at:]`."""
    size, sums = points.shape[1], spread(0.0)
    for j in range(metric.numeric):
        sums += simd.absolute(load(tile, at + j * WIDTH) - item(points, row * size + j))
    for j in range(metric.numeric, size):
        sums += minimum(simd.absolute(load(tile, at + j * WIDTH) - item(points, row * size + j)), 1.0)
    return sums * _UNIT


@kernel
def fill_distances(tiles: np.ndarray, queries: np.ndarray, metric: Metric, distances: np.ndarray) -> None:
    """From each query to each tiled point, rounded to float32."""
    count, stride = distances.shape
    for at in range(0, stride, WIDTH):
        for query in range(count):
            exact = gower_distances(tiles, at * queries.shape[1], queries, query, metric)
            store(distances, query * stride + at, simd.convert(exact, np.float32))


@kernel
def count_covering_balls(
    tiles: np.ndarray,
    points: np.ndarray,
    metric: Metric,
    radii: np.ndarray,
    bounds: np.ndarray,
    halt: np.ndarray,
) -> int:
    """How many balls the greedy cover of one class takes. A row's ball holds at most its bound of rows.

    Only the ball with the highest bound is counted. A removed row's bound is -1.
    """
    n, taken = len(points), 0
    distances = np.zeros((1, simd.padded(n)), np.float32)
    while not halt[0]:
        highest = 0
        for other in range(n):
            highest = max(highest, item(bounds, other) << 32 | n - other)
        row, count = n - (highest & 0xFFFFFFFF), 0
        if highest >> 32 <= 1:
            break
        fill_distances(tiles, points[row : row + 1], metric, distances)
        radius = radii[row]
        for other in range(n):
            count += (item(distances, other) < radius) & (item(bounds, other) >= 0)
        if count == bounds[row]:
            taken += 1
            for other in range(n):
                bounds[other] = -1 if distances[0, other] < radius else bounds[other]
        else:
            bounds[row] = count
    for bound in bounds:
        taken += bound >= 0
    return taken
