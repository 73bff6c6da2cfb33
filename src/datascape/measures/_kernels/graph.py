"""The survey's graph of near rows. A *tag* is the bits of a float32 distance above a row's number."""

import numpy as np

from datascape._utils.jit import kernel
from datascape.measures._kernels.simd import count_bits, item


@kernel
def last_tags(bits: np.ndarray, limits: np.ndarray, count: int, tags: np.ndarray) -> None:
    """For each row of distances, the tag of the last of its `count` nearest, which lies at its limit."""
    queries, stride = bits.shape
    for query in range(queries):
        limit, seen, other = limits[query], 0, -1
        for at in range(query * stride, (query + 1) * stride):
            seen += item(bits, at) < limit
        while seen < count:
            other += 1
            seen += item(bits, query * stride + other) == limit
        tags[query] = limit << 32 | other


@kernel
def mark_edges(
    bits: np.ndarray, places: np.ndarray, rows: np.ndarray, tags: np.ndarray, joined: np.ndarray
) -> None:
    """Which of a class's `rows` are joined to those at `places`: one of the two must reach the other."""
    for query in range(len(places)):
        row, tag = rows[places[query]], tags[places[query]]
        for other in range(len(rows)):
            distance = item(bits, query * bits.shape[1] + other) << 32
            near = (distance | item(rows, other) <= tag) | (distance | row <= item(tags, other))
            joined[query, other] = near & (distance > 0)


@kernel
def count_triangles(starts: np.ndarray, targets: np.ndarray, joined: np.ndarray) -> int:
    """`joined` has a bit for each earlier neighbour of each row, and the rest lists all in order."""
    words, count = joined.shape[1], 0
    for row in range(len(joined)):
        for other in targets[starts[row] : starts[row + 1]]:
            if other > row:
                break
            for word in range(other // 64 + 1):
                count += count_bits(item(joined, row * words + word) & item(joined, other * words + word))
    return count
