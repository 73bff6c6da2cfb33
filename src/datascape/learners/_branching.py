"""Sending rows down a test. A row whose value is missing goes down every branch, in part."""

import numpy as np

from datascape._utils.jit import part, step


@step
def branch_of(value: float, threshold: float) -> int:
    """The branch that a known value takes. A nominal test has a NaN threshold."""
    return int(value) if np.isnan(threshold) else int(value > threshold)


@part
def tally(classes: np.ndarray, n_classes: int, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    counts = np.zeros(n_classes)
    for position in range(len(rows)):
        counts[classes[rows[position]]] += weights[position]
    return counts


@part
def total_and_errors(counts: np.ndarray) -> tuple[float, float]:
    """The weight at a leaf, and how much of it is not of the leaf's class."""
    total = largest = 0.0
    for label in range(len(counts)):
        total += counts[label]
        largest = max(largest, counts[label])
    return total, total - largest


@part
def spread(
    values: np.ndarray, threshold: float, width: int, rows: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows and weights of each of `width` branches, end to end, and where each branch starts."""
    shares = np.zeros(width)
    starts = np.zeros(width + 1, np.int64)
    known = 0.0
    n_missing = 0
    for position in range(len(rows)):
        value = values[rows[position]]
        if np.isnan(value):
            n_missing += 1
        else:
            branch = branch_of(value, threshold)
            shares[branch] += weights[position]
            starts[branch + 1] += 1
            known += weights[position]
    free = np.zeros(width, np.int64)
    for branch in range(width):
        shares[branch] = shares[branch] / known if known > 0 else 1 / width
        starts[branch + 1] += starts[branch] + (n_missing if shares[branch] > 0 else 0)
        free[branch] = starts[branch]
    new_rows, new_weights = np.empty(starts[width], np.uint32), np.empty(starts[width])
    for position in range(len(rows)):
        row = rows[position]
        if np.isnan(values[row]):
            for branch in range(width):
                if shares[branch] > 0:
                    new_rows[free[branch]] = row
                    new_weights[free[branch]] = weights[position] * shares[branch]
                    free[branch] += 1
        else:
            branch = branch_of(values[row], threshold)
            new_rows[free[branch]] = row
            new_weights[free[branch]] = weights[position]
            free[branch] += 1
    return new_rows, new_weights, starts


@part
def spread_order(values: np.ndarray, threshold: float, starts: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Each branch's own `order`, flattened and end to end, so that no node below the root sorts."""
    n_lines, width = len(order), len(starts) - 1
    orders = np.empty(n_lines * starts[width], np.uint32)
    free = np.zeros(width, np.int64)
    for line in range(n_lines):
        for branch in range(width):
            free[branch] = n_lines * starts[branch] + line * (starts[branch + 1] - starts[branch])
        for position in range(order.shape[1]):
            row = order[line, position]
            if np.isnan(values[row]):
                for branch in range(width):
                    if starts[branch + 1] > starts[branch]:
                        orders[free[branch]] = row
                        free[branch] += 1
            else:
                branch = branch_of(values[row], threshold)
                orders[free[branch]] = row
                free[branch] += 1
    return orders
