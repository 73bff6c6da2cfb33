"""A folder of generated sets or recipes, with its index."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import refuse_input, write_text
from datascape.io.dataset import Dataset
from datascape.io.spreadsheet import csv_table
from datascape.io.writing import write

INDEX = "index.csv"
SET_FILE = re.compile(r"set-\d+\.(csv|arff)")
RECIPE_FILE = re.compile(r"recipe-\d+\.(json|png)")


def _earlier_output(folder: Path, kind: re.Pattern[str]) -> list[Path]:
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    return [file for file in files if file.name == INDEX or kind.fullmatch(file.name)]


def check_folder(folder: Path, overwrite: bool, kind: re.Pattern[str] = SET_FILE) -> None:
    """Refuse a place where writing would fail or destroy earlier output. Call it before a long search."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise DatascapeError(f"{nearest} is a file, not a folder")
    for file in _earlier_output(folder, kind):
        refuse_input(file)
        if not overwrite:
            raise DatascapeError(f"{file} exists; choose another folder, or overwrite it (--overwrite)")


def write_sets(
    folder: Path, datasets: Sequence[Dataset], index: pd.DataFrame, overwrite: bool
) -> pd.DataFrame:
    """One CSV a set, or ARFF where there are nominal attributes to declare. Returns the index with `file`."""
    digits = max(3, len(str(len(datasets))))
    writers = {
        f"set-{number:0{digits}}.{'arff' if dataset.nominal.any() else 'csv'}": partial(write, dataset)
        for number, dataset in enumerate(datasets, start=1)
    }
    listed = index.assign(file=list(writers))[["file", *index.columns]]
    write_indexed(folder, listed, writers, overwrite)
    return listed


def write_indexed(
    folder: Path,
    index: pd.DataFrame,
    writers: Mapping[str, Callable[[Path], object]],
    overwrite: bool,
    kind: re.Pattern[str] = SET_FILE,
) -> None:
    """Write each file by its name, in place of any earlier files of that `kind`."""
    check_folder(folder, overwrite, kind)
    earlier = _earlier_output(folder, kind)
    # The index goes first and comes back last, so that it never lists files it does not describe.
    if folder / INDEX in earlier:
        (folder / INDEX).unlink()
    for name, writer in writers.items():
        writer(folder / name)
    for file in earlier:
        if file.name not in writers:
            file.unlink(missing_ok=True)
    write_text(csv_table(index), folder / INDEX)
