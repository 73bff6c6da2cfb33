"""From raw columns to what the measures read: classes, filled values and the unit scale."""

from typing import NamedTuple

import numpy as np

from datascape._utils.jit import kernel, part, step
from datascape.measures._kernels import simd
from datascape.measures._kernels.simd import WIDTH, item, load, maximum, minimum, plain, spread


class Settings(NamedTuple):
    """The options of `measure`, as kernels take them."""

    scaling: int
    vdm: bool
    fill_by_class: bool
    C: float
    seed: int
    own_cost: bool  # C is the default, so L1 is the hinge loss, and a wide SVM may stop early
    pool: bool  # a nominal attribute with many values must not decide a measure


class Sample(NamedTuple):
    """The rows being measured. Tables are attributes × rows, with nominal values as codes."""

    known: np.ndarray  # NaN where a value is missing
    filled: np.ndarray
    unit: np.ndarray  # `filled` on the unit scale
    nominal: np.ndarray
    labels: np.ndarray  # 0, 1, … in order of first appearance, so that names never matter
    members: np.ndarray  # row numbers, class by class
    starts: np.ndarray  # class c is members[starts[c]:starts[c + 1]]


@step
def extremes(table: np.ndarray, start: int, stop: int) -> tuple[float, float]:
    """The least and greatest value between two flat offsets, ignoring NaN."""
    lows, highs = spread(np.inf), spread(-np.inf)
    while start + WIDTH <= stop:
        values = load(table, start)
        lows, highs = minimum(values, lows), maximum(values, highs)
        start += WIDTH
    low, high = simd.smallest(lows), simd.largest(highs)
    for at in range(start, stop):
        value = item(table, at)
        low, high = value if value < low else low, value if value > high else high
    return low, high


@step
def count_codes(column: np.ndarray, rows: np.ndarray, tally: np.ndarray, each: int) -> None:
    for row in rows:
        if column[row] == column[row]:
            tally[int(column[row])] += each


@step
def mode_of(tally: np.ndarray) -> tuple[float, float]:
    """The commonest code (the lowest of equals), and the variance of its count."""
    mode, count = 0, 0
    for code in range(len(tally)):
        mode, count = code if tally[code] > tally[mode] else mode, count + tally[code]
    return float(mode), tally[mode] * (count - tally[mode]) / count if count else np.nan


@part
def moments(column: np.ndarray, rows: np.ndarray, nominal: bool) -> tuple[float, float, int]:
    """The centre, variance and number of the known values among `rows`. With none, the first two are NaN."""
    count, first, total, top = 0, np.nan, 0.0, 0.0
    for row in rows:
        value = column[row]
        if value == value:
            # Summing from the first value keeps the mean of equal values exact.
            first = first if count else value
            count, total, top = count + 1, total + (value - first), max(top, value)
    if count == 0:
        return np.nan, np.nan, 0
    if nominal:
        tally = np.zeros(int(top) + 1, np.int64)
        count_codes(column, rows, tally, plain(1))
        mode, variance = mode_of(tally)
        return mode, variance, count
    mean, squares = first + total / count, 0.0
    for row in rows:
        if column[row] == column[row]:
            squares += (column[row] - mean) * (column[row] - mean)
    return mean, squares / count, count


@step
def _has_missing(table: np.ndarray, start: int, stop: int) -> bool:
    missing = 0
    for at in range(start, stop):
        missing += item(table, at) != item(table, at)
    return missing > 0


@step
def _group(
    codes: np.ndarray, renamed: np.ndarray, labels: np.ndarray, members: np.ndarray, starts: np.ndarray
) -> int:
    """Fill in `labels`, `members` and `starts`, and return the number of classes."""
    classes = 0
    for row in range(len(codes)):
        if renamed[codes[row]] == 0:
            classes += 1
            renamed[codes[row]] = classes
        labels[row] = renamed[codes[row]] - 1
        starts[labels[row] + 2] += 1
    for label in range(classes):
        starts[label + 2] += starts[label + 1]
    for row in range(len(codes)):
        members[starts[labels[row] + 1]] = row
        starts[labels[row] + 1] += 1
    return classes


@kernel
def prepare(known: np.ndarray, nominal: np.ndarray, codes: np.ndarray, fill_by_class: bool) -> Sample:
    """The sample with attributes `known` and class `codes`, which may be any integers from 0."""
    m, n = known.shape
    top = 0
    for code in codes:
        top = max(top, code)
    labels, members, starts = np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(top + 3, np.int64)
    classes = _group(codes, np.zeros(top + 1, np.int64), labels, members, starts)

    filled = known
    if _has_missing(known, plain(0), m * n):
        filled = np.empty((m, n))
        for j in range(m):
            overall = moments(known[j], members, nominal[j])[0]
            for label in range(classes):
                rows = members[starts[label] : starts[label + 1]]
                fill = moments(known[j], rows, nominal[j])[0] if fill_by_class else overall
                fill = fill if fill == fill else overall if overall == overall else 0.0
                for row in rows:
                    filled[j, row] = known[j, row] if known[j, row] == known[j, row] else fill

    unit = np.empty((m, n))
    for j in range(m):
        low, high = extremes(filled, j * n, (j + 1) * n)
        span = high - low if high > low else 1.0
        for row in range(n):
            unit[j, row] = (filled[j, row] - low) / span
    return Sample(known, filled, unit, nominal, labels, members, starts[: classes + 1])
