"""Whether a table's equal rows are copies of one another, or meet by chance as yes/no answers do."""

import numpy as np
import pandas as pd

# Fewer copies cannot move a score by a point.
_LEAST_SHARE, _LEAST_COPIES = 0.025, 5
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
    columns = [column[~common] for column in columns]
    if _repeats_by_chance(columns) > surplus / 4:
        return None
    # Yes/no columns often go together, which makes near misses rare too.
    rich = any(column.max() >= _FEW_VALUES for column in columns)
    if _near_misses(columns) > (0.4 if rich else 0.1):
        return None
    return pd.factorize(np.where(common, -1 - np.arange(len(X)), cells))[0]


def is_enumeration(X: pd.DataFrame) -> bool:
    """Whether no row repeats although many would by chance, as in a list of a game's positions."""
    if X.duplicated().any():
        return False
    return (
        _repeats_by_chance([pd.factorize(column, use_na_sentinel=False)[0] for _, column in X.items()]) >= 10
    )


def _cells(X: pd.DataFrame) -> tuple[np.ndarray, list[np.ndarray]]:
    """The codes of equal rows, and of each column but those that only spell out others, as dummies do."""
    cells, columns = np.zeros(len(X), dtype=np.int64), []
    for _, column in X.items():
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        finer = pd.factorize(cells * (codes.max() + 1) + codes)[0]
        if finer.max() > cells.max() or codes.max() >= _FEW_VALUES:
            columns.append(codes)
        cells = finer
        if cells.max() == len(X) - 1:
            break
    return cells, columns


def _hashes(columns: list[np.ndarray]) -> list[np.ndarray]:
    """A random number for each value, so that a sum stands for a row."""
    random = np.random.default_rng(0)
    return [random.integers(2**63, size=column.max() + 1, dtype=np.uint64)[column] for column in columns]


def _repeats_by_chance(columns: list[np.ndarray]) -> int:
    random = np.random.default_rng(1)
    return int(pd.Series(sum(map(random.permutation, _hashes(columns)))).duplicated().sum())


def _near_misses(columns: list[np.ndarray]) -> float:
    """How often rows that agree in all other columns differ in one, as a share of what chance gives.

    Rows that meet by chance have about as many near misses as they should, and copies have none.
    """
    hashes = _hashes(columns)
    whole = np.sum(hashes, axis=0)
    twins, seen, expected = _others(whole), 0.0, 0.0
    for column, part in zip(columns, hashes, strict=True):
        alike = _others(whole - part)
        met = alike > 0
        seen += (1 - twins[met] / alike[met]).sum()
        expected += (1 - _others(column)[met] / len(column)).sum()
    return seen / expected


def _others(keys: np.ndarray) -> np.ndarray:
    codes = pd.factorize(keys)[0]
    return np.bincount(codes)[codes] - 1
