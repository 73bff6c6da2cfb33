"""What the commands that read users' data sets share: options, and the files that arguments name."""

import argparse
import glob
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from datascape._utils.errors import DatascapeError
from datascape.io import source

if TYPE_CHECKING:
    from datascape.io.dataset import Dataset

# Files that lie beside data sets and share their suffixes.
_NOT_DATA = re.compile(r"(?i)[.~].*|(readme|licen[cs]e|requirements)\b.*|.*\.names\.txt")


def whole_number(least: int, most: int = 2**32 - 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"\d{1,10}", text) or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return parse


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading",
        "COL is a column's name, its number from 1, `first` or `last`. COLS is a,b,c; or repeat the option.",
    )
    group.add_argument(
        "--label", metavar="COL", help="the class (default: KEEL's @outputs, else the last column)"
    )
    for option, purpose in (
        ("--ignore", "leave these columns out"),
        ("--keep", "keep these columns, although they look like identifiers or dates"),
        ("--categorical", "take these columns as nominal, whatever they hold"),
    ):
        group.add_argument(option, metavar="COLS", action="append", default=[], help=purpose)
    group.add_argument(
        "--na", metavar="WORD", action="append", default=[], help="one more spelling of a missing value"
    )
    group.add_argument("--skip-unlabelled", action="store_true", help="leave out rows that have no class")
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether a row names the columns (default: detected)",
    )
    group.add_argument(
        "--separator", metavar="CHAR", help="one character, `tab` or `space` (default: detected)"
    )
    group.add_argument("--decimal", metavar="MARK", choices=(".", ","), help="`.` or `,` (default: detected)")
    group.add_argument(
        "--encoding", metavar="NAME", help="such as cp1251 (default: UTF-8, UTF-16 or Western)"
    )


def read_with_options(path: Path, arguments: argparse.Namespace) -> "Dataset":
    from datascape.io.reading import read

    # Each of `read`'s keywords is an option of the same name.
    return read(
        path, arguments.label, **{name: getattr(arguments, name) for name in read.__kwdefaults__ or ()}
    )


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


def _holds_data(path: Path) -> bool:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in source.SUFFIXES or _NOT_DATA.fullmatch(path.name) or path.is_dir():
        return False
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
