"""Slow, obvious versions of the survey's measures. `X` has no gaps; see naive.py."""

from itertools import combinations

import naive
import numpy as np


def coded(X, nominal):
    """The columns, and which of them are numeric."""
    columns, numeric = [], []
    for j in range(X.shape[1]):
        values = np.unique(X[:, j])[int(nominal[:j].any()) :]
        new = [X[:, j] == value for value in values] if nominal[j] else [X[:, j]]
        columns, numeric = columns + new, numeric + [not nominal[j]] * len(new)
    return np.array(columns, float).T, np.array(numeric)


def f1(Z, y):
    Z = Z[:, np.ptp(Z, axis=0) > 0]
    groups = [Z[y == label] for label in np.unique(y)]
    between = sum(len(rows) * (rows.mean(axis=0) - Z.mean(axis=0)) ** 2 for rows in groups)
    within = sum(len(rows) * rows.var(axis=0) for rows in groups)
    return np.mean(within / (within + between)) if Z.size else np.nan


def f1v(Z, y):
    a, b = (Z[y == label] for label in np.unique(y))
    W = sum(
        np.atleast_2d(np.cov((rows - rows[0]).T)) * len(rows) / len(y) for rows in (a, b) if len(rows) > 1
    )
    gap = a.mean(axis=0) - b.mean(axis=0)
    d = np.linalg.pinv(W + np.zeros((len(gap),) * 2), rcond=1.5e-8) @ gap
    return 1 / (1 + (d @ gap) ** 2 / (d @ W @ d)) if d.any() else 1.0


def f4(Z, y):
    n = len(y)
    while Z.shape[1] and len(set(y)) == 2:
        separated = naive.outside(Z, y)
        best = separated.sum(axis=0).argmax()
        Z, y = np.delete(Z, best, axis=1)[~separated[:, best]], y[~separated[:, best]]
    return len(y) / n


def linear(Z, y, numeric):
    Z, targets = Z.copy(), np.where(y == y[0], -1.0, 1.0)
    if np.ptp(Z[:, numeric], axis=0).all():
        Z[:, numeric] /= Z[:, numeric].std(axis=0, ddof=1)
    Z -= Z.mean(axis=0)
    weights, bias = naive.svm(Z, targets, 1.0)
    margins = (Z @ weights + bias) * targets
    s = -margins[margins < 0].sum() / len(y)
    return {"L1": s / (1 + s), "L2": naive.linear_error(margins)}


def column_measures(X, y, nominal, with_svm):
    Z, numeric = coded(X, nominal)
    pairs = [(Z[np.isin(y, two)], y[np.isin(y, two)]) for two in combinations(np.unique(y), 2)]
    found = [
        {"F1v": f1v(*pair), "F2": naive.f2(*pair), "F3": 1 - naive.f3(*pair), "F4": f4(*pair)}
        | (linear(*pair, numeric) if with_svm else {})
        for pair in pairs
    ]
    (n, m), sizes = Z.shape, np.unique(y, return_counts=True)[1]
    variances = np.linalg.svd(Z - Z.mean(axis=0), compute_uv=False) ** 2
    k = np.argmax(variances.cumsum() >= 0.95 * variances.sum()) + 1
    return {name: np.mean([pair[name] for pair in found]) for name in found[0]} | {
        "F1": f1(Z, y),
        "T2": m / n,
        "T3": k / n,
        "T4": k / m,
        "C1": 1 + (sizes / n) @ np.log(sizes / n) / np.log(len(sizes)),
        "C2": 1 - 1 / ((len(sizes) - 1) / len(sizes) * np.sum(sizes / (n - sizes))),
    }


def gower(queries, X, nominal):
    spans = np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1)
    gaps = np.abs(queries[:, None] - X)
    return naive.rounded(np.where(nominal, gaps > 0, gaps / spans).sum(axis=2))


def t1(distances, enemies):
    def radius(row):
        enemy = enemies[row]
        return distances[row, enemy] / 2 if enemies[enemy] == row else distances[row, enemy] - radius(enemy)

    radii = np.array([radius(row) for row in range(len(enemies))])
    balls, left, taken = distances < radii[:, None], np.ones(len(enemies), bool), 0
    while left.any():
        row = np.where(left, balls[:, left].sum(axis=1), -1).argmax()
        left &= ~balls[row]
        left[row], taken = False, taken + 1
    return taken / len(enemies)


def graph_measures(distances, y):
    n, joined = len(y), np.zeros(distances.shape, bool)
    for row in range(n):
        joined[row, distances[row].argsort(kind="stable")[: 15 * n // 100 + 1]] = True
    joined = ((joined | joined.T) & (y[:, None] == y) & (distances > 0)).astype(float)
    degrees = joined.sum(axis=1)
    triples, hubs = degrees @ (degrees - 1), np.abs(np.linalg.eigh(joined * distances)[1][:, -1])
    return {
        "Density": 1 - degrees.sum() / (n * (n - 1)),
        "ClsCoef": 1 - np.trace(joined @ joined @ joined) / triples if triples else np.nan,
        "Hubs": 1 - hubs.mean() / hubs.max() if joined.any() else np.nan,
    }


def distance_measures(X, y, nominal):
    distances, same, n = gower(X, X, nominal), y[:, None] == y, len(y)
    others = distances + np.diag(np.full(n, np.inf))
    friend, enemy = np.where(same, others, np.inf).min(axis=1), np.where(same, np.inf, others).min(axis=1)
    with np.errstate(all="ignore"):
        ratios = np.where(friend == enemy, 0.5, 1 / (1 + enemy / friend))
    return graph_measures(distances, y) | {
        "N1": naive.n1(np.where(distances > 0, distances, 1e300), y),
        "N2": ratios.mean(),
        "N3": naive.nearest_neighbour_error(others, y, y),
        "T1": t1(distances, np.where(same, np.inf, others).argmin(axis=1)),
        "LSC": 1 - np.sum(distances < enemy[:, None]) / n**2,
    }
