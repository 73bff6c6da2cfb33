"""Which columns of a table are no attributes: the same rules for a file and for a frame."""

import math
from collections.abc import Collection

import numpy as np
import pandas as pd

from datascape._utils.messages import listing, shown
from datascape.io._values import CODES, ENOUGH_ROWS, missing_codes
from datascape.io.columns import FEW_VALUES
from datascape.io.raw_table import Finding, RawTable, Reason
from datascape.io.spellings import IDENTIFIER, REMARKS

_NEARLY_ALL = 0.8
# A measured whole number would repeat about this often, or more, where a row's number never does.
_TIES_BY_CHANCE = 9
_YEARS = (1500, 2200)
_ODDS_AGAINST_CHANCE = 1000


def set_names_aside(table: RawTable, settled: Collection[int]) -> None:
    """Ids, names and remarks. These are found before the class is chosen, since none of them is it."""
    for position, name in enumerate(table.header or ()):
        if position in settled or position in table.spare:
            continue
        if IDENTIFIER.fullmatch(name) and (name or not position) and _identifies_rows(table, position):
            table.spare[position] = Reason("identifier", "identifies the rows")
        elif REMARKS.fullmatch(name) and _holds_remarks(table, position):
            table.spare[position] = Reason("remarks", "holds only notes")
    reasons = {}
    for position in table.nominal.keys() - settled - table.spare.keys() - table.faults.keys():
        counts = np.bincount(table.nominal[position].codes + 1)[1:]
        if np.count_nonzero(counts) >= max(FEW_VALUES + 1, _NEARLY_ALL * counts.sum()):
            reasons[position] = Reason("identifier", "is text that differs in nearly every row")
    if len(table.names) - len(reasons) - len(table.spare) > table.from_file:
        table.spare |= reasons


def _identifies_rows(table: RawTable, position: int) -> bool:
    """One that repeats more is a unit, such as a patient, or a category; its rows will tell which."""
    column = pd.Series(table.column(position))
    count = column.nunique()
    whole = position in table.nominal or not np.modf(column.dropna())[0].any()
    return whole and (1 < count == len(column) or count > max(FEW_VALUES, len(column) / 2))


def _holds_remarks(table: RawTable, position: int) -> bool:
    column = pd.Series(table.column(position))
    if position not in table.nominal:
        return bool(column.isna().all())
    return bool(column.isna().mean() > 0.5 or column.nunique() == 1)


def screen_values(table: RawTable, free: np.ndarray, y: pd.Categorical) -> list[Finding]:
    """In the `free` columns, read codes as missing values, and set row numbers and leaks aside."""
    numeric, count = free.copy(), int(free.sum())
    numeric[list(table.nominal)] = False
    # NumPy is slow down the columns of a narrow table that is stored by rows.
    numbers = np.asfortranarray(table.numbers) if len(free) < 8 else table.numbers
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    reasons = dict.fromkeys(_row_numbers(table, numeric, low, high), Reason("identifier", "numbers the rows"))
    findings = []
    for position in np.flatnonzero(numeric & ((low == -1) | (low <= -9) | (high >= 99))).tolist():
        if low[position] in CODES or high[position] in CODES:
            findings += _blank_codes(table, position)
    for position in [*_suspects(table, numeric, y), *filter(free.item, table.nominal)]:
        if reason := _leak(table.column(position), y, count):
            reasons[position] = Reason("leak", reason)
    # Where nothing else is left, these columns are the problem.
    if len(reasons) < count:
        table.spare |= reasons
    return findings


def _row_numbers(table: RawTable, numeric: np.ndarray, low: np.ndarray, high: np.ndarray) -> list[int]:
    """Whole numbers that lie so close together that, were they measured, some would be equal."""
    rows = len(table.numbers)
    half_span = high / 2 - low / 2
    close = (half_span >= (rows - 1) / 2) & (half_span <= rows * (rows - 1) / 4 / _TIES_BY_CHANCE)
    close &= (
        numeric & (rows >= ENOUGH_ROWS) & (low == np.rint(low)) & ((low < _YEARS[0]) | (high > _YEARS[1]))
    )
    columns = ((position, table.numbers[:, position]) for position in np.flatnonzero(close).tolist())
    return [
        at for at, values in columns if (values == np.rint(values)).all() and len(pd.unique(values)) == rows
    ]


def _blank_codes(table: RawTable, position: int) -> list[Finding]:
    column, name = table.numbers[:, position], table.names[position]
    if not (codes := tuple(missing_codes(column))):
        return []
    if table.borrowed:
        table.numbers, table.borrowed = table.numbers.copy(), False
    coded = np.isin(column, codes)
    table.numbers[coded, position] = np.nan
    message = (
        f"in column {shown(name)}, {listing(f'{code:.12g}' for code in codes)} is read as a missing value "
        f"({coded.sum():,} of {len(coded):,} rows); {table.keep_option(position)} keeps it as a number"
    )
    return [Finding("missing", (name,), message, codes)]


def _suspects(table: RawTable, numeric: np.ndarray, y: pd.Categorical) -> list[int]:
    """The numeric columns that a look at a few rows, and a count of missing values, cannot clear."""
    sizes = np.bincount(y.codes + 1)[1:]
    if len(y) < ENOUGH_ROWS or np.count_nonzero(sizes) < 2:
        return []
    samples = [
        table.numbers[np.flatnonzero(y.codes == code)[:ENOUGH_ROWS]] for code in np.argsort(sizes)[-2:]
    ]
    low, high = np.array([[extreme.reduce(sample) for sample in samples] for extreme in (np.fmin, np.fmax)])
    suspect = ~(low < high).any(axis=0) & (low[0] != low[1])
    if (missing := np.isnan(table.numbers)).any():
        suspect |= np.isin(missing[y.codes >= 0].sum(axis=0), [*sizes, *(sizes.sum() - sizes)])
    return np.flatnonzero(suspect & numeric).tolist()


def _leak(column: np.ndarray | pd.Categorical, y: pd.Categorical, columns: int) -> str | None:
    """How the column gives the class away, if chance would hardly have one of so many columns do so."""
    values = (column.codes if isinstance(column, pd.Categorical) else pd.factorize(column)[0])[y.codes >= 0]
    classes, known = y.codes[y.codes >= 0], values >= 0
    sizes, present = np.bincount(classes), np.bincount(classes, known).astype(int)
    for rows, word in ((sizes - present, "missing"), (present, "filled in")):
        code = rows.argmax()
        if rows[code] == rows.sum() == sizes[code] and _beyond_chance(
            [sizes[code], len(classes) - sizes[code]], columns
        ):
            return f"is {word} exactly where the class is {shown(y.categories[code])}"
    count = np.count_nonzero(sizes)
    if np.count_nonzero(np.bincount(values[known])) == np.count_nonzero(present) == count:
        pairs = pd.unique(values[known].astype(np.int64) * len(sizes) + classes[known])
        if len(pairs) == count and _beyond_chance(present.tolist(), columns):
            return "is the class in other words"
    return None


def _beyond_chance(sizes: list[int], columns: int) -> bool:
    arrangements = math.lgamma(sum(sizes) + 1) - sum(math.lgamma(size + 1) for size in sizes)
    enough = sum(sizes) >= ENOUGH_ROWS and sum(sizes) - max(sizes) > 2
    return enough and arrangements > math.log(_ODDS_AGAINST_CHANCE * columns)
