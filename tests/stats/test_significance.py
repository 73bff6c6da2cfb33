from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.multitest import multipletests

from datascape.stats import _sign_flips, significance


@pytest.mark.parametrize(
    ("learners", "alpha", "nemenyi", "bonferroni_dunn"),
    [(2, 0.05, 1.960, 1.960), (4, 0.05, 2.569, 2.394), (10, 0.05, 3.164, 2.773), (4, 0.10, 2.291, 2.128)],
)
def test_critical_values_are_those_of_demsars_table_5(learners, alpha, nemenyi, bonferroni_dunn):
    error = significance.rank_error(learners, 14)
    assert significance.nemenyi_difference(learners, 14, alpha) / error == pytest.approx(nemenyi, abs=1e-3)
    assert significance.bonferroni_dunn_difference(learners, 14, alpha) / error == pytest.approx(
        bonferroni_dunn, abs=1e-3
    )


@pytest.mark.parametrize("seed", range(20))
def test_exact_wilcoxon_equals_listing_every_assignment_of_signs(seed):
    difference = np.random.default_rng(seed).integers(-3, 5, 9).astype(float)
    ranks = stats.rankdata(np.abs(difference))[difference != 0]
    observed = abs(ranks @ np.sign(difference[difference != 0]))
    sums = np.abs(np.array(list(product([-1, 1], repeat=len(ranks)))) @ ranks)
    outcome = significance.wilcoxon(difference)
    assert outcome.p == pytest.approx((sums >= observed).mean())
    assert outcome.statistic == stats.wilcoxon(difference, zero_method="zsplit", method="approx").statistic


@pytest.mark.parametrize("sets", [6, 30, 50, 51])
def test_paired_tests_equal_scipys(sets):
    first, second = np.random.default_rng(sets).normal([[0.3], [0]], size=(2, sets))
    difference = first - second
    assert significance.wilcoxon(difference)[:2] == pytest.approx(
        tuple(stats.wilcoxon(first, second, method="exact"))
    )
    assert significance.paired_t(difference)[:2] == pytest.approx(tuple(stats.ttest_rel(first, second)))
    assert significance.sign(difference).p == pytest.approx(
        stats.binomtest((difference > 0).sum(), sets).pvalue
    )


@pytest.mark.parametrize(("sets", "sizes", "ties"), [(60, 4, 20), (150, 30, 0), (400, 3, 300), (900, 50, 10)])
def test_wilcoxon_equals_a_permutation_test_at_any_size(sets, sizes, ties):
    random = np.random.default_rng(sets)
    signs = np.where(np.arange(sets) < sets / 2 + 0.8 * sets**0.5, 1.0, -1.0)
    difference = np.r_[signs * random.integers(1, sizes + 1, sets), np.zeros(ties)]
    signed = (np.sign(difference) * stats.rankdata(np.abs(difference)))[:sets]
    flipped = random.choice([-1.0, 1.0], (10_000, sets)) @ signed
    assert significance.wilcoxon(difference).p == pytest.approx(
        (abs(flipped) >= abs(signed.sum())).mean(), abs=0.015
    )


@pytest.mark.parametrize(("sizes", "ties"), [(1, 0), (2, 0), (10**6, 0), (10**6, 1500)])
@pytest.mark.parametrize("wins", [103, 115, 140])
def test_the_integral_gives_what_counting_gives(sizes, ties, wins):
    sizes = np.random.default_rng(wins).integers(1, sizes + 1, 205)
    ranks = np.rint(2 * (stats.rankdata(sizes) + ties)).astype(int)
    ranks //= np.gcd.reduce(ranks)
    total = abs(ranks[:wins].sum() - ranks[wins:].sum())
    assert _sign_flips._integrated(ranks, total) == pytest.approx(
        _sign_flips._counted(ranks, total), abs=1e-12
    )


@pytest.mark.parametrize("ties", [0, 44, 45, 228, 5000])
def test_ties_do_not_hide_wins(ties):
    assert significance.wilcoxon(np.r_[1:7, np.zeros(ties)]).p == 2 / 2**6
    assert significance.wilcoxon(np.r_[1:13, np.zeros(ties)]).p == 2 / 2**12


def test_sign_test_splits_ties_and_drops_an_odd_one():
    outcome = significance.sign(np.array([1.0] * 10 + [0.0] * 3 + [-1.0] * 2))
    assert outcome.statistic == 11
    assert outcome.p == pytest.approx(stats.binomtest(11, 14).pvalue)


def test_holm_equals_statsmodels():
    p = np.array([0.04, 0.001, 0.6, 0.04, 0.012, 0.3])
    assert significance.adjust(p, "holm").tolist() == multipletests(p, method="holm")[1].tolist()


def test_anova_equals_statsmodels():
    scores = np.random.default_rng(0).normal([0, 0.2, 0.5, 0.1], size=(12, 4))
    long = pd.DataFrame(scores).reset_index().melt("index")
    expected = AnovaRM(long, "value", "index", ["variable"]).fit().anova_table.iloc[0]
    assert significance.anova(scores) == pytest.approx(
        tuple(expected[["F Value", "Pr > F", "Num DF", "Den DF"]])
    )


def test_greenhouse_geisser_follows_the_eigenvalues_of_the_contrasts():
    scores = np.random.default_rng(1).normal(0, [1, 1, 5, 0.2], size=(15, 4))
    centring = np.eye(4) - 1 / 4
    values = np.linalg.eigvalsh(centring @ np.cov(scores.T) @ centring)
    epsilon = values.sum() ** 2 / (3 * (values**2).sum())
    outcome = significance.anova(scores, greenhouse_geisser=True)
    assert (outcome.df1, outcome.df2) == pytest.approx((3 * epsilon, 42 * epsilon))


def test_iman_davenport_gives_the_exact_chance_of_perfect_agreement():
    rankings = list(permutations([1.0, 2.0, 3.0]))
    agreeing = np.mean([a == b == c for a, b, c in product(rankings, repeat=3)])
    outcome = significance.iman_davenport(np.array([rankings[0]] * 3))
    assert (outcome.statistic, outcome.p) == (np.inf, pytest.approx(agreeing))


def test_nemenyi_p_is_alpha_at_the_critical_difference_and_keeps_falling():
    z = significance.nemenyi_difference(7, 20, 0.03) / significance.rank_error(7, 20)
    assert significance.nemenyi_p(np.array([z]), 7) == pytest.approx(0.03)
    p = significance.nemenyi_p(np.arange(0, 30.0), 7)
    assert (np.diff(p) < 0).all() and p[0] == 1 and p[-1] > 0


def test_differences_of_equal_size_tie_whatever_their_rounding():
    found = significance.differences(np.array([0.3, 0.8, 0.931]), np.array([0.2, 0.9, 0.936]))
    assert found[0] == -found[1] != -found[2]
