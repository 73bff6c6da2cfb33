"""The rows of a sheet in an Excel or OpenDocument workbook, through calamine."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, shown
from datascape.io._limits import MAX_CELLS, check_bytes, check_shape
from datascape.io.dialect import Rows
from datascape.io.raw_table import Column, locate

_SAMPLE_ROWS = 200


def is_workbook(content: bytes) -> bool:
    listed_part = re.search(rb"\[Content_Types\]\.xml|META-INF/manifest\.xml", content[-65536:])
    return content.startswith(b"\xd0\xcf\x11\xe0") or (
        content.startswith(b"PK\x03\x04") and bool(listed_part)
    )


def sheet_rows(content: bytes, sheet: Column | None, decimal: str) -> Rows:
    """The number and the cells of each row, as text, of `sheet` or else of the one sheet with a table."""
    with _opening():
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        if archive:
            _check_size(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        chosen = (
            _only_table(book)
            if sheet is None
            else book.get_sheet_by_index(locate(sheet, book.sheet_names, "sheet"))
        )
        if chosen.start is None:
            raise DatascapeError(f"the sheet {shown(chosen.name)} is empty; choose another with --sheet")
        check_shape(chosen.height, chosen.width)
        if archive:
            _check_formulas(archive, book.sheet_names.index(chosen.name))
        rows = enumerate(_unmerged(chosen, *chosen.start), start=chosen.start[0] + 1)
    return ((number, [_text(cell, decimal) for cell in row]) for number, row in rows)


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except (DatascapeError, KeyboardInterrupt, MemoryError):
        raise
    except PasswordError:
        raise DatascapeError("is a workbook with a password; save it without one") from None
    except BaseException:  # A panic in calamine's Rust is no Exception.
        raise DatascapeError("is a damaged workbook") from None


def _check_size(archive: zipfile.ZipFile) -> None:
    """calamine holds the whole rectangle up to a sheet's farthest value, and aborts where that cannot fit."""

    def column(letters: bytes) -> int:
        return reduce(lambda number, letter: number * 26 + letter - 64, letters, 0)

    check_bytes(sum(member.file_size for member in archive.infolist()))
    for name in filter(re.compile(r"xl/worksheets/[^/]*\.xml").fullmatch, archive.namelist()):
        corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)', archive.open(name).read(4096))
        # The stated corner also counts cells that are only formatted.
        if corner and column(corner[1]) * int(corner[2]) > MAX_CELLS:
            filled = re.findall(rb'<c r="([A-Z]+)(\d+)"[^>/]*><[vif]', archive.read(name)) or [(b"A", b"1")]
            check_shape(max(int(row) for _, row in filled), max(column(letters) for letters, _ in filled))


def _check_formulas(archive: zipfile.ZipFile, sheet: int) -> None:
    """A program that cannot compute formulas saves no value with them, or 0 and a call to compute all."""
    name = f"xl/worksheets/sheet{sheet + 1}.xml"
    if name not in archive.namelist() or b"<f" not in (xml := archive.read(name)):
        return
    formulas = re.findall(rb'<c r="(\w+)"([^>]*)><f\b[^<]*(?:</f>)?(?:<v>([^<]*))?', xml)
    unsaved = [cell for cell, kind, value in formulas if not value and b't="str"' not in kind]
    if {value for *_, value in formulas} == {b"0"} and b'fullCalcOnLoad="1"' in archive.read(
        "xl/workbook.xml"
    ):
        unsaved = [cell for cell, *_ in formulas]
    if unsaved:
        raise DatascapeError(
            f"the formula in {unsaved[0].decode()} has no saved value ({len(unsaved):,} in all); "
            "open the workbook in a spreadsheet program, and save it"
        )


def _unmerged(sheet: CalamineSheet, top: int, left: int) -> list[list]:
    """The rows, with the value of cells that are merged downwards in each of them."""
    rows = sheet.to_python()
    for (first, column), (last, right) in sheet.merged_cell_ranges or ():
        if column == right and first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return rows


def _only_table(book: CalamineWorkbook) -> CalamineSheet:
    visible = [facts.name for facts in book.sheets_metadata if facts.visible == SheetVisibleEnum.Visible]
    filled = [sheet for sheet in map(book.get_sheet_by_name, visible) if sheet.start is not None]
    tables = [sheet for sheet in filled if _holds_table(sheet)] or filled
    if len(tables) != 1:
        found, names = ("several", [sheet.name for sheet in tables]) if tables else ("no", book.sheet_names)
        raise DatascapeError(
            f"has {found} sheets that may hold the table; choose one of {listed(names, 12)} with --sheet"
        )
    return tables[0]


def _holds_table(sheet: CalamineSheet) -> bool:
    """Unlike notes, a table has a column of numbers, or of values that repeat."""
    rows = [row for row in sheet.to_python(nrows=_SAMPLE_ROWS) if len(row) - row.count("") > 1][1:]
    for column in zip(*rows, strict=True):
        cells = [cell for cell in column if cell != ""]
        numbers = sum(isinstance(cell, int | float) for cell in cells)
        if len(cells) > 1 and (numbers > len(cells) / 2 or len(set(cells)) <= len(cells) / 2):
            return True
    return False


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, datetime.timedelta):
        cell = cell.total_seconds()
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    # With exactly three decimals, the mark could pass for one of thousands.
    return (text + "0" * (text[-4:-3] == "." and text[-3:].isdigit())).replace(".", decimal)
