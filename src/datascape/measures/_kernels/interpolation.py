"""The random points between rows of a class, on which L3 and N4 are tested.

Every draw is a hash of the seed, the point's number and the attribute's number. There is no state,
so the points do not depend on what else is measured, or in which order.
"""

import numpy as np

from datascape._utils.jit import step
from datascape.measures._kernels.simd import item

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@step
def _draw(key: np.uint64, counter: int) -> np.uint64:
    """Output number `counter` of the SplitMix64 generator seeded with `key`."""
    z = key + np.uint64(counter + 1) * _GOLDEN
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@step
def first_point(starts: np.ndarray, label: int) -> int:
    """Where a class's share of the 2n points begins. The first classes take the remainder."""
    share, remainder = divmod(2 * starts[-1], len(starts) - 1)
    return label * share + min(label, remainder)


@step
def parents(seed: int, point: int, rows: np.ndarray) -> tuple[np.uint64, int, int]:
    """The key of a point, and the two different rows that it lies between (one, if there is no other)."""
    key, count = _draw(np.uint64(seed), point), len(rows)
    first = np.int64(key >> np.uint64(32)) * count >> 32
    second = first + 1 + (np.int64(key & np.uint64(0xFFFFFFFF)) * (count - 1) >> 32)
    return key, item(rows, first), item(rows, second - count if second >= count else second)


@step
def weight(key: np.uint64, attribute: int) -> float:
    """How far the point lies from its first row towards its second in one attribute: uniform in [0, 1)."""
    return float(np.int64(_draw(key, attribute) >> np.uint64(11))) * 2.0**-53
