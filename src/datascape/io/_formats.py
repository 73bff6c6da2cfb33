"""Which format a file has, and the table in it."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed
from datascape.io import _orange, dialect, source
from datascape.io._layout import find_table
from datascape.io._limits import check_bytes
from datascape.io._values import blank_out
from datascape.io._workbook import is_workbook, sheet_rows
from datascape.io.arff import is_arff, read_arff
from datascape.io.cells import Cells, collect
from datascape.io.columns import Meanings, type_cells, type_frame
from datascape.io.folders import is_data_name
from datascape.io.frames import as_array
from datascape.io.raw_table import Column, RawTable, distinct_names, locate, locate_all
from datascape.io.stored import is_parquet, read_parquet

_LIBSVM = rb"(?:[+-]?[\d.]+(?:[ \t]+\d+:[-+.\deE]+)?\s*\n)*+[+-]?[\d.]+(?:[ \t]+\d+:[-+.\deE]+){2,}\s"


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
    na: Any = ()
    categorical: Collection[Column] = ()

    def __post_init__(self) -> None:
        several = isinstance(self.na, Iterable) and not isinstance(self.na, str)
        words = list(self.na) if several else [self.na]
        expected = {
            "na": (all(isinstance(word, str | Real) for word in words), "words or numbers"),
            "read_as": (
                self.read_as in (None, *source.TEXT_FORMATS),
                f"one of {listed(source.TEXT_FORMATS)}",
            ),
            "decimal": (self.decimal in (None, ".", ","), "'.' or ','"),
            "header": (isinstance(self.header, bool | None), "True, False or None"),
            "separator": (isinstance(self.separator, str | None), "one character, 'tab' or 'space'"),
            "encoding": (isinstance(self.encoding, str | None), "a name such as 'cp1251'"),
        }
        for argument, (right, what) in expected.items():
            if not right:
                raise DatascapeError(f"{argument} must be {what}, not {getattr(self, argument)!r}")
        self.na = [str(word) for word in words]


def parse(content: bytes, path: str | Path, said: Format) -> RawTable:
    if content.startswith(b"PK\x03\x04") and not is_workbook(content):
        path, content = _unzipped(content, said.sheet)
        said = replace(said, sheet=None)
    wanted = _line_filter("1-" if said.lines is None else str(said.lines))
    if is_workbook(content):
        rows = sheet_rows(content, said.sheet, said.decimal or ".")
        table = _among_cells(collect(row for row in rows if wanted(row[0])), said, said.header, ",")
    elif is_parquet(content) and not said.read_as:
        frame, ours = read_parquet(content)
        table = _from_frame(frame)
        table.ours, table.label = ours, frame.shape[1] - 1 if ours else None
    else:
        text = source.as_text(content, said.encoding, certain=bool(said.read_as))
        table = _from_text(text, said.read_as or _text_format(text, path), said, wanted)
    if said.lines is not None and table.cells is None:
        raise DatascapeError("--lines is for delimited text and workbooks")
    if said.na:
        blank_out(table, said.na)
    return table


def _unzipped(content: bytes, member: Column | None) -> tuple[str, bytes]:
    """The name and content of `member`, or else of the archive's one data file."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        files = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        tables = [name for name in files if is_data_name(Path(name).name)] or files
        if member is None and len(tables) != 1:
            raise DatascapeError(
                f"holds {len(tables)} files; choose one of {listed(tables, 12)} with --sheet"
            )
        name = tables[0] if member is None else files[locate(member, files, "file")]
        check_bytes(archive.getinfo(name).file_size)
        return name, archive.read(name)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise DatascapeError(f"is a damaged or locked ZIP archive or workbook: {error}") from None


def _text_format(text: bytes, path: str | Path) -> str:
    if is_arff(text) or source.suffix(Path(path)) == ".arff":
        return "arff"
    # Also below a comment, which JSON then refuses: cut at their commas, the records would pass for a table.
    if re.match(rb'\s*+((#|//|```).*\s*+)*+(\[\s*)?\{\s*"', text):
        return "json"
    return "libsvm" if re.match(_LIBSVM, text) or source.suffix(Path(path)) in (".libsvm", ".svm") else ""


def _from_text(text: bytes, form: str, said: Format, wanted: Callable[[int], bool]) -> RawTable:
    if form == "arff":
        return read_arff(text, said.na)
    if form in ("json", "libsvm"):
        try:
            return _from_frame(_json(text) if form == "json" else _libsvm(text))
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            raise DatascapeError(f"cannot be read as {form.upper()}: {str(error).splitlines()[0]}") from None
    if said.lines is not None:
        text = b"\n".join(line * wanted(at) for at, line in enumerate(text.split(b"\n"), start=1))
    rows, separator = dialect.split(text, said.separator)
    quoted = said.header is None and dialect.has_quoted_header(text, separator)
    return _among_cells(collect(rows), said, quoted or said.header, separator)


def _json(text: bytes) -> pd.DataFrame:
    """A list of records, or a record a line."""
    if text.lstrip().startswith(b"["):
        return pd.json_normalize(json.loads(text))
    records = [json.loads(line) for line in text.splitlines() if line.strip()]
    return pd.json_normalize(records)


def _libsvm(text: bytes) -> pd.DataFrame:
    from sklearn.datasets import load_svmlight_file

    X, y = load_svmlight_file(io.BytesIO(text))
    return pd.DataFrame(
        np.column_stack([as_array(X), y]), columns=[*(f"x{at + 1}" for at in range(X.shape[1])), "class"]
    )


def _from_frame(frame: pd.DataFrame) -> RawTable:
    return type_frame(frame, np.arange(1, len(frame) + 1))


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
    table = RawTable(distinct_names(given), np.empty(0), {}, body.lines, body, notes=notes)
    table.header = written and given
    literal = {position for position in declared if declared[position].kind in ("d", "s")}
    literal |= locate_all(said.categorical, table.names)
    type_cells(table, body, meanings, literal, said.decimal, separator)
    _orange.apply(table, declared)
    return table


def _line_filter(lines: str) -> Callable[[int], bool]:
    """From "3,5-40,50-", whether a line is among those."""
    found = [re.fullmatch(r" *(\d{1,9})(-)?(\d{1,9})? *", part) for part in lines.split(",")]
    spans = [(int(span[1]), int(span[3] or (10**9 if span[2] else span[1]))) for span in found if span]
    if len(spans) < len(found) or not all(0 < first <= last for first, last in spans):
        raise DatascapeError(f"--lines takes numbers from 1 and ranges, such as 3,5-40 or 3-, not {lines!r}")
    return lambda line: any(first <= line <= last for first, last in spans)
