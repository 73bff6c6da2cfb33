"""PART decision lists."""

from typing import NamedTuple

import numpy as np
from sklearn.utils.validation import check_is_fitted

from datascape.learners import _wording as wording
from datascape.learners._growth import UNEXPLORED, Grower
from datascape.learners._splits import TOLERANCE
from datascape.learners.base import TableClassifier, check_pruning
from datascape.learners.table import EncodedTable
from datascape.learners.tree import Tree


class Condition(NamedTuple):
    """One branch of a test."""

    attribute: int
    threshold: float  # NaN for a nominal test
    branch: int
    share: float  # of the training weight at the test; a missing value meets the condition this far


class DecisionRule(NamedTuple):
    conditions: list[Condition]
    counts: np.ndarray  # the training weight covered, by class

    def cover(self, columns: np.ndarray) -> np.ndarray:
        """How far each row meets the conditions, from 0 to 1."""
        cover = np.ones(columns.shape[1])
        for attribute, threshold, branch, share in self.conditions:
            values = columns[attribute]
            taken = values if np.isnan(threshold) else values > threshold
            cover *= np.where(np.isnan(values), share, taken == branch)
        return cover


class PART(TableClassifier):
    """PART (Frank and Witten 1998), with Weka's defaults.

    Each rule is the best leaf of a partial C4.5 tree, grown on the rows that earlier rules leave.

    Parameters
    ----------
    confidence : float in (0, 0.5], default=0.25
        The confidence level of pessimistic pruning. Lower values prune more.
    min_leaf : int, default=2
        A test needs two branches with at least this many rows.

    Attributes
    ----------
    rules_ : list of datascape.learners.part.DecisionRule
        The rules in order. The last has no condition.
    """

    def __init__(self, confidence: float = 0.25, min_leaf: int = 2) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf

    def _check_params(self) -> None:
        check_pruning(self.confidence, self.min_leaf)

    def _fit_table(self, table: EncodedTable) -> None:
        grower = Grower(table, self.min_leaf, self.confidence)
        weights = np.ones(len(table.classes))
        self.rules_: list[DecisionRule] = []
        while weights.any():
            rule = _best_rule(grower.grow(weights, partial=True))
            self.rules_.append(rule)
            left = 1 - rule.cover(table.columns)
            weights *= np.where(left > TOLERANCE, left, 0.0)

    def _probabilities(self, columns: np.ndarray) -> np.ndarray:
        probabilities = np.zeros((columns.shape[1], len(self.rules_[0].counts)))
        unclaimed = np.ones(columns.shape[1])
        for rule in self.rules_:
            claimed = unclaimed * rule.cover(columns)
            probabilities += claimed[:, None] * (rule.counts / rule.counts.sum())
            unclaimed -= claimed
        return probabilities

    def to_text(self) -> str:
        """A rule a line, with its class and (training rows/errors). The first to match decides."""
        check_is_fitted(self)
        schema, lines = self.schema_, []
        for rule in self.rules_:
            tests = " and ".join(
                f"{schema.names[attribute]} {wording.outcome(schema, attribute, threshold, branch)}"
                for attribute, threshold, branch, _ in rule.conditions
            )
            verdict = f"{self.classes_[wording.majority(rule.counts)]} {wording.coverage(rule.counts)}"
            lines.append(f"if {tests}: {verdict}" if tests else f"otherwise: {verdict}")
        return "\n".join(lines)


def _best_rule(tree: Tree) -> DecisionRule:
    """The path to the explored leaf that covers most."""
    totals = tree.counts.sum(axis=1).tolist()
    parents = {}
    best, most = 0, 0.0
    for node, parent, _ in tree.walk():
        parents[node] = parent
        if not tree.width[node] and tree.attribute[node] != UNEXPLORED and totals[node] > most + TOLERANCE:
            best, most = node, totals[node]
    conditions = []
    node = best
    while node:
        parent = parents[node]
        test = int(tree.attribute[parent]), float(tree.threshold[parent])
        conditions.append(Condition(*test, int(node - tree.first[parent]), totals[node] / totals[parent]))
        node = parent
    return DecisionRule(conditions[::-1], tree.counts[best].copy())
