"""Nearest neighbours."""

import numpy as np

from datascape._utils.checks import require_count
from datascape._utils.jit import kernel, part
from datascape.learners.base import TableClassifier
from datascape.learners.table import EncodedTable, unit_range


class IBk(TableClassifier):
    """The k nearest neighbours (Aha, Kibler and Albert 1991), where all that tie with the k-th also vote.

    The distance is Euclidean, with numbers scaled by their training range and categories 0 or 1
    apart. A missing value is as far from the other value as it could be.

    Parameters
    ----------
    k : int, default=1
        The number of neighbours.
    """

    def __init__(self, k: int = 1) -> None:
        self.k = k

    def _check_params(self) -> None:
        require_count("k", self.k)

    def _fit_table(self, table: EncodedTable) -> None:
        self.shift_, self.divisor_ = unit_range(table.columns)
        self.shift_[table.levels > 0], self.divisor_[table.levels > 0] = 0.0, 1.0
        self.table_ = table._replace(columns=(table.columns - self.shift_) / self.divisor_)

    def _probabilities(self, columns: np.ndarray) -> np.ndarray:
        n_rows = len(self.table_.classes)
        votes = _votes(*self.table_, (columns - self.shift_) / self.divisor_, int(min(self.k, n_rows)))
        votes += 1 / n_rows  # so that no class is impossible
        return votes / votes.sum(axis=1, keepdims=True)


@part
def _add_squares(distances: np.ndarray, values: np.ndarray, query: float, nominal: bool) -> None:
    if nominal:
        for row in range(len(values)):
            distances[row] += 0.0 if values[row] == query else 1.0
    elif np.isnan(query):
        for row in range(len(values)):
            difference = 1.0 if np.isnan(values[row]) else max(values[row], 1 - values[row])
            distances[row] += difference * difference
    else:
        farthest = max(query, 1 - query)
        for row in range(len(values)):
            difference = farthest if np.isnan(values[row]) else values[row] - query
            distances[row] += difference * difference


@kernel
def _votes(
    columns: np.ndarray, levels: np.ndarray, classes: np.ndarray, n_classes: int, queries: np.ndarray, k: int
) -> np.ndarray:
    n_attributes, n_rows = columns.shape
    votes = np.zeros((queries.shape[1], n_classes))
    distances, nearest = np.empty(n_rows), np.empty(k)
    for query in range(queries.shape[1]):
        distances[:] = 0.0
        for attribute in range(n_attributes):
            _add_squares(distances, columns[attribute], queries[attribute, query], levels[attribute] > 0)
        nearest[:] = np.inf
        reach = np.inf
        for row in range(n_rows):
            if distances[row] < reach:
                place = k - 1
                while place and nearest[place - 1] > distances[row]:
                    nearest[place] = nearest[place - 1]
                    place -= 1
                nearest[place] = distances[row]
                reach = nearest[k - 1]
        reach *= 1 + 1e-10  # equal steps on a grid differ by rounding once they are scaled
        for row in range(n_rows):
            if distances[row] <= reach:
                votes[query, classes[row]] += 1
    return votes
