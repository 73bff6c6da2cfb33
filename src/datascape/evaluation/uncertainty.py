"""How sure a score is, from one set of predictions and for any metric."""

from typing import NamedTuple

import numpy as np

from datascape.evaluation.metrics import direction, score
from datascape.learners.fitting import Predictions

_GROUPS = 50
_RESAMPLES = 2000


class JackknifeScore(NamedTuple):
    """A score on so many `rows`, with the sign that makes higher better.

    Its `pseudo_values`, over groups of rows, average to the score and vary like
    independent observations of it, even for a metric that is no mean over rows.
    """

    value: float
    pseudo_values: np.ndarray
    rows: int

    def lead(self, other: "JackknifeScore") -> tuple[float, float]:
        """Over another on the same rows, and its standard error. Agreeing on few rows is no certainty."""
        variance = (self.pseudo_values - other.pseudo_values).var(ddof=1) / len(self.pseudo_values)
        return self.value - other.value, float(np.sqrt(variance + 2 / self.rows**2))


def jackknife(metric: str, truth: np.ndarray, predictions: Predictions, n_classes: int) -> JackknifeScore:
    """The rows must be in random order."""
    arrays = (truth, *predictions.filled(n_classes))

    def on(rows: np.ndarray | slice) -> float:
        return direction(metric) * score([metric], *(part[rows] for part in arrays))[0]

    value, count = on(slice(None)), min(_GROUPS, len(truth))
    if count == 1:
        return JackknifeScore(value, np.full(2, value), 1)
    groups = np.arange(len(truth)) % count
    without = np.nan_to_num([on(groups != group) for group in range(count)], nan=value)
    return JackknifeScore(value, value + (count - 1) * (without.mean() - without), len(truth))


def bias_corrected(scores: list[JackknifeScore], random: np.random.Generator) -> tuple[float, float, float]:
    """What to expect of the best of these, and a 95% interval.

    Each resample picks its best, which the groups that it left out then score: the bootstrap bias
    correction of Tsamardinos, Greasidou and Borboudakis (2018).
    """
    pseudo_values = np.transpose([each.pseudo_values for each in scores])
    count = len(pseudo_values)
    drawn = random.multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    drawn = drawn[(drawn == 0).any(axis=1)]
    left_out = pseudo_values.T[(drawn @ pseudo_values).argmax(axis=1)].mean(axis=1, where=drawn == 0)
    expected = min(left_out.mean(), max(each.value for each in scores))
    low, high = np.quantile(left_out, [0.025, 0.975])
    least = 3 / scores[0].rows  # the rule of three, for a learner that made no error
    return float(expected), float(min(low, expected - least)), float(max(high, expected + least))
