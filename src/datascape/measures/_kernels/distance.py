"""Rows as points, and the distance between them."""

import math
from typing import Any, NamedTuple

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels.interpolation import first_point, parents, weight
from datascape.measures._kernels.preparation import Sample, extremes, moments
from datascape.measures._kernels.simd import WIDTH, absolute, item, load, minimum, spread, view

RANGE, NONE, STD = range(3)
ROW_BITS = 29  # those that rounding clears, which leaves room for a row's number
ROW = (1 << ROW_BITS) - 1


class Metric(NamedTuple):
    """How to read a point's coordinates.

    The first `numeric` are plain. After them each nominal attribute has `width`, and differs by the
    sum of their absolute differences, at most `cap`. The overlap metric has one, the code, and a cap
    of 1; VDM has one for each class and no cap.
    """

    numeric: int
    width: int
    cap: float


@step
def squared_distances(tile: np.ndarray, at: int, points: np.ndarray, row: int, metric: Metric) -> Any:
    """From one row of `points` to the 16 points stored coordinate by coordinate at `tile[at:]`."""
    size, sums = points.shape[1], spread(0.0)
    for j in range(metric.numeric):
        delta = load(tile, at + j * WIDTH) - item(points, row * size + j)
        sums += delta * delta
    j = metric.numeric
    while j < size:
        delta = absolute(load(tile, at + j * WIDTH) - item(points, row * size + j))
        for k in range(j + 1, j + metric.width):
            delta += absolute(load(tile, at + k * WIDTH) - item(points, row * size + k))
        delta = minimum(delta, metric.cap)
        sums += delta * delta
        j += metric.width
    return sums


@step
def in_the_plane(tile: np.ndarray, at: int, x: float, y: float) -> Any:
    """The same for two numeric attributes, where loops would cost as much as the arithmetic."""
    across, up = load(tile, at) - x, load(tile, at + WIDTH) - y
    return across * across + up * up


@step
def rounded(distances: Any) -> Any:
    """Their bits, rounded as a float32 would be but with a float64's range. They sort as the numbers do."""
    exact = view(distances, np.int64)
    return (exact + (ROW >> 1) + (exact >> ROW_BITS & 1)) & ~ROW


@step
def _origin(filled: np.ndarray, start: int, stop: int, low: float) -> float:
    """What to measure a column from: its least value, unless subtracting that would wipe out most others."""
    swamped = others = 0
    for at in range(start, stop if low < 0 else start):
        value = item(filled, at)
        others += (value != low) & (value != 0)
        swamped += (abs(value) < low * -(2.0**-20)) & (value != 0)
    return 0.0 if 2 * swamped > others else low


@step
def _common_factor(filled: np.ndarray, nominal: np.ndarray) -> float:
    """A power of two that keeps raw squared distances from overflowing. It changes no ratio and no tie."""
    m, n = filled.shape
    widest = 0.0
    for j in range(m):
        low, high = (0.0, 1.0) if nominal[j] else extremes(filled, j * n, (j + 1) * n)
        widest = max(widest, high - low)
    exponent = max(math.frexp(widest)[1], -1000)
    return math.ldexp(1.0, min(max(exponent, 0), 48) - exponent)


@kernel
def embed(sample: Sample, scaling: int, vdm: bool) -> tuple[np.ndarray, Metric]:
    """The points, rows × coordinates, and their metric."""
    known, filled, unit, nominal, labels, members, starts = sample
    m, n = filled.shape
    numeric, width = 0, len(starts) - 1 if vdm else 1
    for j in range(m):
        numeric += not nominal[j]
    factor = _common_factor(filled, nominal) if scaling == NONE else 1.0
    points = np.empty((n, numeric + (m - numeric) * width))

    plain, grouped, column = 0, numeric, np.empty(n)
    for j in range(m):
        low, high = extremes(filled, j * n, (j + 1) * n)
        if not nominal[j]:
            stretch = 1.0
            if scaling == STD and high > low:
                for row in range(n):
                    column[row] = unit[j, row] if known[j, row] == known[j, row] else np.nan
                stretch = 0.25 / np.sqrt(moments(column, members, nominal[j])[1])
            origin = _origin(filled, j * n, (j + 1) * n, low)
            if scaling == NONE or origin != low:
                scale = factor if scaling == NONE else stretch / (high - low)
                for row in range(n):
                    points[row, plain] = (filled[j, row] - origin) * scale
            else:
                for row in range(n):
                    points[row, plain] = unit[j, row] * stretch
            plain += 1
            continue
        if vdm:
            counts, totals = np.zeros((int(high) + 1, width)), np.zeros(width)
            for row in range(n):
                if known[j, row] == known[j, row]:
                    counts[int(filled[j, row]), labels[row]] += 1
                    totals[labels[row]] += 1
            for row in range(n):
                for label in range(width):
                    share = counts[int(filled[j, row]), label] / max(totals[label], 1.0)
                    points[row, grouped + label] = share * factor
        else:
            for row in range(n):
                points[row, grouped] = filled[j, row] * factor
        grouped += width
    return points, Metric(numeric, width, np.inf if vdm else factor)


class Interpolated(NamedTuple):
    """Some of N4's points, class by class."""

    points: np.ndarray
    labels: np.ndarray
    starts: np.ndarray
    tags: np.ndarray  # points × 1: the nearer of a point's two rows, as a little further off than it is


@kernel
def interpolate(
    sample: Sample, points: np.ndarray, metric: Metric, seed: int, start: int, stop: int
) -> Interpolated:
    """Those of N4's 2n points from `start` to `stop`. A nominal value is one of the two rows'."""
    nominal, classes, size = sample.nominal, len(sample.starts) - 1, points.shape[1]
    between, tags = np.empty((stop - start, size)), np.zeros((stop - start, 1), np.int64)
    labels, starts = np.zeros(stop - start, np.int64), np.zeros(classes + 1, np.int64)
    for label in range(classes):
        rows = sample.members[sample.starts[label] : sample.starts[label + 1]]
        starts[label + 1] = min(max(first_point(sample.starts, label + 1), start), stop) - start
        for point in range(starts[label], starts[label + 1]):
            key, first, second = parents(seed, start + point, rows)
            labels[point], plain, grouped, to_first, to_second = label, 0, metric.numeric, 0.0, 0.0
            for j in range(len(nominal)):
                share = weight(key, j)
                if nominal[j]:
                    source, delta = first if share < 0.5 else second, 0.0
                    for k in range(grouped, grouped + metric.width):
                        between[point, k] = item(points, source * size + k)
                        delta += abs(item(points, first * size + k) - item(points, second * size + k))
                    delta, grouped = min(delta, metric.cap), grouped + metric.width
                    behind, ahead = delta * (share >= 0.5), delta * (share < 0.5)
                else:
                    origin, end = item(points, first * size + plain), item(points, second * size + plain)
                    value = between[point, plain] = origin + share * (end - origin)
                    behind, ahead, plain = value - origin, end - value, plain + 1
                to_first, to_second = to_first + behind * behind, to_second + ahead * ahead
            bound = np.float64(min(to_first, to_second)).view(np.int64) + (2 << ROW_BITS)
            tags[point, 0] = bound & ~ROW | (first if to_first < to_second else second)
    return Interpolated(between, labels, starts, tags)
