"""Finding data sets that hold the same rows, whatever their classes, order, names of columns and extent."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from operator import eq

import numpy as np
import pandas as pd
from pandas.util import hash_array

from datascape.io.dataset import Dataset

# How many rows and columns of the smaller data set are looked for, and among how many columns of the other.
_ROWS, _COLUMNS, _CANDIDATES = 200, 16, 6
# The share of those rows that must be found, and by how much it must pass the share of shuffled rows.
_MOST, _BEYOND_SHUFFLED = 0.5, 0.4
_FEWEST_ROWS = 20
# By how many standard deviations the matches must pass the most that independent draws give.
_DEVIATIONS = 4
_MIX = np.uint64(1_000_003)


def _hashed_numbers(numbers: np.ndarray) -> np.ndarray:
    """In single precision, which forgives the last digits of a copy. A missing value is one too."""
    with np.errstate(over="ignore"):
        return hash_array(np.where(np.isnan(numbers), np.inf, numbers + 0.0).astype(np.float32))


@lru_cache(maxsize=64)
def _hashed_categories(categories: tuple[str, ...]) -> np.ndarray:
    """The last is for a missing value. One that spells a number is that number, as other formats read it."""
    texts = np.array([*categories, "inf"], object)
    numbers = pd.to_numeric(texts, errors="coerce").astype(float)
    return np.where(np.isnan(numbers), hash_array(texts), _hashed_numbers(numbers))


def _hashed(column: pd.Series) -> np.ndarray:
    if isinstance(values := column.array, pd.Categorical):
        return _hashed_categories(tuple(map(str, values.categories)))[values.codes]
    return _hashed_numbers(column.to_numpy())


def _keys(columns: Iterable[np.ndarray]) -> np.ndarray:
    """A hash of each row."""
    keys = np.zeros(1, np.uint64)
    for column in columns:
        keys = keys * _MIX + column
    return keys


@dataclass(frozen=True, eq=False)
class Rows:
    """A data set's `cells` as hashes, column by column, with its class last.

    values: the distinct hashes of every column, sorted, each with its column in `owners` and its `counts`.
    probe: some distinct rows, in the attributes `varied` that tell most rows apart.
    whole: a hash of all the attributes, which does not depend on the order of rows or columns.
    """

    names: np.ndarray
    cells: np.ndarray
    values: np.ndarray
    owners: np.ndarray
    counts: np.ndarray
    varied: np.ndarray
    probe: np.ndarray
    whole: int

    @classmethod
    def of(cls, dataset: Dataset) -> "Rows":
        columns = [*(column for _, column in dataset.X.items()), dataset.y]
        cells = np.array([_hashed(column) for column in columns])
        distinct, tallies = zip(*(np.unique(column, return_counts=True) for column in cells), strict=True)
        values, counts = np.concatenate(distinct), np.concatenate(tallies)
        owners = np.repeat(np.arange(len(cells)), [len(found) for found in distinct])
        alike = np.bincount(owners, counts**2)[:-1]
        varied = np.argsort(alike, kind="stable")[: min(_COLUMNS, (alike < len(dataset) ** 2).sum())]
        probe = cells[varied][:, np.unique(_keys(cells[varied]), return_index=True)[1][:_ROWS]]
        # A column is known by the counts of its values, wherever it stands.
        marks = np.zeros(len(cells), np.uint64)
        np.add.at(marks, owners, hash_array(values + counts.astype(np.uint64)))
        rows = hash_array((cells + marks[:, None])[:-1].ravel()).reshape(-1, len(dataset)).sum(axis=0)
        names, order = np.array([str(column.name) for column in columns]), values.argsort()
        whole = int(hash_array(rows).sum())
        return cls(names, cells, values[order], owners[order], counts[order], varied, probe, whole)

    def holders(self, wanted: np.ndarray) -> tuple[list[int], int]:
        """The columns that hold most of these values, the likeliest first, and the most that any holds."""
        starts = self.values.searchsorted(wanted)
        sizes = self.values.searchsorted(wanted, "right") - starts
        at = np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
        held = np.bincount(self.owners[at], minlength=len(self.names))
        order = np.argsort(-np.bincount(self.owners[at], np.log(2 * self.counts[at]), len(held)))
        return order[held[order] >= _MOST * len(wanted)].tolist(), held.max()


def _found(keys: np.ndarray, among: np.ndarray) -> tuple[float, np.ndarray]:
    """The share of `keys` that occur, and which of `among` they are."""
    keys = np.sort(keys)
    places = keys[:-1].searchsorted(among)
    hits = keys[places] == among
    seen = np.bincount(places[hits], minlength=len(keys)) > 0
    return float(seen[keys.searchsorted(keys)].mean()), hits


def _paired(probe: np.ndarray, other: Rows, options: dict[int, list[int]], needed: int) -> dict[int, int]:
    """For each probed column in turn, the one of its options that keeps most rows matched, if most are."""
    paired: dict[int, int] = {}
    rows, share = np.arange(other.cells.shape[1]), 1.0
    ours, theirs = np.zeros(probe.shape[1], np.uint64), np.zeros(len(rows), np.uint64)
    for done, (step, columns) in enumerate(options.items()):
        if len(paired) + len(options) - done < needed:
            break
        tried = {}
        for column in [each for each in columns if each not in paired.values()][:_CANDIDATES]:
            tried[column] = _found(ours * _MIX + probe[step], theirs * _MIX + other.cells[column, rows])
            if tried[column][0] == share:
                break
        best = max(tried, key=lambda each: tried[each][0], default=None)
        if best is not None and tried[best][0] >= _MOST:
            paired[step], (share, hits) = best, tried[best]
            ours, theirs = ours * _MIX + probe[step], (theirs * _MIX + other.cells[best, rows])[hits]
            rows = rows[hits]
    return paired


def _beyond_shuffled(probe: np.ndarray, cells: np.ndarray) -> bool:
    """A grid of all combinations matches any row, as it does a row of shuffled columns."""
    ours, theirs = _keys(probe), _keys(cells)
    if len(np.unique(ours)) < _MOST * len(ours):
        return False
    shuffled = _keys(np.random.default_rng(0).permuted(probe, axis=1))
    return _found(ours, theirs)[0] - _found(shuffled, theirs)[0] >= _BEYOND_SHUFFLED


def _beyond_repeats(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether the rows that we have once occur just once among theirs more often than chance allows.

    If the tables are independent samples, a row's count among theirs is Poisson, at a rate of its own. So
    once² ≤ 2 × never × twice on average (Cauchy-Schwarz), however the columns of either are correlated.
    """
    distinct, codes = np.unique(np.r_[ours, theirs], return_inverse=True)
    tallies = (np.bincount(side, minlength=len(distinct)) for side in np.split(codes, [len(ours)]))
    first, second = (tally // np.gcd.reduce(tally) for tally in tallies)  # a table may be there twice over
    never, once, twice = np.bincount(second[first == 1], minlength=3)[:3]
    most = np.sqrt(2 * (never + 1) * (twice + 1))
    # The root of a Poisson count has a standard deviation of a half.
    return bool(np.sqrt(once) - np.sqrt(most) >= _DEVIATIONS / 2)


def same_rows(first: Rows, second: Rows) -> bool:
    """Whether both have the same attribute values, or most rows of the smaller occur in the larger.

    It misses a part of a full grid, a part of under 20 rows, and a rescaled or recoded copy.
    """
    if first.whole == second.whole:
        return True
    part, other = sorted((first, second), key=lambda rows: rows.cells.shape[::-1])
    if part.probe.shape[1] < _FEWEST_ROWS:
        return False
    holders = [other.holders(values) for values in part.probe]
    # A column that has no counterpart comes last, when the rows are told apart and chance cannot pair it.
    steps = sorted(range(len(holders)), key=lambda step: -holders[step][1])
    needed = min(len(part.varied), len(other.varied)) // 2 + 1
    # Columns are paired by name, else by place, else by their values alone.
    for fits in (lambda ours, theirs: part.names[ours] == other.names[theirs], eq, lambda *_: True):
        options = {
            step: [each for each in holders[step][0] if fits(part.varied[step], each)] for step in steps
        }
        paired = _paired(part.probe, other, {step: each for step, each in options.items() if each}, needed)
        if len(paired) < needed:
            continue
        ours, theirs = part.cells[part.varied[list(paired)]], other.cells[list(paired.values())]
        if _beyond_shuffled(part.probe[list(paired)], theirs) and _beyond_repeats(_keys(ours), _keys(theirs)):
            return True
    return False
