"""Racing the modern baselines on one data set, and what the race shows."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from math import ceil, inf, nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.streams import stream
from datascape.evaluation.elimination import DropCriterion, Elimination
from datascape.evaluation.engine import Engine
from datascape.evaluation.metrics import NOISE, direction, score
from datascape.evaluation.race_folds import FAILED, OUT_OF_TIME, Candidate, RaceFolds
from datascape.evaluation.uncertainty import JackknifeScore, bias_corrected
from datascape.io.dataset import Dataset
from datascape.learners.fitting import Predictions
from datascape.learners.registry import UNTUNED, LearnerSpec, specify

# By their Elo among themselves on the atlas, which a test checks.
ORDER = (
    "CatBoost",
    "RBFSVM",
    "NeuralNet",
    "RF",
    "Logistic",
    "LightGBM",
    "ExtraTrees",
    "HistGB",
    "XGBoost",
    "kNN",
    "CART",
)
_RULE = DropCriterion()
_RANGES = {"kappa": (-1, 1), "log_loss": (0, inf), "brier": (0, 2)}
_SCORES = ["score", "balanced_accuracy", "lead", "low", "high"]
# Of the rounds' time, what is set aside for scoring the pick on each other form of the data.
_RESERVE = 0.25
MAJORITY, LINEAR = "Majority rule", "Logistic"
_HALVINGS, _FEWEST_TRAINED = 4, 20


class Estimate(NamedTuple):
    """With its 95% interval."""

    value: float = nan
    low: float = nan
    high: float = nan

    @property
    def reach(self) -> float:
        return max(self.high - self.value, self.value - self.low)


@dataclass(frozen=True, eq=False)
class Race:
    """A lead or a gain is positive when it is for the better, whatever the metric.

    standings: by learner, the pick first: its `lead` over the pick on the same rows, from `low` to `high`;
        its `score` and `balanced_accuracy`, which are the pick's plus its lead in each, so that all are
        comparable; the rows `trained` and `tested` on; its `status`, its fits' `seconds`, and any `error`.
    expected: the pick's score on new rows, allowing for its having been picked.
    majority: the score of always answering the largest class.
    curve: the pick's score by the number of training rows. Each step is measured on the same test rows.
    gain: from the last step of that curve.
    beside: the pick's score on other forms of the data, such as `shuffled`; NaN if time ran out.
    sampled: whether the pick was trained on fewer rows than the folds have.
    references: after a thorough race, the scores of the `MAJORITY` rule and of the `LINEAR` learner.
    over_linear: the pick's lead over that learner, on the same rows.
    confusion: how many test rows of each class, down, the pick took for each class, across.
    """

    metric: str
    standings: pd.DataFrame
    expected: Estimate = Estimate()
    majority: float = nan
    curve: pd.Series = field(default_factory=lambda: pd.Series(dtype=float))
    gain: Estimate = Estimate()
    beside: Mapping[str, float] = field(default_factory=dict)
    sampled: bool = False
    references: Mapping[str, Estimate] = field(default_factory=dict)
    over_linear: Estimate = Estimate()
    confusion: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), int))

    @property
    def learner(self) -> str:
        return str(self.standings.index[0])

    @property
    def finished(self) -> bool:
        """Whether the budget had no say in the pick, which the seed then decides."""
        return not (self.standings["status"] == OUT_OF_TIME).any()

    @property
    def beats_majority(self) -> bool:
        return all(direction(self.metric) * (end - self.majority) > NOISE for end in self.expected[1:])

    @property
    def tied(self) -> list[str]:
        """The learners that are not shown to be worse than the pick."""
        return list(self.standings.iloc[1:].query("high >= 0").index)

    @property
    def more_rows_help(self) -> bool | None:
        """Whether the last rows clearly helped; None if there was no time to find out, or one group alone."""
        return self.gain.low > 0 if np.isfinite(self.gain.low) else None


def baselines(weighted: bool = False) -> list[LearnerSpec]:
    """The installed rivals, in `ORDER`. If `weighted`, those that can weigh the classes equally do so."""
    specs = [UNTUNED[name] for name in ORDER if UNTUNED[name].is_installed]
    for at, spec in enumerate(specs):
        if spec.name == "CatBoost":  # its thousand trees would take longer than all the others together
            weights = {"auto_class_weights": "Balanced"} if weighted else {}
            specs[at] = specify(spec, params={"iterations": 300, **weights})
        elif weighted and "class_weight" in spec.build().get_params():
            specs[at] = specify(spec, params={"class_weight": "balanced"})
    return specs


def race(
    engine: Engine,
    dataset: Dataset,
    learners: Sequence[LearnerSpec],
    metric: str = "accuracy",
    seed: int = 0,
    deadline: float = inf,
    beside: Mapping[str, Dataset] = {},
    rule: DropCriterion = _RULE,
    thorough: bool = False,
) -> Race:
    """`deadline` is a `time.monotonic()`. If no fit ends by then, the pick is the first that did not fail.

    A `thorough` race keeps time for the `references` and for a longer `curve`.
    """
    rounds, start = Elimination(dataset, learners, metric, seed, rule), time.monotonic()
    rounds.run(engine, start + (deadline - start) / (1 + _RESERVE * (len(beside) + thorough)))
    if all(each.status == FAILED for each in rounds.candidates):
        raise DatascapeError(f"{dataset.name}: every learner failed; the first: {rounds.candidates[0].error}")
    if (pick := rounds.leader()) is None:
        return Race(metric, _standings(rounds, None))
    if np.isnan(rounds.score(pick).value):
        raise DatascapeError(f"{dataset.name}: the test rows have one class, so their {metric} is undefined")
    others, spec = {}, learners[rounds.candidates.index(pick)]
    expected, standings = _expected(rounds, pick), _standings(rounds, pick)
    references = _references(engine, rounds, pick, deadline) if thorough else {}
    for at, (name, other) in enumerate(beside.items()):
        now, folds = time.monotonic(), RaceFolds(other, [spec], metric, seed)
        alone, size = folds.candidates[0], folds.full if pick.size == rounds.full else pick.size
        end = now + (deadline - now) / (len(beside) - at + thorough)
        _cross_validate(engine, folds, alone, size, len(folds.splits), end)
        scored = alone.folds and alone.status != FAILED
        others[name] = direction(metric) * folds.score(alone).value if scored else nan
    smaller = [pick.size // 2**times for times in range(2, _HALVINGS + 1) if thorough]
    fewest = max(_FEWEST_TRAINED, 2 * rounds.table.n_classes)
    sizes = [ceil(pick.size / 2), *(size for size in smaller if size >= fewest)]
    for count, size in product(range(1, pick.folds + 1), sizes):  # by folds, in case time runs out
        _cross_validate(engine, rounds, pick, size, count, deadline)
    estimates = expected, direction(metric) * _majority(rounds, pick).value, *_learning(rounds, pick)
    lead = _lead(rounds.score(pick), references[LINEAR]) if LINEAR in references else Estimate()
    truth, predictions = rounds.tested(pick)
    np.add.at(confusion := np.zeros((rounds.table.n_classes,) * 2, int), (truth, predictions.classes), 1)
    scores = {name: estimate(own, metric) for name, own in references.items()}
    return Race(metric, standings, *estimates, others, pick.size < rounds.full, scores, lead, confusion)


def _cross_validate(
    engine: Engine, folds: RaceFolds, each: Candidate, size: int, count: int, deadline: float
) -> None:
    for fold in range(each.folds_at(size), count):
        if each.folds_at(size) == fold and (left := deadline - time.monotonic()) > each.last_seconds / 2:
            folds.fit(engine, {each: size}, fold, left, deadline)


def _lead(one: JackknifeScore, other: JackknifeScore, comparisons: int = 1) -> Estimate:
    lead, reach = one.lead(other, 1 - 0.025 / comparisons)
    return Estimate(lead, lead - reach, lead + reach)


def _in_range(values: Any, metric: str) -> Any:
    return np.clip(values, *_RANGES.get(metric, (0, 1)))


def _standings(rounds: Elimination, pick: Candidate | None) -> pd.DataFrame:
    """The pick, the others by their lead, those without a score, and last those that failed."""
    rows = {each: _standing(rounds, each, pick) for each in rounds.candidates}
    order = sorted(
        rows,
        key=lambda each: (
            each is not pick,
            each.status == FAILED,
            -np.nan_to_num(rows[each]["lead"], nan=-inf),
        ),
    )
    return pd.DataFrame([rows[each] for each in order]).set_index("learner")


def _standing(rounds: Elimination, each: Candidate, pick: Candidate | None) -> dict[str, Any]:
    row = {
        "learner": each.name,
        **dict.fromkeys(_SCORES, nan),
        "trained": each.size,
        "tested": 0,
        "status": each.status,
        "seconds": each.seconds,
        "error": each.error,
    }
    if pick is None or not each.folds or each.status == FAILED:
        return row
    metrics, (folds, size) = [rounds.metric, "balanced_accuracy"], rounds.shared(each, pick)

    def scores(whose: Candidate, *where: int) -> np.ndarray:
        truth, predictions = rounds.tested(whose, *where)
        return np.array(score(metrics, truth, *predictions.filled(rounds.table.n_classes)))

    comparable = map(_in_range, scores(pick) + (scores(each, folds) - scores(pick, folds, size)), metrics)
    lead = Estimate(0.0) if each is pick else _lead(*rounds.paired(each, pick), len(rounds.candidates) - 1)
    return row | dict(zip(_SCORES, [*comparable, *lead], strict=True), tested=len(rounds.test_rows(folds)))


def _expected(rounds: Elimination, pick: Candidate) -> Estimate:
    rivals = [rounds.score(each, pick.folds) for each in rounds.contenders() if each.folds >= pick.folds]
    values = direction(rounds.metric) * np.array(bias_corrected(rivals, stream(rounds.seed, "picking")))
    value, *ends = _in_range(values, rounds.metric).tolist()
    return Estimate(value, *sorted(ends))


def _majority(rounds: Elimination, pick: Candidate) -> JackknifeScore:
    truth, _ = rounds.tested(pick)
    shares = np.tile(np.bincount(rounds.table.classes) / len(rounds.table.classes), (len(truth), 1))
    return rounds.rated(truth, Predictions(shares.argmax(axis=1), shares), pick.folds)


def _references(
    engine: Engine, rounds: Elimination, pick: Candidate, end: float
) -> dict[str, JackknifeScore]:
    """On the pick's folds, although the linear learner may have been dropped after one."""
    scores = {MAJORITY: _majority(rounds, pick)}
    for each in rounds.candidates:
        if each.name == LINEAR and each is not pick and each.status != FAILED:
            _cross_validate(engine, rounds, each, pick.size, pick.folds, end)
            if each.folds_at(pick.size) >= pick.folds:
                scores[LINEAR] = rounds.score(each, pick.folds, pick.size)
    return scores


def estimate(own: JackknifeScore, metric: str) -> Estimate:
    # A learner that made no error may yet make one.
    value, reach = direction(metric) * own.value, 3 / own.rows if own.value == 1 else own.reach()
    return Estimate(value, *_in_range([value - reach, value + reach], metric).tolist())


def _learning(rounds: Elimination, pick: Candidate) -> tuple[pd.Series, Estimate]:
    """The curve runs back from the pick's score by paired steps, since a small sample has fewer folds."""
    sizes, gains = sorted(pick.predictions, reverse=True), []
    for more, fewer in pairwise(sizes):
        folds = min(pick.folds_at(more), pick.folds_at(fewer))
        gains.append(_lead(rounds.score(pick, folds, more), rounds.score(pick, folds, fewer)))
    values = rounds.score(pick).value - np.cumsum([0, *(gain.value for gain in gains)])
    values = _in_range(direction(rounds.metric) * values, rounds.metric)
    curve = pd.Series(values, pd.Index(sizes, name="rows"), name="score").sort_index()
    return curve, gains[0] if gains else Estimate()
