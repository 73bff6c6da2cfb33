"""The fits of a race, made one fold and one training size at a time, and their scores."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import ceil

import numpy as np
import pandas as pd

from datascape._utils.streams import stream
from datascape.evaluation.aggregation import Aggregator
from datascape.evaluation.engine import Engine
from datascape.evaluation.fits import TIMED_OUT, Fit
from datascape.evaluation.protocols import Protocol, Split
from datascape.evaluation.uncertainty import MOST_CLUSTERS, JackknifeScore, clusters, jackknife
from datascape.io.dataset import Dataset
from datascape.learners.fitting import Predictions
from datascape.learners.registry import LearnerSpec

FOLDS, TEST_ROWS = 5, 10_000
FINISHED, DROPPED, OUT_OF_TIME, FAILED = "finished", "dropped", "out of time", "failed"


@dataclass(eq=False)
class Candidate:
    """A learner, with its `predictions` fold by fold for each number of training rows."""

    name: str
    status: str = FINISHED
    behind: bool = False
    error: str | None = None
    predictions: dict[int, list[Predictions]] = field(default_factory=dict)
    seconds: float = 0.0
    last_seconds: float = 0.0

    @property
    def size(self) -> int:
        return max(self.predictions, default=0)

    @property
    def folds(self) -> int:
        return self.folds_at(self.size)

    def folds_at(self, size: int) -> int:
        return len(self.predictions.get(size, ()))


class RaceFolds:
    """A size of `full`, which is that of the first fold's training rows, stands for all of any fold's."""

    def __init__(self, dataset: Dataset, learners: Sequence[LearnerSpec], metric: str, seed: int) -> None:
        self.dataset, self.metric, self.seed = dataset, metric, seed
        self.candidates = [Candidate(spec.name) for spec in learners]
        self._protocol = Protocol(folds=FOLDS)
        self._aggregator = Aggregator(learners, metric, self._protocol, seed)
        self._whole = replace(self._aggregator.encoded(dataset), frame=None, spare=None)
        self.table = self._whole.table
        splits = _enough(list(self._protocol.splits(dataset, seed)), dataset)
        most = ceil(TEST_ROWS / len(splits))
        self.splits = [
            split._replace(test=np.sort(stream(seed, "tested").permutation(split.test)[:most]))
            for split in splits
        ]
        self.full = len(splits[0].train)
        self._scores: dict[tuple[str, int, int], JackknifeScore] = {}

    def fit(
        self, engine: Engine, sizes: Mapping[Candidate, int], fold: int, limit: float, deadline: float
    ) -> None:
        """Each on so many of the fold's training rows, within `limit` seconds."""
        fits = {size: self._fits(fold, size) for size in set(sizes.values())}
        tagged = [fits[size][self.candidates.index(each)]._replace(tag=each) for each, size in sizes.items()]
        engine.time_limit = limit
        with suppress(TimeoutError):
            for fit, outcome in engine.run(tagged, deadline=deadline):
                each, size = fit.tag, sizes[fit.tag]
                each.seconds += outcome.seconds
                if outcome.predictions and each.folds_at(size) == fold:
                    each.predictions.setdefault(size, []).append(outcome.predictions)
                    each.last_seconds = outcome.seconds
                elif outcome.error and outcome.status != TIMED_OUT and size >= each.size:
                    each.status, each.error = FAILED, outcome.error

    def _fits(self, fold: int, size: int) -> list[Fit]:
        _, _, train, test = self.splits[fold]
        if size < self.full:
            train = self._protocol.sample(self.dataset, max(size, 2 * self.table.n_classes), self.seed, train)
        # A worker is sent only the rows that it needs.
        used = np.sort(np.concatenate([train, test]))
        split = Split(0, fold, used.searchsorted(train), used.searchsorted(test))
        part = replace(self._whole, table=self.table.take(used))
        return self._aggregator.fits(self.dataset.take(used), part, split)

    def test_rows(self, folds: int) -> np.ndarray:
        return np.concatenate([split.test for split in self.splits[:folds]])

    def tested(self, each: Candidate, folds: int = 0, size: int = 0) -> tuple[np.ndarray, Predictions]:
        """The first folds' classes, and its predictions of them; by default all that it has."""
        predictions = each.predictions[size or each.size][: folds or None]
        truth = self.table.classes[self.test_rows(len(predictions))]
        return truth, Predictions.joined(predictions, self.table.n_classes)

    def score(self, each: Candidate, folds: int = 0, size: int = 0) -> JackknifeScore:
        key = each.name, (folds := folds or each.folds), (size := size or each.size)
        if key not in self._scores:
            self._scores[key] = self.rated(*self.tested(each, folds, size), folds)
        return self._scores[key]

    def rated(self, truth: np.ndarray, predictions: Predictions, folds: int) -> JackknifeScore:
        together = clusters(self.dataset, self.test_rows(folds), stream(self.seed, "clusters"))
        return jackknife(self.metric, truth, predictions, self.table.n_classes, together)


def _enough(splits: list[Split], dataset: Dataset) -> list[Split]:
    """The first splits that test enough rows, and enough groups. One period cannot stand for the others."""
    for count in range(1, len(splits)):
        rows = np.concatenate([split.test for split in splits[:count]])
        units = len(rows) if dataset.groups is None else len(pd.unique(dataset.groups[rows]))
        if len(rows) >= TEST_ROWS and units >= MOST_CLUSTERS and dataset.time is None:
            return splits[:count]
    return splits
