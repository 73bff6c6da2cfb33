"""How many rows lie nearer to each row than its nearest enemy."""

import numpy as np

from datascape._utils.jit import kernel
from datascape.measures._kernels import simd
from datascape.measures._kernels.distance import ROW, Metric, rounded, squared_distances
from datascape.measures._kernels.simd import WIDTH


@kernel
def count_nearer(
    tiles: np.ndarray,
    groups: np.ndarray,
    queries: np.ndarray,
    own: np.ndarray,
    metric: Metric,
    tags: np.ndarray,
) -> np.ndarray:
    """For each query, how many tiled points outside its `own` group are nearer than the row of its tag.

    The points' `groups` are padded with -1.
    """
    sizes = np.zeros(len(queries), np.int64)
    for at in range(0, len(groups), WIDTH):
        group = simd.load(groups, at)
        for query in range(len(queries)):
            squares = rounded(squared_distances(tiles, at * queries.shape[1], queries, query, metric))
            real = simd.bits(group > -1) & simd.bits(group != own[query])
            sizes[query] += simd.count_bits(simd.bits(squares < tags[query] & ~ROW) & real)
    return sizes
