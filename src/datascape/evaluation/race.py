"""Elimination the modern baselines on one data set, and what the race shows."""

from dataclasses import dataclass
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from datascape._utils.streams import stream
from datascape.evaluation.elimination import FAILED, OUT_OF_TIME, Candidate, DropCriterion, Elimination
from datascape.evaluation.engine import Engine
from datascape.evaluation.metrics import direction, score
from datascape.evaluation.uncertainty import JackknifeScore, bias_corrected
from datascape.io.dataset import Dataset
from datascape.learners.registry import MODERN

# By mean accuracy on half of the UCI++ families, as scripts/benchmarks/race.py prints it.
ORDER = ("ExtraTrees", "RF", "NeuralNet", "Logistic", "HistGB", "RBFSVM", "kNN", "CART")
_RULE = DropCriterion()
_RANGES = {"kappa": (-1, 1), "log_loss": (0, inf), "brier": (0, 2)}
_SCORES = ["score", "balanced_accuracy", "lead", "low", "high"]


class Estimate(NamedTuple):
    """With its 95% interval."""

    value: float = nan
    low: float = nan
    high: float = nan


@dataclass(frozen=True, eq=False)
class Race:
    """A lead or a gain is positive when it is for the better, whatever the metric.

    standings: by learner, the pick first: its `score` and `balanced_accuracy` on the rows `tested`, when
        `trained` on so many; its `lead` over the pick on the same rows, from `low` to `high`; its `status`,
        the `seconds` of its fits, and any `error`.
    expected: the pick's score on new rows, allowing for its having been picked.
    majority: the score of always answering the largest class.
    curve: the pick's score by the number of training rows, all on the same test rows.
    gain: from the last step of that curve.
    """

    metric: str
    standings: pd.DataFrame
    expected: Estimate
    majority: float
    curve: pd.Series
    gain: Estimate

    @property
    def learner(self) -> str:
        return str(self.standings.index[0])

    @property
    def finished(self) -> bool:
        """Whether the budget had no say in the pick, which the seed then decides."""
        return not (self.standings["status"] == OUT_OF_TIME).any()

    @property
    def tied(self) -> list[str]:
        """The learners that are not shown to be worse than the pick."""
        return list(self.standings.iloc[1:].query("high >= 0").index)

    @property
    def more_rows_help(self) -> bool | None:
        """Whether the last rows clearly helped; None if there was no time to find out."""
        return None if np.isnan(self.gain.value) else self.gain.low > 0


def race(
    engine: Engine,
    dataset: Dataset,
    metric: str = "accuracy",
    seed: int = 0,
    deadline: float = inf,
    rule: DropCriterion = _RULE,
) -> Race:
    """`deadline` is a `time.monotonic()`. If no fit ends by then, the pick is the first in `ORDER`."""
    rounds = Elimination(dataset, [MODERN[name] for name in ORDER], metric, seed, rule)
    rounds.run(engine, deadline)
    pick = rounds.leader()
    standings = pd.DataFrame(_standing(rounds, each, pick) for each in rounds.candidates).set_index("learner")
    if pick is None:
        return Race(metric, standings, Estimate(), nan, pd.Series(dtype=float), Estimate())
    others = standings.drop(pick.name).sort_values("lead", ascending=False, kind="stable")
    standings = standings.loc[[pick.name, *others.index]]
    return Race(metric, standings, _expected(rounds, pick), _majority(rounds, pick), *_learning(rounds, pick))


def _lead(one: JackknifeScore, other: JackknifeScore, comparisons: int = 1) -> Estimate:
    lead, error = one.lead(other)
    reach = float(stdtrit(len(one.pseudo_values) - 1, 1 - 0.025 / comparisons)) * error
    return Estimate(lead, lead - reach, lead + reach)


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
    truth, predictions = rounds.tested(each)
    scores = score([rounds.metric, "balanced_accuracy"], truth, *predictions.filled(rounds.table.n_classes))
    # One that was dropped on a sample is set against the pick on that sample.
    size = each.size if each.size in pick.predictions else pick.size
    folds = min(each.folds, len(pick.predictions[size]))
    lead = _lead(rounds.score(each, folds), rounds.score(pick, folds, size), len(ORDER) - 1)
    numbers = [*scores, *(Estimate(0.0) if each is pick else lead)]
    return row | dict(zip(_SCORES, numbers, strict=True)) | {"tested": len(truth)}


def _expected(rounds: Elimination, pick: Candidate) -> Estimate:
    rivals = [rounds.score(each, pick.folds) for each in rounds.contenders() if each.folds >= pick.folds]
    values = direction(rounds.metric) * np.array(bias_corrected(rivals, stream(rounds.seed, "picking")))
    value, *ends = values.clip(*_RANGES.get(rounds.metric, (0, 1))).tolist()
    return Estimate(value, *sorted(ends))


def _majority(rounds: Elimination, pick: Candidate) -> float:
    truth, _ = rounds.tested(pick)
    shares = np.tile(np.bincount(rounds.table.classes) / len(rounds.table.classes), (len(truth), 1))
    return score([rounds.metric], truth, shares.argmax(axis=1), shares, shares)[0]


def _learning(rounds: Elimination, pick: Candidate) -> tuple[pd.Series, Estimate]:
    sizes = sorted(pick.predictions)
    folds = min(map(len, pick.predictions.values()))
    values = [direction(rounds.metric) * rounds.score(pick, folds, size).value for size in sizes]
    curve = pd.Series(values, pd.Index(sizes, name="rows"), name="score")
    if len(sizes) < 2:
        return curve, Estimate()
    folds = len(pick.predictions[sizes[-2]])
    return curve, _lead(rounds.score(pick, folds), rounds.score(pick, folds, sizes[-2]))
