"""Turning data sets into fits, and their outcomes into tables whose order the engine has no say in."""

import warnings
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.messages import listing
from datascape._utils.streams import derive_seed
from datascape.evaluation.engine import Engine
from datascape.evaluation.fits import Fit, FitSpec, Outcome
from datascape.evaluation.protocols import Protocol, Split
from datascape.evaluation.scorers import as_metrics, rate, scorer_labels
from datascape.evaluation.scores import Scores
from datascape.io.dataset import Dataset
from datascape.learners.fitting import Predictions
from datascape.learners.folds import Fold
from datascape.learners.registry import LearnerSpec, specify

# What the installed pandas takes for text. Before version 3, "str" would spell a missing value as "None".
_TEXT = pd.Series([""]).dtype


class _Place(NamedTuple):
    """Of a row in the tables, which are sorted by it."""

    problem: int
    learner: int
    repeat: int
    fold: int
    dataset: str


class Aggregator:
    """Plans the fits of learners, collects their scores, and says once at the end what went wrong."""

    def __init__(
        self,
        specs: Sequence[LearnerSpec],
        metrics: Any,
        protocol: Protocol,
        seed: int,
        skip: Container[tuple[str, str]] = (),
    ) -> None:
        for name, times in Counter(spec.name for spec in specs).items():
            if times > 1:
                raise DatascapeError(f"learner {name!r} is listed {times} times")
        self._metrics = as_metrics(metrics)
        self._specs = [FitSpec(spec, self._metrics, protocol.by_name) for spec in specs]
        self._protocol, self._seed, self._skip = protocol, seed, skip
        self._positions = count()
        self._rare: list[str] = []
        self._families: dict[str, str] = {}
        self._datasets: list[Dataset] = []

    def plan(self, dataset: Dataset) -> Iterator[list[Fit]]:
        """For each of the protocol's splits, a fit for each learner."""
        whole, position = self.encoded(dataset), next(self._positions)
        self._families[dataset.name] = dataset.family or dataset.name
        if not all(spec.inputs.published for spec in self._specs):  # the thesis's are too many to hold
            self._datasets.append(dataset)
        sizes = np.bincount(whole.table.classes)
        if "kfold" in self._protocol.name and len(sizes) and sizes.min() < self._protocol.folds:
            self._rare.append(dataset.name)
        splits = self._protocol.splits(dataset, self._seed)
        return (self.fits(dataset, whole, split, position) for split in splits)

    def encoded(self, dataset: Dataset) -> Fold:
        """All the rows, in the forms that the learners and metrics need."""
        whole = Fold.of(dataset)
        scorers = [metric for metric in self._metrics if metric.description]
        whole.scored_as = {metric.name: scorer_labels(metric, dataset.name, whole) for metric in scorers}
        return whole

    def fits(self, dataset: Dataset, whole: Fold, split: Split, position: int = 0) -> list[Fit]:
        fold, name = whole.with_rows(split.train, split.test), self._protocol.stream_name(dataset)
        if any(spec.needs_inner for spec in self._specs) and len(fold.trained_classes) > 1:
            with suppress(DatascapeError):  # too few rows or groups to divide again
                fold.inner = [inner[2:] for inner in self._protocol.inner(dataset, split.train, self._seed)]
        return [
            Fit(
                spec,
                fold,
                derive_seed(self._seed, "fit", name, spec.learner.stream, split.repeat, split.fold),
                _Place(position, at, split.repeat, split.fold, dataset.name),
            )
            for at, spec in enumerate(self._specs)
            if (dataset.name, spec.learner.name) not in self._skip
        ]

    def run(self, engine: Engine, fits: Iterable[Fit], total: int | None = None) -> Scores:
        results: dict[_Place, tuple[Outcome, list[float]]] = {}
        pools: dict[_Place, _Pool] = {}
        troubles = []
        with closing(engine.run(fits, total)) as ended:
            for fit, outcome in ended:
                if trouble := (outcome.status, outcome.error) if outcome.error else outcome.warning:
                    troubles.append((fit.tag, *trouble))
                if unsaid := [
                    m.name for m in self._metrics if outcome.predictions and m.lacks(outcome.predictions)
                ]:
                    troubles.append((fit.tag, "gave no probabilities", f"it has no {listing(unsaid)}"))
                if self._protocol.pooled:
                    place = fit.tag._replace(repeat=0, fold=0)
                    pools.setdefault(place, _Pool(fit.fold, [])).add(fit, outcome)
                else:
                    results[fit.tag] = self._rate(fit.fold, outcome)
        results |= {place: self._rate(*pool.joined()) for place, pool in pools.items()}
        self._warn(sorted(troubles))
        scores = self._tables(dict(sorted(results.items())))
        failed = {place.dataset for place, (_, values) in results.items() if np.isnan(values).any()}
        datasets = [dataset for dataset in self._datasets if dataset.name in failed]
        return replace(scores, majority=self._majority(datasets)) if datasets else scores

    def _majority(self, datasets: list[Dataset]) -> dict[str, dict[str, float]]:
        """By metric and data set, the majority rule's score, which bounds what a failure counts as."""
        rule = Aggregator([specify(DummyClassifier)], self._metrics, self._protocol, self._seed)
        fits = [fit for dataset in datasets for (fit,) in rule.plan(dataset)]
        rule._datasets.clear()
        with warnings.catch_warnings(action="ignore"):
            means = (
                rule.run(Engine(jobs=0), fits).fits.groupby("dataset")[[m.name for m in self._metrics]].mean()
            )
        return {str(metric): column.dropna().to_dict() for metric, column in means.items()}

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

    def _tables(self, results: dict[_Place, tuple[Outcome, list[float]]]) -> Scores:
        outcomes = [outcome for outcome, _ in results.values()]
        values = np.reshape([row for _, row in results.values()], (len(results), len(self._metrics)))
        columns = {
            "dataset": _text([place.dataset for place in results]),
            "learner": _text([self._specs[place.learner].learner.name for place in results]),
            "protocol": _text([self._protocol.name] * len(results)),
            "repeat": np.array([place.repeat for place in results], np.int64),
            "fold": np.array([place.fold for place in results], np.int64),
            **{metric.name: column for metric, column in zip(self._metrics, values.T, strict=True)},
            "error": _text([outcome.error for outcome in outcomes]),
            "seconds": np.array([outcome.cost or outcome.seconds for outcome in outcomes], np.float64),
            "reused": np.array([outcome.reused for outcome in outcomes], bool),
            "tuned": _text([outcome.tuned for outcome in outcomes]),
            "given": _text([outcome.given for outcome in outcomes]),
            "calibrated": np.array([outcome.calibrated for outcome in outcomes], bool),
        }
        losses = frozenset(metric.name for metric in self._metrics if metric.lower_is_better)
        return Scores(pd.DataFrame(columns), losses, self._families)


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
            cost=sum(outcome.cost or outcome.seconds for outcome in outcomes),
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
