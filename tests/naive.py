"""Slow, obvious versions of the measures, straight from their definitions.

`X` is a float array with nominal values as codes and NaN in the gaps; `nominal` flags its columns.
"""

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits


def in_order_of_appearance(y):
    return list(dict.fromkeys(np.asarray(y).tolist()))


def mode(values):
    return float(np.bincount(values.astype(int)).argmax())


def fill(X, y, nominal, missing="class"):
    filled = X.copy()
    for j in range(X.shape[1]):
        known = ~np.isnan(X[:, j])
        for row in np.flatnonzero(~known):
            donors = known & (y == y[row])
            values = X[donors if missing == "class" and donors.any() else known, j]
            if len(values) == 0:
                filled[row, j] = 0
            else:
                filled[row, j] = mode(values) if nominal[j] else values[0] + (values - values[0]).mean()
    return filled


def unit_scale(X):
    span = np.ptp(X, axis=0)
    return (X - X.min(axis=0)) / np.where(span > 0, span, 1)


def f1(X, y, nominal):
    ratios = []
    for j in range(X.shape[1]):
        centres, variances = [], []
        for label in np.unique(y):
            values = X[(y == label) & ~np.isnan(X[:, j]), j]
            if len(values) and nominal[j]:
                share = np.mean(values == mode(values))
                centres.append(mode(values))
                variances.append(share * (1 - share) * len(values))
            elif len(values):
                centres.append(values.mean())
                variances.append(values.var() if np.ptp(values) else 0)
        if len(centres) == 2 and sum(variances) > 0:
            ratios.append((centres[0] - centres[1]) ** 2 / sum(variances))
    return max(ratios, default=np.nan)


def f1v(unit, y):
    a, b = (unit[y == label] for label in np.unique(y))
    pooled = np.zeros((unit.shape[1],) * 2)
    for rows in (a, b):
        if len(rows) > 1:
            pooled += np.cov((rows - rows[0]).T) * len(rows) / len(y)
    gap = a.mean(axis=0) - b.mean(axis=0)
    return gap @ np.linalg.pinv(pooled, rcond=1e-10, hermitian=True) @ gap


def overlap_interval(X, y):
    a, b = (X[y == label] for label in np.unique(y))
    return np.maximum(a.min(axis=0), b.min(axis=0)), np.minimum(a.max(axis=0), b.max(axis=0))


def outside(X, y):
    low, high = overlap_interval(X, y)
    return (low > X) | (high < X)


def f2(X, y):
    low, high = overlap_interval(X, y)
    varies = np.ptp(X, axis=0) > 0
    return np.prod(np.maximum(high - low, 0)[varies] / np.ptp(X, axis=0)[varies])


def f3(X, y):
    return outside(X, y).mean(axis=0).max()


def f4(X, y):
    n = len(y)
    while X.shape[1]:
        if len(np.unique(y)) < 2:
            return 1.0
        separated = outside(X, y)
        best = separated.sum(axis=0).argmax()
        X, y = np.delete(X, best, axis=1)[~separated[:, best]], y[~separated[:, best]]
    return 1 - len(y) / n


def svm_objective(unit, targets, C, weights, bias):
    return weights @ weights / 2 + C * np.maximum(0, 1 - targets * (unit @ weights + bias)).sum()


@threadpool_limits.wrap(1)
def svm(unit, targets, C):
    """The dual by a general solver, then the middle of the biases that tie for the least loss."""
    signed = unit * targets[:, None]
    products = signed @ signed.T * C
    dual = minimize(
        lambda a: (a @ products @ a / 2 - a.sum(), products @ a - 1),
        np.zeros(len(targets)),
        jac=True,
        bounds=[(0, 1)] * len(targets),
        constraints={"type": "eq", "fun": lambda a: a @ targets, "jac": lambda a: targets},
        method="SLSQP",
        options={"ftol": 1e-16, "maxiter": 2000},
    )
    weights = C * dual.x @ signed
    biases = targets - unit @ weights
    losses = np.array([svm_objective(unit, targets, C, weights, bias) for bias in biases])
    best = biases[losses <= losses.min() + 1e-12]
    return weights, (best.min() + best.max()) / 2


def linear_error(margins):
    return np.mean(np.where(np.abs(margins) < 1e-6, 0.5, margins < 0))


