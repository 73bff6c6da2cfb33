"""Probabilities for a learner that has only margins, by Platt's (1999) sigmoid for each class."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import log_expit, softmax
from sklearn.linear_model import LogisticRegression

from datascape.learners.fitting import NO_MARGIN, Predictions

Calibrator = Callable[[Predictions], Predictions]


def calibrator(held_out: Sequence[tuple[np.ndarray, Predictions]]) -> Calibrator:
    """From the true classes and the predictions of rows that the learner was not fitted on.

    It leaves predictions as they are if they have probabilities, or if there are no margins to learn from.
    """
    usable = [(truth, each.margins) for truth, each in held_out if each.margins is not None]
    if not usable or all(each.probabilities is not None for _, each in held_out):
        return lambda predictions: predictions
    truth, margins = (np.concatenate(part) for part in zip(*usable, strict=True))
    lines = [_sigmoid(column, truth == label) for label, column in enumerate(margins.T)]
    slopes, intercepts = np.transpose(lines)

    def calibrate(predictions: Predictions) -> Predictions:
        if predictions.probabilities is not None or predictions.margins is None:
            return predictions
        known = predictions.margins != NO_MARGIN
        logits = slopes * np.where(known, predictions.margins, 0.0) + intercepts
        return predictions._replace(calibrated=softmax(np.where(known, log_expit(logits), -np.inf), axis=1))

    return calibrate


def _sigmoid(margins: np.ndarray, positive: np.ndarray) -> tuple[float, float]:
    """The slope and intercept. The targets stop short of 0 and 1, so a clean cut is no certainty."""
    known, ones = margins != NO_MARGIN, positive.sum()
    if not known.any() or not (spread := margins[known].std()):
        return 0.0, float(np.log((ones + 1) / (len(positive) - ones + 1)))
    targets = np.where(positive[known], (ones + 1) / (ones + 2), 1 / (len(positive) - ones + 2))
    X, y = np.tile(margins[known] / spread, 2)[:, None], np.repeat([1, 0], len(targets))
    model = LogisticRegression(C=1e6).fit(X, y, sample_weight=np.concatenate([targets, 1 - targets]))
    return model.coef_.item() / spread, model.intercept_.item()
