"""Reading a data set, or any table, from a file of a supported format."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import shown, warn
from datascape.io import screening, source
from datascape.io._class_column import classes, default_label
from datascape.io._formats import Format, parse
from datascape.io._raw_table import Column, RawTable, locate, locate_all
from datascape.io.columns import as_nominal
from datascape.io.dataset import Dataset
from datascape.io.stored import is_parquet, read_parquet

Columns = Column | Iterable[Column]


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
    sheet: Column | None = None,
    lines: str | None = None,
    read_as: str | None = None,
    date_format: str | None = None,
) -> Dataset:
    """Read an ARFF, KEEL, CSV, TSV, Orange or Parquet file or a workbook. Its content tells the format.

    A column or a sheet is given by its name or its index.

    label: the class. By default it is the one that the file marks, else the last column.
    ignore: columns to leave out.
    keep: columns to keep although they look like identifiers or dates. A date counts in seconds.
    categorical: columns that are nominal, whatever they hold.
    na: more spellings of a missing value.
    skip_unlabelled: leave out rows with no class, which are otherwise an error.
    header, separator, decimal, encoding: of a text file; found from its content by default.
    sheet: of a workbook in which several hold a table.
    lines: all that hold the table and its header, such as "3,5-40" or "3-".
    read_as: "csv", "orange" or "arff", whatever the content suggests.
    date_format: of the dates that are kept, such as "%d/%m/%Y".
    """
    ignore, keep, categorical = _several(ignore), _several(keep), _several(categorical)
    with source.naming(path):
        missing = [str(word) for word in _several(na)]
        said = Format(read_as, sheet, lines, header, separator, decimal, encoding, missing, categorical)
        table = parse(source.load(Path(path)), path, said)
        ignored, kept, nominal = (locate_all(columns, table.names) for columns in (ignore, keep, categorical))
        table.nominal |= {position: as_nominal(table, position) for position in nominal}
        table.declared |= nominal
        screening.set_names_aside(table, nominal | ignored)
        target = default_label(table, ignored) if label is None else locate(label, table.names)
        y = classes(table, target, skip_unlabelled)
        positions = _attributes(table, target, ignored, kept | nominal)
        X = screening.attributes(table, positions, kept - nominal, date_format)
        _note_totals(table, X, y)
    for note in table.notes:
        warn(f"{path}: {note}")
    dataset = Dataset(X, y, source.stem(Path(path)), lines=table.lines)
    return dataset.take(y.notna().to_numpy()) if y.hasnans else dataset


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


def _several(given: Columns) -> list[Column]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _attributes(table: RawTable, target: int, ignored: set[int], kept: set[int]) -> list[int]:
    spare = table.spare.keys() - ignored - kept - {target}
    for position in sorted(spare):
        name, was_last = shown(table.names[position]), target < position == len(table.names) - 1
        effect = f", and the class is {shown(table.names[target])}" * was_last
        table.notes.append(
            f"column {name} {table.spare[position]} and is left out{effect}; --keep {name} keeps it"
        )
    if positions := sorted(set(range(len(table.names))) - ignored - spare - {target}):
        return positions
    raise DatascapeError("has no attribute beside the class" + "; --keep keeps ids and dates" * bool(spare))


def _note_totals(table: RawTable, X: pd.DataFrame, y: pd.Series) -> None:
    """A row of sums may carry no word that says so, only a class of its own."""
    codes = y.array.codes
    if table.cells is None or len(codes) < 4 or codes[-1] in codes[:-1]:
        return
    numbers = X.select_dtypes("number").to_numpy()
    with np.errstate(over="ignore", invalid="ignore"):
        if numbers[-1].any() and np.allclose(numbers[-1], np.nansum(numbers[:-1], axis=0), rtol=1e-3, atol=0):
            table.notes.append(
                f"{table.place(len(codes) - 1)} holds the sums of the rows above, but is used as data; "
                "--lines can leave it out"
            )
