"""Turning data sets into fits, and their outcomes into tables whose order the engine has no say in."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.messages import listing
from datascape._utils.streams import derive_seed
from datascape.evaluation.engine import Engine
from datascape.evaluation.fits import Fit, FitSpec, Outcome
from datascape.evaluation.merging import SCORE_KEYS
from datascape.evaluation.protocols import Split
from datascape.evaluation.scorers import as_metrics, check_metrics, rate
from datascape.io.dataset import Dataset
from datascape.learners.fitting import Predictions
from datascape.learners.folds import Fold
from datascape.learners.registry import LearnerSpec
from datascape.learners.table import Table, encode

# What the installed pandas takes for text. Before version 3, "str" would spell a gap as "None".
_TEXT = pd.Series([""]).dtype


class Problem(NamedTuple):
    position: int
    name: str
    table: Table
    frame: pd.DataFrame | None
    labels: np.ndarray | None

    def fold(self, train: np.ndarray, test: np.ndarray) -> Fold:
        return Fold(self.table, train, test, self.frame, self.labels)


class _Place(NamedTuple):
    """Of a row in the tables, which are sorted by it."""

    problem: int
    learner: int
    repeat: int
    fold: int
    dataset: str


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`scores` has a column for each metric, and `error`. `times` has the same rows."""

    scores: pd.DataFrame
    _timings: list[tuple[float, bool, str]]

    @cached_property
    def times(self) -> pd.DataFrame:
        """The `seconds` of each fit, whether it was `reused`, and the parameters that were `tuned`."""
        timings = pd.DataFrame(self._timings, columns=["seconds", "reused", "tuned"])
        return self.scores[SCORE_KEYS].join(timings)


class Aggregator:
    """Collects rows of scores, and says once at the end what went wrong on the way.

    If `pooled`, all of a learner's predictions for a data set make one row.
    """

    def __init__(
        self, specs: Sequence[LearnerSpec], metrics: Any, protocol: str, pooled: bool = False
    ) -> None:
        for name, times in Counter(spec.name for spec in specs).items():
            if times > 1:
                raise DatascapeError(f"learner {name!r} is listed {times} times")
        self._metrics = as_metrics(metrics)
        self._specs = [FitSpec(spec, self._metrics) for spec in specs]
        self._protocol, self._pooled = protocol, pooled
        self._positions = count()
        self._rare: list[str] = []

    def admit(self, dataset: Dataset) -> Problem:
        wanted = any(spec.learner.wants_dataframe for spec in self._specs)
        problem = Problem(
            next(self._positions), dataset.name, encode(dataset), dataset.X if wanted else None, None
        )
        if any(metric.scorer is not None for metric in self._metrics):
            problem = problem._replace(
                labels=dataset.y.cat.remove_unused_categories().cat.categories.to_numpy()
            )
            rows = np.arange(len(dataset))
            check_metrics(self._metrics, dataset.name, problem.fold(rows, rows))
        return problem

    def note_rare_class(self, problem: Problem, folds: int) -> None:
        if len(problem.table.classes) and np.bincount(problem.table.classes).min() < folds:
            self._rare.append(problem.name)

    def fits(self, problem: Problem, split: Split, seed: int) -> list[Fit]:
        fold = problem.fold(split.train, split.test)
        return [
            Fit(
                spec,
                fold,
                derive_seed(seed, "fit", problem.name, spec.learner.name, split.repeat, split.fold),
                _Place(problem.position, position, split.repeat, split.fold, problem.name),
            )
            for position, spec in enumerate(self._specs)
        ]

    def run(self, engine: Engine, fits: Iterable[Fit], total: int | None = None) -> Evaluation:
        results: dict[_Place, tuple[Outcome, list[float]]] = {}
        pools: dict[_Place, _Pool] = {}
        troubles = []
        with closing(engine.run(fits, total)) as ended:
            for fit, outcome in ended:
                if trouble := (outcome.status, outcome.error) if outcome.error else outcome.warning:
                    troubles.append((fit.tag, *trouble))
                if self._pooled:
                    place = fit.tag._replace(repeat=0, fold=0)
                    pools.setdefault(place, _Pool(fit.fold, [])).add(fit, outcome)
                else:
                    results[fit.tag] = self._rate(fit.fold, outcome)
        results |= {place: self._rate(*pool.joined()) for place, pool in pools.items()}
        self._warn(sorted(troubles))
        return self._tables(dict(sorted(results.items())))

    def _rate(self, fold: Fold, outcome: Outcome) -> tuple[Outcome, list[float]]:
        values = (
            {**rate(self._metrics, fold, outcome.predictions), **outcome.values}
            if outcome.predictions
            else {}
        )
        return outcome._replace(predictions=None), [
            values.get(metric.name, np.nan) for metric in self._metrics
        ]

    def _warn(self, troubles: Iterable[tuple[_Place, str, str]]) -> None:
        cases: dict[tuple[str, str], list[str]] = {}
        for place, kind, text in troubles:
            name = self._specs[place.learner].learner.name
            cases.setdefault((name, kind), []).append(f"{place.dataset}: {text}")
        notes = [
            f"{name} {kind} in {len(own)} fit(s), first on {own[0]}" for (name, kind), own in cases.items()
        ]
        if self._rare:
            names = listing(self._rare, 5)
            notes.append(
                f"{names}: a class has fewer rows than there are folds, so some folds test none of it"
            )
        for note in notes:
            warnings.warn(note, DatascapeWarning, stacklevel=4)

    def _tables(self, results: dict[_Place, tuple[Outcome, list[float]]]) -> Evaluation:
        outcomes = [outcome for outcome, _ in results.values()]
        values = np.reshape([row for _, row in results.values()], (len(results), len(self._metrics)))
        columns = {
            "dataset": _text([place.dataset for place in results]),
            "learner": _text([self._specs[place.learner].learner.name for place in results]),
            "protocol": _text([self._protocol] * len(results)),
            "repeat": np.array([place.repeat for place in results], np.int64),
            "fold": np.array([place.fold for place in results], np.int64),
            **{metric.name: column for metric, column in zip(self._metrics, values.T, strict=True)},
            "error": _text([outcome.error for outcome in outcomes]),
        }
        timings = [(outcome.seconds, outcome.reused, outcome.tuned) for outcome in outcomes]
        return Evaluation(pd.DataFrame(columns), timings)


def _text(values: list[Any]) -> pd.Series:
    return pd.Series(values, dtype=_TEXT)


class _Pool(NamedTuple):
    """A learner's fits on one data set."""

    problem: Fold
    parts: list[tuple[_Place, np.ndarray, Outcome]]

    def add(self, fit: Fit, outcome: Outcome) -> None:
        self.parts.append((fit.tag, fit.fold.test_rows, outcome))

    def joined(self) -> tuple[Fold, Outcome]:
        """All the predictions as one, or the first failure: a score of only some rows would mislead."""
        _, rows, outcomes = zip(*sorted(self.parts, key=lambda part: part[0]), strict=True)
        fold = self.problem.with_rows(self.problem.train_rows, np.concatenate(rows))
        first = next((outcome for outcome in outcomes if outcome.error), outcomes[0])._replace(
            seconds=sum(outcome.seconds for outcome in outcomes),
            reused=all(outcome.reused for outcome in outcomes),
            tuned="",
        )
        if first.error:
            return fold, first
        predictions = Predictions.joined([outcome.predictions for outcome in outcomes], fold.table.n_classes)
        values = {
            name: float(np.mean([outcome.values[name] for outcome in outcomes])) for name in first.values
        }
        return fold, first._replace(predictions=predictions, values=values)
