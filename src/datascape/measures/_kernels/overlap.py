"""F1 to F4: how far the attribute values of two classes overlap."""

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels.preparation import Sample, extremes, moments
from datascape.measures._kernels.simd import item

RELATIVE_CUTOFF = 1e-10


@kernel
def fisher_ratio(sample: Sample) -> tuple[float, int, int]:
    """F1, its attribute, and the first one skipped although it separates the classes (or -1)."""
    known, members, split = sample.known, sample.members, sample.starts[1]
    m, n = known.shape
    best, behind, separating, column = np.nan, -1, -1, np.empty(n)
    for j in range(m):
        low, high = (0.0, 1.0) if sample.nominal[j] else extremes(known, j * n, (j + 1) * n)
        if not high > low:
            continue
        for row in range(n):
            column[row] = (known[j, row] - low) / (high - low)
        centre, variance = moments(column, members[:split], sample.nominal[j])
        other_centre, other_variance = moments(column, members[split:], sample.nominal[j])
        gap = abs(centre - other_centre)
        if variance + other_variance > 0:
            ratio = gap * gap / (variance + other_variance)
            best, behind = (best, behind) if best >= ratio else (ratio, j)
        elif gap > 0 and separating < 0:
            separating = j
    return best, behind, separating


@kernel
def directional_fisher_ratio(sample: Sample, cutoff: float) -> tuple[float, bool]:
    """F1v, and whether the means also differ along a direction in which neither class varies."""
    unit, members, starts = sample.unit, sample.members, sample.starts
    m, n = unit.shape
    # The pooled covariance is deviations · deviationsᵀ.
    deviations, gap, length = np.empty((m, n)), np.empty((m, 1)), 0.0
    for j in range(m):
        gap[j, 0] = 0.0
        for label in range(2):
            rows = members[starts[label] : starts[label + 1]]
            origin, total = unit[j, rows[0]], 0.0
            for row in rows:
                total += unit[j, row] - origin
            mean = origin + total / len(rows)  # exact if the values are all equal
            weight = np.sqrt(len(rows) / n / max(len(rows) - 1, 1))
            for row in rows:
                deviations[j, row] = (unit[j, row] - mean) * weight
            gap[j, 0] = mean - gap[j, 0]
        length += gap[j, 0] * gap[j, 0]

    # With more attributes than rows, the smaller product has the same non-zero eigenvalues.
    wide = m > n
    values, vectors = np.linalg.eigh(deviations.T @ deviations if wide else deviations @ deviations.T)
    along = vectors.T @ (deviations.T @ gap if wide else gap)
    ratio, seen = 0.0, 0.0
    for k in range(len(values)):
        if values[k] > cutoff * values[-1]:
            square = along[k, 0] * along[k, 0] / (values[k] if wide else 1.0)
            ratio, seen = ratio + square / values[k], seen + square
    return ratio, length - seen > 1e-6 * length + 1e-24


@step
def _overlap(table: np.ndarray, start: int, split: int, stop: int) -> tuple[float, float, float, int]:
    """One attribute's overlap interval, range, and number of rows outside the interval."""
    low, high = extremes(table, start, split)
    other_low, other_high = extremes(table, split, stop)
    span = max(high, other_high) - min(low, other_low)
    low, high, outside = max(low, other_low), min(high, other_high), 0
    for at in range(start, stop):
        outside += (item(table, at) < low) | (item(table, at) > high)
    return low, high, span, outside


@kernel
def overlap_measures(sample: Sample, collective: bool) -> tuple[float, float, float, int, int]:
    """F2, F3 and, if `collective`, F4; then F3's attribute (or -1), and the rows of a class left alone."""
    filled, members, split = sample.filled, sample.members, sample.starts[1]
    m, n = filled.shape
    table = np.empty((m, n))
    for j in range(m):
        for at in range(n):
            table[j, at] = item(filled, j * n + item(members, at))

    volume, efficiency, left, behind, alone = 1.0, 0.0, n, -1, 0
    used, kept = np.zeros(m, np.int64), np.zeros(n, np.int64)
    for turn in range(m):
        if split == 0 or split == left:
            left, alone = 0, left
            break
        best, most, best_low, best_high = -1, 0, 0.0, 0.0
        for j in range(m):
            if not used[j]:
                low, high, span, outside = _overlap(table, j * n, j * n + split, j * n + left)
                if turn == 0 and span > 0:
                    volume *= max(0.0, high - low) / span
                if outside > most:
                    best, most, best_low, best_high = j, outside, low, high
        efficiency, behind = (efficiency, behind) if turn else (most / n, best)
        if most == 0 or not collective:
            break
        used[best], count, first_class = 1, 0, 0
        for at in range(left):
            if best_low <= table[best, at] <= best_high:
                kept[count] = at
                count, first_class = count + 1, first_class + (at < split)
        left, split = count, first_class
        for j in range(m):
            for at in range(0 if used[j] else left):
                table[j, at] = item(table, j * n + item(kept, at))
    return volume, efficiency, (n - left) / n if collective else np.nan, behind, alone
