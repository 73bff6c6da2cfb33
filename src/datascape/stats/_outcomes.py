"""Every test on one array of scores, in which higher is better, as two tidy tables."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
import pandas as pd

from datascape.stats import significance

_PAIRED_TESTS = {
    "paired_t": significance.paired_t,
    "wilcoxon": significance.wilcoxon,
    "sign": significance.sign,
}
_RECORD = {"wins": 1, "ties": 0, "losses": -1}
_CONTROL_TESTS = {"bonferroni_dunn": "bonferroni", "holm": "holm", "hommel": "hommel"}


def omnibus(scores: np.ndarray, ranks: np.ndarray, alpha: float) -> pd.DataFrame:
    outcomes = {}
    if scores.shape[1] > 2:
        outcomes["friedman"] = significance.friedman(-ranks)
        outcomes["iman_davenport"] = significance.iman_davenport(-ranks)
    outcomes["anova"] = significance.anova(scores)
    outcomes["anova_greenhouse_geisser"] = significance.anova(scores, greenhouse_geisser=True)
    table = pd.DataFrame(list(outcomes.values()), dtype=float).assign(test=list(outcomes))
    return table[["test", "statistic", "df1", "df2", "p"]].assign(significant=table["p"] < alpha)


def pairs(
    by_dataset: pd.DataFrame, leads: Iterable[np.ndarray], control: int, alpha: float, overall: bool
) -> pd.DataFrame:
    """Every test of two learners. A post hoc test finds nothing unless Friedman's (`overall`) did.

    `by_dataset` has the ranks, and `leads` the differences of each pair, in the order of `combinations`.
    """
    (n, k), ranks, scores, leads = by_dataset.shape, by_dataset.mean(), -by_dataset.to_numpy(), list(leads)

    def duels(chosen: Iterable[tuple[int, int]]) -> pd.DataFrame:
        first, second = np.array(list(chosen)).T
        z = (ranks.to_numpy()[second] - ranks.to_numpy()[first]) / significance.rank_error(k, n)
        signs = np.sign(scores[:, first] - scores[:, second])
        record = {name: (signs == sign).sum(axis=0) for name, sign in _RECORD.items()}
        names = {"learner": ranks.index[first], "other": ranks.index[second]}
        return pd.DataFrame(names | record).assign(statistic=z, p=significance.normal_p(z))

    everyone = duels(combinations(range(k), 2))
    tables = {}
    for name, test in _PAIRED_TESTS.items():
        statistic, p, *_ = np.array([test(lead) for lead in leads]).T
        tables[name] = everyone.assign(statistic=statistic, p=p, p_adjusted=significance.adjust(p, "holm"))
    if k > 2:
        tables["nemenyi"] = everyone.assign(p_adjusted=significance.nemenyi_p(everyone["statistic"], k))
        rest = duels((control, other) for other in range(k) if other != control)
        for name, method in _CONTROL_TESTS.items():
            tables[name] = rest.assign(p_adjusted=significance.adjust(rest["p"].to_numpy(), method))
    table = pd.concat(tables, names=["test"]).reset_index("test").reset_index(drop=True)
    allowed = table["test"].isin(list(_PAIRED_TESTS)) | overall
    return table.assign(significant=allowed & (table["p_adjusted"] < alpha))
