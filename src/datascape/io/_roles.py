"""What becomes of each column beside the class: an attribute, the groups, the time, or a spare one."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.checks import is_whole
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import shown
from datascape.io._dates import checked_seconds, holds_dates, seconds
from datascape.io._values import one_spelling, spelling_key
from datascape.io.columns import as_typed, type_frame
from datascape.io.frames import as_pandas
from datascape.io.raw_table import HOLDS_DATES, Finding, RawTable, locate

_PURPOSES = {
    "groups": "the rows of each group in {} stay together in every split",
    "time": "splits follow the order of time in {}",
}


def attributes(table: RawTable, positions: list[int], date_format: str | None = None) -> pd.DataFrame:
    """The columns at `positions`, checked, with their dates in seconds."""
    for position in sorted(at for at in table.faults if at in positions):
        raise DatascapeError(table.faults[position])
    for position in table.nominal.keys() & table.spare.keys():
        if position in positions and (
            table.spare[position] == HOLDS_DATES or holds_dates(table.nominal[position])
        ):
            table.numbers[:, position] = checked_seconds(table, position, date_format)
            del table.nominal[position]
    if (infinite := np.isinf(table.numbers)).any():
        numeric = [position for position in positions if position not in table.nominal]
        for row, index in np.argwhere(infinite[:, numeric])[:1]:
            raise DatascapeError(
                f"{table.place(row)}: column {shown(table.names[numeric[index]])} has an infinite value; "
                f"correct it{table.advice(', or call it missing with --na', '')}"
            )
    table.notes += [table.doubts[position] for position in sorted(table.doubts) if position in positions]
    return table.frame(positions)


def respell(table: RawTable, position: int) -> list[Finding]:
    if position in table.declared or position not in table.nominal:
        return []
    advice = table.advice("give the column to --categorical", "make the column categorical")
    table.nominal[position], found = one_spelling(table.nominal[position], table.names[position], advice)
    return found


def spare_columns(table: RawTable, positions: list[int], date_format: str | None) -> pd.DataFrame | None:
    """The columns that are left out, with dates as datetime64 where they can all be read."""
    columns = {table.names[position]: as_typed(table, position) for position in positions}
    for position in positions:
        if table.spare.get(position) == HOLDS_DATES:
            counted = seconds(table, position, date_format)
            if np.array_equal(np.isnan(counted), pd.isna(table.column(position))):
                columns[table.names[position]] = np.round(counted * 1000).astype("datetime64[ms]")
    return pd.DataFrame(columns) if columns else None


def left_out(table: RawTable, positions: Collection[int], effect: str = "") -> list[Finding]:
    """`effect` is what follows if the last column is among them."""
    return [
        Finding(
            table.spare[position].kind,
            (table.names[position],),
            f"column {shown(table.names[position])} {table.spare[position].text} and is left out"
            f"{effect * (position == len(table.names) - 1)}; {table.keep_option(position)} keeps it",
        )
        for position in positions
    ]


def groups_and_time(
    table: RawTable, structure: Mapping[str, Any], rows: np.ndarray, date_format: str | None
) -> tuple[dict[str, np.ndarray], list[Finding], set[int]]:
    """The values of those that are given, a finding for each, and the table's columns that they took."""
    arrays, findings, taken = {}, [], set()
    for kind, given in structure.items():
        if given is None:
            continue
        if isinstance(given, str) or is_whole(given):
            holder, position = table, locate(given, table.names)
            if position == table.label:
                raise DatascapeError(
                    f"column {shown(table.names[position])} cannot be both the class and the {kind}"
                )
            taken.add(position)
        else:
            holder, position = _as_table(kind, as_pandas(given), len(rows)), 0
        arrays[kind] = _structure_values(kind, holder, position, rows, date_format)
        columns = (table.names[position],) if holder is table else ()
        place = f"column {shown(columns[0])}" if columns else "the values given"
        findings.append(Finding(kind, columns, _PURPOSES[kind].format(place)))
    return arrays, findings, taken


def _as_table(kind: str, values: Any, rows: int) -> RawTable:
    if np.shape(values) not in ((rows,), (rows, 1)):
        raise DatascapeError(f"{kind} must be a column's name, or have a value for each of the {rows:,} rows")
    return type_frame(pd.DataFrame(values).set_axis([kind], axis=1))


def _structure_values(
    kind: str, table: RawTable, position: int, rows: np.ndarray, date_format: str | None
) -> np.ndarray:
    """A column as the "groups", which are codes from 0, or as the "time". Each of `rows` needs a value."""
    name = table.names[position]
    if kind == "groups":
        column = as_typed(table, position)
        if isinstance(column, pd.Categorical) and position not in table.declared:
            column = np.array([*map(spelling_key, column.categories), None], object)[column.codes]
        values = pd.Series(column).factorize()[0]
        missing = values < 0
    else:
        if position in table.faults:
            raise DatascapeError(table.faults[position])
        column = table.column(position)
        if isinstance(column, pd.Categorical) and column.ordered and not holds_dates(column):
            values = np.where(column.codes < 0, np.nan, column.codes)
        else:
            values = checked_seconds(table, position, date_format)
        missing = ~np.isfinite(values)
    if (missing := missing & rows).any():
        raise DatascapeError(
            f"{table.place(int(missing.argmax()))}: {shown(name)} is missing ({missing.sum():,} in all), "
            f"but each row needs its {kind.removesuffix('s')}; fill it in, or leave such rows out"
        )
    return values
