"""Whether a table's equal rows are copies of one another, or meet by chance as yes/no answers do."""

import numpy as np
import pandas as pd

# Fewer copies cannot move a score by a point.
_LEAST_SHARE, _LEAST_COPIES = 0.025, 5
# The share of the repeats that must be copies. A column that hardly varies cannot tell.
_UNEXPLAINED, _LEAST_PARTING = 0.7, 0.2
_FEW_VALUES = 10


def equal_rows(X: pd.DataFrame) -> np.ndarray:
    """For each row a code that equal rows share."""
    return _cells(X)[0]


def copies(X: pd.DataFrame) -> np.ndarray | None:
    """For each row a code that its copies share, or None if rows repeat no more than chance explains."""
    cells, columns = _cells(X)
    sizes = np.bincount(cells)
    # One row that makes most of the repeats is a common state, such as all zeros.
    common = (cells == sizes.argmax()) & (sizes.max() > (len(X) - len(sizes)) / 2)
    surplus = len(X) - len(sizes) - max(common.sum() - 1, 0)
    if surplus < max(_LEAST_COPIES, _LEAST_SHARE * len(X)):
        return None
    # Rows of the commonest values, such as counts near zero, meet by chance. Copies are of any row.
    first = np.unique(cells, return_index=True)[1]
    likelihood = np.sum([np.log(np.bincount(column[first])[column[first]]) for column in columns], axis=0)
    if sizes[likelihood <= np.quantile(likelihood, 0.8)].mean() - 1 < _LEAST_SHARE / 2:
        return None
    if _beyond_chance([column[~common] for column in columns]) < _UNEXPLAINED * surplus:
        return None
    return pd.factorize(np.where(common, -1 - np.arange(len(X)), cells))[0]


def is_enumeration(X: pd.DataFrame) -> bool:
    """Whether no row repeats although many would by chance, as in a list of a game's positions."""
    if X.duplicated().any():
        return False
    hashes = _hashes([pd.factorize(column, use_na_sentinel=False)[0] for _, column in X.items()])
    return pd.Series(sum(map(np.random.default_rng(1).permutation, hashes))).duplicated().sum() >= 10


def _cells(X: pd.DataFrame) -> tuple[np.ndarray, list[np.ndarray]]:
    """The codes of equal rows, and of each column but those that only spell out others, as dummies do."""
    cells, columns, most = np.zeros(len(X), dtype=np.int64), [], 0
    for _, column in X.items():
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        finer = pd.factorize(cells * (codes.max() + 1) + codes)[0]
        most = max(most, codes.max())  # a column of measurements would spell out any other
        if finer.max() > cells.max() or codes.max() >= _FEW_VALUES or most > len(X) / 4:
            columns.append(codes)
        cells = finer
        if cells.max() == len(X) - 1:
            break
    return cells, columns


def _hashes(columns: list[np.ndarray]) -> list[np.ndarray]:
    """A random number for each value, so that a sum stands for a row."""
    random = np.random.default_rng(0)
    return [random.integers(2**63, size=column.max() + 1, dtype=np.uint64)[column] for column in columns]


def _beyond_chance(columns: list[np.ndarray]) -> float:
    """How many repeats are copies, by the median column's account.

    Drawing one column anew keeps the ties among the others, so rows would meet by chance as often as before.
    Copies would part, unless they drew the same value.
    """
    hashes, counts = _hashes(columns), []
    whole = np.sum(hashes, axis=0)
    distinct = len(pd.unique(whole))
    for column, part in zip(columns, hashes, strict=True):
        sizes, cells = np.unique(np.bincount(pd.factorize(whole - part)[0]), return_counts=True)
        shares, values = np.unique(np.bincount(column) / len(column), return_counts=True)
        if (parting := 1 - values @ shares**2) >= _LEAST_PARTING:
            counts.append((cells @ (1 - (1 - shares) ** sizes[:, None]) @ values - distinct) / parting)
    return float(np.median(counts or 0))
