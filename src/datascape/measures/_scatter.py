"""F1v of each class against the rest, from one decomposition of the scatter of all rows.

In coordinates where that scatter is the identity, a class's pooled covariance is a multiple of
I + γ·DᵀD − κ·δδᵀ. D has the class's own deviations, δ joins the means, and |γ| is at most 1.
"""

import numpy as np

from datascape.measures._kernels.overlap import RELATIVE_CUTOFF


class Scatter:
    """`rows` are the whitened rows of `unit`, and `values` the scatter's eigenvalues that are not nil."""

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
