"""The one place where columns get their types, from a file's cells or from an array or a frame."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api import types

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, shown
from datascape.io.cells import EMPTY, Cells
from datascape.io.frames import as_array, as_pandas
from datascape.io.numbers import BLANKS, MISSING, MISSING_AMONG_NUMBERS, matching, readings
from datascape.io.raw_table import HOLDS_DATES, RawTable, distinct_names
from datascape.io.spellings import DATE

# With more distinct numbers than this, a column is a quantity and not a set of codes.
FEW_VALUES = 10


class Meanings:
    """Of each of the cells' words: its value by decimal mark, and whether it is a `number` or `missing`."""

    def __init__(self, cells: Cells, na: Collection[str] = ()) -> None:
        self.stated = cells.among(["", "?", *na])
        self.point, self.comma = readings(cells.words)
        self.point[self.stated] = self.comma[self.stated] = np.nan
        self.number = ~(np.isnan(self.point) & np.isnan(self.comma))
        self.missing = self.stated.copy()
        self.missing[~self.number] |= matching(cells.words.filter(~self.number), MISSING_AMONG_NUMBERS)


def type_cells(
    table: RawTable,
    cells: Cells,
    meanings: Meanings,
    literal: Collection[int] = (),
    decimal: str | None = None,
    separator: str = ",",
) -> None:
    """A column without words is numbers, and any other categories. `literal` text is not questioned."""
    numbers, words = meanings.number[cells.codes], (~meanings.number & ~meanings.missing)[cells.codes]
    missing = meanings.stated | cells.among(MISSING)
    textual = words.any(axis=0) | (~numbers.any(axis=0) & ~missing[cells.codes].all(axis=0))
    _fill_numbers(table, cells, meanings, ~textual, decimal, separator)
    for position in np.flatnonzero(textual).tolist():
        codes, found = pd.factorize(cells.codes[:, position])
        values = np.array(cells.spell(found), object)
        values[(meanings.stated if position in literal else missing)[found]] = None
        table.nominal[position] = sorted_categorical(values).take(codes)
        if position not in literal:
            _question_text(table, cells, position, numbers[:, position], words[:, position])


def _fill_numbers(
    table: RawTable,
    cells: Cells,
    meanings: Meanings,
    numeric: np.ndarray,
    decimal: str | None,
    separator: str,
) -> None:
    """Read each column with the decimal mark that it shows, or else that the rest of the table shows."""
    point, comma = meanings.point, meanings.comma
    only = {".": ~np.isnan(point) & np.isnan(comma), ",": np.isnan(point) & ~np.isnan(comma)}
    either = (point != comma) & ~np.isnan(point) & ~np.isnan(comma)
    shows = {mark: words[cells.codes].any(axis=0) & numeric for mark, words in only.items()}
    in_table = [mark for mark in shows if shows[mark].any()]
    unclear = either[cells.codes].any(axis=0) & numeric
    table.numbers = (comma if decimal == "," else point)[cells.codes]

    def first(words: np.ndarray, position: int) -> tuple[str, str]:
        row = int(words[cells.codes[:, position]].argmax())
        word = cells.word(cells.codes[row, position])
        return word, table.cell(row, position, word)

    for position in np.flatnonzero(shows["." if decimal == "," else ","] | unclear).tolist():
        marks = [mark for mark in shows if shows[mark][position]]
        mark = decimal or (marks[0] if marks else in_table[0] if len(in_table) == 1 else None)
        if mark is None:
            word, where = first(either, position)
            doubt = f"{where} may have a decimal mark or a thousands separator"
            mark = "," if "," in word and separator == ";" else "."
            if "," in word and separator not in ",;":
                table.faults[position] = f"{doubt}; say which with --decimal , or --decimal ."
            elif "," in word or separator == ";":
                table.doubts[position] = f"{doubt}, and is read with the mark {mark!r}"
                table.doubts[position] += table.advice("; --decimal settles it", "")
        for other in set(marks) - {mark}:
            where = first(only[other], position)[1]
            table.faults[position] = f"{where} has the decimal mark {other!r}, where {mark!r} is expected"
        table.numbers[:, position] = (comma if mark == "," else point)[cells.codes[:, position]]


