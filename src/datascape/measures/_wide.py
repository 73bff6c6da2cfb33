"""A problem with many attributes: its classes share the work on the table, and its SVM goes row by row."""

from collections.abc import Callable
from functools import partial

import numpy as np

from datascape.measures._kernels.descent import Rows, descend, interpolated_error
from datascape.measures._kernels.linearity import ON_THE_PLANE
from datascape.measures._kernels.simd import WIDTH
from datascape.measures._scatter import Scatter
from datascape.measures.problem import Problem
from datascape.measures.threads import once

_SPARSE_BELOW, _LEAST_PASSES = 0.3, 200


class WideProblem(Problem):
    whole: "WideProblem | None" = None  # for a class against the rest, the problem whose table it shares

    def pairs(self) -> list[Callable[[], Problem]]:
        sample = self.sample
        if self.classes == 2 or (self.settings.fill_by_class and np.isnan(sample.known).any()):
            return super().pairs()

        def against_the_rest(label: int) -> Problem:
            labels = ((sample.labels == label) != (label == 0)).astype(np.int64)
            members, starts = labels.argsort(kind="stable"), np.array([0, (1 - labels).sum(), len(labels)])
            return self.but(sample=sample._replace(labels=labels, members=members, starts=starts), whole=self)

        return [partial(against_the_rest, label) for label in range(self.classes)]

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

    def linear_fit(self) -> tuple[np.ndarray, tuple[float, float, float]]:
        """The SVM's output for each row, and L1 to L3."""
        sample, rows = self.sample, (self.whole or self).rows()
        (m, n), targets = sample.unit.shape, 2 * sample.labels - 1
        # Descent can crawl if C is large. It gives way to Newton's method after a part of what that costs.
        budget = float(n * m * max(min(n, m), _LEAST_PASSES))
        weights, products, solved = descend(
            rows, sample.labels, self.settings.C, budget, self.workers.signals()
        )
        if not solved:
            self.workers.advance(0)
            weights = self.hyperplane()[0]
            products = np.einsum("j,ji", weights, sample.unit)
        # Given the weights, the loss is least between two neighbouring kinks of the bias.
        positives = n - sample.starts[1]
        outputs = products + np.sort(targets - products)[positives - 1 : positives + 1].mean()
        margins, l3 = outputs * targets, np.nan
        if "L3" in self.wanted:
            l3 = interpolated_error(rows, sample, weights[:m], outputs, self.settings.seed)
        l2 = np.mean([margins < ON_THE_PLANE, margins < -ON_THE_PLANE])
        return outputs, (np.abs(margins - 1).mean(), l2, l3)
