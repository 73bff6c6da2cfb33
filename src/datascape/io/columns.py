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
from datascape.io._limits import check_shape
from datascape.io._raw_table import HOLDS_DATES, RawTable
from datascape.io.cells import EMPTY, Cells
from datascape.io.numbers import BLANKS, MISSING, MISSING_AMONG_NUMBERS, matching, readings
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
                table.doubts[position] = f"{doubt}, and is read with the mark {mark!r}; --decimal settles it"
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
        table.faults[position] = (
            f"{table.cell(row, position, cells.word(codes[row]))} is not a number; "
            "correct it, call it missing with --na, or give the column to --categorical or --ignore"
        )
    elif words.any() and matching(cells.words.take(np.unique(codes[words])), DATE).all():
        table.spare[position] = HOLDS_DATES
    elif count and words.any():
        table.doubts[position] = (
            f"column {shown(table.names[position])} is nominal, since it holds words among its numbers "
            f"({listed(cells.spell(np.unique(codes[words])), 3)}); if they mean missing, give them to --na"
        )


def type_frame(X: Any, lines: np.ndarray | None = None) -> RawTable:
    """An array, list of rows, sparse matrix or frame, whose text is read as a file's is."""
    given = pd.DataFrame(X) if isinstance(X, pd.DataFrame | pd.Series) else _as_array(X)
    if not all(given.shape):
        raise DatascapeError(f"the data set has no {'attributes' if len(given) else 'rows'}")
    names = given.columns if isinstance(given, pd.DataFrame) else _default_names(given.shape[1]).view()
    if isinstance(given, np.ndarray) and given.dtype.kind in "fiu":
        return RawTable(names, given.astype(np.float64, copy=False))
    frame = pd.DataFrame(given).infer_objects()
    table = RawTable(names, np.zeros(frame.shape, order="F"), lines=lines)
    plain = np.array([isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in frame.dtypes])
    others = {at: frame.iloc[:, at] for at in np.flatnonzero(~plain).tolist()}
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


def _as_array(X: Any) -> np.ndarray:
    if hasattr(X, "toarray"):
        check_shape(X.shape[0], X.shape[-1])
        X = X.toarray()
    try:
        array = np.asarray(X)
        if array.dtype.kind in "US" and not isinstance(X, np.ndarray):
            array = np.asarray(X, dtype=object)  # or numpy would spell None and NaN as words
    except ValueError:
        raise DatascapeError("the rows of X are not all of one length") from None
    if np.ma.is_masked(X):
        array = np.where(X.mask, np.array(None), array)
    if array.ndim not in (1, 2):
        raise DatascapeError(f"X must be a table of rows and attributes, but has {array.ndim} dimensions")
    return array if array.ndim == 2 else array[:, None]


def as_attribute(column: pd.Series) -> np.ndarray | pd.Categorical:
    table = type_frame(column)
    if table.faults:
        raise DatascapeError(table.faults[0])
    return table.column(0)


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
