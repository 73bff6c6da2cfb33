"""A decision tree as arrays, and how it classifies. Nothing recurses, so depth has no limit."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from datascape._utils.jit import kernel
from datascape.learners._branching import branch_of, total_and_errors


class Tree(NamedTuple):
    """An entry per node. The root is node 0, and a node's children stand side by side after it."""

    attribute: np.ndarray  # the attribute tested
    threshold: np.ndarray  # the first child takes values up to this; NaN for a nominal test
    first: np.ndarray  # the first child
    width: np.ndarray  # the number of children: 0 at a leaf
    counts: np.ndarray  # (nodes, classes): the training weight that arrives

    def children(self, node: int) -> range:
        return range(self.first[node], self.first[node] + self.width[node])

    def walk(self) -> Iterator[tuple[int, int, int]]:
        """Each node with its parent and depth, in reading order. The root is its own parent."""
        pending = [(0, 0, 0)]
        while pending:
            node, parent, depth = pending.pop()
            yield node, parent, depth
            pending.extend((child, node, depth + 1) for child in reversed(self.children(node)))


@kernel
def tree_probabilities(
    attribute: np.ndarray,
    threshold: np.ndarray,
    first: np.ndarray,
    width: np.ndarray,
    counts: np.ndarray,
    columns: np.ndarray,
) -> np.ndarray:
    """The class shares at each row's leaf, or their weighted mean if a missing value leads to several."""
    n_nodes, n_classes = counts.shape
    totals = np.zeros(n_nodes)
    for node in range(n_nodes):
        totals[node] = total_and_errors(counts[node])[0]
    probabilities = np.zeros((columns.shape[1], n_classes))
    nodes, shares = np.zeros(n_nodes, np.int64), np.zeros(n_nodes)
    for row in range(columns.shape[1]):
        nodes[0], shares[0] = 0, 1.0
        n_pending = 1
        while n_pending:
            n_pending -= 1
            node, share = nodes[n_pending], shares[n_pending]
            while width[node] and not np.isnan(columns[attribute[node], row]):
                child = first[node] + branch_of(columns[attribute[node], row], threshold[node])
                if totals[child] == 0:  # no training row came this way, so the parent decides
                    break
                node = child
            if width[node] and np.isnan(columns[attribute[node], row]):
                for child in range(first[node], first[node] + width[node]):
                    if totals[child] > 0:
                        nodes[n_pending], shares[n_pending] = child, share * totals[child] / totals[node]
                        n_pending += 1
            else:
                for label in range(n_classes):
                    probabilities[row, label] += share * counts[node, label] / totals[node]
    return probabilities
