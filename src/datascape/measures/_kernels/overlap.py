"""F1 to F4: how far the attribute values of two classes overlap."""

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels.preparation import Sample, count_codes, extremes, mode_of, moments
from datascape.measures._kernels.simd import WIDTH, bits, item, load, plain

RELATIVE_CUTOFF = 1e-10
_FEW_VALUES = 10


@step
def _rest(parts: np.ndarray, label: int) -> tuple[float, float]:
    """The mean and variance of all other classes. `parts` has each one's count, mean and variance."""
    count, first, total, variance = 0.0, np.nan, 0.0, 0.0
    for other in range(len(parts)):
        if other != label and parts[other, 0]:
            first = first if count else parts[other, 1]  # which keeps the mean of equal means exact
            count, total = count + parts[other, 0], total + parts[other, 0] * (parts[other, 1] - first)
    mean = first + total / count
    for other in range(len(parts)):
        if other != label and parts[other, 0]:
            gap = parts[other, 1] - mean
            variance += parts[other, 0] / count * (parts[other, 2] + gap * gap)
    return mean, variance


@kernel
def fisher_ratios(sample: Sample, pool: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each class against the rest: F1, its attribute, and the first skipped although it separates them.

    An attribute is given as its number plus one, or 0.
    """
    known, members, starts = sample.known, sample.members, sample.starts
    (m, n), classes = known.shape, len(starts) - 1
    best, behind, separating = np.empty(classes), np.zeros(classes, np.int64), np.zeros(classes, np.int64)
    column, parts = np.empty(n), np.empty((classes, 3))
    for label in range(classes):
        best[label] = np.nan
    for j in range(m):
        nominal, (low, high) = sample.nominal[j], extremes(known, j * n, (j + 1) * n)
        if not (nominal and high >= 0) and not high > low:
            continue
        for row in range(n):
            column[row] = known[j, row] if nominal else (known[j, row] - low) / (high - low)
        for label in range(classes):
            rows = members[starts[label] : starts[label + 1]]
            parts[label, 1], parts[label, 2], parts[label, 0] = moments(column, rows, nominal)
        tally = np.zeros(int(high) + 1 if nominal else 0, np.int64)
        if nominal:
            count_codes(column, members, tally, plain(1))
        for label in range(classes):
            if nominal:
                rows = members[starts[label] : starts[label + 1]]
                count_codes(column, rows, tally, plain(-1))
                centre, variance = mode_of(tally)
                count_codes(column, rows, tally, plain(1))
            else:
                centre, variance = _rest(parts, label)
            delta, variance = abs(parts[label, 1] - centre), parts[label, 2] + variance
            if pool and nominal and high >= _FEW_VALUES:
                delta = min(delta, 1.0)  # or the distance between two arbitrary codes would decide F1
            if variance > 0 and not best[label] >= delta * delta / variance:
                best[label], behind[label] = delta * delta / variance, j + 1
            elif variance == 0 and delta > 0 and not separating[label]:
                separating[label] = j + 1
    return best, behind, separating


@kernel
def deviations_of(sample: Sample) -> tuple[np.ndarray, np.ndarray, float]:
    """The D whose D·Dᵀ is the pooled covariance, the difference of the two means, and its squared length."""
    unit, members, starts = sample.unit, sample.members, sample.starts
    m, n = unit.shape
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
    return deviations, delta, length


@kernel
def directional_fisher_ratio(sample: Sample, cutoff: float) -> tuple[float, bool]:
    """F1v, and whether the means also differ along a direction in which neither class varies."""
    (m, n), (deviations, delta, length) = sample.unit.shape, deviations_of(sample)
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
