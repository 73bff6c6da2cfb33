"""Whether a column names units, such as patients, or is a mere category or a count."""

import re

import numpy as np
import pandas as pd

from datascape.datasets.closeness import MOST_ROWS, STRANGERS, Pairs, Space, narrowed
from datascape.io.spellings import IDENTIFIER

_INDIVIDUAL = re.compile(
    r"(?i)(patient|subject|subj|participant|speaker|person|individual|user|customer|animal|donor|writer)"
    r"[ _.-]?(id|no\.?|nr|num|number|code|name|#)?"
)
# By what speaks for a column beforehand: the fewest units, and the closeness that their rows must reach.
_UNNAMED, _IDENTIFIER, _LIKELY = (10, 0.8), (5, 0.72), (4, 0.6)
_ALIKE = 0.7
_MOST_CANDIDATES, _MOST_UNITS = 20, 1000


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
        if units is None or units.max() + 1 < bar[0]:
            continue
        others = table.loc[:, table.columns != column.name]
        closeness = _closeness(others, classes, units, named=bar != _UNNAMED)
        if closeness >= bar[1]:
            # Of a patient and a visit, the patient is the wider unit.
            found.append((bar == _UNNAMED, -closeness if bar == _UNNAMED else units.max(), column))
    found.sort(key=lambda unit: unit[:2])
    return [column for at, (unnamed, _, column) in enumerate(found) if at == 0 or not unnamed]


def _bar(name: object, attribute: bool) -> tuple[int, float]:
    if IDENTIFIER.fullmatch(str(name)) and not _INDIVIDUAL.fullmatch(str(name)):
        return _IDENTIFIER if attribute else _LIKELY
    return _LIKELY if _INDIVIDUAL.fullmatch(str(name)) else _UNNAMED


def _codes(column: pd.Series) -> np.ndarray | None:
    """In the order of its values, or None if they can be no names."""
    if column.dtype != "category" and (column.dtype.kind not in "fiu" or (column.head(MOST_ROWS) % 1).any()):
        return None
    return pd.factorize(column, sort=True)[0]


def _closeness(X: pd.DataFrame, classes: np.ndarray, units: np.ndarray, named: bool) -> float:
    """How often a row is nearer to another of its unit than to one of another unit, in the same class."""
    random, sizes = np.random.default_rng(0), np.bincount(units + 1)
    repeated = np.flatnonzero((units >= 0) & (sizes[units + 1] > 1))
    if len(repeated) < len(units) / (20 if named else 2) or sizes[1:].max() > len(units) / (
        2 if named else 4
    ):
        return 0.5
    last_unit = np.unique(units[repeated])[:_MOST_UNITS][-1]
    rows = random.permutation(repeated[units[repeated] <= last_unit])[:MOST_ROWS]
    rows = rows[np.lexsort((units[rows], classes[rows]))]
    classes, units = classes[rows], units[rows]
    cells = classes * (units.max() + 1) + units
    # A learner would learn by heart an id whose rows all share their class.
    one_class_each = len(np.unique(cells)) == len(np.unique(units)) >= max(20, 3 * len(np.unique(classes)))
    if named and one_class_each and np.bincount(classes).max() < 0.9 * len(rows):
        return 1.0
    at = np.flatnonzero(cells[1:] == cells[:-1])
    first, last = (np.searchsorted(classes, classes[at], side) for side in ("left", "right"))
    start, end = (np.searchsorted(cells, cells[at], side) for side in ("left", "right"))
    space, every = Space(X.iloc[rows]), np.ones(X.shape[1], dtype=bool)
    draws = random.random((STRANGERS, len(at)))
    # The rest of the class begins where the row's unit ends, and goes round.
    strangers = first + (end - first + (draws * (last - first - end + start)).astype(int)) % (last - first)
    pairs = Pairs(space, at, at + 1, strangers)
    closeness = pairs.closeness(every)
    if named or closeness < _UNNAMED[1]:
        return closeness
    # A postcode fixes its latitude, but its rows are no more alike in what it leaves free.
    if pairs.closeness(pairs.near.any(axis=0)) < _ALIKE:
        return 0.5
    # Rows that are also like those of the next value lie along a quantity.
    steps = (draws * (end - start)).astype(int)
    beside = np.where(end + steps < last, end + steps, np.maximum(start - 1 - steps, first))
    if Pairs(space, at, beside[0], strangers).closeness(every) >= _ALIKE:
        return 0.5
    return Pairs(space, at, at + 1, beside).closeness(every)
