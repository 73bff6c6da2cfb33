"""Which columns of a table are attributes: the same rules for a file and for a frame."""

import re
from collections.abc import Collection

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
