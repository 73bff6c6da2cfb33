"""Whether an order of the rows carries dependence: runs of similar rows, or a rule that drifts."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from datascape.datasets.closeness import MOST_COLUMNS, MOST_ROWS, STRANGERS, Pairs, Space, narrowed
from datascape.datasets.copies import is_enumeration

BLOCKS = 10
_CLOCK = re.compile(
    r"(?i)(.*[ _.-])?(t|ts|time|timestamp|date|datetime|year|month|week|day|step|period)s?([ _.-].*)?"
)
_FEWEST_ROWS, _STRETCH, _FEW_VALUES = 40, 100, 10
_CLOSE = 0.7
# Of the classes' variance, the share that a row's block explains.
_IN_RUNS, _SORTED = 0.3, 0.6
_WAVES, _SLOW = 20, 3
_ALPHA, _ALPHA_IN_RUNS = 0.002, 1e-7
# The shares of the rule's residual variance, and of the attributes' variance, that a drift must explain.
_RULE_MOVES, _ATTRIBUTES_MOVE, _MOVE_BY_DATE = 0.02, 0.06, 0.02


class Order:
    """The rows of a table as they follow each other. `dated` says that the order is known to be time's."""

    def __init__(self, X: pd.DataFrame, classes: np.ndarray, rows: np.ndarray, dated: bool) -> None:
        if len(rows) > MOST_ROWS:  # in stretches, so that neighbours stay neighbours
            starts = np.linspace(0, len(rows) - _STRETCH, MOST_ROWS // _STRETCH).astype(int)
            rows = rows[(starts[:, None] + np.arange(_STRETCH)).ravel()]
        self._X = _narrowed_with_keys(X.iloc[rows])
        self._space, self._classes = Space(self._X), pd.factorize(classes[rows])[0]
        # A column that follows a date is a clock too, whatever its name.
        self._clocks = np.array([dated or bool(_CLOCK.fullmatch(str(name))) for name in self._X.columns])
        self._strata, self._keys = self._sorting()
        # A column that nearly always rises, or nearly always falls, was sorted in stretches.
        rises, falls = self._steps(self._strata)
        stretches = ~self._space.nominal & (5 * np.minimum(rises, falls) + 10 < rises + falls)
        self._sorted = self._keys | stretches
        self._sorted_in_parts = (
            stretches & ~self._clocks & (np.minimum(rises, falls) <= 2 * len(set(self._classes)))
        ).any()
        self._dated = dated or bool((self._keys & self._clocks).any())

    @cached_property
    def has_runs(self) -> bool:
        """Whether a row is nearer to the next of its class than to those a block away."""
        order = np.argsort(self._strata, kind="stable")
        strata = self._strata[order]
        start, size = np.searchsorted(strata, strata), np.bincount(strata)[strata]
        place = np.arange(len(order)) - start
        at = np.flatnonzero((place < size - 1) & (size >= 8))
        shares = np.random.default_rng(0).uniform(0.5, 1.5, (STRANGERS, len(at))) / BLOCKS
        lags = np.maximum(size[at] * shares, 3).astype(int)
        away = np.where(place[at] + lags < size[at], place[at] + lags, place[at] - lags)
        pairs = Pairs(self._space, order[at], order[at + 1], order[start[at] + away])
        free = ~self._sorted
        # Sharing the band of age and the sex that a file was loosely sorted by gives no class away.
        if not (self._dated or len(order) < _FEWEST_ROWS or _in_runs(self._classes)):
            free[np.argsort(np.where(free, -pairs.gains(), np.inf))[:2]] = False
        closeness = max(pairs.closeness(free), pairs.closeness(free & pairs.telling()))
        return closeness >= _CLOSE and not self._sorted_in_parts and not is_enumeration(self._X)

    @property
    def drifts(self) -> bool:
        """Whether the attributes, or a linear rule for the classes, change slowly."""
        count, classes = len(self._classes), self._classes
        by_column = (self._sorted & ~self._clocks).any() and not self._dated
        if count < _FEWEST_ROWS or by_column or self._strata.max() > count / 8 or not classes.any():
            return False
        if _unevenness(classes) > (_SORTED if self._dated else _IN_RUNS):
            return False
        table, free = self._numbers(np.ones_like(self._keys)), self._numbers(~self._sorted)
        variances, axes = np.linalg.eigh(table.T @ table)
        main = np.flatnonzero(variances > 1e-4 * variances[-1] + 1e-9)[-min(30, count // 10) :]
        basis = np.column_stack([table @ axes[:, main] / variances[main] ** 0.5, np.full(count, count**-0.5)])
        targets = _dummies(classes).astype(float)
        residuals = targets - basis @ (basis.T @ targets)
        pulls = (basis[:, :, None] * residuals[:, None, :]).reshape(count, -1)
        within = free - pd.DataFrame(free).groupby(classes).transform("mean").to_numpy()
        moving, least = within, _MOVE_BY_DATE if self._dated else _ATTRIBUTES_MOVE
        if not self._dated:  # one column that moves alone was sorted, if not strictly
            moving = np.delete(within, ((_waves(count)[:_SLOW] @ within) ** 2).sum(axis=0).argmax(), axis=1)
        return (
            _slow_part(pulls, self.has_runs) > _RULE_MOVES * (residuals**2).sum() + 1e-9
            or _slow_part(moving, self.has_runs) / count > least * (within**2).sum() + 1e-9
        ) and not is_enumeration(self._X)

    def _steps(self, strata: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each column, how often it rises and falls from a row to the next of its stratum."""
        order = np.argsort(strata, kind="stable")
        steps = np.diff(self._space.values[order], axis=0)[np.diff(strata[order]) == 0]
        return (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)

    def _sorting(self) -> tuple[np.ndarray, np.ndarray]:
        """The stretches that are left once the classes and the columns that sort them are fixed."""
        values, strata = self._space.values, self._classes
        keys = np.zeros(values.shape[1], dtype=bool)
        codes = [pd.factorize(column)[0] for column in values.T]
        few = np.array([column.max() < _FEW_VALUES for column in codes])
        while strata.max() < len(strata) / 2:
            rises, falls = self._steps(strata)
            monotone, changes = np.minimum(rises, falls) == 0, rises + falls
            found = []
            for at in np.flatnonzero(~keys & (changes > 0) & (monotone | few | self._space.nominal)):
                cells = len(pd.unique(strata * len(strata) + codes[at]))
                rare = np.bincount(codes[at]).max() > 0.95 * len(strata)
                if (
                    cells - strata.max() - 1 == changes[at]
                    and not rare
                    and (monotone[at] or cells < len(strata) / 2)
                ):
                    found.append(at)
            if not found:
                break
            keys[found] = True
            # Sorted by its clock, a table is in the very order that is in question.
            if (self._clocks & ~few)[found].any():
                break
            for at in found:
                strata = pd.factorize(strata * len(strata) + codes[at])[0]
        return strata, keys

    def _numbers(self, columns: np.ndarray) -> np.ndarray:
        """Standardised, with dummies for categories, and a column of zeros so that there is always one."""
        values, nominal = self._space.values, self._space.nominal
        dummies = [_dummies(column.astype(int)) for column in values.T[columns & nominal]]
        table = np.column_stack([values[:, columns & ~nominal], *dummies, np.zeros(len(values))])
        return (table - table.mean(axis=0)) / (table.std(axis=0) + 1e-9)


def _narrowed_with_keys(X: pd.DataFrame) -> pd.DataFrame:
    """A wide table must not lose the column that it is sorted by."""
    if X.shape[1] <= MOST_COLUMNS:
        return X
    numbers = X.select_dtypes("number")
    steps = np.diff(numbers.to_numpy(), axis=0)
    keys = numbers.columns[(steps > 0).any(axis=0) != (steps < 0).any(axis=0)]
    return X.loc[:, X.columns.isin([*narrowed(X).columns, *keys[:MOST_COLUMNS]])]


def _dummies(codes: np.ndarray) -> np.ndarray:
    """For the five commonest values."""
    return codes[:, None] == np.argsort(-np.bincount(codes), kind="stable")[:5]


def _slow_part(series: np.ndarray, runs: bool) -> float:
    """How much more the columns vary in the slowest cosine waves than in faster ones; 0 unless surely more.

    Runs of one patient move them at every pace alike, and drift moves them most at the slowest.
    """
    from scipy.special import fdtrc

    power, covariance = ((_waves(len(series)) @ series) ** 2).sum(axis=1), series.T @ series
    if not power[_SLOW + 1 :].any():
        return 0.0
    freedom, usual = np.trace(covariance) ** 2 / (covariance**2).sum(), power[_SLOW + 1 :].mean()
    chances = [
        fdtrc(slow * freedom, (_WAVES - _SLOW - 1) * freedom, power[:slow].mean() / usual)
        for slow in (1, _SLOW)
    ]
    # A few long runs, such as one speaker's rows after another's, pass for a mild drift.
    sure = (
        min(chances) < _ALPHA_IN_RUNS and power[:_SLOW].mean() > 3 * usual if runs else min(chances) < _ALPHA
    )
    return float(power[:_SLOW].sum() - _SLOW * usual) if sure else 0.0


def _waves(count: int) -> np.ndarray:
    return 2**0.5 * np.cos(np.pi * np.outer(np.arange(1, _WAVES + 1), np.arange(count) + 0.5) / count)


def _in_runs(classes: np.ndarray) -> bool:
    """Whether the next row has the same class surely more often than one a little further on."""
    agree = [classes[lag:] == classes[:-lag] for lag in (1, *range(10, 30))]
    excess = agree[0].mean() - np.concatenate(agree[1:]).mean()
    return is_sorted_by_class(classes) or excess * len(classes) ** 0.5 > 3 * agree[0].std()


def is_sorted_by_class(classes: np.ndarray) -> bool:
    return _unevenness(classes) > _SORTED


def _unevenness(classes: np.ndarray) -> float:
    """The share of the classes' variance that a row's block explains: near 1 in a file sorted by class."""
    if np.count_nonzero(np.diff(classes)) < 2 * len(np.unique(classes)):  # a rare class fills no block
        return 1.0
    counts = np.zeros((BLOCKS, classes.max() + 1))
    np.add.at(counts, (np.arange(len(classes)) * BLOCKS // len(classes), classes), 1)
    counts = counts[:, counts.any(axis=0)]
    chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(classes)
    return float(
        ((counts - chance) ** 2 / (chance + 1e-9)).sum() / len(classes) / max(min(counts.shape) - 1, 1)
    )


def blocks(X: pd.DataFrame, classes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each of the `rows`, its block of consecutive ones."""
    X, classes = narrowed(X), classes[rows]
    block = _blocks(X, rows)
    # AUC and balanced accuracy need two classes. If many blocks hold one, each class is cut by itself.
    if is_sorted_by_class(classes) or (pd.Series(classes).groupby(block).nunique() == 1).mean() > 0.2:
        for code in np.unique(classes):
            block[classes == code] = _blocks(X, rows[classes == code])
    return block


def _blocks(X: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    cuts = [_cut(X, rows, len(rows) * number // BLOCKS) for number in range(1, BLOCKS)]
    return np.searchsorted(cuts, np.arange(len(rows)), side="right")


def _cut(X: pd.DataFrame, rows: np.ndarray, near: int) -> int:
    """The place about `near` where a row is least like the one before it, so that no run is cut in two."""
    reach = min(len(rows) // (2 * BLOCKS), _STRETCH)
    if reach < 2:
        return near
    at = np.arange(2 * reach)
    steps = Space(X.iloc[rows[near - reach : near + reach + 1]]).differences(at, at + 1)
    return near - reach + 1 + int((steps / (steps.mean(axis=0) + 1e-9)).sum(axis=1).argmax())
