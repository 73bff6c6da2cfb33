"""Statistical tests on a data sets × learners array in which higher is better.

The procedures are those that Demšar (2006), "Statistical comparisons of classifiers over multiple
data sets", reviews. All are two-sided.
"""

from math import factorial, inf, prod, sqrt
from typing import NamedTuple

import numpy as np
from scipy import stats

from datascape.evaluation.metrics import NOISE
from datascape.stats._sign_flips import sign_flip_p


class Outcome(NamedTuple):
    statistic: float
    p: float
    df1: float = np.nan
    df2: float = np.nan


def merge_near_ties(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Make values equal that differ only by the rounding of numbers as large as their `sizes`."""
    order = np.argsort(values, kind="stable")
    ascending, sizes = values[order], sizes[order]
    starts = np.r_[True, np.diff(ascending) > NOISE * np.maximum(sizes[1:], sizes[:-1])]
    merged = np.empty_like(values)
    merged[order] = ascending[starts][np.cumsum(starts) - 1]
    return merged


def restore_ties(scores: np.ndarray) -> np.ndarray:
    return np.array([merge_near_ties(row, np.abs(row)) for row in scores])


def differences(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """`first - second`, such that 0.3 − 0.2 and 0.8 − 0.7 come out the same size."""
    raw = first - second
    return np.sign(raw) * merge_near_ties(np.abs(raw), np.maximum(np.abs(first), np.abs(second)))


def ranks(scores: np.ndarray) -> np.ndarray:
    """Rank 1 is the best on its data set, and ties share the mean of their ranks."""
    return stats.rankdata(-scores, axis=1)


def paired_t(difference: np.ndarray) -> Outcome:
    if len(difference) < 2:
        return Outcome(np.nan, 1.0)
    if np.ptp(difference) == 0:
        return Outcome(np.copysign(inf, difference[0]), 0.0) if difference[0] else Outcome(0.0, 1.0)
    result = stats.ttest_1samp(difference, 0)
    return Outcome(result.statistic, result.pvalue)


def signed_ranks(difference: np.ndarray) -> np.ndarray:
    return np.sign(difference) * stats.rankdata(np.abs(difference))


def wilcoxon(difference: np.ndarray) -> Outcome:
    """The exact signed-ranks test. Zero differences are ranked, and then favour neither side (Pratt, 1959).

    The statistic is Demšar's T, the smaller sum of ranks once those of the zeros are split evenly.
    """
    signed, n = signed_ranks(difference), len(difference)
    doubled = np.rint(2 * signed[signed != 0]).astype(np.int64)
    return Outcome((n * (n + 1) / 2 - abs(signed.sum())) / 2, sign_flip_p(doubled))


def sign(difference: np.ndarray) -> Outcome:
    """The binomial test of the wins. Ties are split evenly, and an odd one is left out."""
    shared = int((difference == 0).sum()) // 2
    wins, losses = int((difference > 0).sum()) + shared, int((difference < 0).sum()) + shared
    return Outcome(wins, min(1.0, 2 * stats.binom.cdf(min(wins, losses), wins + losses, 0.5)))


def friedman(scores: np.ndarray) -> Outcome:
    """Friedman's χ², corrected for ties. It needs three learners."""
    k = scores.shape[1]
    if not np.ptp(ranks(scores).sum(axis=0)):
        return Outcome(0.0, 1.0, k - 1)
    result = stats.friedmanchisquare(*scores.T)
    return Outcome(result.statistic, result.pvalue, k - 1)


def iman_davenport(scores: np.ndarray) -> Outcome:
    """F = (N − 1)χ² / (N(k − 1) − χ²), from Friedman's χ²."""
    n, k = scores.shape
    df1, df2 = k - 1, (k - 1) * (n - 1)
    chi_square = friedman(scores).statistic
    unexplained = n * (k - 1) - chi_square
    if unexplained < 1e-9 * n * k:
        # Every set gives one ranking, so F is infinite. The chance of that is known exactly.
        _, tied = np.unique(scores[0], return_counts=True)
        return Outcome(inf, (prod(map(factorial, tied)) / factorial(k)) ** (n - 1), df1, df2)
    statistic = (n - 1) * chi_square / unexplained
    return Outcome(statistic, stats.f.sf(statistic, df1, df2), df1, df2)


def anova(scores: np.ndarray, greenhouse_geisser: bool = False) -> Outcome:
    """One-way repeated-measures ANOVA, optionally with degrees of freedom corrected for sphericity.

    statsmodels' AnovaRM gives the same F, but inverts a matrix with a column for each data set.
    """
    n, k = scores.shape
    df1, df2 = k - 1.0, (k - 1.0) * (n - 1)
    within = scores - scores.mean(axis=1, keepdims=True)
    effects = within.mean(axis=0)
    residuals = within - effects
    noise = NOISE * np.abs(scores).max()
    if np.abs(residuals).max() <= noise:
        return Outcome(inf, 0.0, df1, df2) if np.abs(effects).max() > noise else Outcome(0.0, 1.0, df1, df2)
    scatter = residuals.T @ residuals
    statistic = n * (n - 1) * (effects**2).sum() / np.trace(scatter)
    if greenhouse_geisser:
        epsilon = np.trace(scatter) ** 2 / ((k - 1) * (scatter**2).sum())
        df1, df2 = epsilon * df1, epsilon * df2
    return Outcome(statistic, stats.f.sf(statistic, df1, df2), df1, df2)


def rank_error(learners: int, datasets: int) -> float:
    """The standard error of the difference between two mean ranks."""
    return sqrt(learners * (learners + 1) / (6 * datasets))


def nemenyi_difference(learners: int, datasets: int, alpha: float) -> float:
    q = stats.studentized_range.isf(alpha, learners, inf) / sqrt(2)
    return float(q * rank_error(learners, datasets))


def bonferroni_dunn_difference(learners: int, datasets: int, alpha: float) -> float:
    return float(stats.norm.isf(alpha / (2 * (learners - 1))) * rank_error(learners, datasets))


def normal_p(z: np.ndarray) -> np.ndarray:
    return 2 * stats.norm.sf(np.abs(z))


def nemenyi_p(z: np.ndarray, learners: int) -> np.ndarray:
    # The integral is noise below about 1e-15, where the bounds that it must obey are tight.
    single = normal_p(z)
    pairs = learners * (learners - 1) / 2
    integral = stats.studentized_range.sf(np.abs(z) * sqrt(2), learners, inf)
    return np.where(pairs * single < 1e-12, pairs * single, np.clip(integral, single, 1))


def adjust(p: np.ndarray, method: str) -> np.ndarray:
    """p-values adjusted as one family, by "bonferroni", "holm" or "hommel"."""
    if method == "holm":
        # statsmodels collects garbage after each such call, which takes longer than all the tests.
        order, adjusted = np.argsort(p), np.empty(len(p))
        adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
        return adjusted.clip(max=1)
    from statsmodels.stats.multitest import multipletests

    return multipletests(p, method=method)[1]
