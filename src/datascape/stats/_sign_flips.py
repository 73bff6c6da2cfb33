"""The exact p-value of a sum of whole numbers whose signs are tossed like coins.

scipy lists every assignment of signs (seconds at 13 data sets with ties) or approximates.
"""

import numpy as np
from scipy import stats

# Counting takes the cube of the number of terms, and the integral gets quicker with it.
MOST_COUNTED = 200
# The integral is noise below about 1e-13.
_SMALLEST_EXACT = 1e-10


def sign_flip_p(terms: np.ndarray) -> float:
    """The chance that the sum of the terms, none of them 0, is at least as far from 0 with random signs."""
    if not terms.sum():
        return 1.0
    terms = terms // np.gcd.reduce(terms)
    sizes, total = np.abs(terms), abs(int(terms.sum()))
    return min(1.0, (_counted if len(terms) <= MOST_COUNTED else _integrated)(sizes, total))


def chances_of_sums(sizes: np.ndarray, most: int) -> np.ndarray:
    """The chances that the negative terms come to 0, 1 and so on, up to `most`."""
    chances = np.zeros(most + 1)
    chances[0] = 0.5 ** len(sizes)
    reach = 1
    for size in np.sort(sizes[sizes < len(chances)]).tolist():
        reach = min(reach + size, len(chances))
        chances[size:reach] += chances[: reach - size]
    return chances


def _counted(sizes: np.ndarray, total: int) -> float:
    return float(2 * chances_of_sums(sizes, (sizes.sum() - total) // 2).sum())


def _integrated(sizes: np.ndarray, total: int) -> float:
    """The same by Fourier inversion of the sum's characteristic function, the product of cos(size × t).

    That is below exp(−Σ sin²(size × t) / 2), and so negligible but for a few peaks. One FFT finds them.
    """
    spread = np.linalg.norm(sizes.astype(float))
    normal = float(2 * stats.norm.sf(total / spread))
    if normal < _SMALLEST_EXACT / 100:
        return normal
    cells = 2 ** int(16 * sizes.max()).bit_length()
    sines = (len(sizes) - np.fft.rfft(np.bincount(sizes), cells).real) / 2
    peaks = np.flatnonzero(sines < (8 + spread * np.pi / (2 * cells)) ** 2)
    # With so many points, the sums that the grid confuses are nine standard deviations apart.
    reach = int(4 * spread / cells) + 1
    points = cells * (2 * reach + 1)
    steps = (peaks[:, None] * (2 * reach + 1) + np.arange(-reach, reach + 1)).ravel()
    turns = steps[(steps > 0) & (2 * steps <= points)] / points
    distinct, counts = np.unique(sizes, return_counts=True)
    wave = (np.cos(np.pi * np.outer(turns, distinct)) ** counts).prod(axis=1)
    window = np.sin(np.pi * (total - 1) * turns) / np.sin(np.pi * turns)
    p = 1 - (total - 1 + (np.where(turns < 0.5, 2, 1) * wave * window).sum()) / points
    return float(p) if p > _SMALLEST_EXACT else min(normal, _SMALLEST_EXACT)
