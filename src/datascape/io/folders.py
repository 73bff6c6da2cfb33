"""The data files that a folder or a pattern stands for, and their names."""

import glob
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape.io import source

TESTBED = "testbed.json"
# Files that lie beside data sets and share their suffixes.
_NOT_DATA = re.compile(r"(?i)[.~].*|(readme|licen[cs]e|requirements)\b.*|.*\.names\.txt")


def is_testbed(source: object) -> bool:
    """Whether it is a folder that `datascape testbed` wrote, which lists problems and holds no data."""
    return isinstance(source, str | Path) and bool(glob.glob(TESTBED, root_dir=source))  # noqa: PTH207


def data_files(argument: str) -> list[Path]:
    """The file itself, the data files directly in a folder, or the matches of a pattern such as *.csv."""
    path = Path(argument)
    try:
        if not path.is_dir():
            matches = [] if path.exists() else sorted(glob.glob(argument))  # noqa: PTH207
            return [Path(match) for match in matches] or [path]
        files = sorted(filter(_holds_data, path.iterdir()))
    except OSError as error:
        raise DatascapeError(f"{path}: cannot be read: {error.strerror}") from None
    if not files:
        raise DatascapeError(f"{path}: no file in this folder ends in {', '.join(source.SUFFIXES)}")
    return files


def is_data_name(name: str) -> bool:
    return source.suffix(Path(name)) in source.SUFFIXES and not _NOT_DATA.fullmatch(name)


def _holds_data(path: Path) -> bool:
    if not is_data_name(path.name) or path.is_dir():
        return False
    if path.name in ("scores.parquet", "joined.parquet", "times.csv") and path.with_name("fits").is_dir():
        return False  # `datascape benchmark` wrote it
    if path.name != "index.csv":
        return True
    # `datascape generate` lists its data sets in this file.
    with path.open("rb") as file:
        return b"file" not in file.readline(4096).strip().split(b",")


def dataset_names(paths: Sequence[Path]) -> dict[Path, str]:
    """A name for each distinct file: its stem, or its path where stems clash."""
    stems = {path: source.stem(path) for path in paths}
    counts = Counter(stems.values())
    names = {path: stem if counts[stem] == 1 else str(path) for path, stem in stems.items()}
    # A file's name need not be valid Unicode, but the output must.
    return {path: name.encode(errors="replace").decode() for path, name in names.items()}
