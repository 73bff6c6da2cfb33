"""Scoring learners on data sets, all on the same splits."""

from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.evaluation.aggregation import Aggregator
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.scores import Scores
from datascape.io.dataset import Dataset
from datascape.learners.registry import LearnerSpec


def evaluate(
    datasets: Iterable[Dataset],
    learners: Sequence[LearnerSpec],
    protocol: Protocol,
    metrics: Sequence[str] = ("accuracy",),
    seed: int = 0,
) -> pd.DataFrame:
    """A row per data set, learner, repeat and fold, with a column per metric, made on one core.

    A fit that fails has NaN scores and its reason in `error`. No score depends on which other
    data sets or learners are in the call. Leave-one-out gives one row, from all its predictions.
    """
    engine = _lasting_worker() if any(spec.isolated for spec in learners) else Engine(jobs=0)
    return score_learners(engine, datasets, learners, protocol, metrics, seed).scores


def evaluate_split(
    dataset: Dataset,
    train_rows: Any,
    test_rows: Any,
    learners: Sequence[LearnerSpec],
    metrics: Sequence[str] = ("accuracy",),
    seed: int = 0,
) -> pd.DataFrame:
    """Like `evaluate` for one split, given as positions or boolean masks. Its protocol is "reserved"."""
    train, test = _positions(dataset, train_rows, "training"), _positions(dataset, test_rows, "test")
    if np.isin(test, train).any():
        raise DatascapeError(
            f"{dataset.name}: row {test[np.isin(test, train)][0]} is both a training and a test row"
        )
    return evaluate([dataset], learners, Protocol("reserved", splitter=[(train, test)]), metrics, seed)


def score_learners(
    engine: Engine,
    datasets: Iterable[Dataset],
    learners: Sequence[LearnerSpec],
    protocol: Protocol,
    metrics: Any = ("accuracy",),
    seed: int = 0,
    skip: Container[tuple[str, str]] = (),
) -> Scores:
    """`evaluate` on any engine, with the time of each fit. `metrics` is whatever `as_metrics` takes.

    `skip` has the names of a data set and a learner for each pair that is not to be fitted.
    """
    aggregator = Aggregator(learners, metrics, protocol, seed, skip)
    if not (engine.jobs or engine.progress):  # one data set in memory at a time
        return aggregator.run(
            engine, chain.from_iterable(chain.from_iterable(map(aggregator.plan, datasets)))
        )
    # The data sets take turns, so that the pace so far foretells the time left.
    datasets = list(datasets)
    folds = (dataset.name for dataset in datasets for _ in protocol.splits(dataset, seed))
    total = sum((name, spec.name) not in skip for name in folds for spec in learners)
    turns = chain.from_iterable(zip_longest(*map(aggregator.plan, datasets), fillvalue=()))
    return aggregator.run(engine, chain.from_iterable(turns), total)


@cache
def _lasting_worker() -> Engine:
    """One for the whole process, since a job of the workflow may evaluate a thousand times."""
    return Engine(jobs=1)


def _positions(dataset: Dataset, rows: Any, part: str) -> np.ndarray:
    try:
        positions = np.arange(len(dataset))[np.asarray(rows)] if len(rows) else np.empty(0)
    except IndexError as error:
        raise DatascapeError(f"{dataset.name}: the {part} rows do not fit the data set: {error}") from error
    if len(positions) == 0:
        raise DatascapeError(f"{dataset.name}: there are no {part} rows")
    return positions
