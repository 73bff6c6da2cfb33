"""C4.5 decision trees."""

from typing import Any, Self

import numpy as np
from scipy.special import xlogy
from sklearn.utils.validation import check_is_fitted

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape.learners import _wording as wording
from datascape.learners._growth import Grower
from datascape.learners._pruning import collapse, deviate, prune
from datascape.learners.base import TableClassifier, check_pruning
from datascape.learners.table import EncodedTable
from datascape.learners.tree import tree_probabilities


class C45(TableClassifier):
    """C4.5, release 8 (Quinlan 1993 and 1996), with the defaults of Weka's J48.

    Tests are chosen by gain ratio. A nominal test has a branch per category, and a row whose value
    is missing goes down every branch in part.

    Parameters
    ----------
    confidence : float in (0, 0.5], default=0.25
        The confidence level of pessimistic pruning. Lower values prune more.
    min_leaf : int, default=2
        A test needs two branches with at least this many rows.
    prune : bool, default=True
        Whether to prune.
    subtree_raising : bool, default=True
        Whether pruning may replace a subtree by its largest branch.
    max_depth : int or None, default=None
        The most tests on a path.

    Attributes
    ----------
    tree_ : datascape.learners.tree.Tree
        The nodes; `tree_.walk()` visits those that pruning left.
    """

    max_depth: int | None = None  # for pickles that have none

    def __init__(
        self,
        confidence: float = 0.25,
        min_leaf: int = 2,
        prune: bool = True,
        subtree_raising: bool = True,
        max_depth: int | None = None,
    ) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.prune = prune
        self.subtree_raising = subtree_raising
        self.max_depth = max_depth

    def _check_params(self) -> None:
        check_pruning(self.confidence, self.min_leaf)
        for name in ("prune", "subtree_raising"):
            if getattr(self, name) not in (True, False):
                raise DatascapeError(f"{name} must be true or false, not {getattr(self, name)!r}")
        if self.max_depth is not None:
            require_count("max_depth", self.max_depth)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A row of weight 3 counts as three rows, and one of weight 0 as none.

        If the weights above 0 average less than 1, as AdaBoost's do, they are scaled up to that average.
        """
        table = self._training_table(X, y)
        if sample_weight is None:
            self._fit_table(table)
        else:
            weights = _checked_weights(sample_weight, len(table.classes))
            rows = np.flatnonzero(weights)
            self._fit_table(table.take(rows), weights[rows] / min(weights[rows].mean(), 1.0))
        return self

    def _fit_table(self, table: EncodedTable, weights: np.ndarray | None = None) -> None:
        complete = weights is None and not np.isnan(table.columns).any()
        weights = np.ones(len(table.classes)) if weights is None else weights
        tree = Grower(table, self.min_leaf, self.confidence).grow(weights, False, self.max_depth)
        collapse(tree.first, tree.width, tree.counts)
        if self.prune:
            rows = np.arange(len(weights), dtype=np.uint32)
            settings = (float(self.confidence), deviate(self.confidence), bool(self.subtree_raising))
            prune(*tree, table.columns, table.classes, rows, weights, *settings, complete)
        self.tree_ = tree

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each attribute's share of the entropy that the tests remove. All are 0 for a single leaf."""
        check_is_fitted(self)
        tree, gains = self.tree_, np.zeros(self.n_features_in_)
        totals = tree.counts.sum(axis=1)
        entropies = xlogy(totals, totals) - xlogy(tree.counts, tree.counts).sum(axis=1)
        for node, _, _ in tree.walk():
            if tree.width[node]:
                gains[tree.attribute[node]] += max(entropies[node] - entropies[tree.children(node)].sum(), 0)
        return gains / gains.sum() if gains.any() else gains

    def _probabilities(self, columns: np.ndarray) -> np.ndarray:
        return tree_probabilities(*self.tree_, columns)

    def get_n_leaves(self) -> int:
        """The number of leaves, with those that no training row reaches."""
        check_is_fitted(self)
        return sum(not self.tree_.width[node] for node, _, _ in self.tree_.walk())

    def get_depth(self) -> int:
        """The number of tests on the longest path."""
        check_is_fitted(self)
        return max(depth for _, _, depth in self.tree_.walk())

    def to_text(self) -> str:
        """The tree, a line per branch. A leaf shows its class and (training rows/errors)."""
        check_is_fitted(self)
        tree, lines = self.tree_, []
        for node, parent, depth in tree.walk():
            parts = []
            if node:
                tested = tree.attribute[parent]
                outcome = wording.outcome(
                    self.schema_, tested, tree.threshold[parent], node - tree.first[parent]
                )
                parts.append(f"{'|   ' * (depth - 1)}{self.schema_.names[tested]} {outcome}")
            if not tree.width[node]:
                winner = wording.majority(tree.counts[node if tree.counts[node].any() else parent])
                parts.append(f"{self.classes_[winner]} {wording.coverage(tree.counts[node])}")
            if parts:
                lines.append(": ".join(parts))
        return "\n".join(lines)


def _checked_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape not in ((), (n_rows,)):
        raise DatascapeError(f"sample_weight has the shape {weights.shape}, but X has {n_rows} rows")
    if not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
        raise DatascapeError("each sample_weight must be finite and at least 0, and not all may be zero")
    return np.broadcast_to(weights, n_rows)
