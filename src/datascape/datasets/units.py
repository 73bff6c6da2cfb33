"""Whether a column names units, such as patients, or is a mere category or a count."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from datascape.datasets.closeness import MOST_ROWS, STRANGERS, SURE, Pairs, Space, narrowed
from datascape.io.spellings import IDENTIFIER

_INDIVIDUAL = re.compile(
    r"(?i)id|(patient|subject|subj|participant|speaker|person|individual|user|customer|animal|donor|writer)"
    r"[ _.-]?(id|no\.?|nr|num|number|code|name|#)?"
)
_MOST_CANDIDATES, _MOST_UNITS = 20, 1000


class _Bar(NamedTuple):
    """The evidence that a column needs: enough units, whose rows are close or agree in their class."""

    units: int
    closeness: float
    agreement: float


# The more a column's name speaks for it, the less its rows must.
_LIKELY, _IDENTIFIER, _UNNAMED = _Bar(4, 0.6, 0), _Bar(10, 0.72, 0.95), _Bar(10, 0.8, np.inf)


def may_name_units(X: pd.DataFrame) -> bool:
    """At a glance, from names and types alone. It overlooks a column of numbers with no telling name."""
    return any(
        _bar(name, attribute=True) != _UNNAMED
        or (isinstance(dtype, pd.CategoricalDtype) and len(dtype.categories) >= _UNNAMED.units)
        for name, dtype in X.dtypes.items()
    )


def unit_columns(
    X: pd.DataFrame, spare: pd.DataFrame, classes: np.ndarray, kept: tuple[object, ...]
) -> list[pd.Series]:
    """The columns of `X` and `spare` that name units. The first is the one to split by."""
    candidates = [(_bar(name, attribute=False), column) for name, column in spare.items()]
    for at, (name, dtype) in enumerate(X.dtypes.items()):
        bar = _bar(name, attribute=True)
        # Among many numbers, such as pixels, an unnamed id stands at either end.
        inside = X.shape[1] > _MOST_CANDIDATES and 3 <= at < X.shape[1] - 3 and dtype != "category"
        if name not in kept and not (bar == _UNNAMED and inside):
            candidates.append((bar, X.iloc[:, at]))
    found, table = [], narrowed(X)
    for bar, column in sorted(candidates, key=lambda candidate: candidate[0])[: 2 * _MOST_CANDIDATES]:
        units = _codes(column)
        if units is None or units.max() + 1 < bar.units:
            continue
        closeness = _closeness(table.loc[:, table.columns != column.name], classes, units, bar)
        if closeness >= bar.closeness:
            # Of a patient and a visit, the patient is the wider unit.
            found.append((bar == _UNNAMED, -closeness if bar == _UNNAMED else units.max(), column))
    found.sort(key=lambda unit: unit[:2])
    return [column for at, (unnamed, _, column) in enumerate(found) if at == 0 or not unnamed]


def _bar(name: object, attribute: bool) -> _Bar:
    if _INDIVIDUAL.fullmatch(str(name)):
        return _LIKELY
    return (_IDENTIFIER if attribute else _LIKELY) if IDENTIFIER.fullmatch(str(name)) else _UNNAMED


def _codes(column: pd.Series) -> np.ndarray | None:
    """In the order of its values, or None if they can be no names."""
    if column.dtype != "category" and (column.dtype.kind not in "fiu" or (column.head(MOST_ROWS) % 1).any()):
        return None
    return pd.factorize(column, sort=True)[0]


def _closeness(X: pd.DataFrame, classes: np.ndarray, units: np.ndarray, bar: _Bar) -> float:
    """How often a row is nearer to another of its unit than to one of another unit, in the same class."""
    random, sizes = np.random.default_rng(0), np.bincount(units + 1)
    repeated = np.flatnonzero((units >= 0) & (sizes[units + 1] > 1))
    if (
        len(repeated) < len(units) / (2 if bar == _UNNAMED else 20)
        or sizes[1:].max() > 2 * len(units) / bar.units
    ):
        return 0.5
    last_unit = np.unique(units[repeated])[:_MOST_UNITS][-1]
    rows = random.permutation(repeated[units[repeated] <= last_unit])[:MOST_ROWS]
    # A learner would learn by heart an id that tells the class.
    if _agreement(classes[rows], units[rows]) > bar.agreement:
        return 1.0
    rows = rows[np.lexsort((units[rows], classes[rows]))]
    classes, cells = classes[rows], classes[rows] * (units.max() + 1) + units[rows]
    at = np.flatnonzero(cells[1:] == cells[:-1])
    first, last = (np.searchsorted(classes, classes[at], side) for side in ("left", "right"))
    start, end = (np.searchsorted(cells, cells[at], side) for side in ("left", "right"))
    space, every = Space(X.iloc[rows]), np.ones(X.shape[1], dtype=bool)
    draws = random.random((STRANGERS, len(at)))
    # The rest of the class begins where the row's unit ends, and goes round.
    strangers = first + (end - first + (draws * (last - first - end + start)).astype(int)) % (last - first)
    pairs = Pairs(space, at, at + 1, strangers)
    closeness = pairs.closeness(every)
    if bar == _LIKELY or closeness < bar.closeness:
        return closeness
    # A postcode fixes its latitude and a route its length, but their rows differ in most that is left free.
    free = pairs.near.any(axis=0)
    if not free.any() or np.median(pairs.far.mean(axis=(0, 1))[free] / pairs.near.mean(axis=0)[free]) < 1.25:
        return 0.5
    # Rows that are also like those of the next value lie along a quantity.
    steps = (draws * (end - start)).astype(int)
    beside = np.where(end + steps < last, end + steps, np.maximum(start - 1 - steps, first))
    if bar == _UNNAMED and Pairs(space, at, beside[0], strangers).closeness(every) >= 0.7:
        return 0.5
    return Pairs(space, at, at + 1, beside).closeness(every)


def _agreement(classes: np.ndarray, units: np.ndarray) -> float:
    """Cohen's kappa of the classes of two rows of a unit: 0, if not surely more."""
    order = np.argsort(units, kind="stable")
    agree = (np.diff(classes[order]) == 0)[np.diff(units[order]) == 0]
    chance = ((np.bincount(classes) / len(classes)) ** 2).sum()
    excess = agree.sum() - chance * len(agree)
    sure = excess > SURE * (chance * (1 - chance) * len(agree)) ** 0.5
    return float(excess / (1 - chance) / len(agree)) if sure else 0.0
