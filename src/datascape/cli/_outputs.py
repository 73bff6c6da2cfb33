"""The one guard on what any command writes."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from datascape._utils.files import protecting, refuse_input
from datascape.io.folders import data_files

_OUTPUTS = ("plot", "output", "table")
_RUN_FILES = ("*.parquet", "collections.csv", "provenance.json", "measures/*", "projection/*", "data/*/*")


def _inputs(arguments: argparse.Namespace) -> Iterator[Path]:
    """The files that any argument but an output stands for."""
    for name, given in vars(arguments).items():
        for value in given if isinstance(given, list) else [given]:
            if name in _OUTPUTS or not isinstance(value, str | Path):
                continue
            # The command itself will say what is wrong with an argument.
            with suppress(OSError, ValueError):
                if Path(value, "masks.parquet").is_file():
                    yield from (file for pattern in _RUN_FILES for file in Path(value).glob(pattern))
                # Elsewhere a word such as `pima` or `ucipp` may name a folder by chance.
                elif isinstance(value, Path) or name == "files":
                    yield from data_files(str(value))
                else:
                    yield Path(value)


@contextmanager
def guarding(arguments: argparse.Namespace) -> Iterator[None]:
    """No output replaces an input. A bad name is refused before the long work, if it is known by then."""
    outputs = [Path(value) for name in _OUTPUTS if (value := getattr(arguments, name, None))]
    with protecting(_inputs(arguments) if outputs else ()):
        for path in outputs:
            refuse_input(path)
        if getattr(arguments, "plot", None):
            from datascape.plots.style import figure_format

            figure_format(arguments.plot)
        yield
