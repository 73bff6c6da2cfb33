"""The soft-margin linear SVM, solved to rounding error.

The method is the augmented Lagrangian with Newton steps.
For multipliers α and a stiffness σ, the hinge becomes a smooth loss whose slope at a
row is clip(α + σ·slack, 0, C). Only the rows strictly inside that clip, the *band*, have curvature,
so a step costs two passes over the data and one small linear system. When the smooth problem is
nearly solved, the slopes become the new α and σ grows. A few dozen steps suffice whatever n and C
are, also when every row of a class lies on the margin.
"""

import numpy as np

from datascape._utils.jit import kernel, part, step
from datascape.measures._kernels import simd
from datascape.measures._kernels.quickselect import split_at
from datascape.measures._kernels.simd import WIDTH, item, load, maximum, minimum, plain, spread, store

MAX_STEPS, _MANY_ROWS = 5000, 50_000
_BATCH = 128  # band rows gathered at a time, to stay in cache


@step
def _dot(left: np.ndarray, left_at: int, right: np.ndarray, right_at: int, count: int) -> float:
    sums = spread(0.0)
    for at in range(0, count, WIDTH):
        sums += load(left, left_at + at) * load(right, right_at + at)
    return simd.total(sums)


@part
def _factor(matrix: np.ndarray, floors: np.ndarray) -> np.ndarray:
    """The Cholesky factor, with rows padded by zeros. Rounding cannot push a pivot below its floor."""
    size = len(floors)
    stride = simd.padded(size)
    lower = np.zeros((size, stride))
    for i in range(size):
        for j in range(i + 1):
            rest = matrix[i, j] - (_dot(lower, i * stride, lower, j * stride, j) if size > WIDTH else 0.0)
            for k in range(0 if size > WIDTH else j):
                rest -= lower[i, k] * lower[j, k]
            lower[i, j] = np.sqrt(max(rest, floors[i])) if i == j else rest / lower[j, j]
    return lower


@step
def _substitute(lower: np.ndarray, vector: np.ndarray) -> None:
    """Solve lower · lowerᵀ · x = vector in place."""
    for i in range(len(vector)):
        rest = vector[i]
        for k in range(i):
            rest -= lower[i, k] * vector[k]
        vector[i] = rest / lower[i, i]
    for i in range(len(vector) - 1, -1, -1):
        solved = vector[i] = vector[i] / lower[i, i]
        for k in range(i):
            vector[k] -= lower[i, k] * solved


@step
def _slopes(
    alpha: np.ndarray, slack: np.ndarray, sigma: float, C: float, slopes: np.ndarray, band: np.ndarray
) -> tuple[int, float, float, float]:
    """Fill in `slopes` and `band`. Return the band's size, the slopes' sum, and their distance from α.

    That distance comes as a sum of squares and as a maximum.
    """
    count, mass, squares, most = 0, spread(0.0), spread(0.0), spread(0.0)
    for at in range(0, len(alpha), WIDTH):
        free = load(alpha, at) + load(slack, at) * sigma
        slope = minimum(maximum(free, 0.0), C)
        store(slopes, at, slope)
        change = simd.absolute(slope - load(alpha, at))
        mass, squares, most = mass + slope, squares + change * change, maximum(most, change)
        inside = simd.bits(slope == free)
        while inside:
            band[np.uint64(count)] = at + simd.lowest_bit(inside)
            count, inside = count + 1, inside & (inside - 1)
    return count, simd.total(mass), simd.total(squares), simd.largest(most)


@step
def _curvature(
    design: np.ndarray, band: np.ndarray, sigma: float, batch: np.ndarray, hessian: np.ndarray
) -> None:
    """The lower triangle of the Hessian. The bias comes last and has no penalty."""
    size, stride = design.shape
    for i in range(size):
        for j in range(i):
            hessian[i, j] = 0.0
        hessian[i, i] = 1.0 if i < size - 1 else 0.0 if len(band) else sigma
    for start in range(0, len(band), _BATCH):
        count = min(_BATCH, len(band) - start)
        for i in range(size):
            store(batch, i * _BATCH + simd.padded(count) - WIDTH, spread(0.0))
            for k in range(count):
                batch[i, k] = item(design, i * stride + item(band, start + k))
            for j in range(i + 1):
                hessian[i, j] += sigma * _dot(batch, i * _BATCH, batch, j * _BATCH, count)


@step
def _step_length(
    alpha: np.ndarray,
    slack: np.ndarray,
    slopes: np.ndarray,
    motion: np.ndarray,
    sigma: float,
    C: float,
    descent: float,
    bend: float,
    tries: int,
) -> float:
    """Where the loss stops falling along the Newton direction: a root of a rising broken line."""
    length, low, high = 1.0, 0.0, np.inf
    for _ in range(tries):
        rises, curves = spread(0.0), spread(0.0)
        for at in range(0, len(alpha), WIDTH):
            moved = load(motion, at)
            free = load(alpha, at) + (load(slack, at) - moved * length) * sigma
            slope = minimum(maximum(free, 0.0), C)
            rises += (load(slopes, at) - slope) * moved
            curves += simd.where(slope == free, moved * moved, 0.0)
        derivative = length * bend + simd.total(rises) - descent
        if abs(derivative) <= 0.05 * descent:
            break
        low, high = (length, high) if derivative < 0 else (low, length)
        length -= derivative / (bend + sigma * simd.total(curves))
        # With an empty band the line is flat, and Newton would overshoot by more than bisection can undo.
        if high == np.inf:
            length = length if low < length < 8 * low else 8 * low
        elif not low < length < high:
            length = (low + high) / 2
    return length


