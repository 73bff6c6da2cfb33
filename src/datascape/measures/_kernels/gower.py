"""Gower's distance between rows, for the survey's measures."""

from typing import Any

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels import simd
from datascape.measures._kernels.distance import Metric
from datascape.measures._kernels.simd import WIDTH, item, load, minimum, spread, store

# No measure depends on the unit of distance. This one lets a float32 hold the smallest too.
UNIT = 2.0**100


@step
def gower_distances(tile: np.ndarray, at: int, points: np.ndarray, row: int, metric: Metric) -> Any:
    """From one row of `points` to the 16 points stored coordinate by coordinate at `tile[at:]`."""
    size, sums = points.shape[1], spread(0.0)
    for j in range(metric.numeric):
        sums += simd.absolute(load(tile, at + j * WIDTH) - item(points, row * size + j))
    for j in range(metric.numeric, size):
        sums += minimum(simd.absolute(load(tile, at + j * WIDTH) - item(points, row * size + j)), 1.0)
    return sums * UNIT


@kernel
def fill_distances(tiles: np.ndarray, queries: np.ndarray, metric: Metric, distances: np.ndarray) -> None:
    """From each query to each tiled point, rounded to float32."""
    count, stride = distances.shape
    for at in range(0, stride, WIDTH):
        for query in range(count):
            exact = gower_distances(tiles, at * queries.shape[1], queries, query, metric)
            store(distances, query * stride + at, simd.convert(exact, np.float32))
