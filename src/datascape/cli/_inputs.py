"""What the commands that read users' data sets share: their options."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from datascape.io.dataset import Dataset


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
