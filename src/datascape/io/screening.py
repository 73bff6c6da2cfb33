"""Which columns of a table are attributes: the same rules for a file and for a frame."""

import re
import unicodedata
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import shown
from datascape.io._dates import count_seconds, holds_dates
from datascape.io._raw_table import HOLDS_DATES, RawTable
from datascape.io.cells import EMPTY
from datascape.io.columns import FEW_VALUES
from datascape.io.spellings import IDENTIFIER, REMARKS

_NEARLY_ALL = 0.8


def set_names_aside(table: RawTable, settled: Collection[int]) -> None:
    """Ids, names and remarks are no attributes, unless the table has nothing else."""
    reasons = {}
    for position, name in enumerate(table.header or ()):
        if IDENTIFIER.fullmatch(name) and (name or not position) and _identifies_rows(table, position):
            table.spare[position] = "identifies the rows"
        elif REMARKS.fullmatch(name) and _is_mostly_empty(table, position):
            table.spare[position] = "holds only occasional notes"
    for position in table.nominal.keys() - settled - table.spare.keys() - table.faults.keys():
        counts = np.bincount(table.nominal[position].codes + 1)[1:]
        if np.count_nonzero(counts) >= max(FEW_VALUES + 1, _NEARLY_ALL * counts.sum()):
            reasons[position] = "is text that differs in nearly every row"
    if len(table.names) - len(reasons) - len(table.spare) > 1:
        table.spare |= reasons


def _identifies_rows(table: RawTable, position: int) -> bool:
    assert table.cells
    words = table.cells.spell(table.cells.codes[:, position])
    return 1 < len(words) == len(set(words)) and not any(map(re.compile(r"[+-]?\d*[.,]\d").match, words))


def _is_mostly_empty(table: RawTable, position: int) -> bool:
    assert table.cells
    empty = table.cells.codes[:, position] == EMPTY
    return empty.mean() > 0.5 and np.isnan(table.numbers[:, position]).all()


def attributes(
    table: RawTable, positions: list[int], kept: Collection[int], date_format: str | None = None
) -> pd.DataFrame:
    """The columns at `positions`, checked. Those that are not `kept` by the user may bring notes."""
    for position in set(positions).intersection(table.nominal, kept):
        if table.spare.get(position) == HOLDS_DATES or holds_dates(table.nominal[position]):
            count_seconds(table, position, date_format)
    for position in sorted(table.faults.keys() & positions):
        raise DatascapeError(table.faults[position])
    for position in set(np.flatnonzero(np.isinf(table.numbers).any(axis=0)).tolist()).intersection(positions):
        if position not in table.nominal:
            raise DatascapeError(
                f"{table.place(int(np.isinf(table.numbers[:, position]).argmax()))}: "
                f"column {shown(table.names[position])} has an infinite value; "
                "correct it, or call it missing with --na"
            )
    table.notes += [table.doubts[position] for position in sorted(table.doubts.keys() & positions)]
    return table.frame(positions)


def question_attributes(table: RawTable, positions: Collection[int]) -> Iterator[str]:
    """Why each of these columns may only name the rows, or have one value under two spellings."""
    rows = len(table.numbers)
    with np.errstate(invalid="ignore", over="ignore"):
        spread = np.ptp(table.numbers, axis=0)
    # Whole numbers that differ in most rows must span as many.
    wide = np.flatnonzero((spread > rows / 2 - 1) & np.isfinite(spread)).tolist()
    for position in sorted(
        {*wide, *table.nominal, *table.spare}.intersection(positions) - table.doubts.keys()
    ):
        name, values, sign = table.names[position], table.column(position), table.spare.get(position)
        count = pd.Series(values).nunique()
        if position in table.nominal:
            yield from near_copies(name, values)
            if count >= min(max(rows / 2, FEW_VALUES), max(rows, 4)):
                sign = f"is text with {count:,} different values in {rows:,} rows"
        elif not (values % 1).any() and spread[position] + 1 == count == rows > 4:
            sign = "may only number the rows"
        elif not (values % 1).any() and IDENTIFIER.fullmatch(str(name)) and count > rows / 2:
            sign = sign or "looks like an identifier"
        if sign:
            yield f"column {shown(name)} {sign}, but is used as an attribute; --ignore leaves it out"


def near_copies(name: object, column: pd.Categorical) -> list[str]:
    """A warning, if two values differ only in case or spacing."""
    seen: dict[str, object] = {}
    for category in column.categories.tolist():
        key = "".join(unicodedata.normalize("NFKC", str(category)).casefold().split()).removesuffix(".")
        if (twin := seen.setdefault(key, category)) != category:
            return [
                f"{shown(twin)} and {shown(category)} in column {shown(name)} look alike, "
                "but count as two values"
            ]
    return []
