"""`datascape split`: the folds of `benchmark`, or each class against the rest."""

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
from datascape.cli._results import add_shared
from datascape.io import source

if TYPE_CHECKING:
    from datascape.io.dataset import Dataset

MAX_PARTS = 10_000
_FORMATS = {".arff": "arff", ".dat": "arff", ".tab": "arff", ".parquet": "parquet", ".pq": "parquet"}

# By the stem of its file's name, a function that makes a part, so that only one is in memory at a time.
Parts = dict[str, Callable[[], "Dataset"]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The same file, K, --random-state and --max-rows give the folds of `datascape benchmark`. "
        "The files have the class last and ? for a missing value, and their names are printed."
    )
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a data file, a folder of them, or a collection"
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
        help="(default: ARFF for ARFF, KEEL and Orange, Parquet for Parquet, else CSV)",
    )
    parser.add_argument(
        "--max-rows",
        metavar="N",
        type=whole_number(0),
        help="cut folds from a sample of a larger file; 0 keeps all rows (default: 2000)",
    )
    add_shared(parser, "mirror", "random-state", "overwrite")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from datascape.io.writing import write
    from datascape.toolkit.loading import load_all

    files: dict[Path, Callable[[], Dataset]] = {}
    read, is_one = partial(read_with_options, arguments=arguments), os.path.isfile(arguments.file)  # noqa: PTH113
    suffix = arguments.format or _FORMATS.get(source.suffix(arguments.file), "csv")
    for dataset in (
        [read(arguments.file)] if is_one else load_all(str(arguments.file), arguments.mirror, read)
    ):
        with source.naming(where := arguments.file if is_one else dataset.name):
            parts = _folds(dataset, arguments, where) if arguments.folds else _classes(dataset)
        files |= {arguments.output / f"{name}.{suffix}": make for name, make in parts.items()}
    taken = [path for path in files if os.path.lexists(path)]
    if taken and not arguments.overwrite:
        raise DatascapeError(
            f"{taken[0]}: already exists; choose another folder, or replace it with --overwrite"
        )
    for path, make in files.items():
        write(make(), path)
        print(path)


def _folds(dataset: "Dataset", arguments: argparse.Namespace, where: object) -> Parts:
    from datascape._utils.messages import listed
    from datascape.datasets.structure import with_structure
    from datascape.evaluation.protocols import MAX_ROWS, Protocol
    from datascape.toolkit.benchmark.exchange import fold_name, with_structure_columns

    def warn(message: str) -> None:
        report("warning", f"{where}: {message}")

    count, seed, known = arguments.folds, arguments.random_state, len(dataset.findings)
    protocol, cap = Protocol(folds=count), MAX_ROWS if arguments.max_rows is None else arguments.max_rows
    dataset = protocol.capped(with_structure(dataset), cap or None, seed)
    for finding in dataset.findings[known:]:
        warn(finding.message)
    if dataset.sampled_from:
        warn(
            f"the files hold {len(dataset):,} of its {dataset.sampled_from:,} rows, the sample that "
            "`benchmark` uses; --max-rows 0 keeps all, in both commands"
        )
    if count > len(dataset):
        raise DatascapeError(
            f"{count} folds cannot be cut from {len(dataset):,} rows; choose from 2 to that number"
        )
    splits = list(protocol.splits(dataset, seed))
    if len(splits) < count:
        raise DatascapeError(
            f"its groups or times allow {len(splits)} folds, not {count}; "
            f"`benchmark` would use {protocol.describe(dataset)}"
        )
    sizes = dataset.y.value_counts(sort=False)
    if dataset.y.nunique() == 1:
        warn("every row has the same class; choose the class with --label")
    if rare := sizes.index[sizes.between(1, count - 1)].tolist():
        warn(f"some test files lack the classes with under {count} rows: {listed(rare)}")
    table = with_structure_columns(dataset)
    if added := table.X.columns.difference(dataset.X.columns).tolist():
        warn(f"the files keep {listed(added)} for inner splits, but not to train on")
    return {
        f"{fold_name(dataset, split, count)}-{role}": partial(table.take, rows)
        for split in splits
        for role, rows in (("train", split.train), ("test", split.test))
    }


def _classes(dataset: "Dataset") -> Parts:
    from datascape.datasets.splits import against_the_rest
    from datascape.toolkit.benchmark.exchange import with_structure_columns

    dataset = with_structure_columns(dataset)
    classes = dataset.y.cat.remove_unused_categories().cat.categories
    if not 2 <= len(classes) <= MAX_PARTS:
        raise DatascapeError(f"--per-class needs 2 to {MAX_PARTS:,} classes, but there are {len(classes):,}")
    names = [re.sub(r"[^\w+-]+", "_", str(label))[:40] for label in classes]
    # Some file systems do not tell case apart.
    if len({name.casefold() for name in names}) < len(names):
        names = [f"{number}-{name}" for number, name in enumerate(names, start=1)]
    return {
        f"{dataset.name}-{name}-vs-rest": partial(against_the_rest, dataset, label)
        for name, label in zip(names, classes, strict=True)
    }
