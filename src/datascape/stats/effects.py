"""How far one learner leads another, from their paired scores alone."""

from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np
from scipy import stats

from datascape.stats._sign_flips import MOST_COUNTED, chances_of_sums
from datascape.stats.significance import differences, merge_near_ties

POWER = 0.8
_HALVINGS = 50


class Effect(NamedTuple):
    """`detectable` is the true difference that the test would find with a chance of `POWER`."""

    difference: float
    low: float
    high: float
    detectable: float


def paired_leads(first: np.ndarray, second: np.ndarray, majority: np.ndarray) -> np.ndarray:
    """`first - second` on each data set. Higher is better, and NaN is a failure, of both in the result.

    A failure scores as the `majority` rule does, if that is known, and loses by more than any difference
    that the pair shows elsewhere. So failing never pays, and no third learner has a say.
    """
    lead, alone = np.full(len(first), np.nan), np.isnan(first) != np.isnan(second)
    both = ~np.isnan(first + second)
    if both.any():
        lead[both] = differences(first[both], second[both])
    if alone.any():
        survivor = np.fmax(first, second)[alone]
        largest = np.abs(lead[both]).max(initial=0) or np.abs(survivor).max() or 1.0
        loss = np.fmax(largest * (1 + 1e-6), survivor - majority[alone])
        lead[alone] = np.where(np.isnan(first[alone]), -loss, loss)
    return lead


def by_family(lead: np.ndarray, families: np.ndarray) -> np.ndarray:
    """The mean lead in each family that has one. `families` are whole numbers."""
    known = ~np.isnan(lead)
    lead, (_, families, sizes) = (
        lead[known],
        np.unique(families[known], return_inverse=True, return_counts=True),
    )
    if len(sizes) == len(lead):
        return lead
    # The 0 in front draws leads that cancel within a family to a tie.
    means = np.r_[0, np.bincount(families, lead) / sizes]
    scale = np.full(len(means), 1e3 * np.abs(lead).max())
    return (np.sign(means) * merge_near_ties(np.abs(means), scale))[1:]


def holm_levels(p: np.ndarray, alpha: float) -> np.ndarray:
    """The level that Holm's method holds each p-value to. From the first that it retains, the level stays."""
    order, levels = np.argsort(p), alpha / np.arange(len(p), 0, -1)
    stop = np.argmax(np.r_[p[order] >= levels, True])
    return levels[np.minimum(np.arange(len(p)), stop)][np.argsort(order)]


def effect(lead: np.ndarray, level: float, significant: bool) -> Effect:
    """Hodges and Lehmann's estimate where the two do not tie, and the shifts that Wilcoxon's test retains.

    The interval leaves out 0 exactly if the test at this `level` is `significant`.
    """
    values = np.sort(lead[lead != 0])
    untied, ties = len(values), len(lead) - len(values)
    if not untied:
        return Effect(0.0, -inf, inf, inf)
    total, critical = untied * (untied + 1) // 2 + ties * untied, _critical_sum(untied, ties, level)
    counts = np.array([(total + 1) // 2, total // 2 + 1, critical + 1, total - critical])
    *middle, low, high = _shifts(values, ties, counts)
    difference = float(np.mean(middle))
    if critical < 0:
        return Effect(difference, -inf, inf, inf)
    # Equal sizes move the exact test a little. An end then goes to the side of 0 on which the test has it.
    hair = 1e-9 * np.abs(values).max()
    if not significant:
        low, high = min(low, -hair), max(high, hair)
    elif difference > 0:
        low = max(low, hair)
    else:
        high = min(high, -hair)
    found, surely = stats.t.isf([level / 2, 1 - POWER], untied - 1)
    return Effect(difference, low, high, (high - low) / 2 * (1 + surely / found))


def _shifts(values: np.ndarray, ties: int, counts: np.ndarray) -> np.ndarray:
    """The least shifts of the sorted values that bring the sum of the negative ranks up to the `counts`.

    That sum counts the means of two values that lie below the shift. Bisection spares listing them all.
    """
    low, high = np.full(len(counts), values[0]), np.full(len(counts), values[-1])
    for _ in range(_HALVINGS):
        shift = (low + high) / 2
        pairs = values.searchsorted(2 * shift[:, None] - values, "right").sum(axis=1)
        singles = values.searchsorted(shift, "right")
        enough = (pairs + singles) / 2 + ties * singles >= counts
        low, high = np.where(enough, low, shift), np.where(enough, shift, high)
    return high


@lru_cache(maxsize=1024)
def _critical_sum(untied: int, ties: int, level: float) -> int:
    """The largest sum of negative ranks that is significant, or -1. The ties hold the lowest ranks."""
    ranks = np.arange(ties + 1, ties + untied + 1)
    if untied > MOST_COUNTED:
        return int(stats.norm.ppf(level / 2, ranks.sum() / 2, np.linalg.norm(ranks) / 2) - 0.5)
    return int(np.searchsorted(2 * chances_of_sums(ranks, ranks.sum() // 2).cumsum(), level)) - 1
