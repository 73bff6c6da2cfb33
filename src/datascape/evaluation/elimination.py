"""Cross-validation that drops learners as they fall behind, starts on samples, and ends on time."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

import numpy as np

from datascape._utils.streams import stream
from datascape.evaluation.aggregation import Aggregator
from datascape.evaluation.engine import Engine
from datascape.evaluation.fits import TIMED_OUT, Fit
from datascape.evaluation.metrics import direction
from datascape.evaluation.protocols import Protocol, Split
from datascape.evaluation.uncertainty import JackknifeScore, jackknife
from datascape.io.dataset import Dataset
from datascape.learners.fitting import Predictions
from datascape.learners.folds import Fold
from datascape.learners.registry import LearnerSpec

FOLDS = 5
TEST_ROWS = 10_000
SMALLEST_SAMPLE, GROWTH = 500, 4
# Of the matrix that a learner is given, in which each category is a column.
MOST_CELLS = 50_000_000
FINISHED, DROPPED, OUT_OF_TIME, FAILED = "finished", "dropped", "out of time", "failed"


class DropCriterion(NamedTuple):
    """A learner goes once `errors` standard errors would not put it ahead by a `share` of the leader's loss.

    These were set on half of the UCI++ families, where `scripts/benchmark race --tune` tries others.
    """

    errors: float = 1.65
    share: float = 0.1


@dataclass(eq=False)
class Candidate:
    """`predictions` has its predictions fold by fold, for each number of training rows."""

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
        return len(self.predictions.get(self.size, ()))


class Elimination:
    """A race under way. All that depends on the clock marks a learner as `OUT_OF_TIME`."""

    def __init__(
        self, dataset: Dataset, learners: Sequence[LearnerSpec], metric: str, seed: int, rule: DropCriterion
    ) -> None:
        self.metric, self.seed, self._rule = metric, seed, rule
        self.candidates = [Candidate(spec.name) for spec in learners]
        self._dataset, self._protocol = dataset, Protocol(folds=FOLDS)
        self._aggregator = Aggregator(learners, metric, self._protocol, seed)
        self.table = self._aggregator.encoded(dataset).table
        splits = list(self._protocol.splits(dataset, seed))
        self._splits = [
            split._replace(test=np.sort(stream(seed, "tested").permutation(split.test)[:TEST_ROWS]))
            for split in splits[: ceil(TEST_ROWS / len(splits[0].test))]
        ]
        self._scores: dict[tuple[str, int, int], JackknifeScore] = {}

    def run(self, engine: Engine, deadline: float) -> None:
        """The first fold on ever larger samples, then the other folds, then the leader on half its rows."""
        *samples, full = self._sizes()
        rounds = [(0, size) for size in samples] + [(fold, full) for fold in range(len(self._splits))]
        for position, (fold, size) in enumerate(rounds):
            # No learner may use up the time of the rounds to come.
            limit = (deadline - time.monotonic()) / min(3, len(rounds) - position)
            running = [
                each
                for each in self.candidates
                if each.status != FAILED and not each.behind and each.folds >= fold
            ]
            # The best go first, in case time runs out.
            running.sort(key=lambda each: -self.score(each).value if each.folds else np.inf)
            # One that was too slow for a larger sample goes on with the one that it managed.
            sizes = {each: each.size if fold else size for each in running}
            due = {
                each: rows
                for each, rows in sizes.items()
                if (fold or each.status != OUT_OF_TIME)
                and each.last_seconds * rows / (each.size or 1) < limit
            }
            self._fit(engine, due, fold, limit, deadline)
            for each in running:
                if each.status == FINISHED and len(each.predictions.get(size, ())) <= fold:
                    each.status = OUT_OF_TIME
            if position < len(rounds) - 1 and (position or not samples):
                self._drop(max(len(samples) - position, 0))
        if len(self._splits) == 1:
            self._spend_the_rest(engine, full, deadline)
        if leader := self.leader():
            for fold in range(leader.folds):
                if (left := deadline - time.monotonic()) > leader.last_seconds / 2:
                    self._fit(engine, {leader: ceil(leader.size / 2)}, fold, left, deadline)

    def _spend_the_rest(self, engine: Engine, full: int, deadline: float) -> None:
        """If the best two stopped at a sample, give them the largest that there is still time for."""
        best = sorted(self.contenders(), key=lambda each: -self.score(each).value)[:2]
        if best and all(each.status == OUT_OF_TIME for each in best):
            left = deadline - time.monotonic()
            size = int(min(0.8 * left / sum(each.last_seconds / each.size for each in best), full))
            self._fit(engine, {each: size for each in best if size > 1.5 * each.size}, 0, left, deadline)

    def _sizes(self) -> list[int]:
        sizes = [len(self._splits[0].train)]
        while sizes[0] // GROWTH >= SMALLEST_SAMPLE:
            sizes.insert(0, sizes[0] // GROWTH)
        return [
            size
            for size in sizes
            if size == sizes[0] or size * self.table.levels.clip(1, size).sum() <= MOST_CELLS
        ]

    def _fits(self, fold: int, size: int) -> list[Fit]:
        split = self._splits[fold]
        if size < len(self._splits[0].train):
            size = max(size, 2 * self.table.n_classes)
            split = split._replace(train=self._protocol.sample(self._dataset, size, self.seed, split.train))
        # A worker is sent only the rows that it needs.
        used = np.sort(np.concatenate([split.train, split.test]))
        split = Split(0, fold, used.searchsorted(split.train), used.searchsorted(split.test))
        return self._aggregator.fits(self._dataset.take(used), Fold(self.table.take(used), used, used), split)

    def _fit(
        self, engine: Engine, due: dict[Candidate, int], fold: int, limit: float, deadline: float
    ) -> None:
        fits = {size: self._fits(fold, size) for size in set(due.values())}
        tagged = [fits[size][self.candidates.index(each)]._replace(tag=each) for each, size in due.items()]
        engine.time_limit = limit
        with suppress(TimeoutError):
            for fit, outcome in engine.run(tagged, deadline=deadline):
                each, size = fit.tag, due[fit.tag]
                each.seconds += outcome.seconds
                if outcome.predictions and len(each.predictions.get(size, ())) == fold:
                    each.predictions.setdefault(size, []).append(outcome.predictions)
                    each.last_seconds = outcome.seconds
                elif outcome.error and outcome.status != TIMED_OUT and size >= each.size:
                    each.status, each.error = FAILED, outcome.error

    def _drop(self, samples_left: int) -> None:
        if not (leader := self.leader()):
            return
        for each in self.contenders():
            folds = min(each.folds, leader.folds)
            best = self.score(leader, folds)
            behind, error = best.lead(self.score(each, folds))
            if samples_left:  # it may catch up, at the pace at which it has been closing the gap
                behind -= samples_left * max(self._last_gain(each) - self._last_gain(leader), 0)
            else:
                behind += self._rule.share * (max(direction(self.metric), 0) - best.value)
            if each is not leader and behind > self._rule.errors * error:
                each.behind, each.status = True, OUT_OF_TIME if each.status == OUT_OF_TIME else DROPPED

    def _last_gain(self, candidate: Candidate) -> float:
        values = [self.score(candidate, 1, size).value for size in sorted(candidate.predictions)[-2:]]
        return values[-1] - values[0]

    def contenders(self) -> list[Candidate]:
        return [each for each in self.candidates if each.folds and each.status != FAILED and not each.behind]

    def leader(self) -> Candidate | None:
        """The best with the most folds, the earlier in a tie; or one that clearly beat it on fewer."""
        left = self.contenders()
        leader = max(left, key=lambda each: (each.folds, round(self.score(each).value, 12)), default=None)
        for each in self.contenders():
            if leader and each.folds < leader.folds:
                ahead, error = self.score(each).lead(self.score(leader, each.folds))
                leader = each if ahead > self._rule.errors * error else leader
        return leader

    def tested(self, candidate: Candidate, folds: int = 0, size: int = 0) -> tuple[np.ndarray, Predictions]:
        """The first folds' classes, shuffled, and its predictions; by default all that it has."""
        predictions = candidate.predictions[size or candidate.size][: folds or None]
        rows = np.concatenate([split.test for split in self._splits[: len(predictions)]])
        order = stream(self.seed, "groups").permutation(len(rows))
        joined = Predictions.joined(predictions, self.table.n_classes)
        shuffled = Predictions(joined.classes[order], *(p if p is None else p[order] for p in joined[1:]))
        return self.table.classes[rows[order]], shuffled

    def score(self, candidate: Candidate, folds: int = 0, size: int = 0) -> JackknifeScore:
        key = candidate.name, folds or candidate.folds, size or candidate.size
        if key not in self._scores:
            self._scores[key] = jackknife(
                self.metric, *self.tested(candidate, *key[1:]), self.table.n_classes
            )
        return self._scores[key]