def splitmix(key, counter):
    z = (key + (counter + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def interpolate(X, y, copied, seed):
    """2n points and their classes. A `copied` attribute takes one row's value."""
    classes, points, labels = in_order_of_appearance(y), [], []
    for position, label in enumerate(classes):
        rows = X[y == label]
        for _ in range(2 * len(y) // len(classes) + (position < 2 * len(y) % len(classes))):
            key = splitmix(seed, len(points))
            first = (key >> 32) * len(rows) >> 32
            second = (first + 1 + (key % 2**32 * (len(rows) - 1) >> 32)) % len(rows)
            weights = np.array([(splitmix(key, j) >> 11) / 2**53 for j in range(X.shape[1])])
            a, b = rows[first], rows[second]
            points.append(np.where(copied, np.where(weights < 0.5, a, b), a + weights * (b - a)))
            labels.append(label)
    return np.array(points), np.array(labels)


def squared_distances(queries, filled, X, y, nominal, scaling="range", metric="overlap"):
    squares = np.zeros((len(queries), len(filled)))
    for j in range(X.shape[1]):
        column, asked = filled[:, j], queries[:, j]
        if nominal[j] and metric == "vdm":
            gaps = 0
            for label in np.unique(y):
                known = column[(y == label) & ~np.isnan(X[:, j])].astype(int)
                shares = np.bincount(known, minlength=int(column.max()) + 1) / max(len(known), 1)
                gaps = gaps + np.abs(shares[asked.astype(int), None] - shares[column.astype(int)])
        elif nominal[j]:
            gaps = asked[:, None] != column
        elif np.ptp(column) > 0:
            scale = {"range": np.ptp(column), "none": 1, "std": 4 * np.nanstd(X[:, j])}[scaling]
            gaps = (asked[:, None] - column) / scale
        else:
            gaps = 0
        squares += gaps * gaps
    return squares


def rounded(values):
    """To the digits of single precision, however large or small."""
    digits, exponents = np.frexp(values)
    return np.ldexp(digits.astype(np.float32).astype(float), exponents)


def prim(squares):
    lengths = rounded(squares)
    joined, parents, keys = np.arange(len(squares)) == 0, np.zeros(len(squares), int), lengths[0].copy()
    while not joined.all():
        row = np.where(joined, np.inf, keys).argmin()
        joined[row] = True
        shorter = ~joined & (lengths[row] < keys)
        keys[shorter], parents[shorter] = lengths[row, shorter], row
    return parents


def n1(squares, y):
    parents = prim(squares)
    crossing = np.flatnonzero(y != y[parents])
    return len({*crossing, *parents[crossing]}) / len(y)


def enemy_distances(squares, y):
    return np.sqrt(np.where(y[:, None] != y, squares, np.inf).min(axis=1))


def n2(squares, y):
    friends = np.sqrt(np.where((y[:, None] == y) & ~np.eye(len(y), dtype=bool), squares, np.inf).min(axis=1))
    between = enemy_distances(squares, y).sum()
    return friends[np.isfinite(friends)].sum() / between if between else np.nan


def nearest_neighbour_error(squares, truths, y):
    return np.mean(y[rounded(squares).argmin(axis=1)] != truths)


def t1(squares, y):
    e = enemy_distances(squares, y)
    if not e.any():
        return 1.0
    epsilon = 0.55 * e[e > 0].min()
    orders = np.where(e > 0, np.floor(e / epsilon + 1e-9) - 1, 0)
    absorbs = (y[:, None] == y) & (
        np.sqrt(squares) < (orders[:, None] * (1 - 2**-48) - orders - 1e-9) * epsilon
    )
    return np.mean(~absorbs.any(axis=0))


def overlap_measures(X, y, nominal, missing="class"):
    filled = fill(X, y, nominal, missing)
    return {
        "F1": f1(X, y, nominal),
        "F1v": f1v(unit_scale(filled), y),
        "F2": f2(filled, y),
        "F3": f3(filled, y),
        "F4": f4(filled, y),
    }


def linear_measures(X, y, nominal, missing="class", C=0.05, seed=0):
    unit, targets = unit_scale(fill(X, y, nominal, missing)), np.where(y == y[0], -1.0, 1.0)
    weights, bias = svm(unit, targets, C)
    points, truths = interpolate(unit, targets, False, seed)
    return {
        "L1": np.abs(unit @ weights + bias - targets).mean(),
        "L2": linear_error((unit @ weights + bias) * targets),
        "L3": linear_error((points @ weights + bias) * truths),
    }


def each_against_the_rest(measures, X, y, *arguments):
    results = [
        measures(X, y == label, *arguments) for label in np.unique(y)[: 1 if len(set(y)) == 2 else None]
    ]
    return {name: np.mean([result[name] for result in results]) for name in results[0]}


def distance_measures(X, y, nominal, scaling="range", metric="overlap", missing="class", seed=0):
    filled = fill(X, y, nominal, missing)
    points, truths = interpolate(filled, y, nominal, seed)
    squares = squared_distances(filled, filled, X, y, nominal, scaling, metric)
    from_points = squared_distances(points, filled, X, y, nominal, scaling, metric)
    return {
        "N1": n1(squares, y),
        "N2": n2(squares, y),
        "N3": nearest_neighbour_error(squares + np.diag(np.full(len(y), np.inf)), y, y),
        "N4": nearest_neighbour_error(from_points, truths, y),
        "T1": t1(squares, y),
        "T2": X.shape[0] / X.shape[1],
    }
