"""Folds as files for a learner in another language, and its predictions read back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, shown
from datascape.evaluation.aggregation import Aggregator
from datascape.evaluation.protocols import Protocol, Split
from datascape.evaluation.scorers import Metric, rate
from datascape.evaluation.scores import SCORE_KEYS, Scores
from datascape.io import dialect, source
from datascape.io.cells import QUOTED
from datascape.io.dataset import Dataset
from datascape.io.numbers import read_numbers
from datascape.io.writing import FORMATS, write
from datascape.learners.fitting import Predictions
from datascape.learners.folds import Fold
from datascape.learners.registry import LearnerSpec


def fold_name(dataset: Dataset, split: Split, folds: int) -> str:
    return f"{dataset.name}-fold{split.fold + 1:0{len(str(folds))}}"


def with_structure_columns(dataset: Dataset) -> Dataset:
    """With the columns of its groups and time put back, before the attributes."""
    if dataset.spare is None:
        return dataset
    names = [name for found in dataset.findings if found.kind in ("groups", "time") for name in found.columns]
    columns = dataset.spare.loc[:, dataset.spare.columns.isin(names)]
    dates = columns.select_dtypes("datetime").astype(str).astype("category")
    return replace(dataset, X=columns.assign(**dict(dates.items())).join(dataset.X))


def predicted_scores(
    spec: LearnerSpec, datasets: Sequence[Dataset], protocol: Protocol, metrics: Sequence[Metric], seed: int
) -> Scores:
    """Of the predictions in the spec's folder, each beside the test file that `split` wrote."""
    assert spec.folder
    if protocol.repeats > 1 or protocol.splitter is not None or any(each.needs_model for each in metrics):
        raise DatascapeError(f"{spec.folder}: predictions go with `split`'s folds, and metrics need no model")
    rows, aggregator = [], Aggregator([], metrics, protocol, seed)
    for dataset in datasets:
        whole, table = aggregator.encoded(dataset), with_structure_columns(dataset)
        for split in protocol.splits(dataset, seed):
            stem = spec.folder / fold_name(dataset, split, protocol.folds)
            _check_fold(table.take(split.test), stem)
            fold, path = whole.with_rows(split.train, split.test), Path(f"{stem}-predictions.csv")
            with source.naming(path):
                predictions = _predictions(path, fold)
                for metric in filter(lambda each: each.lacks(predictions), metrics):  # noqa: B023
                    raise DatascapeError(f"{metric.name} needs a column of probabilities for each class")
            keys = dataset.name, spec.name, protocol.name, 0, split.fold
            rows.append(dict(zip(SCORE_KEYS, keys, strict=True)) | rate(metrics, fold, predictions))
    timing = {"seconds": np.nan, "reused": True, "tuned": "", "given": "", "calibrated": False}
    return Scores(pd.DataFrame(rows).assign(error=pd.Series([""])[:0], **timing), frozenset())


def _check_fold(test: Dataset, stem: Path) -> None:
    """Predictions of other rows would score all the same, but pair with no rival's."""
    given = next(filter(Path.is_file, (Path(f"{stem}-test.{suffix}") for suffix in FORMATS)), None)
    if given is None:
        raise DatascapeError(f"{stem}-test.csv: no such file; `datascape split` writes it")
    with TemporaryDirectory() as scratch:
        write(test, wanted := Path(scratch, given.name))
        if wanted.read_bytes().splitlines() != given.read_bytes().splitlines():
            raise DatascapeError(
                f"{given} is not this benchmark's fold; give `split` the same data, --folds, --max-rows "
                "and --random-state"
            )


def _keys(cells: Sequence[str]) -> Iterator[object]:
    """Other languages write 1.0 for 1, and TRUE for True."""
    for cell, number in zip(cells, read_numbers(cells)[0], strict=True):
        yield number if number == number else cell.title() if cell.lower() in ("true", "false") else cell


def _predictions(path: Path, fold: Fold) -> Predictions:
    lines = dialect.split(source.as_text(source.load(path)))[0]
    header, *rows = [[cell.replace(QUOTED, "").strip() for cell in row] for _, row in lines] or [[]]
    if "prediction" not in header:
        raise DatascapeError("its first line must name a column 'prediction'")
    if len(rows) != len(fold.truth) or any(len(row) < len(header) for row in rows):
        raise DatascapeError(f"it needs {len(fold.truth):,} whole rows, as the test file has")
    # From the right, since R writes no name above its row numbers.
    columns = list(zip(*(row[-len(header) :] for row in rows), strict=True))
    labels = [str(label) for label in (fold.labels if fold.texts is None else fold.texts)]
    code = {key: at for at, key in enumerate(_keys(labels))} | {label: at for at, label in enumerate(labels)}
    cells = columns[header.index("prediction")]
    classes = [code.get(cell, code.get(key)) for cell, key in zip(cells, _keys(cells), strict=True)]
    if None in classes:
        raise DatascapeError(f"{shown(cells[classes.index(None)])} is none of the classes {listing(labels)}")
    named = {code.get(name, code.get(key)): at for at, (name, key) in enumerate(zip(header, _keys(header)))}  # noqa: B905
    if not named.keys() - {None}:
        return Predictions(np.array(classes))
    probabilities = np.zeros((len(rows), len(labels)))
    for label in named.keys() - {None}:
        probabilities[:, label] = read_numbers(columns[named[label]])[0]
    if not (probabilities.min() >= 0 and (np.abs(probabilities.sum(axis=1) - 1) <= 0.01).all()):
        raise DatascapeError("the columns named after classes must be probabilities that add up to 1")
    return Predictions(np.array(classes), probabilities)
