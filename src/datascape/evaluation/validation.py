"""Scoring learners on data sets, all on the same splits."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.streams import derive_seed
from datascape.evaluation.metrics import NEED_PROBABILITIES, parse_metrics, score
from datascape.evaluation.protocols import Protocol, Split
from datascape.io.dataset import Dataset
from datascape.learners.building import one_line
from datascape.learners.fitting import Fold, Learner, Predictions
from datascape.learners.registry import LearnerSpec
from datascape.learners.table import Schema, Table


def evaluate(
    datasets: Iterable[Dataset],
    learners: Sequence[LearnerSpec],
    protocol: Protocol,
    metrics: Sequence[str] = ("accuracy",),
    seed: int = 0,
) -> pd.DataFrame:
    """A row per data set, learner, repeat and fold, with a column per metric.

    A fit that fails has NaN scores and its reason in `error`. No score depends on which other
    data sets or learners are in the call. Leave-one-out gives one row, from all its predictions.
    """
    scorer = _Scorer(learners, metrics, seed)
    with scorer.running():
        for dataset in datasets:
            table = encode(dataset)
            if "kfold" in protocol.name:
                scorer.note_rare_class(dataset.name, table, protocol.folds)
            splits = protocol.splits(table.classes, seed, dataset.name)
            scorer.add(dataset.name, table, protocol.name, splits, protocol.pooled)
    return scorer.scores()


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
    scorer = _Scorer(learners, metrics, seed)
    with scorer.running():
        scorer.add(dataset.name, encode(dataset), "reserved", [Split(0, 0, train, test)], pooled=False)
    return scorer.scores()


def encode(dataset: Dataset) -> Table:
    """The data set as arrays. Classes keep their declared order, without those that have no row."""
    schema = Schema.of(dataset.X)
    present, classes = np.unique(dataset.y.cat.codes.to_numpy(), return_inverse=True)
    return Table(schema.encode(dataset.X), schema.levels, classes.astype(np.int64), len(present))


def _positions(dataset: Dataset, rows: Any, part: str) -> np.ndarray:
    try:
        positions = np.arange(len(dataset))[np.asarray(rows)] if len(rows) else np.empty(0)
    except IndexError as error:
        raise DatascapeError(f"{dataset.name}: the {part} rows do not fit the data set: {error}") from error
    if len(positions) == 0:
        raise DatascapeError(f"{dataset.name}: there are no {part} rows")
    return positions


@cache
def _thread_pools(targets: tuple[str, ...]) -> ThreadpoolController:
    """The search for pools is slow, and only importing another learner can load a new one."""
    return ThreadpoolController()


class _Scorer:
    """Collects rows of scores, and says once at the end what went wrong on the way."""

    def __init__(self, specs: Sequence[LearnerSpec], metrics: Sequence[str], seed: int) -> None:
        for name, count in Counter(spec.name for spec in specs).items():
            if count > 1:
                raise DatascapeError(f"learner {name!r} is listed {count} times")
        self._learners = [Learner(spec) for spec in specs]
        self._metrics = parse_metrics(metrics)
        self._seed = seed
        self._rows: list[tuple[Any, ...]] = []
        self._rare: list[str] = []
        self._troubles: dict[tuple[str, str], list[str]] = {}

    @contextmanager
    def running(self) -> Iterator[None]:
        pools = _thread_pools(tuple(learner.spec.target for learner in self._learners))
        # Parameters were checked when the learners were built.
        with pools.limit(limits=1), config_context(skip_parameter_validation=True):
            yield

    def note_rare_class(self, name: str, table: Table, folds: int) -> None:
        if len(table.classes) and np.bincount(table.classes).min() < folds:
            self._rare.append(name)

    def add(self, name: str, table: Table, protocol: str, splits: Iterable[Split], pooled: bool) -> None:
        places, truths = [], []
        outcomes: list[list[Predictions | str]] = [[] for _ in self._learners]
        for split in splits:
            fold = Fold(table, split.train, split.test)
            places.append((split.repeat, split.fold))
            truths.append(fold.test.classes)
            for learner, own in zip(self._learners, outcomes, strict=True):
                own.append(self._attempt(learner, fold, name, split))
        if pooled:
            places, truths, outcomes = [(0, 0)], [np.concatenate(truths)], [[_pool(own)] for own in outcomes]
        for learner, own in zip(self._learners, outcomes, strict=True):
            for place, truth, outcome in zip(places, truths, own, strict=True):
                if isinstance(outcome, str):
                    results = [*[np.nan] * len(self._metrics), outcome]
                else:
                    results = [*score(self._metrics, truth, *outcome), None]
                self._rows.append((name, learner.spec.name, protocol, *place, *results))

    def _attempt(self, learner: Learner, fold: Fold, dataset: str, split: Split) -> Predictions | str:
        name = learner.spec.name
        seed = derive_seed(self._seed, "fit", dataset, name, split.repeat, split.fold)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                predictions = learner.predict(fold, seed, not NEED_PROBABILITIES.isdisjoint(self._metrics))
                if not np.isfinite(predictions.scores).all():
                    raise ValueError("the classifier's probabilities or scores are not all finite")
            except Exception as error:
                self._troubles.setdefault((name, "failed"), []).append(f"{dataset}: {one_line(error)}")
                return one_line(error)
        if caught:
            first = caught[0]
            trouble = "stopped before converging" if first.category is ConvergenceWarning else "warned"
            message = str(first.message).strip().partition("\n")[0]
            self._troubles.setdefault((name, trouble), []).append(f"{dataset}: {message}")
        return predictions

    def scores(self) -> pd.DataFrame:
        notes = [
            f"{name} {trouble} in {len(cases)} fit(s), first on {cases[0]}"
            for (name, trouble), cases in self._troubles.items()
        ]
        if self._rare:
            names = ", ".join(self._rare[:5]) + (f" and {len(self._rare) - 5} more" if self._rare[5:] else "")
            notes.append(
                f"{names}: a class has fewer rows than there are folds, so some folds test none of it"
            )
        for note in notes:
            warnings.warn(note, DatascapeWarning, stacklevel=3)
        types = {"dataset": "str", "learner": "str", "protocol": "str", "repeat": "int64", "fold": "int64"}
        types |= {**dict.fromkeys(self._metrics, "float64"), "error": "str"}
        return pd.DataFrame(self._rows, columns=list(types)).astype(types)


def _pool(outcomes: list[Predictions | str]) -> Predictions | str:
    """All the predictions as one, or the first failure: a score of only some rows would mislead."""
    for outcome in outcomes:
        if isinstance(outcome, str):
            return outcome
    return Predictions(*map(np.concatenate, zip(*outcomes, strict=True)))
