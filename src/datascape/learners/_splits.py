"""How C4.5 chooses the test at a node (Quinlan 1993, chapters 2 and 3; Quinlan 1996)."""

import numpy as np

from datascape._utils.jit import part, step

# Weights and gains closer than this are equal, so that rounding decides nothing.
TOLERANCE = 1e-6
# A test may compete on gain ratio if its gain is no further than this below the average.
_GAIN_SLACK = 1e-3
# Each side of a cut needs a tenth of the rows per class, but never more than this many.
_LARGEST_MINIMUM = 25.0


def xlogx_table(n_rows: int) -> np.ndarray:
    """x log2 x for 0 ... n_rows. Weights of 1 add up to whole numbers until a gap divides a row."""
    whole = np.arange(n_rows + 1.0)
    return whole * np.log2(np.maximum(whole, 1.0))


@step
def _xlogx(x: float, xlogx: np.ndarray) -> float:
    if x < TOLERANCE:
        return 0.0
    whole = int(x)
    return xlogx[whole] if whole == x and whole < len(xlogx) else x * np.log2(x)


@part
def information(counts: np.ndarray, xlogx: np.ndarray) -> float:
    """The entropy of the counts in bits, times their sum."""
    total = parts = 0.0
    for position in range(len(counts)):
        total += counts[position]
        parts += _xlogx(counts[position], xlogx)
    return _xlogx(total, xlogx) - parts


@part
def _nominal_test(
    values: np.ndarray,
    classes: np.ndarray,
    rows: np.ndarray,
    weight_of: np.ndarray,
    n_levels: int,
    n_classes: int,
    min_leaf: float,
    xlogx: np.ndarray,
) -> tuple[float, float]:
    """The gain and split information of a branch per category, times the node's weight; -1 if barred."""
    counts = np.zeros((n_levels, n_classes))
    sizes = np.zeros(n_levels + 1)  # missing values are one more outcome
    known = np.zeros(n_classes)
    for row in rows:
        if np.isnan(values[row]):
            sizes[n_levels] += weight_of[row]
        else:
            counts[int(values[row]), classes[row]] += weight_of[row]
            sizes[int(values[row])] += weight_of[row]
            known[classes[row]] += weight_of[row]
    gain = information(known, xlogx)
    large_branches = 0
    for level in range(n_levels):
        if sizes[level] > 0:
            gain -= information(counts[level], xlogx)
            large_branches += sizes[level] > min_leaf - TOLERANCE
    if large_branches < 2:
        return -1.0, 0.0
    return max(gain, 0.0), information(sizes, xlogx)


@part
def _numeric_test(
    values: np.ndarray,
    classes: np.ndarray,
    ranked: np.ndarray,
    weight_of: np.ndarray,
    n_classes: int,
    min_leaf: float,
    xlogx: np.ndarray,
) -> tuple[float, float, int]:
    """Like `_nominal_test` for the best cut of the `ranked` rows, with the rank just below the cut."""
    left, right = np.zeros(n_classes), np.zeros(n_classes)
    known = missing = 0.0
    n_known = 0
    for row in ranked:
        if np.isnan(values[row]):
            missing += weight_of[row]
        else:
            right[classes[row]] += weight_of[row]
            known += weight_of[row]
            n_known += 1
    minimum = max(min_leaf, min(0.1 * known / n_classes, _LARGEST_MINIMUM)) - TOLERANCE
    before = information(right, xlogx)
    margin = TOLERANCE * (known + missing)
    best_gain = best_size = size = 0.0
    best_rank = n_cuts = 0
    for rank in range(n_known - 1):
        row = ranked[rank]
        left[classes[row]] += weight_of[row]
        right[classes[row]] -= weight_of[row]
        size += weight_of[row]
        if size < minimum or values[row] == values[ranked[rank + 1]]:
            continue
        if known - size < minimum:
            break
        n_cuts += 1
        gain = before - _xlogx(size, xlogx) - _xlogx(known - size, xlogx)
        for label in range(n_classes):
            gain += _xlogx(left[label], xlogx) + _xlogx(right[label], xlogx)
        if gain > best_gain + margin:
            best_gain, best_size, best_rank = gain, size, rank
    # The 1996 correction: naming one cut among many costs bits.
    best_gain -= np.log2(max(n_cuts, 1))
    if best_gain < margin:
        return -1.0, 0.0, 0
    sizes = np.empty(3)
    sizes[0], sizes[1], sizes[2] = best_size, known - best_size, missing
    return best_gain, information(sizes, xlogx), best_rank


@part
def choose_test(
    columns: np.ndarray,
    levels: np.ndarray,
    classes: np.ndarray,
    n_classes: int,
    order: np.ndarray,
    weight_of: np.ndarray,
    total: float,
    min_leaf: float,
    xlogx: np.ndarray,
) -> tuple[int, int, int]:
    """Of the tests with at least average gain, the one with the best gain ratio.

    `order[0]` lists the node's rows, and each further line ranks them by one numeric attribute.
    Returns the attribute (-1 if no test helps), its line, and the rank just below its cut.
    """
    n_attributes, n_rows = columns.shape
    gains, ratios = np.zeros(n_attributes), np.zeros(n_attributes)
    lines, ranks = np.zeros(n_attributes, np.int64), np.zeros(n_attributes, np.int64)
    # Attributes with nearly a category per row would inflate the average, unless all are like that.
    crowded = 0.3 * n_rows - TOLERANCE
    all_crowded = True
    for attribute in range(n_attributes):
        all_crowded &= levels[attribute] > crowded
    gain_sum = 0.0
    n_averaged = line = 0
    for attribute in range(n_attributes):
        values = columns[attribute]
        if levels[attribute]:
            gain, split = _nominal_test(
                values, classes, order[0], weight_of, levels[attribute], n_classes, min_leaf, xlogx
            )
        else:
            line += 1
            lines[attribute] = line
            gain, split, ranks[attribute] = _numeric_test(
                values, classes, order[line], weight_of, n_classes, min_leaf, xlogx
            )
        if gain >= 0:
            gains[attribute], ratios[attribute] = gain / total, gain / split
            if all_crowded or levels[attribute] <= crowded:
                gain_sum += gain / total
                n_averaged += 1
    best, best_ratio = -1, 0.0
    for attribute in range(n_attributes if n_averaged else 0):
        if (
            gains[attribute] >= gain_sum / n_averaged - _GAIN_SLACK
            and ratios[attribute] > best_ratio + TOLERANCE
        ):
            best, best_ratio = attribute, ratios[attribute]
    return best, lines[best], ranks[best]


@part
def threshold_between(low: float, high: float, values: np.ndarray, ranked: np.ndarray) -> float:
    """The largest training value that is not above the midpoint, so that a threshold is a real value."""
    # The nudge keeps 0.4 below the midpoint of 0.1 and 0.7, whichever way that rounds.
    midpoint = low + (high / 2 - low / 2) * (1 + 1e-9)
    start, stop = 0, len(ranked)
    while stop - start > 1:
        middle = (start + stop) // 2
        value = values[ranked[middle]]
        if value <= midpoint and value < high:
            start = middle
        else:
            stop = middle
    return values[ranked[start]]
