"""Collections of real data sets: rows of the catalogue, or a folder.

The Snakefile reads them, so this module imports no pandas.
"""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from urllib.parse import urlsplit

from datascape._utils.checksums import file_checksum
from datascape._utils.errors import DatascapeError
from datascape._utils.template import TEMPLATE
from datascape.datasets.mirrors import locate
from datascape.io.folders import data_files, dataset_names
from datascape.io.source import read_text

CATALOGUE = TEMPLATE / "config" / "datasets.tsv"
_REQUIRED = ("name", "collection", "family", "source", "checksum")
_STRUCTURES = r"|independent|(group|time):.+|copies|(copies\+)?(blocks|time)"
_FREE_TEXT = ("notes", "remarks")


@dataclass(frozen=True)
class Entry:
    """A problem, and where its file comes from.

    `source` is a URL, an absolute path or `package/path/to/file`, and `checksum` the file's SHA-256.
    Near copies share a `family`. `label`, `ignore` and `categorical` name columns, as in `read`. `positive`
    is a class to set against the rest. An entry with a reason in `left_out` is taken only when asked for.
    `structure` is what ties its rows together, for the reason in `structure_reason`: "independent",
    "group:COLUMN", "time:COLUMN", "copies", "blocks", "time", "copies+blocks" or "copies+time". If empty,
    the tools look. `also_in` names, between commas, more collections that hold it.
    """

    name: str
    collection: str
    family: str
    source: str
    checksum: str
    label: str = ""
    ignore: str = ""
    positive: str = ""
    left_out: str = ""
    structure: str = ""
    structure_reason: str = ""
    categorical: str = ""
    also_in: str = ""
    licence: str = ""

    @property
    def collections(self) -> list[str]:
        return [self.collection, *self.also_in.replace(",", " ").split()]

    @property
    def mirrored(self) -> str:
        """Its file's place in a mirror, and among the downloads."""
        if self.collection == "dcol":
            return f"uci/{self.name}.dat"
        return f"{self.collection}/{self.name}{Path(urlsplit(self.source).path).suffix}"


def collection_entries(
    collection: str | Path, catalogue: str | Path = CATALOGUE, others: Sequence[str] = ()
) -> dict[str, Entry]:
    """By name, the catalogue's rows of a collection, or else the data files in a folder of that name.

    `others` are collections that the caller knows, for the message if it is neither.
    """
    rows = load_catalogue(catalogue)
    if entries := {entry.name: entry for entry in rows if collection in entry.collections}:
        return entries
    folder = Path(collection).expanduser()
    if not (str(collection) and folder.is_dir()):
        known = ", ".join(dict.fromkeys([*named_collections(rows), *others]))
        raise DatascapeError(f"{str(collection)!r} is neither a folder nor one of {known}")
    names = dataset_names(data_files(str(folder)))
    # A name that is a whole path, since its stem is taken, must still do as a file's name.
    found = (_own_file(path, Path(name).name, str(collection)) for path, name in names.items())
    return {entry.name: entry for entry in found}


def named_collections(entries: Sequence[Entry]) -> list[str]:
    """The entries' own collections, and then those that they are also in."""
    names = [entry.collection for entry in entries]
    return list(dict.fromkeys(names + [name for entry in entries for name in entry.collections]))


def _own_file(path: Path, name: str, collection: str) -> Entry:
    try:
        return Entry(name, collection, name, str(path.absolute()), file_checksum(path))
    except OSError as error:
        raise DatascapeError(f"{path}: cannot be read: {error.strerror}") from None


def load_catalogue(path: str | Path) -> list[Entry]:
    """The rows of a tab-separated file. Lines that start with # are comments."""
    columns: list[str] = []
    entries: list[Entry] = []
    taken: set[tuple[str, str]] = set()
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if not line.strip() or line.lstrip('" ').startswith("#"):
            continue
        try:
            cells = [cell.strip() for cell in next(csv.reader([line.rstrip()], delimiter="\t"))]
            if not columns:
                columns = _columns(cells)
                continue
            entry = _entry(columns, cells, Path(path).absolute().parent)
            if not taken.isdisjoint(places := {(name, entry.name) for name in entry.collections}):
                raise DatascapeError(f"the name {entry.name!r} is already taken")
            taken |= places
            entries.append(entry)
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


def _entry(columns: list[str], cells: list[str], folder: Path) -> Entry:
    if len(cells) > len(columns):
        raise DatascapeError(f"{len(cells)} values, but the header has {len(columns)} columns")
    values = {column: cell for column, cell in zip(columns, cells, strict=False) if column not in _FREE_TEXT}
    for column in _REQUIRED:
        if not values.get(column):
            raise DatascapeError(f"the {column} is missing; values are separated by tabs")
    if values["source"].startswith((".", "~", "file://")):
        values["source"] = str(folder / locate(values["source"]))
    entry = Entry(**values | {"checksum": values["checksum"].lower()})
    for name in (entry.name, *entry.collections):
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.+-]*", name):
            raise DatascapeError(f"the name {name!r} may hold only letters, digits and _ . + -")
    if not re.fullmatch(r"[0-9a-f]{64}", entry.checksum):
        raise DatascapeError("the checksum must be a SHA-256 of 64 hexadecimal digits")
    if not re.fullmatch(_STRUCTURES, entry.structure):
        raise DatascapeError(
            f"unknown structure {entry.structure!r}; choose from independent, group:COLUMN, time:COLUMN, "
            "copies, blocks, time, copies+blocks, copies+time"
        )
    return entry
