"""F1v where an eigendecomposition for each two classes would cost too much."""

from functools import partial

import numpy as np

from datascape._utils.streams import stream
from datascape.measures._kernels.overlap import RELATIVE_CUTOFF, deviations_of, directional_fisher_ratio
from datascape.measures._kernels.preparation import Sample

_LARGE_SIDE, _MAX_STEPS = 1000, 100


def fisher_direction(sample: Sample, cutoff: float) -> tuple[float, bool]:
    """As `directional_fisher_ratio`."""
    found = _by_lanczos(sample, cutoff) if min(sample.unit.shape) > _LARGE_SIDE else None
    return found or directional_fisher_ratio(sample, cutoff)


def _by_lanczos(sample: Sample, cutoff: float) -> tuple[float, bool] | None:
    """Lanczos's method on the inverse of the covariance plus the cut-off, or None if it does not settle.

    That inverse sets the eigenvalues near the cut-off far apart, and a few others can stand for all the rest.
    """
    from scipy.linalg import cho_factor, eigh_tridiagonal, solve_triangular
    from scipy.sparse.linalg import eigsh

    deviations, delta, length = deviations_of(sample)
    wide = len(deviations) > deviations.shape[1]
    side, start = (deviations.T, deviations.T @ delta[:, 0]) if wide else (deviations, delta[:, 0])
    products = side @ side.T
    if not (start.any() and products.trace()):
        return None
    shift = cutoff * eigsh(products, 1, v0=stream(0, "lanczos").random(len(start)), ncv=10, tol=1e-3)[0][0]
    products[np.diag_indices_from(products)] += shift
    solve = partial(
        solve_triangular, cho_factor(products.T, True, True, False)[0], lower=True, check_finite=False
    )
    basis, diagonal, beside, last = start[None] / np.linalg.norm(start), [], list[float](), np.inf
    for _ in range(_MAX_STEPS):
        vector = solve(solve(basis[-1]), trans="T")
        diagonal.append(basis[-1] @ vector)
        for _ in range(2):
            vector -= basis @ vector @ basis
        inverses, vectors = eigh_tridiagonal(diagonal, beside)
        values, rest = 1 / inverses - shift, float(np.linalg.norm(vector))
        kept = values > shift
        squares = (start @ start) * vectors[0, kept] ** 2 / values[kept] ** wide
        ratio = np.sum(squares / values[kept])
        if abs(ratio - last) < 1e-10 * ratio or rest < 1e-12 * diagonal[-1]:
            return ratio, length - squares.sum() > 1e-6 * length + 1e-24
        basis, beside, last = np.vstack((basis, vector / rest)), [*beside, rest], ratio
    return None


class Scatter:
    """The scatter of all rows, for each class against the rest.

    `rows` are the whitened rows of `unit`, and `values` the eigenvalues that are not nil. There
    a class's pooled covariance is a multiple of I + γ·DᵀD − κ·δδᵀ. D has the class's own deviations, δ joins
    the means, and |γ| is at most 1.
    """

    def __init__(self, unit: np.ndarray) -> None:
        centred = unit - unit.mean(axis=1, keepdims=True)
        wide = len(unit) > unit.shape[1]
        values, vectors = np.linalg.eigh(centred.T @ centred if wide else centred @ centred.T)
        # No pooled covariance has a largest eigenvalue much below the second largest here.
        self.nil = 0.1 * RELATIVE_CUTOFF * values[-2]
        kept = values > max(self.nil, 0)
        self.values, vectors = values[kept], vectors[:, kept]
        self.rows = vectors if wide else centred.T @ (vectors / np.sqrt(self.values))

    def fisher_ratio(self, members: np.ndarray) -> tuple[float, bool] | None:
        """As `directional_fisher_ratio`, or None if an eigenvalue may lie too near the cut-off to tell."""
        values, n, size = self.values, len(self.rows), len(members)
        if len(values) < 2 or values[0] <= (clear := 4 * RELATIVE_CUTOFF * values[-1]):
            return None
        own, other = (count / n / max(count - 1, 1) for count in (size, n - size))
        deviations, gamma = self.rows[members], own / other - 1
        mean = deviations.mean(axis=0)
        deviations -= mean
        few = size < len(values)
        system = gamma * (deviations @ deviations.T if few else deviations.T @ deviations)
        system[np.diag_indices_from(system)] += 1

        def solve(vector: np.ndarray) -> np.ndarray:
            if few:  # Woodbury's identity
                return vector - gamma * np.linalg.solve(system, deviations @ vector) @ deviations
            return np.linalg.solve(system, vector)

        delta = mean * n / (n - size)
        direction = solve(delta)
        square = delta @ direction
        within = 1 - square * size * (n - size) / n  # the share of the scatter along it
        if within * values[0] > clear:
            return square / (other * within), False
        length = direction @ (direction / values)
        if abs(square * within / length) > self.nil:
            return None
        # Neither class varies along the direction, so the pseudo-inverse drops that part of the delta.
        rest = delta - direction / values * square / length
        return rest @ solve(rest) / other, square**2 / length > 1e-6 * (delta @ (delta * values))
