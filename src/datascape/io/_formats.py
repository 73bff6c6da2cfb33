"""Which format a file has, and the table in it."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from datascape._utils.errors import DatascapeError
from datascape.io import _orange, dialect, source
from datascape.io._layout import find_table
from datascape.io._raw_table import Column, RawTable, distinct_names, locate_all
from datascape.io._workbook import is_workbook, sheet_rows
from datascape.io.arff import is_arff, read_arff
from datascape.io.cells import Cells, collect
from datascape.io.columns import Meanings, type_cells, type_frame
from datascape.io.numbers import plain_numbers
from datascape.io.stored import is_parquet, read_parquet


@dataclass
class Format:
    """What the user says of a file, as `read` describes it."""

    read_as: str | None = None
    sheet: Column | None = None
    lines: str | None = None
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    na: Collection[str] = ()
    categorical: Collection[Column] = ()


def parse(content: bytes, path: str | Path, said: Format) -> RawTable:
    if said.read_as not in (None, *source.TEXT_FORMATS):
        raise DatascapeError(f"can be read as {', '.join(source.TEXT_FORMATS)}, but not as {said.read_as!r}")
    if said.decimal not in (None, ".", ","):
        raise DatascapeError(f"the decimal mark must be '.' or ',', not {said.decimal!r}")
    wanted = _line_filter("1-" if said.lines is None else str(said.lines))
    if is_workbook(content):
        rows = sheet_rows(content, said.sheet, said.decimal or ".")
        table = _among_cells(collect(row for row in rows if wanted(row[0])), said, said.header, ",")
    elif is_parquet(content) and not said.read_as:
        frame, ours = read_parquet(content)
        table = type_frame(frame, np.arange(1, len(frame) + 1))
        table.names, table.label = distinct_names(list(map(str, frame))), frame.shape[1] - 1 if ours else None
    elif _is_arff(content := source.as_text(content, said.encoding, bool(said.read_as)), path, said.read_as):
        table = read_arff(content, said.na)
    else:
        if said.lines is not None:
            content = b"\n".join(line * wanted(at) for at, line in enumerate(content.split(b"\n"), start=1))
        rows, separator = dialect.split(content, said.separator)
        quoted = said.header is None and dialect.has_quoted_header(content, separator)
        table = _among_cells(collect(rows), said, quoted or said.header, separator)
    if said.lines is not None and table.cells is None:
        raise DatascapeError("--lines is for delimited text and workbooks")
    if said.na:
        _blank_out(table, list(said.na))
    return table


def _among_cells(cells: Cells, said: Format, header: bool | None, separator: str) -> RawTable:
    """Find the table in delimited text or a sheet, and the type of each column."""
    declarations: dict[str, _orange.Declaration] = {}
    if said.read_as != "csv" and header is not False:
        cells, declarations = _orange.take_header_rows(cells, certain=said.read_as == "orange")
    meanings = Meanings(cells, [*said.na, *_orange.MISSING] if declarations else said.na)
    header = bool(declarations) or header
    written, body, notes = find_table(cells, meanings.number, meanings.missing, header, bool(said.lines))
    given = written or [""] * body.codes.shape[1]
    if said.read_as != "csv" and not declarations:
        given, declarations = _orange.take_prefixes(given)
    declared = {position: declarations[name] for position, name in enumerate(given) if name in declarations}
    table = RawTable(distinct_names(given), np.empty(0), {}, body.lines, body, written and given, notes=notes)
    literal = {position for position in declared if declared[position].kind in ("d", "s")}
    literal |= locate_all(said.categorical, table.names)
    type_cells(table, body, meanings, literal, said.decimal, separator)
    _orange.apply(table, declared)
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


def _blank_out(table: RawTable, na: list[str]) -> None:
    """Make the user's own spellings missing in any format, and -999.0 with -999."""
    table.numbers[np.isin(table.numbers, plain_numbers(pa.array(na)))] = np.nan
    for position, column in table.nominal.items():
        table.nominal[position] = column.remove_categories(column.categories.intersection(na))
