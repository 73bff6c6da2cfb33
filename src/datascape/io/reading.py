"""Reading a data set, or any table, from a file of a supported format."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape.io import _roles, screening, source
from datascape.io._class_column import classes, default_label
from datascape.io._conforming import conform, extra_columns
from datascape.io._formats import Format, parse
from datascape.io.columns import as_nominal, type_frame
from datascape.io.dataset import Dataset, from_table
from datascape.io.raw_table import Column, RawTable, locate, locate_all, several
from datascape.io.stored import is_parquet, read_parquet

Columns = Column | Iterable[Column]


def read(
    path: str | Path,
    label: Column | None = None,
    *,
    group: Column | None = None,
    time: Column | None = None,
    independent: bool = False,
    ignore: Columns = (),
    keep: Columns = (),
    categorical: Columns = (),
    na: str | Iterable[str] = (),
    skip_unlabelled: bool = False,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: Column | None = None,
    lines: str | None = None,
    read_as: str | None = None,
    date_format: str | None = None,
    screen: bool = True,
) -> Dataset:
    """Read a CSV, ARFF, KEEL, Orange, JSON, LIBSVM or Parquet file or a workbook, also if it is compressed.

    A column or a sheet is given by its name or its index.

    label: the class. By default it is the one that the file marks, else the last column.
    group: the column that names each row's unit, such as its patient, whose rows a split keeps together.
    time: the column of dates or numbers whose order a split follows.
    independent: assert that the rows are independent, so that no tool looks for groups, copies or order.
    ignore: columns to leave out.
    keep: columns that stay attributes, as they are, although they look like ids, dates, codes or leaks.
        A date counts in seconds.
    categorical: columns that are nominal, whatever they hold.
    na: more spellings of a missing value.
    skip_unlabelled: leave out rows with no class, which are otherwise an error.
    header, separator, decimal, encoding: of a text file; found from its content by default.
    sheet: of a workbook in which several hold a table; or the file of a ZIP archive.
    lines: all that hold the table and its header, such as "3,5-40" or "3-".
    read_as: "csv", "orange", "arff", "json" or "libsvm", whatever the content suggests.
    date_format: of the dates that are kept or give the time, such as "%d/%m/%Y".
    screen: if false, values are taken as written, and only dates and text that names the rows are left out.
    """
    ignore, keep, categorical = (
        several("ignore", ignore),
        several("keep", keep),
        several("categorical", categorical),
    )
    for argument, column in (("label", label), ("group", group), ("time", time), ("sheet", sheet)):
        if column is not None and several(argument, column) != [column]:
            raise DatascapeError(f"{argument} takes one name or index, not {column!r}")
    if not isinstance(date_format, str | None):
        raise DatascapeError(f"date_format must be text, such as '%d/%m/%Y', not {date_format!r}")
    if not isinstance(path, str | os.PathLike):
        raise DatascapeError(f"path must name a file, but is a {type(path).__name__}")
    said = Format(read_as, sheet, lines, header, separator, decimal, encoding, na, categorical)
    with source.naming(path):
        table = parse(source.load(Path(path)), path, said)
        had_header = table.header is not None
        ignored, kept, nominal = (locate_all(columns, table.names) for columns in (ignore, keep, categorical))
        table.nominal |= {position: as_nominal(table, position) for position in nominal}
        table.declared |= nominal
        table.spare = {position: why for position, why in table.spare.items() if position not in nominal}
        if not (screen := screen and not table.ours):
            table.header = None
        screening.set_names_aside(table, nominal | ignored)
        structure = {"groups": group, "time": time}
        taken = {locate(column, table.names) for column in structure.values() if column is not None}
        table.label = default_label(table, ignored | taken) if label is None else locate(label, table.names)
        found = _roles.respell(table, table.label) if screen and table.label not in table.spare else []
        y = classes(table, table.label, skip_unlabelled)
        if table.cells and lines is None:
            y = _without_totals(table, table.label, y)
        dataset = from_table(
            table,
            y,
            found,
            kept | nominal,
            structure,
            independent,
            screen=screen,
            name=source.stem(Path(path)),
            ignored=ignored,
            date_format=date_format,
        )
    for note in table.notes:
        warn(f"{path}: {note}")
    literal = [table.names[position] for position in nominal if table.names[position] in dataset.X]
    options = {
        "na": said.na,
        "decimal": decimal,
        "header": had_header if table.cells else None,
        "categorical": literal,
    }
    dataset = replace(dataset, formats={**dataset.formats, "file": options, "label": table.label})
    return dataset.take(y.notna().to_numpy()) if y.hasnans else dataset


def read_like(rows: Any, like: Dataset, **options: Any) -> pd.DataFrame:
    """New rows, from a file or a frame, with the columns of `like.X` and read as those were.

    Columns are matched by name, or by position where the rows have no header; others, such as the class,
    are passed over. `options` are `read`'s read_as, sheet, lines, header, separator, decimal and encoding.
    """
    return read_with_extras(rows, like, (), **options)[0]


def read_with_extras(
    rows: Any, like: Dataset, names: Sequence[Any], **options: Any
) -> tuple[pd.DataFrame, dict[Any, pd.Categorical]]:
    """What `read_like` gives, and by name the class and these other columns, as far as the rows have them."""
    said = Format(**{**like.formats.get("file", {}), **options})
    if not isinstance(rows, str | os.PathLike):
        return conform(table := type_frame(rows), like, said.na), extra_columns(table, like, names)
    with source.naming(path := Path(rows)):
        table = parse(source.load(path), path, said)
        for note in table.notes:
            warn(f"{path}: {note}")
        return conform(table, like), extra_columns(table, like, names)


def read_as_written(path: str | Path, **options: Any) -> pd.DataFrame:
    """Every column of a file, by `Dataset.lines`: text as it was typed, or the values that the format holds.

    `options` are `read`'s; those that do not say how the file is laid out are passed over.
    """
    said = Format(**{each.name: options[each.name] for each in fields(Format) if each.name in options})
    with source.naming(path):
        table = parse(source.load(Path(path)), path, said)
    if table.cells:
        words = pd.DataFrame(dict(enumerate(map(table.cells.spell, table.cells.codes.T))))
        return words.set_axis(table.names, axis=1).set_axis(table.lines)
    return (table.frame(range(len(table.names))) if table.given is None else table.given).set_axis(
        table.lines
    )


def read_table(path: str | Path, header: bool | None = None, **options: Any) -> pd.DataFrame:
    """Any supported file as a table with a header. A column with a word among its numbers is text.

    `options` are `read`'s read_as, sheet, lines, separator, decimal, encoding and na.
    """
    with source.naming(path):
        if is_parquet(content := source.load(Path(path))) and not options.get("read_as"):
            return read_parquet(content)[0]
        table = parse(content, path, Format(header=header is not False, **options))
        for position in table.faults.keys() - table.nominal.keys():
            raise DatascapeError(table.faults[position].partition("; correct it")[0])
    for note in (*table.notes, *(table.doubts[at] for at in table.doubts.keys() - table.nominal.keys())):
        warn(f"{path}: {note}")
    frame = table.frame(range(len(table.names)))
    return frame.astype({table.names[position]: object for position in table.nominal}).infer_objects()


def _without_totals(table: RawTable, label: int, y: pd.Series) -> pd.Series:
    """A row of sums may carry no word that says so, only a class of its own. It loses that class."""
    codes = y.array.codes
    if len(codes) < 4 or codes[-1] < 0 or codes[-1] in codes[:-1]:
        return y
    numbers = np.delete(table.numbers, [*table.nominal, *table.spare, label], axis=1)
    with np.errstate(over="ignore", invalid="ignore"):
        sums = np.nansum(numbers[:-1], axis=0)
        if not (numbers[-1].any() and np.allclose(numbers[-1], sums, rtol=1e-3, atol=0)):
            return y
    table.notes.append(
        f"{table.place(-1)} holds the sums of the rows above and is left out; --lines can keep it"
    )
    return y.cat.remove_categories([y.iloc[-1]])