@part
def _solve(design: np.ndarray, n: int, C: float, halt: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """The weights (bias last), the multipliers and the steps taken. Column i of `design` is tᵢ·(xᵢ, 1)."""
    size, stride = design.shape
    alpha, slopes, slack, motion = np.zeros(stride), np.zeros(stride), np.zeros(stride), np.zeros(stride)
    weights, downhill, direction, floors = np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(size)
    band, batch, hessian = np.zeros(stride, np.int64), np.zeros((size, _BATCH)), np.zeros((size, size))
    for row in range(stride):
        slack[row] = 1.0 if row < n else -1.0
    for j in range(size):
        floors[j] = 1.0 if j < size - 1 else 1e-12
    sigma = min(0.5 * C, 10.0)

    steps = 0
    while steps < MAX_STEPS and not halt[0]:
        steps += 1
        count, mass, change, violation = _slopes(alpha, slack, sigma, C, slopes, band)
        for j in range(size):
            pull = _dot(design, j * stride, slopes, plain(0), stride)
            direction[j] = downhill[j] = pull - weights[j] if j < size - 1 else pull
        _curvature(design, band[:count], sigma, batch, hessian)
        _substitute(_factor(hessian, floors), direction)
        descent, bend = 0.0, 0.0
        for j in range(size):
            descent += downhill[j] * direction[j]
            bend += direction[j] * direction[j] if j < size - 1 else 0.0

        # Below this, rounding in the sums over rows hides any further gain.
        settled = descent <= 1e-26 * (sigma + mass * mass)
        if settled and violation <= 1e-11 * sigma:
            break
        if descent > 0:
            for at in range(0, stride, WIDTH):
                moved = spread(0.0)
                for j in range(size):
                    moved += load(design, j * stride + at) * item(direction, j)
                store(motion, at, moved)
            length = _step_length(alpha, slack, slopes, motion, sigma, C, descent, bend, 3 if settled else 60)
            for j in range(size):
                weights[j] += length * direction[j]
            for at in range(0, stride, WIDTH):
                store(slack, at, load(slack, at) - load(motion, at) * length)
        if settled or descent <= 0.5 * change / sigma:
            for at in range(0, stride, WIDTH):
                store(alpha, at, minimum(maximum(load(alpha, at) + load(slack, at) * sigma, 0.0), C))
            # The Hessian must stay solvable. If all of many rows were allowed for, α would crawl.
            sigma = min(4 * sigma, 1e12 / ((n if n <= _MANY_ROWS else max(count, _BATCH)) * size))
    return weights, slopes, steps


@kernel
def fit_hyperplane(
    unit: np.ndarray, labels: np.ndarray, C: float, halt: np.ndarray
) -> tuple[np.ndarray, float, int]:
    """The weights and bias of f(x), which is positive for label 1, and the steps taken.

    Setting `halt[0]` from another thread abandons the fit.
    """
    m, n = unit.shape
    stride, wide = simd.padded(n), m > n
    design = np.zeros((min(m, n) + 1, stride))
    if wide:
        # Any n coordinates with the same inner products pose the same problem.
        rows, products, floors = np.zeros((n, simd.padded(m))), np.zeros((n, n)), np.zeros(n)
        for i in range(n):
            for j in range(m):
                rows[i, j] = unit[j, i]
            for k in range(i + 1):
                products[i, k] = _dot(rows, i * simd.padded(m), rows, k * simd.padded(m), m)
            floors[i] = 1e-13 * (1 + products[i, i])
            products[i, i] += floors[i]
        lower = _factor(products, floors)
        for i in range(n):
            for j in range(n):
                design[j, i] = lower[i, j] * (2 * labels[i] - 1)
    for i in range(n):
        design[-1, i] = 2 * labels[i] - 1
    for j in range(0 if wide else m):
        for i in range(n):
            design[j, i] = unit[j, i] * design[m, i]
    solution, alpha, steps = _solve(design, n, C, halt)

    weights, kinks, positives = np.zeros(m), np.zeros(n), plain(0)
    for i in range(n):
        kinks[i], positives = design[-1, i], positives + labels[i]
    for j in range(m):
        for i in range(n if wide else 0):
            weights[j] += alpha[i] * design[-1, i] * unit[j, i]
        weight = weights[j] = weights[j] if wide else solution[j]
        for i in range(n):
            kinks[i] -= weight * unit[j, i]
    # Given the weights, the loss is least between two neighbouring kinks of the bias.
    split_at(kinks, np.zeros(n, np.int64), plain(0), n, positives, solution[-1])
    below, above = -np.inf, np.inf
    for i in range(n):
        below, above = (max(below, kinks[i]), above) if i < positives else (below, min(above, kinks[i]))
    return weights, (below + above) / 2, steps
