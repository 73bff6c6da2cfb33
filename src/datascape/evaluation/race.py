"""Racing the modern baselines on one data set, and what the race shows."""

from dataclasses import dataclass
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from datascape._utils.streams import stream
from datascape.evaluation.engine import Engine
from datascape.evaluation.metrics import direction, score
from datascape.evaluation.racing import FAILED, SLOW, DropCriterion, Entrant, Racing
from datascape.evaluation.uncertainty import JackknifeScore, after_picking
from datascape.io.dataset import Dataset
from datascape.learners.registry import MODERN

# By mean accuracy on half of the UCI++ families, as scripts/benchmarks/race.py prints it.
ORDER = ("ExtraTrees", "RF", "NeuralNet", "Logistic", "HistGB", "RBFSVM", "kNN", "CART")
_RULE = DropCriterion()
_RANGES = {"kappa": (-1, 1), "log_loss": (0, inf), "brier": (0, 2)}
_COLUMNS = [
    "score",
    "balanced_accuracy",
    "lead",
    "low",
    "high",
    "trained",
    "tested",
    "status",
    "seconds",
    "error",
]


class Estimate(NamedTuple):
    """With its 95% interval."""

    value: float = nan
    low: float = nan
    high: float = nan


@dataclass(frozen=True, eq=False)
class Race:
    """A lead or a gain is positive when it is for the better, whatever the metric.

    sizes: the rows of each class.
    standings: by learner, the pick first: its `score` and `balanced_accuracy` on the rows `tested`, when
        `trained` on so many; its `lead` over the pick on the same rows, from `low` to `high`; its `status`,
        the `seconds` of its fits, and any `error`.
    expected: the pick's score on new rows, allowing for its having been picked.
    majority: the score of always answering the largest class.
    curve: the pick's score by the number of training rows, all on the same test rows.
    gain: from the last step of that curve.
    """

    sizes: np.ndarray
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
        return not (self.standings["status"] == SLOW).any()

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
    racing = Racing(dataset, [MODERN[name] for name in ORDER], metric, seed, rule)
    racing.run(engine, deadline)
    pick, sizes = racing.leader(), np.bincount(racing.table.classes)
    rows = {each.name: _standing(racing, each, pick) for each in racing.entrants}
    standings = pd.DataFrame(list(rows.values()), pd.Index(rows, name="learner"), _COLUMNS)
    standings = standings.sort_values("lead", ascending=False, kind="stable")
    if pick is None:
        return Race(sizes, standings, Estimate(), nan, pd.Series(dtype=float), Estimate())
    standings = standings.loc[[pick.name, *standings.index.drop(pick.name)]]
    return Race(sizes, standings, _expected(racing, pick), _majority(racing, pick), *_learning(racing, pick))


def _lead(one: JackknifeScore, other: JackknifeScore, comparisons: int = 1) -> Estimate:
    lead, error = one.lead(other)
    reach = float(stdtrit(len(one.parts) - 1, 1 - 0.025 / comparisons)) * error
    return Estimate(lead, lead - reach, lead + reach)


def _standing(racing: Racing, each: Entrant, pick: Entrant | None) -> dict[str, Any]:
    row = {
        "trained": each.size,
        "tested": 0,
        "status": each.status,
        "seconds": each.seconds,
        "error": each.error,
    }
    if pick is None or not each.folds or each.status == FAILED:
        return row
    truth, predictions = racing.tested(each)
    scores = score([racing.metric, "balanced_accuracy"], truth, *predictions.filled(racing.table.n_classes))
    # One that was dropped on a sample is set against the pick on that sample.
    size = each.size if each.size in pick.answers else pick.size
    folds = min(each.folds, len(pick.answers[size]))
    lead = _lead(racing.merit(each, folds), racing.merit(pick, folds, size), len(ORDER) - 1)
    numbers = [*scores, *(Estimate(0.0) if each is pick else lead)]
    return row | dict(zip(_COLUMNS, numbers, strict=False)) | {"tested": len(truth)}


def _expected(racing: Racing, pick: Entrant) -> Estimate:
    rivals = [racing.merit(each, pick.folds) for each in racing.contenders() if each.folds >= pick.folds]
    values = direction(racing.metric) * np.array(after_picking(rivals, stream(racing.seed, "picking")))
    value, *ends = values.clip(*_RANGES.get(racing.metric, (0, 1))).tolist()
    return Estimate(value, *sorted(ends))


def _majority(racing: Racing, pick: Entrant) -> float:
    truth, _ = racing.tested(pick)
    shares = np.tile(np.bincount(racing.table.classes) / len(racing.table.classes), (len(truth), 1))
    return score([racing.metric], truth, shares.argmax(axis=1), shares, shares)[0]


def _learning(racing: Racing, pick: Entrant) -> tuple[pd.Series, Estimate]:
    sizes = sorted(pick.answers)
    folds = min(map(len, pick.answers.values()))
    values = [direction(racing.metric) * racing.merit(pick, folds, size).value for size in sizes]
    curve = pd.Series(values, pd.Index(sizes, name="rows"), name="score")
    if len(sizes) < 2:
        return curve, Estimate()
    folds = len(pick.answers[sizes[-2]])
    return curve, _lead(racing.merit(pick, folds), racing.merit(pick, folds, sizes[-2]))
