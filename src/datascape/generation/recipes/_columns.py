"""How a hidden normal value shows in a table: as a number, a count or a category."""

from functools import cache
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri


class Number(NamedTuple):
    skew: float

    def seen(self, hidden: np.ndarray) -> np.ndarray:
        """All that a cell tells of the hidden value, on its scale. Classes depend on nothing else."""
        return hidden.round(3)

    def shown(self, seen: np.ndarray) -> np.ndarray:
        return np.exp(self.skew * seen).round(6) if self.skew > 0.05 else seen


class Steps:
    """The hidden value cut into steps with these shares. With `names` it is nominal, and else a count."""

    def __init__(self, shares: ArrayLike, names: ArrayLike | None = None) -> None:
        self.cuts, self.names = ndtri(np.cumsum(shares)[:-1]), None if names is None else np.array(names)
        density = np.exp(-(np.r_[-np.inf, self.cuts, np.inf] ** 2) / 2) / np.sqrt(2 * np.pi)
        self.means = -np.diff(density) / shares

    def seen(self, hidden: np.ndarray) -> np.ndarray:
        return self.means[np.searchsorted(self.cuts, hidden)]

    def shown(self, seen: np.ndarray) -> np.ndarray | pd.Categorical:
        steps = np.searchsorted(self.cuts, np.nan_to_num(seen))
        if self.names is None:
            return np.where(np.isnan(seen), np.nan, steps)
        codes = np.where(np.isnan(seen), -1, self.names[steps])
        return pd.Categorical.from_codes(codes, dtype=_lettered(len(self.names)), validate=False)


@cache
def _lettered(levels: int) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(list(ascii_lowercase[:levels]))
