"""Cross-validation that drops learners as they fall behind, starts on samples, and ends on time."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from datascape.evaluation.engine import Engine
from datascape.evaluation.metrics import direction
from datascape.evaluation.race_folds import DROPPED, FAILED, FINISHED, OUT_OF_TIME, Candidate, RaceFolds
from datascape.evaluation.uncertainty import JackknifeScore
from datascape.io.dataset import Dataset
from datascape.learners._preparation import MOST_FEATURES
from datascape.learners.registry import LearnerSpec

SMALLEST_SAMPLE, GROWTH = 500, 4
# Of the matrix that a learner is given, in which each category is a column.
MOST_CELLS = 50_000_000


class DropCriterion(NamedTuple):
    """A learner goes once it is, with this `confidence`, not ahead by a `share` of the leader's loss.

    These were set on half of the UCI++ families, where `scripts/benchmark race --tune` tries others.
    """

    confidence: float = 0.95
    share: float = 0.1


class Elimination(RaceFolds):
    """A race under way. All that depends on the clock marks a learner as `OUT_OF_TIME`."""

    def __init__(
        self, dataset: Dataset, learners: Sequence[LearnerSpec], metric: str, seed: int, rule: DropCriterion
    ) -> None:
        super().__init__(dataset, learners, metric, seed)
        self._rule = rule

    def run(self, engine: Engine, deadline: float) -> None:
        """The first fold on ever larger samples, then the other folds."""
        *samples, full = self._sizes()
        rounds = [(0, size) for size in samples] + [(fold, full) for fold in range(len(self.splits))]
        for position, (fold, size) in enumerate(rounds):
            if position < 2:  # the first round also starts the workers
                halfway = (time.monotonic() + deadline) / 2
            # No learner may use up the time of the rounds to come, nor samples that of the other folds.
            end = halfway if position and not fold and len(self.splits) > 1 else deadline
            shares = min(3 if fold else max(3, len(self.splits)), len(rounds) - position)
            limit = min((deadline - time.monotonic()) / shares, end - time.monotonic())
            running = [
                each
                for each in self.candidates
                if each.status != FAILED and not each.behind and each.folds >= fold
            ]
            # The best go first, in case time runs out.
            running.sort(key=lambda each: -self._value(each) if each.folds else np.inf)
            # One that was too slow for a larger sample goes on with the one that it managed.
            sizes = {each: each.size if fold else size for each in running}
            due = {
                each: rows
                for each, rows in sizes.items()
                if (fold or each.status != OUT_OF_TIME)
                # The leader gets the benefit of the doubt, since a booster's time grows slower than its rows.
                and each.last_seconds * (rows / (each.size or 1)) ** (1, 0.6)[each is running[0]] < limit
            }
            self.fit(engine, due, fold, limit, end)
            for each in running:
                if each.status == FINISHED and each.folds_at(size) <= fold:
                    each.status = OUT_OF_TIME
            if position < len(rounds) - 1 and (position or not samples):
                self._drop(max(len(samples) - position, 0))
        if len(self.splits) == 1:
            self._spend_the_rest(engine, full, deadline)
        self._take_back(engine, full, deadline)

    def _sizes(self) -> list[int]:
        sizes, width = [self.full], self.table.levels.clip(1, MOST_FEATURES).sum()
        while sizes[0] // GROWTH >= SMALLEST_SAMPLE:
            sizes.insert(0, sizes[0] // GROWTH)
        return [size for size in sizes if size == sizes[0] or size * width <= MOST_CELLS]

    def _spend_the_rest(self, engine: Engine, full: int, deadline: float) -> None:
        """If the best two stopped at a sample, give them the largest that there is still time for."""
        best = sorted(self.contenders(), key=self._value, reverse=True)[:2]
        if best and all(each.status == OUT_OF_TIME for each in best):
            left = deadline - time.monotonic()
            size = int(min(0.8 * left / sum(each.last_seconds / each.size for each in best), full))
            self.fit(engine, {each: size for each in best if size > 1.5 * each.size}, 0, left, deadline)

    def _drop(self, samples_left: int) -> None:
        if not (leader := self.leader()):
            return
        for each in self.contenders():
            own, best = self.paired(each, leader)
            behind, reach = best.lead(own, self._rule.confidence)
            if samples_left:  # it may catch up, at the pace at which it has been doing so
                behind -= samples_left * max(self._last_gain(each) - self._last_gain(leader), 0)
            else:
                behind += self._rule.share * (max(direction(self.metric), 0) - best.value)
            if each is not leader and behind > reach:
                each.behind, each.status = True, OUT_OF_TIME if each.status == OUT_OF_TIME else DROPPED

    def _take_back(self, engine: Engine, full: int, deadline: float) -> None:
        """The cause of a drop may since have lost or failed, so whoever leads the new leader goes on."""
        while each := next(filter(self._is_overlooked, self.candidates), None):
            fold = each.folds_at(size := full if each.status == DROPPED else each.size)
            if fold < len(self.splits):
                self.fit(engine, {each: size}, fold, deadline - time.monotonic(), deadline)
            if each.status != FAILED and each.folds_at(size) == fold:
                each.behind, each.status = False, OUT_OF_TIME
            elif each.status == DROPPED and each.folds_at(size) == len(self.splits):
                each.behind, each.status = False, FINISHED

    def _is_overlooked(self, each: Candidate) -> bool:
        if not each.behind or each.status == FAILED:
            return False
        if not (leader := self.leader()):
            return True
        own, best = self.paired(each, leader)
        return round(own.value - best.value, 12) > 0

    def _last_gain(self, each: Candidate) -> float:
        values = [self.score(each, 1, size).value for size in sorted(each.predictions)[-2:]]
        return values[-1] - values[0]

    def _value(self, each: Candidate) -> float:
        return round(np.nan_to_num(self.score(each).value, nan=-np.inf), 12)

    def shared(self, each: Candidate, leader: Candidate) -> tuple[int, int]:
        """The folds, and the leader's size, on which to compare. One dropped on a sample meets it there."""
        size = each.size if each.status == DROPPED and each.size in leader.predictions else leader.size
        return min(each.folds, leader.folds_at(size)), size

    def paired(self, each: Candidate, leader: Candidate) -> tuple[JackknifeScore, JackknifeScore]:
        folds, size = self.shared(each, leader)
        return self.score(each, folds), self.score(leader, folds, size)

    def contenders(self) -> list[Candidate]:
        return [each for each in self.candidates if each.folds and each.status != FAILED and not each.behind]

    def leader(self) -> Candidate | None:
        """The best with the most folds, the earlier in a tie; or one that clearly beat it on fewer."""
        contenders = self.contenders()
        leader = max(contenders, key=lambda each: (each.folds, self._value(each)), default=None)
        for each in contenders:
            if leader and each.folds < leader.folds:
                own, best = self.paired(each, leader)
                ahead, reach = own.lead(best, self._rule.confidence)
                leader = each if ahead > reach else leader
        return leader