def _question_text(
    table: RawTable, cells: Cells, position: int, numbers: np.ndarray, words: np.ndarray
) -> None:
    """Note what speaks against a column of text being nominal."""
    codes, count = cells.codes[:, position], numbers.sum()
    # A few words among many numbers are slips, unlike the values 2, 4, more.
    if 0 < words.sum() < count and (
        words.sum() <= max(1, count // 20) or len(np.unique(codes[numbers])) > FEW_VALUES
    ):
        row = int(words.argmax())
        advice = table.advice(
            "call it missing with --na, or give the column to --categorical or --ignore",
            "or make the column categorical",
        )
        cell = table.cell(row, position, cells.word(codes[row]))
        table.faults[position] = f"{cell} is not a number; correct it, {advice}"
    elif words.any() and matching(cells.words.take(np.unique(codes[words])), DATE).all():
        table.spare[position] = HOLDS_DATES
    elif count and words.any():
        table.doubts[position] = (
            f"column {shown(table.names[position])} is nominal, since it holds words among its numbers "
            f"({listed(cells.spell(np.unique(codes[words])), 3)}); if they mean missing, "
            + table.advice("give them to --na", "make them NaN")
        )


def type_frame(X: Any, lines: np.ndarray | None = None) -> RawTable:
    """An array, list of rows, sparse matrix or frame of any library, whose text is read as a file's is."""
    X = as_pandas(X)
    given = pd.DataFrame(X) if isinstance(X, pd.DataFrame | pd.Series) else as_array(X)
    if not all(given.shape):
        raise DatascapeError(f"the data set has no {'attributes' if len(given) else 'rows'}")
    if isinstance(given, np.ndarray):
        names = _default_names(given.shape[1]).view()
        if given.dtype.kind in "fiu":
            return RawTable(names, given.astype(np.float64, copy=False), borrowed=True)
        return _type_columns(RawTable(names, np.zeros(given.shape, order="F")), pd.DataFrame(given))
    header = [str(name) for name in given.columns]
    names = given.columns if given.columns.is_unique and lines is None else distinct_names(header)
    return _type_columns(
        RawTable(names, np.zeros(given.shape, order="F"), {}, lines, given=given, header=header), given
    )


def _type_columns(table: RawTable, frame: pd.DataFrame) -> RawTable:
    plain = np.array([isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in frame.dtypes])
    others = {at: _ordinary(frame.iloc[:, at]) for at in np.flatnonzero(~plain).tolist()}
    if texts := {at: column for at, column in others.items() if _is_text(column)}:
        cells = _as_cells(table, texts)
        type_cells(table, cells, Meanings(cells))
    for position in table.nominal:
        if texts[position].dtype == object:  # in 2, 4, "more" the numbers stay numbers
            own = {str(value): value for value in texts[position].unique()}
            table.nominal[position] = table.nominal[position].rename_categories(own)
    table.numbers[:, plain] = frame.iloc[:, plain].to_numpy(np.float64)
    for position in others.keys() - texts.keys():
        _take_typed(table, position, others[position])
    return table


def _ordinary(column: pd.Series) -> pd.Series:
    """The column in the dtype that pandas usually has for its values."""
    if isinstance(column.dtype, pd.ArrowDtype):
        column = as_pandas(pa.array(column))
    column = column.infer_objects()
    return column.dt.to_timestamp() if isinstance(column.dtype, pd.PeriodDtype) else column


def _is_text(column: pd.Series) -> bool:
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    return not declared and column.dtype.kind in "OSU" and types.infer_dtype(column) != "boolean"


def _as_cells(table: RawTable, texts: dict[int, pd.Series]) -> Cells:
    """The columns of text as a file would hold them, and the others empty."""
    words, codes = [""], np.full(table.numbers.shape, EMPTY, np.int32, order="F")
    for position, column in texts.items():
        try:
            own, found = pd.factorize(column.to_numpy(object))
        except TypeError:
            table.faults[position] = f"column {shown(table.names[position])} holds lists, not single values"
            continue
        codes[:, position] = np.where(own < 0, EMPTY, own + len(words))
        words += map(str, found)
    rows = np.arange(len(codes))
    return Cells(pc.utf8_trim(pa.array(words, pa.large_string()), BLANKS), codes, rows, rows)


def _take_typed(table: RawTable, position: int, column: pd.Series) -> None:
    kind = column.dtype.kind
    if isinstance(column.dtype, pd.CategoricalDtype):
        table.nominal[position] = column.array
        table.declared.add(position)
    elif kind in "fiu":
        table.numbers[:, position] = column.to_numpy(np.float64, na_value=np.nan)
    elif kind in "mM":
        start = pd.Timedelta(0) if kind == "m" else pd.Timestamp(0, tz=column.dt.tz)
        seconds = (column - start.as_unit("s")).dt.total_seconds()
        table.numbers[:, position] = seconds.to_numpy(np.float64, na_value=np.nan)
        table.spare |= {position: HOLDS_DATES} if kind == "M" else {}
    elif kind == "c":
        table.faults[position] = f"column {shown(table.names[position])} holds complex numbers"
    else:
        table.nominal[position] = sorted_categorical(column.to_numpy(object))


@lru_cache(maxsize=8)
def _default_names(count: int) -> pd.Index:
    return pd.Index([f"x{number}" for number in range(1, count + 1)])


def as_nominal(table: RawTable, position: int) -> pd.Categorical:
    """A column's values as categories. Numbers stand in their order, as text spelled as in the file."""
    if position in table.nominal:
        return table.nominal[position]
    values = sorted_categorical(table.numbers[:, position])
    if table.cells is None:
        return values.rename_categories(
            [repr(value).removesuffix(".0") for value in values.categories.tolist()]
        )
    codes, first_rows = np.unique(values.codes, return_index=True)
    return values.rename_categories(table.cells.spell(table.cells.codes[first_rows[codes >= 0], position]))


def as_typed(table: RawTable, position: int) -> Any:
    """A column of ids without the losses of float64: a leading zero, or the last digits of a long number."""
    if position in table.nominal:
        return table.nominal[position]
    numbers, cells = table.numbers[:, position], table.cells
    if cells and matching(cells.words.take(cells.codes[:, position]), r"^(0\d+|\d{16,})$").any():
        words = np.array(cells.spell(cells.codes[:, position]), object)
        return sorted_categorical(np.where(np.isnan(numbers), np.array(None), words))
    given = pd.Series(numbers) if table.given is None else _ordinary(table.given.iloc[:, position])
    if _is_text(given):
        return sorted_categorical(given.mask(np.isnan(numbers)).to_numpy(object))
    return given.array if given.dtype.kind in "iu" else numbers.copy()


def sorted_categorical(values: Any) -> pd.Categorical:
    """`values` with their categories in sorted order, by their text where their types are mixed."""
    codes, found = pd.factorize(values)
    found = np.asarray(found)
    try:
        order = np.argsort(found, kind="stable")
    except TypeError:
        order = np.argsort(found.astype(str), kind="stable")
    ranks = np.append(np.argsort(order), -1)
    categories = found[order].tolist()
    if len(categories) <= FEW_VALUES:
        return pd.Categorical.from_codes(ranks[codes], dtype=_small_dtype(*categories), validate=False)
    return pd.Categorical.from_codes(ranks[codes], pd.Index(categories, tupleize_cols=False), validate=False)


# Building a dtype takes longer than all the rest of `as_dataset` on a small array.
@lru_cache(maxsize=64, typed=True)
def _small_dtype(*categories: Any) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(categories, tupleize_cols=False))
