"""What a design aims at, and how one draw from a recipe is scored against that."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeWarning
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol, Split
from datascape.evaluation.scorers import Metric
from datascape.evaluation.validation import score_learners
from datascape.generation.goals import comparable
from datascape.generation.recipes.recipe import Recipe
from datascape.io.dataset import Dataset
from datascape.learners.registry import LearnerSpec
from datascape.measures import measure

TOLERANCE, LEAD = 0.03, 0.05
TEST_ROWS = 1000
# A search goes on past the promise, since its own draws flatter what it picks.
_SAFE_MISS, _SAFE_LEAD = 0.008, 0.08
# The share of the way from the majority rule to a perfect score that the favoured learner must come.
_SAFE_SKILL = 0.1
# A value that is asked for by name outweighs the profile of a file.
_NAMED_WEIGHT = 10
_ACCURACY = Metric("accuracy")
_MAJORITY = LearnerSpec("the majority rule", "sklearn.dummy:DummyClassifier", scaling="none")

Draw = tuple[Recipe, int]


@dataclass(frozen=True)
class FreshRows(Protocol):
    """One split, which tests on the last `TEST_ROWS` rows."""

    name: str = "holdout"
    by_name: bool = True

    def splits(self, dataset: Dataset, seed: int = 0) -> Iterator[Split]:
        yield Split(0, 0, *np.split(np.arange(len(dataset)), [-TEST_ROWS]))


def measured(dataset: Dataset, names: Sequence[str], preset: str | None = "thesis") -> np.ndarray:
    """Without remarks, which a search would repeat a thousand times. A draw of one class has no values."""
    if dataset.y.nunique() < 2:
        return np.full(len(names), np.nan)
    with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
        return measure(dataset, measures=names, preset=preset).to_numpy()


def fresh_accuracies(
    engine: Engine,
    draws: Sequence[Draw],
    learners: Sequence[LearnerSpec],
    share: float = 1,
    metric: Metric = _ACCURACY,
) -> pd.DataFrame:
    """Draws × learners, trained on a `share` of the recipe's rows and tested on others. A failure is NaN."""
    datasets = [
        replace(recipe.sample(round(share * recipe.rows) + TEST_ROWS, seed), name=f"draw {seed}")
        for recipe, seed in draws
    ]
    with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
        scores = score_learners(engine, datasets, learners, FreshRows(), [metric])
    table = scores.fits.pivot(index="dataset", columns="learner", values=metric.name)
    table.attrs["errors"] = scores.failures.groupby("learner")["error"].first().to_dict()
    return table.loc[[dataset.name for dataset in datasets], [spec.name for spec in learners]]


@dataclass(frozen=True, eq=False)
class Objectives:
    """Measures to hit, of which those in `named` come first, and a `duel` that its first learner should win.

    The outcome of a draw is each wanted measure, then the `metric` of both learners and the majority rule.
    """

    wanted: Mapping[str, float] = field(default_factory=dict)
    named: frozenset[str] = frozenset()
    duel: Sequence[LearnerSpec] = ()
    metric: Metric = _ACCURACY
    preset: str | None = "thesis"
    errors: dict[str, str] = field(default_factory=dict)  # by learner, why a fit failed

    @property
    def sign(self) -> int:
        return -1 if self.metric.lower_is_better else 1

    def outcomes(self, engine: Engine, draws: Sequence[Draw]) -> np.ndarray:
        parts = []
        if names := tuple(self.wanted):
            samples = (recipe.sample(None, seed) for recipe, seed in draws)
            parts.append(np.array([measured(sample, names, self.preset) for sample in samples]))
        if self.duel:
            scores = fresh_accuracies(engine, draws, [*self.duel, _MAJORITY], metric=self.metric)
            self.errors.update(scores.attrs["errors"])
            parts.append(scores.to_numpy())
        return np.hstack(parts)

    def misses(self, outcome: np.ndarray) -> np.ndarray:
        """How far each wanted measure is missed, on comparable scales."""
        names, wanted = tuple(self.wanted), np.array(list(self.wanted.values()))
        return np.abs(comparable(outcome[..., : len(names)], names) - comparable(wanted, names))

    def _duel_loss(self, outcome: np.ndarray) -> float:
        """A lead counts only once the favoured learner is clear of the majority rule."""
        favoured, rival, majority = self.sign * outcome[-3:]
        perfect = float(majority >= 0)  # a loss, being negated, is perfect at 0
        lacking = majority + _SAFE_SKILL * abs(perfect - majority) - favoured
        if lacking > 0:
            return 1 + lacking
        return float(np.clip(2 * _SAFE_LEAD - (favoured - rival), 0, 1))

    def loss(self, outcome: np.ndarray) -> float:
        loss = self._duel_loss(outcome) if self.duel else 0
        if self.wanted:
            weights = [_NAMED_WEIGHT if name in self.named else 1 for name in self.wanted]
            loss += np.sqrt(np.average(self.misses(outcome) ** 2, weights=weights))
        return float(loss) if np.isfinite(outcome).all() else np.inf

    def safely_met(self, outcome: np.ndarray) -> bool:
        leads = not self.duel or self._duel_loss(outcome) <= _SAFE_LEAD
        return bool(leads and (self.misses(outcome) <= _SAFE_MISS).all())
