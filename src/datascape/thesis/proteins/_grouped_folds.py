"""Folds that keep the rows of a group together."""

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.streams import stream


def grouped_folds(groups: pd.Series | np.ndarray, folds: int, seed: int = 0) -> np.ndarray:
    """Each row's fold, from 0. With fewer groups than folds, each group is a fold.

    The groups, in random order, each join the fold that has the fewest rows so far.
    """
    codes = pd.factorize(groups)[0]
    sizes = np.bincount(codes)
    if min(len(sizes), folds) < 2:
        raise DatascapeError(f"two folds and two groups are needed, not {folds} and {len(sizes)}")
    fold_of, rows = np.empty(len(sizes), dtype=np.int64), np.zeros(folds, dtype=np.int64)
    for group in stream(seed, "grouped folds").permutation(len(sizes)):
        fold_of[group] = rows.argmin()
        rows[fold_of[group]] += sizes[group]
    return fold_of[codes]
