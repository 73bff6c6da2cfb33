"""Naive Bayes over numeric and nominal attributes together."""

import numpy as np
from scipy.special import log_ndtr, softmax

from datascape.learners.base import TableClassifier
from datascape.learners.table import EncodedTable

# One wild value cannot rule a class out for good.
_LEAST_LOG_PROBABILITY = np.log(1e-75)


class NaiveBayes(TableClassifier):
    """Naive Bayes with a normal distribution per numeric attribute and class, like Weka's.

    Classes and categories are counted with Laplace's correction, and missing values are left out.
    A number stands for an interval as wide as the mean step between its attribute's distinct values,
    so an attribute that is constant within a class cannot overrule the rest.
    """

    def _fit_table(self, table: EncodedTable) -> None:
        columns, levels, classes, n_classes = table
        members = (classes[:, None] == np.arange(n_classes)).astype(np.float64)
        self.log_prior_ = np.log(members.sum(axis=0) + 1)

        self.log_shares_ = {}
        for attribute in np.flatnonzero(levels):
            known = ~np.isnan(columns[attribute])
            cells = columns[attribute, known].astype(np.int64) * n_classes + classes[known]
            counts = np.bincount(cells, minlength=levels[attribute] * n_classes).reshape(-1, n_classes) + 1
            self.log_shares_[attribute] = np.log(counts / counts.sum(axis=0))

        ranked = np.sort(columns, axis=1)
        n_steps = (ranked[:, 1:] > ranked[:, :-1]).sum(axis=1)
        self.numeric_ = np.flatnonzero((levels == 0) & (n_steps > 0))
        ranked = ranked[self.numeric_]
        self.steps_ = ((np.fmax.reduce(ranked, axis=1) - ranked[:, 0]) / n_steps[self.numeric_])[:, None]
        values = np.rint(columns[self.numeric_] / self.steps_)
        known = ~np.isnan(values)
        sizes = known @ members
        self.means_ = np.where(known, values, 0.0) @ members / np.maximum(sizes, 1)
        squares = np.where(known, values - self.means_[:, classes], 0.0) ** 2
        deviations = np.sqrt(squares @ members / np.maximum(sizes, 1))
        for attribute, label in np.argwhere(sizes == 0):  # a class with no known value borrows everyone's
            everyone = values[attribute, known[attribute]]
            self.means_[attribute, label], deviations[attribute, label] = everyone.mean(), everyone.std()
        # At the least, three deviations each way fill one step.
        self.deviations_ = np.maximum(deviations, 1 / 6)

    def _probabilities(self, columns: np.ndarray) -> np.ndarray:
        scores = np.tile(self.log_prior_, (columns.shape[1], 1))
        for attribute, log_shares in self.log_shares_.items():
            known = ~np.isnan(columns[attribute])
            scores[known] += log_shares[columns[attribute, known].astype(np.int64)]
        values = np.rint(columns[self.numeric_] / self.steps_)
        for label in range(scores.shape[1]):
            offsets, deviations = np.abs(values - self.means_[:, [label]]), self.deviations_[:, [label]]
            near, far = log_ndtr((0.5 - offsets) / deviations), log_ndtr((-0.5 - offsets) / deviations)
            with np.errstate(divide="ignore", invalid="ignore"):
                interval = np.fmax(near + np.log(-np.expm1(far - near)), _LEAST_LOG_PROBABILITY)
            scores[:, label] += np.where(np.isnan(values), 0.0, interval).sum(axis=0)
        return softmax(scores, axis=1)
