"""A problem with many attributes: its classes share the work on the table, and its SVM goes row by row."""

import numpy as np

from datascape.measures._kernels.descent import Rows, descend, interpolated_error
from datascape.measures._kernels.linearity import ON_THE_PLANE
from datascape.measures._kernels.simd import WIDTH
from datascape.measures._scatter import Scatter
from datascape.measures.inputs import THESIS_COST
from datascape.measures.problem import Problem
from datascape.measures.threads import once

MANY_ATTRIBUTES = 200
_SPARSE_BELOW, _LEAST_PASSES, _FEW_PASSES = 0.3, 200, 40


class WideProblem(Problem):
    @once
    def scatter(self) -> Scatter:
        return Scatter(self.sample.unit)

    def shared_fisher_ratio(self) -> tuple[float, bool] | None:
        """F1v from the work of all classes, if that settles it."""
        smaller = min(np.split(self.sample.members, self.sample.starts[1:2]), key=len)
        return self.whole.scatter().fisher_ratio(smaller) if self.whole else None

    @once
    def rows(self) -> Rows:
        unit, filled = self.sample.unit, self.sample.unit != 0
        m, n = unit.shape
        centre = np.pad(unit.mean(axis=1), (0, -m % WIDTH))
        if 0 < np.count_nonzero(filled) < _SPARSE_BELOW * unit.size:
            rows, columns = np.divmod(np.flatnonzero(filled.T), m)
            return Rows(
                unit[columns, rows], columns.astype(np.int32), rows.searchsorted(range(n + 1)), centre
            )
        values = np.zeros((n, len(centre)))
        values[:, :m] = unit.T
        return Rows(values.ravel(), np.zeros(0, np.int32), np.arange(n + 1) * len(centre), centre)

    def _descended(self, C: float, passes: int) -> tuple[np.ndarray, np.ndarray, bool]:
        rows, budget = (self.whole or self).rows(), float(passes * self.sample.unit.size)
        weights, products, solved = descend(rows, self.sample.labels, C, budget, self.workers.signals())
        self.workers.advance(0)
        return weights, self._outputs(products), solved

    def _outputs(self, products: np.ndarray) -> np.ndarray:
        """Given the weights, the loss is least between two neighbouring kinks of the bias."""
        targets, positives = 2 * self.sample.labels - 1, len(products) - self.sample.starts[1]
        return products + np.sort(targets - products)[positives - 1 : positives + 1].mean()

    def _fit(self) -> tuple[np.ndarray, np.ndarray]:
        """The weights and outputs. Descent can crawl if C is large, and then gives way to Newton's method."""
        (m, n), settings, targets = self.sample.unit.shape, self.settings, 2 * self.sample.labels - 1
        passes = max(min(n, m), _LEAST_PASSES)  # a part of what Newton's method costs
        weights, outputs, solved = self._descended(settings.C, _FEW_PASSES if settings.own_cost else passes)
        if solved:
            return weights, outputs
        if not (settings.own_cost and m > MANY_ATTRIBUTES):
            weights = self.hyperplane()[0]
            return weights, self._outputs(np.einsum("j,ji", weights, self.sample.unit))
        # That would cost ten times as much. A clear margin is found by now, and without one C matters less.
        if (outputs * targets > 0).all():
            return weights, outputs
        self.note("The SVM stopped early, so L1 to L3 are rough; a given C is solved in full")
        planes = (weights, outputs), self._descended(THESIS_COST, passes)[:2]
        return min(planes, key=lambda plane: np.maximum(1 - plane[1] * targets, 0).sum())

    def linear_fit(self) -> tuple[np.ndarray, tuple[float, float, float]]:
        """The SVM's output for each row, and L1 to L3."""
        sample, (weights, outputs) = self.sample, self._fit()
        margins, l3 = outputs * (2 * sample.labels - 1), np.nan
        if "L3" in self.wanted:
            rows = (self.whole or self).rows()
            l3 = interpolated_error(rows, sample, weights[: len(sample.unit)], outputs, self.settings.seed)
        misses = np.maximum(1 - margins, 0) if self.settings.own_cost else np.abs(margins - 1)
        return outputs, (misses.mean(), np.mean([margins < ON_THE_PLANE, margins < -ON_THE_PLANE]), l3)
