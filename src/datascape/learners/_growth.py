"""Growing C4.5's full tree and PART's partial trees (Frank and Witten 1998)."""

import numpy as np

from datascape._utils.jit import kernel, part
from datascape.learners._branching import spread, spread_order, tally, total_and_errors
from datascape.learners._pruning import SLACK, deviate, expected_errors
from datascape.learners._splits import TOLERANCE, choose_test, information, threshold_between, xlogx_table
from datascape.learners.table import EncodedTable
from datascape.learners.tree import Tree

# In `Tree.attribute`: a leaf, and a node that a partial tree never looked into.
LEAF, UNEXPLORED = -1, -2


class Grower:
    """Grows trees on a table's rows, which it sorts only once."""

    def __init__(self, table: EncodedTable, min_leaf: float, confidence: float) -> None:
        n_rows = len(table.classes)
        ranks = table.columns[table.levels == 0].argsort(axis=1, kind="stable")
        self._order = np.empty((len(ranks) + 1, n_rows), dtype=np.uint32)
        self._order[0], self._order[1:] = np.arange(n_rows), ranks
        self._table = table
        self._settings = (float(min_leaf), float(confidence), deviate(confidence), xlogx_table(n_rows))

    def grow(self, weights: np.ndarray, partial: bool, max_depth: int | None = None) -> Tree:
        """A tree for the rows of positive weight."""
        order = _restrict(self._order, weights)
        shape = (partial, -1 if max_depth is None else int(max_depth))
        return Tree(*_grow(*self._table, self._order, order, weights[order[0]], *self._settings, *shape))


@kernel
def _restrict(order: np.ndarray, weights: np.ndarray) -> np.ndarray:
    n_kept = 0
    for weight in weights:
        n_kept += weight > 0
    kept = np.empty((len(order), n_kept), np.uint32)
    for line in range(len(order)):
        free = 0
        for row in order[line]:
            if weights[row] > 0:
                kept[line, free] = row
                free += 1
    return kept


@part
def _purest_last(counts: np.ndarray, min_leaf: float, xlogx: np.ndarray) -> np.ndarray:
    """The branches in the reverse of the order in which a partial tree explores them."""
    entropies, branches = np.zeros(len(counts)), np.zeros(len(counts), np.int64)
    for branch in range(len(counts)):
        total = total_and_errors(counts[branch])[0]
        entropies[branch] = (
            information(counts[branch], xlogx) / total if total > min_leaf - TOLERANCE else np.inf
        )
        place = branch
        while place and entropies[branches[place - 1]] < entropies[branch] + TOLERANCE:
            branches[place] = branches[place - 1]
            place -= 1
        branches[place] = branch
    return branches


@kernel
def _grow(
    columns: np.ndarray,
    levels: np.ndarray,
    classes: np.ndarray,
    n_classes: int,
    full_order: np.ndarray,
    root_order: np.ndarray,
    root_weights: np.ndarray,
    min_leaf: float,
    confidence: float,
    z: float,
    xlogx: np.ndarray,
    partial: bool,
    max_depth: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """A partial tree explores the purest branch first, and stops once a subtree survives pruning."""
    n_lines = len(root_order)
    attribute, first, width, depth, threshold = [UNEXPLORED], [0], [0], [0], [np.nan]
    counts = [tally(classes, n_classes, root_order[0], root_weights)]
    weight_of = np.zeros(len(classes))
    pending = [(np.int64(0), root_order, root_weights)]
    while len(pending):
        node, order, weights = pending.pop()
        if width[node]:  # the second visit, which finds every child a leaf
            as_tree = 0.0
            for child in range(first[node], first[node] + width[node]):
                as_tree += expected_errors(counts[child], confidence, z)
            if expected_errors(counts[node], confidence, z) > as_tree + SLACK:
                break
            attribute[node], width[node] = LEAF, 0
            continue

        attribute[node] = LEAF
        total, errors = total_and_errors(counts[node])
        if total < 2 * min_leaf - TOLERANCE or errors < TOLERANCE or depth[node] == max_depth:
            continue
        for position in range(len(weights)):
            weight_of[order[0, position]] = weights[position]
        best, line, rank = choose_test(
            columns, levels, classes, n_classes, order, weight_of, total, min_leaf, xlogx
        )
        if best < 0:
            continue
        values, cut, n_branches = columns[best], np.nan, levels[best]
        if n_branches == 0:
            low, high = values[order[line, rank]], values[order[line, rank + 1]]
            cut, n_branches = threshold_between(low, high, values, full_order[line]), 2
        attribute[node], threshold[node], first[node], width[node] = best, cut, len(first), n_branches

        rows, shares, starts = spread(values, cut, n_branches, order[0], weights)
        orders = spread_order(values, cut, starts, order)
        below = np.zeros((n_branches, n_classes))
        for branch in range(n_branches):
            for position in range(starts[branch], starts[branch + 1]):
                below[branch, classes[rows[position]]] += shares[position]
            attribute.append(UNEXPLORED)
            threshold.append(np.nan)
            first.append(0)
            width.append(0)
            depth.append(depth[node] + 1)
            counts.append(below[branch])
        if partial:
            pending.append((node, root_order, root_weights))  # a second visit reads no rows
        for branch in _purest_last(below, min_leaf, xlogx):
            start, stop = starts[branch], starts[branch + 1]
            # Copies, or a small waiting branch would keep its large sibling's memory alive.
            own = orders[n_lines * start : n_lines * stop].copy().reshape((n_lines, stop - start))
            pending.append((first[node] + branch, own, shares[start:stop].copy()))

    stacked = np.zeros((len(counts), n_classes))
    for position in range(len(counts)):
        for label in range(n_classes):
            stacked[position, label] = counts[position][label]
    return np.array(attribute), np.array(threshold), np.array(first), np.array(width), stacked
