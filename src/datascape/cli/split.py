"""`datascape split`: stratified folds, or each class against the rest."""

import argparse
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from datascape._utils.errors import DatascapeError
from datascape.cli import report
from datascape.cli._inputs import add_reading_options, read_with_options, whole_number
from datascape.io.source import WORKBOOK_SUFFIXES, naming

if TYPE_CHECKING:
    from datascape.io.dataset import Dataset

MAX_PARTS = 10_000
_FORMATS = dict.fromkeys((".csv", ".tsv", *WORKBOOK_SUFFIXES), "csv") | {
    ".parquet": "parquet",
    ".pq": "parquet",
}

# By the end of its file's name, a function that makes a part, so that only one is in memory at a time.
Parts = dict[str, Callable[[], "Dataset"]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The files have the class last, and their names are printed."
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="ARFF, KEEL, CSV, TSV, Orange, Parquet or a workbook"
    )
    how = parser.add_mutually_exclusive_group(required=True)
    how.add_argument(
        "--folds",
        metavar="K",
        type=whole_number(2, MAX_PARTS),
        help="a training and a test file for each of K folds",
    )
    how.add_argument("--per-class", action="store_true", help="a file for each class against the rest")
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="the folder to write to"
    )
    parser.add_argument(
        "--format",
        choices=("csv", "arff", "parquet"),
        help="(default: CSV for CSV and workbooks, Parquet for Parquet, else ARFF)",
    )
    parser.add_argument(
        "--random-state", metavar="N", type=whole_number(0), default=0, help="seeds the folds (default: 0)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace files that are already there")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from datascape.io.writing import write

    dataset = read_with_options(arguments.file, arguments)
    with naming(arguments.file):
        parts = _folds(dataset, arguments) if arguments.folds else _classes(dataset)
    suffix = Path(arguments.file.name.lower().removesuffix(".gz")).suffix
    suffix = arguments.format or _FORMATS.get(suffix, "arff")
    files = {arguments.output / f"{dataset.name}-{part}.{suffix}": make for part, make in parts.items()}
    taken = [path for path in files if os.path.lexists(path)]
    if taken and not arguments.overwrite:
        raise DatascapeError(
            f"{taken[0]}: already exists; choose another folder, or replace it with --overwrite"
        )
    for path, make in files.items():
        write(make(), path)
        print(path)
    return 0


def _folds(dataset: "Dataset", arguments: argparse.Namespace) -> Parts:
    import numpy as np

    from datascape._utils.messages import listed
    from datascape.evaluation.protocols import Protocol

    count = arguments.folds
    if count > len(dataset):
        raise DatascapeError(
            f"{count} folds cannot be cut from {len(dataset):,} rows; choose from 2 to that number"
        )
    tests = [split.test for split in Protocol(folds=count).splits(dataset, arguments.random_state)]
    sizes = dataset.y.value_counts(sort=False)
    if dataset.y.nunique() == 1:
        report("warning", f"{arguments.file}: every row has the same class; choose the class with --label")
    if rare := sizes.index[sizes.between(1, count - 1)].tolist():
        report(
            "warning",
            f"{arguments.file}: some test files lack the classes with under {count} rows: {listed(rare)}",
        )

    def part(fold: int, test: bool) -> "Dataset":
        return dataset.take(np.isin(np.arange(len(dataset)), tests[fold], invert=not test))

    return {
        f"fold{fold + 1:0{len(str(count))}}-{role}": partial(part, fold, role == "test")
        for fold in range(count)
        for role in ("train", "test")
    }


def _classes(dataset: "Dataset") -> Parts:
    from datascape.datasets.splits import against_the_rest

    classes = dataset.y.cat.remove_unused_categories().cat.categories
    if not 2 <= len(classes) <= MAX_PARTS:
        raise DatascapeError(f"--per-class needs 2 to {MAX_PARTS:,} classes, but there are {len(classes):,}")
    names = [re.sub(r"[^\w+-]+", "_", str(label))[:40] for label in classes]
    # Some file systems do not tell case apart.
    if len({name.casefold() for name in names}) < len(names):
        names = [f"{number}-{name}" for number, name in enumerate(names, start=1)]
    return {
        f"{name}-vs-rest": partial(against_the_rest, dataset, label)
        for name, label in zip(names, classes, strict=True)
    }
