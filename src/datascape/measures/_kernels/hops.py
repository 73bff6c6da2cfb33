"""A round of nearest-neighbour descent: a neighbour's neighbour is often a row that a short search missed."""

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels import screening, simd
from datascape.measures._kernels.distance import rounded
from datascape.measures._kernels.kd_tree import Index
from datascape.measures._kernels.nearest import Neighbours
from datascape.measures._kernels.simd import WIDTH


@step
def _insert(found: Neighbours, row: int, tag: int, square: float) -> None:
    found.squares[row] = min(found.squares[row], square)
    for slot in range(found.tags.shape[1]):
        held = found.tags[row, slot]
        if held == tag:
            break
        found.tags[row, slot], tag = min(held, tag), max(held, tag)


@kernel
def hop(
    index: Index,
    labels: np.ndarray,
    groups: np.ndarray,
    known: np.ndarray,
    lists: tuple[Neighbours, ...],
    chosen: np.ndarray,
) -> None:
    """Improve the lists of friends and enemies at the `chosen` places in the index's order.

    `known` has 16 near places for each place. The index's points must be in that order, for the caches.
    """
    size, (friends, enemies) = index.points.shape[1], lists
    tile, tags, squares = np.zeros(size * WIDTH), np.zeros(WIDTH, np.int64), np.empty(WIDTH)
    for place in chosen:
        row = index.order[place]
        for near in known[place]:
            for lane in range(WIDTH):
                for j in range(0, min(size, 32), 8):
                    simd.prefetch(index.points, known[near, lane] * size + j)
        for near in known[place]:
            for j in range(size):
                simd.store(tile, j * WIDTH, simd.gather(index.points, known, near * WIDTH, size, j))
            simd.store(squares, 0, screening.distances_to(index, tile, place))
            simd.store(tags, 0, rounded(simd.load(squares, 0)))
            lanes = simd.bits(simd.load(tags, 0) < max(friends.tags[row, -1], enemies.tags[row, -1]))
            while lanes:
                lane, lanes = simd.lowest_bit(lanes), lanes & (lanes - 1)
                other = index.order[known[near, lane]]
                if groups[other] != groups[row] and labels[other] == labels[row]:
                    _insert(friends, row, tags[lane] | other, squares[lane])
                elif groups[other] != groups[row]:
                    _insert(enemies, row, tags[lane] | other, squares[lane])
