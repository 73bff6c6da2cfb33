"""Whether rows that belong together, by their unit or their place in an order, are near copies."""

import numpy as np
import pandas as pd

# A check reads no more of a table than this, so its cost hardly grows with the table's.
MOST_ROWS, MOST_COLUMNS = 4000, 200
STRANGERS = 8
_FEWEST_PAIRS = 20
# In standard errors, since many columns and tables are tried.
SURE = 4.5


def narrowed(X: pd.DataFrame) -> pd.DataFrame:
    return X.iloc[:, :: -(-X.shape[1] // MOST_COLUMNS) or 1]


class Space:
    """A table's rows as ranks and codes, which no unit of measurement or outlier changes."""

    def __init__(self, X: pd.DataFrame) -> None:
        self.names = X.columns
        self.nominal = np.array([isinstance(dtype, pd.CategoricalDtype) for dtype in X.dtypes], dtype=bool)
        self.values = np.empty(X.shape, dtype=np.float32)
        self.values[:, ~self.nominal] = X.loc[:, ~self.nominal].rank(na_option="top")
        for at in np.flatnonzero(self.nominal):
            self.values[:, at] = pd.factorize(X.iloc[:, at], use_na_sentinel=False)[0]

    def differences(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        apart = np.abs(self.values[rows] - self.values[others])
        return np.where(self.nominal, apart > 0, apart)


class Pairs:
    """Some rows, each beside its mate and beside several strangers of the same class."""

    def __init__(self, space: Space, rows: np.ndarray, mates: np.ndarray, strangers: np.ndarray) -> None:
        self.near, self.far = space.differences(rows, mates), space.differences(rows, strangers)

    def closeness(self, columns: np.ndarray) -> float:
        """How often the mate is nearer than a stranger in these columns: a half, if not surely more."""
        if len(self.near) < _FEWEST_PAIRS:
            return 0.5
        weights = columns / (self.near.mean(axis=0) + self.far.mean(axis=(0, 1)) + 1e-9)
        share = float(np.sign((self.far - self.near) @ weights).mean() + 1) / 2
        # By chance a row's share has a standard deviation of about a third.
        return share if share - 0.5 > SURE / 3 / len(self.near) ** 0.5 else 0.5

    def gains(self) -> np.ndarray:
        """For each column, the share by which mates are nearer than strangers."""
        return 1 - self.near.sum(axis=0) / (self.far.mean(axis=0).sum(axis=0) + 1e-9)

    def telling(self) -> np.ndarray:
        """The columns in each of which mates are surely nearer than strangers."""
        if len(self.near) < _FEWEST_PAIRS:
            return np.zeros(self.near.shape[1], dtype=bool)
        gains = self.far.mean(axis=0) - self.near
        return gains.mean(axis=0) * len(gains) ** 0.5 > SURE * gains.std(axis=0)
