"""What the commands that read users' data sets share: their options."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datascape.io.source import TEXT_FORMATS

if TYPE_CHECKING:
    from datascape.io.dataset import Dataset


def whole_number(least: int, most: int = 2**32 - 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"\d{1,10}", text) or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return parse


def file_ending(suffix: str) -> Callable[[str], Path]:
    def parse(text: str) -> Path:
        if not text.lower().endswith(suffix):
            raise argparse.ArgumentTypeError(f"must end in {suffix}, not {text!r}")
        return Path(text)

    return parse


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading",
        "COL is a column's name, its number from 1, `first` or `last`. COLS is a,b,c; or repeat the option.",
    )
    group.add_argument(
        "--label",
        metavar="COL",
        help="the class (default: the one that the file marks, else the last column)",
    )
    group.add_argument(
        "--group",
        metavar="COL",
        help="names each row's unit, such as its patient; a split keeps a unit's rows together",
    )
    group.add_argument("--time", metavar="COL", help="holds dates or numbers whose order a split follows")
    group.add_argument(
        "--independent",
        action="store_true",
        help="the rows are independent: look for no groups, copies or order",
    )
    for option, purpose in (
        ("--ignore", "leave these columns out"),
        (
            "--keep",
            "keep these, although they look like ids, dates, codes or leaks; dates count in seconds",
        ),
        ("--categorical", "take these columns as nominal, whatever they hold"),
    ):
        group.add_argument(option, metavar="COLS", action="append", default=[], help=purpose)
    group.add_argument("--skip-unlabelled", action="store_true", help="leave out rows that have no class")
    group.add_argument("--date-format", metavar="FORM", help="of dates, such as %%d/%%m/%%Y")
    add_format_options(group)


def add_format_options(group: argparse._ActionsContainer) -> None:
    """The options that say how any table is laid out in its file."""
    group.add_argument(
        "--sheet", metavar="NAME", help="a workbook's sheet or a ZIP's file, by name or number from 1"
    )
    group.add_argument(
        "--lines",
        metavar="3,5-40",
        help="the lines of the table and its header; 3- runs to the end (default: detected)",
    )
    group.add_argument("--read-as", choices=TEXT_FORMATS, help="the format (default: detected)")
    group.add_argument(
        "--na", metavar="WORD", action="append", default=[], help="one more spelling of a missing value"
    )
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


def format_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """What `add_format_options` parsed, as keywords of `read_table`."""
    names = ("sheet", "lines", "read_as", "na", "header", "separator", "decimal", "encoding")
    return {name: getattr(arguments, name) for name in names}


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Those of `add_reading_options` that were given, as keywords of `read`, which have the same names."""
    from datascape.io.reading import read

    defaults = {"label": None, **(read.__kwdefaults__ or {})}
    given = {name: getattr(arguments, name, default) for name, default in defaults.items()}
    return {name: value for name, value in given.items() if value not in (defaults[name], [])}


def read_with_options(path: Path, arguments: argparse.Namespace) -> "Dataset":
    from datascape.io.reading import read

    return read(path, **reading_options(arguments))
