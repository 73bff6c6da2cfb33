"""F1 to F4: how far the attribute values of two classes overlap."""

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels.preparation import Sample, extremes, moments
from datascape.measures._kernels.simd import WIDTH, bits, item, load

RELATIVE_CUTOFF = 1e-10
_FEW_VALUES = 10


@kernel
def fisher_ratio(sample: Sample, pool: bool) -> tuple[float, int, int]:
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
        delta = abs(centre - other_centre)
        if pool and sample.nominal[j] and extremes(known, j * n, (j + 1) * n)[1] >= _FEW_VALUES:
            delta = min(delta, 1.0)  # or the distance between two arbitrary codes would decide F1
        if variance + other_variance > 0:
            ratio = delta * delta / (variance + other_variance)
            best, behind = (best, behind) if best >= ratio else (ratio, j)
        elif delta > 0 and separating < 0:
            separating = j
    return best, behind, separating


@kernel
def directional_fisher_ratio(sample: Sample, cutoff: float) -> tuple[float, bool]:
    """F1v, and whether the means also differ along a direction in which neither class varies."""
    unit, members, starts = sample.unit, sample.members, sample.starts
    m, n = unit.shape
    # The pooled covariance is deviations · deviationsᵀ.
    deviations, delta, length = np.empty((m, n)), np.empty((m, 1)), 0.0
    for j in range(m):
        delta[j, 0] = 0.0
        for label in range(2):
            rows = members[starts[label] : starts[label + 1]]
            origin, total = unit[j, rows[0]], 0.0
            for row in rows:
                total += unit[j, row] - origin
            mean = origin + total / len(rows)  # exact if the values are all equal
            weight = np.sqrt(len(rows) / n / max(len(rows) - 1, 1))
            for row in rows:
                deviations[j, row] = (unit[j, row] - mean) * weight
            delta[j, 0] = mean - delta[j, 0]
        length += delta[j, 0] * delta[j, 0]

    # With more attributes than rows, the smaller product has the same non-zero eigenvalues.
    wide, side = m > n, min(m, n)
    products, along = np.empty((side, side)), np.empty((side, 1))
    if wide:
        np.dot(deviations.T, deviations, products)
        delta = np.dot(deviations.T, delta, np.empty((n, 1)))
    else:
        np.dot(deviations, deviations.T, products)
    values, vectors = np.linalg.eigh(products)
    np.dot(vectors.T, delta, along)
    ratio, seen = 0.0, 0.0
    for k in range(len(values)):
        if values[k] > cutoff * values[-1]:
            square = along[k, 0] * along[k, 0] / (values[k] if wide else 1.0)
            ratio, seen = ratio + square / values[k], seen + square
    return ratio, length - seen > 1e-6 * length + 1e-24


@step
def _scan(table: np.ndarray, j: int, split: int, ends: np.ndarray) -> int:
    """Put each class's least and greatest value in `ends[j]`, and count the rows outside their overlap."""
    start, stop, outside = j * table.shape[1], (j + 1) * table.shape[1], 0
    low, high = extremes(table, start, start + split)
    other_low, other_high = extremes(table, start + split, stop)
    ends[j, 0], ends[j, 1], ends[j, 2], ends[j, 3] = low, high, other_low, other_high
    low, high = max(low, other_low), min(high, other_high)
    for at in range(start, stop):
        outside += (item(table, at) < low) | (item(table, at) > high)
    return outside


@step
def _remove(table: np.ndarray, j: int, split: int, ends: np.ndarray, outside: int, gone: np.ndarray) -> int:
    """Blank the rows `gone` in one attribute and give its count. Only the loss of an end costs a scan."""
    n, low, high, touched = table.shape[1], max(ends[j, 0], ends[j, 2]), min(ends[j, 1], ends[j, 3]), 0
    for row in gone:
        value, end = item(table, j * n + row), 2 * (row >= split)
        table[j, np.uint64(row)] = np.nan
        outside -= (value < low) | (value > high)
        touched |= ((value == item(ends, 4 * j + end)) + 2 * (value == item(ends, 4 * j + end + 1))) << end
    for end in range(4):
        if touched >> end & 1:
            at, stop = (j * n, j * n + split) if end < 2 else (j * n + split, (j + 1) * n)
            while at + WIDTH < stop and not bits(load(table, at) == ends[j, end]):
                at += WIDTH
            while at < stop and item(table, at) != ends[j, end]:
                at += 1
            if at == stop:
                return _scan(table, j, split, ends)
    return outside


@kernel
def overlap_measures(sample: Sample, collective: bool) -> tuple[float, float, float, int, int]:
    """F2, F3 and, if `collective`, F4; then F3's attribute (or -1), and the rows of a class left alone."""
    filled, members, split = sample.filled, sample.members, sample.starts[1]
    m, n = filled.shape
    table, ends, outside, volume = np.empty((m, n)), np.empty((m, 4)), np.zeros(m, np.int64), 1.0
    for j in range(m):
        for at in range(n):
            table[j, at] = item(filled, j * n + item(members, at))
        outside[j] = _scan(table, j, split, ends)
        span = max(ends[j, 1], ends[j, 3]) - min(ends[j, 0], ends[j, 2])
        if span > 0:
            volume *= max(0.0, min(ends[j, 1], ends[j, 3]) - max(ends[j, 0], ends[j, 2])) / span

    efficiency, left, first_class, behind, alone, gone = 0.0, n, split, -1, 0, np.zeros(n, np.int64)
    for turn in range(m):
        best, most = -1, 0
        for j in range(m):
            best, most = (j, outside[j]) if outside[j] > most else (best, most)
        efficiency, behind = (efficiency, behind) if turn else (most / n, best)
        if most == 0 or not collective:
            break
        low, high, count = max(ends[best, 0], ends[best, 2]), min(ends[best, 1], ends[best, 3]), 0
        for at in range(n):
            value = item(table, best * n + at)
            if value < low or value > high:
                gone[count] = at
                count, first_class = count + 1, first_class - (at < split)
        left, outside[best] = left - count, -1  # which marks it as used
        if turn < m - 1 and (first_class == 0 or first_class == left):
            left, alone = 0, left
            break
        for j in range(m):
            if outside[j] >= 0:
                outside[j] = _remove(table, j, split, ends, outside[j], gone[:count])
    return volume, efficiency, (n - left) / n if collective else np.nan, behind, alone
