"""Reading a data set from a file of any supported format."""

import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.messages import shown
from datascape.io import source
from datascape.io._parquet import is_parquet, read_parquet, stored_frame
from datascape.io._raw_table import Column, Table, locate, locate_all
from datascape.io.arff import is_arff, read_arff
from datascape.io.columns import FEW_VALUES, check_discrete, sorted_categorical
from datascape.io.dataset import Dataset, assemble
from datascape.io.delimited import read_delimited
from datascape.io.numbers import plain_numbers
from datascape.io.spellings import CLASS_NAME, IDENTIFIER

Columns = Column | Iterable[Column]
_CHOOSE = "; choose the class with --label"


def read(
    path: str | Path,
    label: Column | None = None,
    *,
    ignore: Columns = (),
    keep: Columns = (),
    categorical: Columns = (),
    na: str | Iterable[str] = (),
    skip_unlabelled: bool = False,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read an ARFF, KEEL, CSV, TSV or Parquet file, gzipped or not. Its content tells the format.

    A column is given by its name or its index.

    label: the class. By default it is KEEL's `@outputs`, else the last column.
    ignore: columns to leave out.
    keep: columns to keep although they look like identifiers or dates.
    categorical: columns that are nominal, whatever they hold.
    na: more spellings of a missing value.
    skip_unlabelled: leave out rows with no class, which are otherwise an error.
    header, separator, decimal, encoding: of a text file; found from its content by default.
    """
    ignore, keep, categorical = _several(ignore), _several(keep), _several(categorical)
    gaps = [str(word) for word in _several(na)]
    with source.naming(path):
        text = {"header": header, "separator": separator, "decimal": decimal, "categorical": categorical}
        table = _parse(source.load(Path(path)), path, gaps, encoding, **text)
        if gaps:
            _blank_out(table, gaps)
        ignored, kept, nominal = (locate_all(columns, table.names) for columns in (ignore, keep, categorical))
        for position in nominal:
            _make_nominal(table, position)
        target = _default_label(table, ignored) if label is None else locate(label, table.names)
        y = _classes(table, target, skip_unlabelled)
        X = _attributes(table, ignored | {target}, kept | nominal)
        _note_totals(table, X, y)
    for note in table.notes:
        warnings.warn(f"{path}: {note}", DatascapeWarning, stacklevel=2)
    dataset = Dataset(X, y, source.stem(Path(path)))
    return dataset.take(y.notna().to_numpy()) if y.hasnans else dataset


def read_table(path: str | Path, *, strict: bool = True, **options: Any) -> pd.DataFrame:
    """Any supported file as a table with a header, with no class chosen and no column left out.

    Columns of numbers are float64, others text, and gaps NaN; Parquet keeps its own types. With `strict`, a
    stray word among numbers is an error, except in the first column, which may name the rows. Without it,
    that column is text. `options` are `read`'s separator, decimal, encoding and na.
    """
    with source.naming(path):
        if is_parquet(content := source.load(Path(path))):
            return stored_frame(content)[0]
        options.setdefault("header", True)
        table = _parse(content, path, **options)
        for position, fault in table.faults.items():
            if position not in table.nominal or (strict and position):
                raise DatascapeError(fault.partition("; correct it")[0])
    doubts = [doubt for position, doubt in table.doubts.items() if position not in table.nominal]
    for note in (*table.notes, *doubts):
        warnings.warn(f"{path}: {note}", DatascapeWarning, stacklevel=2)
    frame = assemble(table.names, table.numbers, table.nominal)
    return frame.astype({table.names[position]: object for position in table.nominal}).infer_objects()


def _parse(
    content: bytes, path: str | Path, na: Sequence[str] = (), encoding: str | None = None, **text: Any
) -> Table:
    if is_parquet(content):
        return read_parquet(content)
    content = source.as_text(content, encoding)
    if is_arff(content) or str(path).lower().endswith((".arff", ".arff.gz")):
        return read_arff(content, na)
    return read_delimited(content, na=na, **text)


def _several(given: Columns) -> list[Column]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _blank_out(table: Table, gaps: list[str]) -> None:
    """Make the user's own gaps missing in any format, and -999.0 with -999."""
    table.numbers[np.isin(table.numbers, plain_numbers(pa.array(gaps)))] = np.nan
    for position, column in table.nominal.items():
        table.nominal[position] = column.remove_categories(column.categories.intersection(gaps))


def _spelled(table: Table, position: int, values: pd.Categorical) -> pd.Categorical:
    """A column's numeric categories as text, spelled as in the file."""
    if table.cells is None:
        return values.rename_categories(
            [repr(value).removesuffix(".0") for value in values.categories.tolist()]
        )
    codes, first_rows = np.unique(values.codes, return_index=True)
    return values.rename_categories(table.cells.spell(table.cells.codes[first_rows[codes >= 0], position]))


def _make_nominal(table: Table, position: int) -> None:
    if position not in table.nominal:
        table.nominal[position] = _spelled(table, position, sorted_categorical(table.numbers[:, position]))
    table.declared.add(position)


def _distinct(table: Table, position: int) -> int:
    return int(pd.Series(table.numbers[:, position]).nunique())


def _default_label(table: Table, ignored: set[int]) -> int:
    if table.unclear_label:
        raise DatascapeError(table.unclear_label + _CHOOSE)
    if table.label is not None and table.label not in ignored:
        return table.label
    left = [position for position in range(len(table.names)) if position not in ignored]
    if not left:
        raise DatascapeError("has no column left for the class")
    named = [position for position in left if CLASS_NAME.fullmatch(table.names[position])]
    last = next((position for position in reversed(left) if position not in table.spare), left[-1])
    if not named or last in named or last in table.declared:
        return last
    if last not in table.nominal and (
        _distinct(table, last) > FEW_VALUES or (np.abs(np.modf(table.numbers[:, last])[0]) > 0).any()
    ):
        return named[0]
    table.notes.append(
        f"the class is the last column, {shown(table.names[last])}, although another is named "
        f"{shown(table.names[named[0]])}{_CHOOSE}"
    )
    return last


def _classes(table: Table, position: int, skip_unlabelled: bool) -> pd.Series:
    if len(table.names) == 1:
        raise DatascapeError("has one column, but attributes and a class are needed; is --separator right?")
    name = table.names[position]
    what = f"the class column {shown(name)}"
    labels = table.nominal.get(position)
    if fault := table.faults.get(position):
        if labels is None or position in table.declared:
            raise DatascapeError(fault)
        table.notes.append(f"{fault.partition(';')[0]}, and counts as a class")
    if labels is None:
        labels = sorted_categorical(table.numbers[:, position])
        check_discrete(labels, what, _CHOOSE)
        if (count := len(labels.categories)) > FEW_VALUES or (labels.categories % 1 != 0).any():
            table.notes.append(f"{what} holds {count} different numbers, and may be a quantity{_CHOOSE}")
        labels = _spelled(table, position, labels)
    elif position not in table.declared:
        check_discrete(labels, what, _CHOOSE)
        _note_near_copies(table, position)
    missing = labels.codes < 0
    if missing.all():
        raise DatascapeError(f"{what} is empty{_CHOOSE}")
    if missing.any():
        place = table.place(int(missing.argmax()))
        found = f"{place}: the class {shown(name)} is missing ({missing.sum():,} in all)"
        if not skip_unlabelled:
            raise DatascapeError(f"{found}; fill it in, give --skip-unlabelled, or choose another --label")
        table.notes.append(f"{found}; such rows are left out")
    return pd.Series(labels, name=name)


def _note_totals(table: Table, X: pd.DataFrame, y: pd.Series) -> None:
    """A row of sums may carry no word that says so, only a class of its own."""
    codes = y.array.codes
    if table.cells is None or len(codes) < 4 or codes[-1] in codes[:-1]:
        return
    numbers = X.select_dtypes("number").to_numpy()
    with np.errstate(over="ignore", invalid="ignore"):
        if numbers[-1].any() and np.allclose(numbers[-1], np.nansum(numbers[:-1], axis=0), rtol=1e-3, atol=0):
            table.notes.append(
                f"{table.place(len(codes) - 1)} holds the sums of the rows above, but is used as data"
            )


def _note_near_copies(table: Table, position: int) -> None:
    seen: dict[str, object] = {}
    for category in table.nominal[position].categories.tolist():
        key = "".join(unicodedata.normalize("NFKC", str(category)).casefold().split()).removesuffix(".")
        if (twin := seen.setdefault(key, category)) != category:
            table.notes.append(
                f"{shown(twin)} and {shown(category)} in column {shown(table.names[position])} look alike, "
                "but count as two values"
            )
            return


def _attributes(table: Table, ignored: set[int], kept: set[int]) -> pd.DataFrame:
    for position, reason in table.spare.items():
        if position not in ignored | kept:
            name = shown(table.names[position])
            table.notes.append(f"column {name} {reason} and is left out; --keep {name} keeps it")
    ignored = ignored | (table.spare.keys() - kept)
    positions = [position for position in range(len(table.names)) if position not in ignored]
    if not positions:
        raise DatascapeError("has no attribute beside the class")
    numbers = table.numbers[:, positions]
    infinite = np.isinf(numbers).any(axis=0)
    with np.errstate(invalid="ignore", over="ignore"):
        spans_rows = np.ptp(numbers, axis=0) == len(numbers) - 1
    for index, position in enumerate(positions):
        if position in table.faults:
            raise DatascapeError(table.faults[position])
        if infinite[index] and position not in table.nominal:
            place = table.place(int(np.isinf(numbers[:, index]).argmax()))
            raise DatascapeError(f"{place}: column {shown(table.names[position])} has an infinite value")
        if position in table.doubts:
            table.notes.append(table.doubts[position])
        elif position not in kept and position not in table.declared:
            _note_identifier(table, position, bool(spans_rows[index]))
    nominal = {
        index: table.nominal[position]
        for index, position in enumerate(positions)
        if position in table.nominal
    }
    return assemble([table.names[position] for position in positions], numbers, nominal)


def _note_identifier(table: Table, position: int, spans_rows: bool) -> None:
    """Warn of a column that may only name the rows. It stays, since it may as well be an attribute."""
    rows, name = len(table.numbers), table.names[position]
    values = table.numbers[:, position]
    if position in table.nominal:
        _note_near_copies(table, position)
        count = len(table.nominal[position].categories)
        if count < min(max(rows / 2, FEW_VALUES), max(rows, 4)):
            return
        sign = f"is text with {count:,} different values in {rows:,} rows"
    elif spans_rows and rows > 4 and (np.diff(np.sort(values)) == 1).all():
        sign = "may only number the rows"
    elif (
        IDENTIFIER.fullmatch(name) and not np.modf(values)[0].any() and _distinct(table, position) > rows / 2
    ):
        sign = "looks like an identifier"
    else:
        return
    table.notes.append(
        f"column {shown(name)} {sign}, but is used as an attribute; --ignore {shown(name)} leaves it out"
    )
