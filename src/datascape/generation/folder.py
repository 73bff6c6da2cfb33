"""A folder of generated sets with its index."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import refuse_input, write_text
from datascape.io.dataset import Dataset
from datascape.io.spreadsheet import csv_table
from datascape.io.writing import write

INDEX = "index.csv"
_SET_FILE = re.compile(r"set-\d+\.(csv|arff)")


def _earlier_output(folder: Path) -> list[Path]:
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    return [file for file in files if file.name == INDEX or _SET_FILE.fullmatch(file.name)]


def check_folder(folder: Path, overwrite: bool) -> None:
    """Refuse a place where writing would fail or destroy earlier output. Call it before a long search."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise DatascapeError(f"{nearest} is a file, not a folder")
    for file in _earlier_output(folder):
        refuse_input(file)
        if not overwrite:
            raise DatascapeError(
                f"{file} exists; choose another folder, or ask to overwrite it (--overwrite)"
            )


def write_sets(
    folder: Path, index: pd.DataFrame, datasets: Sequence[Dataset], overwrite: bool
) -> pd.DataFrame:
    """One CSV a set, or ARFF where there are nominal attributes to declare. Returns the index with `file`."""
    check_folder(folder, overwrite)
    earlier = _earlier_output(folder)
    digits = max(3, len(str(len(datasets))))
    names = [
        f"set-{number:0{digits}}.{'arff' if dataset.nominal.any() else 'csv'}"
        for number, dataset in enumerate(datasets, start=1)
    ]
    # The index goes first and comes back last, so that it never lists files it does not describe.
    if folder / INDEX in earlier:
        (folder / INDEX).unlink()
    for name, dataset in zip(names, datasets, strict=True):
        write(dataset, folder / name)
    for file in earlier:
        if file.name not in names:
            file.unlink(missing_ok=True)
    listed = index.assign(file=names)[["file", *index.columns]]
    write_text(csv_table(listed), folder / INDEX)
    return listed
