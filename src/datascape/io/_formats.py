"""Which format a file has, and the table in it."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from datascape._utils.errors import DatascapeError
from datascape.io import dialect, source
from datascape.io._parquet import is_parquet, read_parquet
from datascape.io._raw_table import Column, Table
from datascape.io._workbook import is_workbook, sheet_rows
from datascape.io.arff import is_arff, read_arff
from datascape.io.cells import collect
from datascape.io.delimited import read_cells
from datascape.io.numbers import plain_numbers


def parse(
    content: bytes,
    path: str | Path,
    *,
    read_as: str | None = None,
    sheet: Column | None = None,
    lines: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    na: Collection[str] = (),
    categorical: Collection[Column] = (),
) -> Table:
    if read_as not in (None, *source.TEXT_FORMATS):
        raise DatascapeError(f"can be read as {', '.join(source.TEXT_FORMATS)}, but not as {read_as!r}")
    if decimal not in (None, ".", ","):
        raise DatascapeError(f"the decimal mark must be '.' or ',', not {decimal!r}")
    wanted = _line_filter("1-" if lines is None else str(lines))
    options: dict[str, Any] = {
        "decimal": decimal,
        "na": na,
        "categorical": categorical,
        "exact": lines is not None,
    }
    options["orange"] = read_as and read_as == "orange"
    if is_workbook(content):
        rows = sheet_rows(content, sheet, decimal or ".")
        table = read_cells(collect(row for row in rows if wanted(row[0])), header=header, **options)
    elif is_parquet(content) and not read_as:
        table = read_parquet(content)
    elif _is_arff(content := source.as_text(content, encoding, certain=bool(read_as)), path, read_as):
        table = read_arff(content, na)
    else:
        if lines is not None:
            content = b"\n".join(line * wanted(at) for at, line in enumerate(content.split(b"\n"), start=1))
        rows, separator = dialect.split(content, separator)
        if header is None and dialect.has_quoted_header(content, separator):
            header = True
        table = read_cells(collect(rows), separator=separator, header=header, **options)
    if lines is not None and table.cells is None:
        raise DatascapeError("--lines is for delimited text and workbooks")
    if na:
        _blank_out(table, list(na))
    return table


def _is_arff(text: bytes, path: str | Path, read_as: str | None) -> bool:
    return (
        read_as == "arff" if read_as else is_arff(text) or str(path).lower().endswith((".arff", ".arff.gz"))
    )


def _line_filter(lines: str) -> Callable[[int], bool]:
    """From "3,5-40,50-", whether a line is among those."""
    found = [re.fullmatch(r" *(\d{1,9})(-)?(\d{1,9})? *", part) for part in lines.split(",")]
    spans = [(int(span[1]), int(span[3] or (10**9 if span[2] else span[1]))) for span in found if span]
    if len(spans) < len(found) or not all(0 < first <= last for first, last in spans):
        raise DatascapeError(f"--lines takes numbers from 1 and ranges, such as 3,5-40 or 3-, not {lines!r}")
    return lambda line: any(first <= line <= last for first, last in spans)


def _blank_out(table: Table, gaps: list[str]) -> None:
    """Make the user's own gaps missing in any format, and -999.0 with -999."""
    table.numbers[np.isin(table.numbers, plain_numbers(pa.array(gaps)))] = np.nan
    for position, column in table.nominal.items():
        table.nominal[position] = column.remove_categories(column.categories.intersection(gaps))
