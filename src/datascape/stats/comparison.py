"""Comparing learners over many data sets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, count
from numbers import Real
from string import ascii_letters
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing
from datascape.stats import significance
from datascape.stats.conclusions import sentences
from datascape.stats.score_tables import tabulate_scores

TESTS = ("paired_t", "wilcoxon", "sign", "anova", "friedman", "nemenyi", "bonferroni_dunn", "holm", "hommel")
SMALLEST_ALPHA = 1e-9

_PAIRED_TESTS = {
    "paired_t": significance.paired_t,
    "wilcoxon": significance.wilcoxon,
    "sign": significance.sign,
}
_CONTROL_TESTS = {"bonferroni_dunn": "bonferroni", "holm": "holm", "hommel": "hommel"}


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Ranks and tests of some learners over the same data sets. `print` it for a report.

    scores: data sets × learners, folds averaged, learners from the best mean rank to the worst.
    ranks: the mean rank by learner; 1 is the best.
    omnibus: a row per test of all learners at once: test, statistic, df1, df2, p, significant.
    pairs: a row per test and pair: test, learner, other, wins, ties, losses (of `learner`),
        statistic, p, p_adjusted (for the test's number of pairs), significant.
    left_out: what was not compared: dataset, learner, reason.
    control: the learner that Bonferroni-Dunn, Holm and Hommel set against each of the rest.
    critical_difference, control_difference: Nemenyi's and Bonferroni-Dunn's; None for two learners.
    """

    scores: pd.DataFrame
    ranks: pd.Series
    omnibus: pd.DataFrame
    pairs: pd.DataFrame
    left_out: pd.DataFrame
    metric: str | None
    protocol: str | None
    alpha: float
    lower_is_better: bool
    control: str
    critical_difference: float | None
    control_difference: float | None

    @property
    def friedman_p(self) -> float | None:
        """None for two learners, whom Wilcoxon's test compares instead."""
        return self.p if len(self.ranks) > 2 else None

    @property
    def p(self) -> float:
        """The p-value that the conclusion rests on: Friedman's, or Wilcoxon's for two learners."""
        table, test = (self.omnibus, "friedman") if len(self.ranks) > 2 else (self.pairs, "wilcoxon")
        return float(table.loc[table["test"] == test, "p"].iloc[0])

    @property
    def significant(self) -> bool:
        return self.p < self.alpha

    @property
    def different(self) -> list[tuple[str, str]]:
        """The (better, worse) pairs that Nemenyi's test tells apart, or Wilcoxon's for two learners."""
        test = "nemenyi" if len(self.ranks) > 2 else "wilcoxon"
        rows = self.pairs[(self.pairs["test"] == test) & self.pairs["significant"]]
        pairs = list(zip(rows["learner"], rows["other"], strict=True))
        if test == "wilcoxon" and pairs and _second_has_larger_signed_ranks(self):
            return [(pairs[0][1], pairs[0][0])]
        return pairs

    @property
    def groups(self) -> list[list[str]]:
        """The largest groups in which no two learners differ significantly: the diagram's bars."""
        learners = list(self.ranks.index)
        apart = {frozenset(pair) for pair in self.different}
        groups: list[list[str]] = []
        for start, first in enumerate(learners):
            group = [other for other in learners[start:] if frozenset((first, other)) not in apart]
            if len(group) > 1 and not (groups and group[-1] in groups[-1]):
                groups.append(group)
        return groups

    @property
    def conclusion(self) -> str:
        return " ".join(sentences(self))

    def summary(self) -> pd.DataFrame:
        """A row per learner: learner, rank, mean, median, and a letter for each group that it is in."""
        marks = chain(ascii_letters, (f"({number})" for number in count(len(ascii_letters) + 1)))
        groups = list(zip(marks, self.groups, strict=False))
        letters = ["".join(mark for mark, group in groups if name in group) for name in self.ranks.index]
        table = self.ranks.to_frame().assign(mean=self.scores.mean(), median=self.scores.median())
        return table.assign(groups=letters).reset_index(names="learner")

    def diagram(self, control: bool = False) -> pd.DataFrame:
        """All that `datascape.plots.critical_difference.critical_difference` needs to draw.

        A row per learner; a bar runs from its `rank` to `bar_end`. With `control`, the diagram is
        Bonferroni-Dunn's, whose one bar spans the learners that do not differ from the control.
        """
        many = len(self.ranks) > 2
        control = control and many
        groups = self.groups
        if control:
            tested = self.pairs[self.pairs["test"] == "bonferroni_dunn"]
            apart = set(tested.loc[tested["significant"], "other"])
            alike = [learner for learner in self.ranks.index if learner not in apart]
            groups = [alike] if len(alike) > 1 else []
        ends = {group[0]: self.ranks[group[-1]] for group in groups}
        difference = self.control_difference if control else self.critical_difference
        return (
            self.ranks.rename_axis("learner")
            .reset_index()
            .assign(
                bar_end=[ends.get(learner, np.nan) for learner in self.ranks.index],
                control=(self.ranks.index == self.control) & control,
                test="bonferroni_dunn" if control else "nemenyi" if many else "wilcoxon",
                critical_difference=difference or np.nan,
                p=self.p,
                alpha=self.alpha,
                datasets=len(self.scores),
            )
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON: what is undefined or infinite is None."""
        from datascape.reports.comparison import as_dict

        return as_dict(self)

    def to_latex(self) -> str:
        """A booktabs table of the ranks, with the conclusion's tests in its caption."""
        from datascape.reports.comparison import as_latex

        return as_latex(self)

    def __repr__(self) -> str:
        from datascape.reports.comparison import as_text

        return as_text(self)


def check_alpha(alpha: float) -> None:
    if not isinstance(alpha, Real) or not SMALLEST_ALPHA <= alpha < 1:
        raise DatascapeError(
            f"alpha must be at least {SMALLEST_ALPHA:g} and below 1, as 0.05 is, not {alpha}"
        )


def compare(
    scores: pd.DataFrame,
    alpha: float = 0.05,
    lower_is_better: bool | None = None,
    *,
    metric: str | None = None,
    protocol: str | None = None,
    learners: Sequence[str] | None = None,
    control: str | None = None,
    dataset_column: str | None = None,
    learner_column: str | None = None,
) -> Comparison:
    """Rank learners over data sets and test their differences, as Demšar (2006) advises.

    `scores` is wide (a row per data set, a column per learner) or long (columns for the data set,
    the learner and one or more metrics, as in a run's scores.parquet). Rows of one data set and
    learner, such as folds, are averaged first. A data set on which a learner has no score is left
    out, with a warning.

    `lower_is_better` defaults to true for the metrics log_loss and brier, and to false otherwise.
    `metric`, `protocol` and `learners` pick a part of the table. `control` defaults to the learner
    with the best mean rank. `dataset_column` and `learner_column` name columns that are not found
    by themselves.
    """
    check_alpha(alpha)
    found = tabulate_scores(scores, metric, protocol, learners, dataset_column, learner_column)
    if control is not None and str(control) not in found.table.columns:
        raise DatascapeError(
            f"the control {control!r} is not among the learners {listing(found.table.columns)}"
        )
    lower_is_better = found.lower_is_better() if lower_is_better is None else bool(lower_is_better)

    n, k = found.table.shape
    direction = -1 if lower_is_better else 1
    merit = significance.restore_ties(direction * found.table.to_numpy(dtype=float))
    mean_ranks = significance.ranks(merit).mean(axis=0)
    order = np.argsort(mean_ranks, kind="stable")
    merit, names = merit[:, order], found.table.columns[order]
    ranks = pd.Series(mean_ranks[order], index=names, name="rank")
    control = names[0] if control is None else str(control)
    omnibus = _omnibus(merit, alpha)
    overall = k > 2 and bool(omnibus.loc[omnibus["test"] == "friedman", "significant"].iloc[0])
    return Comparison(
        scores=pd.DataFrame(direction * merit, index=found.table.index, columns=names),
        ranks=ranks,
        omnibus=omnibus,
        pairs=_pairs(merit, ranks, names.get_loc(control), alpha, overall),
        left_out=found.left_out,
        metric=found.metric,
        protocol=found.protocol,
        alpha=float(alpha),
        lower_is_better=lower_is_better,
        control=control,
        critical_difference=significance.nemenyi_difference(k, n, alpha) if k > 2 else None,
        control_difference=significance.bonferroni_dunn_difference(k, n, alpha) if k > 2 else None,
    )


def _omnibus(merit: np.ndarray, alpha: float) -> pd.DataFrame:
    outcomes = {}
    if merit.shape[1] > 2:
        outcomes["friedman"] = significance.friedman(merit)
        outcomes["iman_davenport"] = significance.iman_davenport(merit)
    outcomes["anova"] = significance.anova(merit)
    outcomes["anova_greenhouse_geisser"] = significance.anova(merit, greenhouse_geisser=True)
    table = pd.DataFrame(list(outcomes.values()), dtype=float).assign(test=list(outcomes))
    return table[["test", "statistic", "df1", "df2", "p"]].assign(significant=table["p"] < alpha)


def _pairs(merit: np.ndarray, ranks: pd.Series, control: int, alpha: float, overall: bool) -> pd.DataFrame:
    """Every test of two learners. A post hoc test finds nothing unless Friedman's (`overall`) did."""
    n, k = merit.shape

    def duels(pairs: Iterable[tuple[int, int]]) -> pd.DataFrame:
        first, second = np.array(list(pairs)).T
        z = (ranks.to_numpy()[second] - ranks.to_numpy()[first]) / significance.rank_error(k, n)
        return pd.DataFrame(
            {
                "learner": ranks.index[first],
                "other": ranks.index[second],
                "wins": [(merit[:, i] > merit[:, j]).sum() for i, j in zip(first, second, strict=True)],
                "ties": [(merit[:, i] == merit[:, j]).sum() for i, j in zip(first, second, strict=True)],
                "losses": [(merit[:, i] < merit[:, j]).sum() for i, j in zip(first, second, strict=True)],
                "statistic": z,
                "p": significance.normal_p(z),
            }
        )

    everyone = duels(combinations(range(k), 2))
    gaps = [significance.differences(merit[:, i], merit[:, j]) for i, j in combinations(range(k), 2)]
    tables = {}
    for name, test in _PAIRED_TESTS.items():
        statistic, p, *_ = np.array([test(gap) for gap in gaps]).T
        tables[name] = everyone.assign(statistic=statistic, p=p, p_adjusted=significance.adjust(p, "holm"))
    if k > 2:
        tables["nemenyi"] = everyone.assign(p_adjusted=significance.nemenyi_p(everyone["statistic"], k))
        rest = duels((control, other) for other in range(k) if other != control)
        for name, method in _CONTROL_TESTS.items():
            tables[name] = rest.assign(p_adjusted=significance.adjust(rest["p"].to_numpy(), method))
    table = pd.concat(tables, names=["test"]).reset_index("test").reset_index(drop=True)
    allowed = table["test"].isin(list(_PAIRED_TESTS)) | overall
    return table.assign(significant=allowed & (table["p_adjusted"] < alpha))


def _second_has_larger_signed_ranks(comparison: Comparison) -> bool:
    """Wilcoxon's test weighs wins by their size, so it can favour the learner with fewer of them."""
    first, second = comparison.scores.to_numpy().T
    gap = significance.differences(*((second, first) if comparison.lower_is_better else (first, second)))
    return bool((np.sign(gap) * pd.Series(np.abs(gap)).rank()).sum() < 0)
