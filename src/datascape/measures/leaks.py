"""Columns that give the class away, as one recorded after the outcome does."""

import numpy as np

from datascape._utils.messages import listed, warn
from datascape._utils.streams import stream
from datascape.io.dataset import Dataset
from datascape.measures.inputs import attribute_table

_SHARE_OF_CHANCE, _LEAST_CHANGES_A_CLASS, _MOST_ROWS = 0.02, 10, 20_000


def warn_of_leaks(dataset: Dataset) -> None:
    """Sort the rows by each column, NaN last, and see whether the class changes far less than by chance."""
    rows = stream(0, "leaks").permutation(len(dataset))[:_MOST_ROWS]  # shuffled, for files sorted by class
    table, labels = attribute_table(dataset.take(rows))[0], dataset.y.array.codes[rows]
    sizes = np.unique(labels, return_counts=True)[1]
    chance = len(rows) - sizes @ sizes / len(rows)
    if chance < _LEAST_CHANGES_A_CLASS * len(sizes):
        return
    order = np.nan_to_num(table, copy=False, nan=1e300).argsort(axis=1, kind="stable")
    changes, steps = np.diff(labels[order]) != 0, np.diff(np.take_along_axis(table, order, axis=1)) != 0
    # A column with few values may change the class at each of them. Any other, only once for each class.
    few = steps.sum(axis=1) <= chance / 3
    unexplained = np.where(few, (changes & ~steps).sum(axis=1), changes.sum(axis=1) - len(sizes) + 1)
    if len(leaks := dataset.X.columns[unexplained <= _SHARE_OF_CHANCE * chance]):
        warn(
            f"the class is given away by {listed(leaks, 3)}: one column tells it for all or nearly all rows; "
            "if that column is not known before the class is, leave it out with --ignore"
        )
