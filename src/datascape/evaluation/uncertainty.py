"""How sure a score is, from one set of predictions and for any metric."""

from math import inf
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from datascape.evaluation.dealing import group_times, periods
from datascape.evaluation.metrics import direction, score
from datascape.io.dataset import Dataset
from datascape.learners.fitting import Predictions

MOST_CLUSTERS, _PERIODS = 50, 10
_RESAMPLES = 2000


class JackknifeScore(NamedTuple):
    """A score on so many `rows`, with the sign that makes higher better.

    Its `pseudo_values`, one for each cluster of rows, average to the score and vary like independent
    observations of it, even for a metric that is no mean over rows.
    """

    value: float
    pseudo_values: np.ndarray
    rows: int

    def lead(self, other: "JackknifeScore", confidence: float) -> tuple[float, float]:
        """Over another on the same rows, and how far the truth may lie to one side of that."""
        # Agreeing on few rows is no certainty.
        reach = _reach(self.pseudo_values - other.pseudo_values, confidence, 2 / self.rows**2)
        return self.value - other.value, reach

    def reach(self, confidence: float = 0.975) -> float:
        """How far the truth may lie to one side."""
        return _reach(self.pseudo_values, confidence)


def _reach(values: np.ndarray, confidence: float, more_variance: float = 0.0) -> float:
    if (count := len(values)) < 2:
        return inf
    return float(stdtrit(count - 1, confidence) * np.sqrt(values.var(ddof=1) / count + more_variance))


def clusters(dataset: Dataset, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The rows numbered by clusters that may pass for independent: of whole groups, or periods of time."""
    units = np.arange(len(rows)) if dataset.groups is None else pd.factorize(dataset.groups[rows])[0]
    if dataset.time is None:
        return random.permutation(units.max() + 1)[units] % MOST_CLUSTERS
    time = dataset.time[rows]
    return periods(time if dataset.groups is None else group_times(time, units), _PERIODS, 1)


def jackknife(
    metric: str, truth: np.ndarray, predictions: Predictions, n_classes: int, clusters: np.ndarray
) -> JackknifeScore:
    arrays = (truth, *predictions.filled(n_classes))

    def on(rows: np.ndarray | slice) -> float:
        return direction(metric) * score([metric], *(part[rows] for part in arrays))[0]

    value, count = on(slice(None)), clusters.max() + 1
    if count == 1:
        return JackknifeScore(value, np.array([value]), len(truth))
    without = np.nan_to_num([on(clusters != cluster) for cluster in range(count)], nan=value)
    return JackknifeScore(value, value + (count - 1) * (without.mean() - without), len(truth))


def bias_corrected(scores: list[JackknifeScore], random: np.random.Generator) -> tuple[float, float, float]:
    """What to expect of the best of these, and a 95% interval.

    Each resample picks its best, which the clusters that it left out then score: the bootstrap bias
    correction of Tsamardinos, Greasidou and Borboudakis (2018).
    """
    best = max(scores, key=lambda each: each.value)
    if (count := len(best.pseudo_values)) == 1:
        return best.value, -inf, inf
    pseudo_values = np.transpose([each.pseudo_values for each in scores])
    drawn = random.multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    drawn = drawn[(drawn == 0).any(axis=1)]
    left_out = pseudo_values.T[(drawn @ pseudo_values).argmax(axis=1)].mean(axis=1, where=drawn == 0)
    expected = min(left_out.mean(), best.value)
    low, high = np.quantile(left_out, [0.025, 0.975])
    # Resamples of few clusters vary too little, and those of a learner that made no error not at all.
    least = max(_reach(best.pseudo_values, 0.975), 3 / best.rows)
    return float(expected), float(min(low, expected - least)), float(max(high, expected + least))
