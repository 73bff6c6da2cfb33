"""How sure a score is, from one set of predictions and for any metric."""

from typing import NamedTuple

import numpy as np

from datascape.evaluation.metrics import direction, score
from datascape.learners.fitting import Predictions

_GROUPS = 50
_RESAMPLES = 2000


class JackknifeScore(NamedTuple):
    """A score on so many `rows`, with the sign that makes higher better.

    `parts` are its jackknife pseudo-values over groups of rows. They average to the score and vary like
    independent observations of it, even for a metric that is no mean over rows.
    """

    value: float
    parts: np.ndarray
    rows: int

    def lead(self, other: "JackknifeScore") -> tuple[float, float]:
        """Over another on the same rows, and its standard error. Agreeing on few rows is no certainty."""
        variance = (self.parts - other.parts).var(ddof=1) / len(self.parts)
        return self.value - other.value, float(np.sqrt(variance + 2 / self.rows**2))


def merit(metric: str, truth: np.ndarray, predictions: Predictions, n_classes: int) -> JackknifeScore:
    """The rows must be in random order."""
    answers = (truth, *predictions.filled(n_classes))

    def on(rows: np.ndarray | slice) -> float:
        return direction(metric) * score([metric], *(part[rows] for part in answers))[0]

    value, count = on(slice(None)), min(_GROUPS, len(truth))
    if count == 1:
        return JackknifeScore(value, np.full(2, value), 1)
    groups = np.arange(len(truth)) % count
    without = np.nan_to_num([on(groups != group) for group in range(count)], nan=value)
    return JackknifeScore(value, value + (count - 1) * (without.mean() - without), len(truth))


def after_picking(merits: list[JackknifeScore], random: np.random.Generator) -> tuple[float, float, float]:
    """What to expect of the best of these, and a 95% interval.

    Each resample picks its best, which the groups that it left out then score: the bootstrap bias
    correction of Tsamardinos, Greasidou and Borboudakis (2018).
    """
    parts = np.transpose([each.parts for each in merits])
    drawn = random.multinomial(len(parts), np.full(len(parts), 1 / len(parts)), _RESAMPLES)
    drawn = drawn[(drawn == 0).any(axis=1)]
    scores = parts.T[(drawn @ parts).argmax(axis=1)].mean(axis=1, where=drawn == 0)
    expected = min(scores.mean(), max(each.value for each in merits))
    low, high = np.quantile(scores, [0.025, 0.975])
    least = 3 / merits[0].rows  # the rule of three, for a learner that made no error
    return float(expected), float(min(low, expected - least)), float(max(high, expected + least))
