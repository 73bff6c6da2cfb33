"""The list of real data sets. The Snakefile reads it, so this module imports no pandas."""

import csv
import re
from dataclasses import dataclass, fields
from pathlib import Path

from datascape._utils.errors import DatascapeError

COLLECTIONS = ("packaged", "dcol")
_REQUIRED = ("name", "collection", "family", "source", "checksum")
_FREE_TEXT = ("notes", "remarks")


@dataclass(frozen=True)
class Entry:
    """A two-class problem, and where its file comes from.

    `source` is a URL ("dcol") or `package/path/to/file` ("packaged"), and `checksum` the file's SHA-256.
    Near copies share a `family`. `label` and `ignore` name a column, as in `read`. If the file has more
    than two classes, `positive` is set against the rest.
    """

    name: str
    collection: str
    family: str
    source: str
    checksum: str
    label: str = ""
    ignore: str = ""
    positive: str = ""


def load_catalogue(path: str | Path) -> dict[str, Entry]:
    """The entries of a tab-separated file, by name. Lines that start with # are comments."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise DatascapeError(f"{path}: cannot be read: {error.strerror}") from None
    encoding = "utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    columns: list[str] = []
    entries: dict[str, Entry] = {}
    for number, line in enumerate(content.decode(encoding, errors="replace").splitlines(), start=1):
        if not line.strip() or line.lstrip('" ').startswith("#"):
            continue
        try:
            cells = [cell.strip() for cell in next(csv.reader([line.rstrip()], delimiter="\t"))]
            if not columns:
                columns = _columns(cells)
                continue
            entry = _entry(columns, cells)
            if entries.setdefault(entry.name, entry) is not entry:
                raise DatascapeError(f"the name {entry.name!r} is already taken")
        except (DatascapeError, csv.Error) as error:
            raise DatascapeError(f"{path}: line {number}: {error}") from None
    if not entries:
        raise DatascapeError(f"{path}: lists no data set")
    return entries


def _columns(cells: list[str]) -> list[str]:
    known = [*(field.name for field in fields(Entry)), *_FREE_TEXT]
    columns = [cell.lower() for cell in cells]
    if not set(_REQUIRED) <= set(columns) <= set(known) or len(set(columns)) < len(columns):
        raise DatascapeError(
            f"the header must name, between tabs, {', '.join(_REQUIRED)}, "
            f"and may add {', '.join(known[len(_REQUIRED) :])}"
        )
    return columns


def _entry(columns: list[str], cells: list[str]) -> Entry:
    if len(cells) > len(columns):
        raise DatascapeError(f"{len(cells)} values, but the header has {len(columns)} columns")
    values = {column: cell for column, cell in zip(columns, cells, strict=False) if column not in _FREE_TEXT}
    for column in _REQUIRED:
        if not values.get(column):
            raise DatascapeError(f"the {column} is missing; values are separated by tabs")
    entry = Entry(**values | {"checksum": values["checksum"].lower()})
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", entry.name):
        raise DatascapeError(f"the name {entry.name!r} may hold only letters, digits and _ . -")
    if entry.collection not in COLLECTIONS:
        raise DatascapeError(f"the collection must be {' or '.join(COLLECTIONS)}, not {entry.collection!r}")
    if not re.fullmatch(r"[0-9a-f]{64}", entry.checksum):
        raise DatascapeError("the checksum must be a SHA-256 of 64 hexadecimal digits")
    return entry
