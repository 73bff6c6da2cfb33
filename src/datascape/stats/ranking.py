"""The ranks of learners over data sets, and which of them the tests tell apart."""

from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import chain, combinations, count
from math import inf
from numbers import Real
from string import ascii_letters

import numpy as np
import pandas as pd

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.stats import _bars, _outcomes, significance
from datascape.stats.bayesian import posterior, probabilities
from datascape.stats.effects import by_family, effect, holm_levels, paired_leads
from datascape.stats.wording import POST_HOC

TESTS = ("paired_t", "wilcoxon", "sign", "anova", "friedman", "nemenyi", "bonferroni_dunn", "holm", "hommel")
SMALLEST_ALPHA = 1e-9
# Demšar (2006) gives more than ten data sets as the rule of thumb for Friedman's χ².
FEW_DATASETS = 10
_AGAINST_CONTROL = ("holm", "bonferroni_dunn")


class Ranking:
    """Ranks and tests of some learners over the same data sets. The arguments are `compare`'s.

    `means` is data sets × learners. Where one has `failed`, it holds the stand-in for its score.
    `majority` is the majority rule's score and `families` the family, by data set, where they are known.

    scores: the `means`, with the learners from the best mean rank to the worst.
    ranks: the mean rank by learner; 1 is the best. `ranks_by_dataset` has what it is the mean of.
    omnibus: a row per test of all learners at once: test, statistic, df1, df2, p, significant.
    pairs: a row per test and pair: test, learner, other, wins, ties, losses (of `learner`),
        statistic, p, p_adjusted (for the test's number of pairs), significant.
        Wilcoxon's, the sign and the t test take each family's mean difference as one observation.
    control: the learner that is set against each of the rest; `named_control` if the user chose it.
    post_hoc: the test of pairs that the conclusion rests on.
    critical_difference, control_difference: Nemenyi's and Bonferroni-Dunn's; None for two learners.
    """

    def __init__(
        self,
        means: pd.DataFrame,
        alpha: float = 0.05,
        lower_is_better: bool = False,
        control: str | None = None,
        post_hoc: str | None = None,
        rope: float | None = None,
        random_state: int = 0,
        *,
        failed: pd.DataFrame | None = None,
        majority: Mapping[str, float] | None = None,
        families: Mapping[str, str] | None = None,
    ) -> None:
        if control is not None and str(control) not in means.columns:
            raise DatascapeError(f"the control {control!r} is not among the learners {listing(means)}")
        if rope and rope >= np.ptp(means.to_numpy()) > 0:
            warn(f"a rope of {rope:g} spans all the scores; give it in their unit, such as 0.01 for shares")
        (n, k), sign = means.shape, -1 if lower_is_better else 1
        gains = significance.restore_ties(sign * means.to_numpy(dtype=float))
        failed = means.isna() if failed is None else failed
        ranks = pd.DataFrame(significance.ranks(np.where(failed, -inf, gains)), means.index, means.columns)
        self.ranks = ranks.mean().sort_values(kind="stable").rename("rank")
        names = self.ranks.index
        gains = gains[:, means.columns.get_indexer(names)]
        self.ranks_by_dataset, self.scores = ranks[names], pd.DataFrame(sign * gains, means.index, names)
        self.failed = failed[names]
        self._gains = dict(zip(names, np.where(self.failed, np.nan, gains).T, strict=True))
        self._majority = sign * pd.Series(majority or {}, dtype=float).reindex(means.index).to_numpy()
        self.family_codes = pd.factorize(means.index.map(lambda name: (families or {}).get(name, name)))[0]
        self.n_families = int(self.family_codes.max()) + 1

        self.alpha, self.lower_is_better = float(alpha), bool(lower_is_better)
        self.rope, self.random_state = None if rope is None else float(rope), random_state
        self.named_control = control is not None
        self.control: str = names[0] if control is None else str(control)
        self.post_hoc = post_hoc if post_hoc and k > 2 else "wilcoxon-holm"
        self.critical_difference = significance.nemenyi_difference(k, n, alpha) if k > 2 else None
        self.control_difference = significance.bonferroni_dunn_difference(k, n, alpha) if k > 2 else None
        self.omnibus = _outcomes.omnibus(gains, self.ranks_by_dataset.to_numpy(), alpha)
        overall = self.friedman_p is not None and self.friedman_p < alpha
        leads = (self._evidence(*pair) for pair in combinations(names, 2))
        self.pairs = _outcomes.pairs(
            self.ranks_by_dataset, leads, names.get_loc(self.control), alpha, overall
        )
        if self.paired and self.named_control:
            # Only the control's pairs are asked about, so only they are adjusted for.
            own = self.pairs.query(
                "test == 'wilcoxon' and (learner == @self.control or other == @self.control)"
            )
            adjusted = significance.adjust(own["p"].to_numpy(), "holm")
            self.pairs.loc[own.index, "p_adjusted"] = adjusted
            self.pairs.loc[own.index, "significant"] = adjusted < alpha

    @property
    def paired(self) -> bool:
        """Whether the conclusion rests on each pair's own scores, and not on mean ranks."""
        return self.post_hoc == "wilcoxon-holm"

    @property
    def friedman_p(self) -> float | None:
        """None for two learners."""
        return next(map(float, self.omnibus.loc[self.omnibus["test"] == "friedman", "p"]), None)

    @property
    def p(self) -> float:
        """The p-value of any difference at all: the least of the `effects`, or else Friedman's."""
        return float(self._asked()["p_adjusted"].min()) if self.paired else self.friedman_p or 0.0

    @property
    def significant(self) -> bool:
        return self.p < self.alpha

    @property
    def pair_test(self) -> str:
        """The test in `pairs` that stands behind `different` and `groups`."""
        return "wilcoxon" if self.post_hoc == "wilcoxon-holm" else "nemenyi"

    @property
    def control_test(self) -> str:
        """The test in `pairs` that stands behind `against_control`, `better_than` and `worse_than`."""
        return "holm" if self.post_hoc == "nemenyi" else POST_HOC[self.post_hoc]

    def _lead(self, learner: str, other: str) -> np.ndarray:
        return paired_leads(self._gains[learner], self._gains[other], self._majority)

    def _evidence(self, learner: str, other: str) -> np.ndarray:
        return by_family(self._lead(learner, other), self.family_codes)

    @property
    def leads(self) -> pd.DataFrame:
        """Data sets × rivals: the control's lead, in which a failure is a loss. Positive is better."""
        leads = {rival: self._lead(self.control, rival) for rival in self.ranks.index.drop(self.control)}
        return pd.DataFrame(leads, self.scores.index).fillna(0.0)

    def _apart(self, test: str) -> list[tuple[str, str]]:
        """Wilcoxon's test weighs wins by their size, so it can favour the learner that ranks lower."""
        rows = self.pairs[(self.pairs["test"] == test) & self.pairs["significant"]]
        leads = rows["statistic"]
        if test == "wilcoxon":
            leads = [
                significance.signed_ranks(self._evidence(a, b)).sum()
                for a, b in rows[["learner", "other"]].values
            ]
        found = zip(rows["learner"], rows["other"], leads, strict=True)
        return [(learner, other) if lead > 0 else (other, learner) for learner, other, lead in found]

    @cached_property
    def different(self) -> list[tuple[str, str]]:
        """The (better, worse) pairs that the test of all pairs tells apart."""
        return self._apart(self.pair_test)

    @property
    def better_than(self) -> list[str]:
        """The learners that the control beats significantly."""
        return [worse for better, worse in self._apart(self.control_test) if better == self.control]

    @property
    def worse_than(self) -> list[str]:
        """The learners that beat the control significantly."""
        return [better for better, worse in self._apart(self.control_test) if worse == self.control]

    def duels(self, test: str) -> pd.DataFrame:
        """A test's rows of `pairs`, turned so that the control is `learner` wherever it takes part."""
        rows = self.pairs[self.pairs["test"] == test].drop(columns=["test", "statistic"])
        turned = rows.rename(
            columns={"learner": "other", "other": "learner", "wins": "losses", "losses": "wins"}
        )
        second = rows["other"] == self.control
        return pd.concat([rows[~second], turned[second]]).sort_index().reset_index(drop=True)

    def _asked(self) -> pd.DataFrame:
        rows = self.duels("wilcoxon")
        return rows[rows["learner"] == self.control].reset_index(drop=True) if self.named_control else rows

    @cached_property
    def effects(self) -> pd.DataFrame:
        """Wilcoxon's `duels` of a named control, or else of all, with the lead of `learner`.

        difference, low, high: the estimate and its interval, at Holm's `level` for the pair.
        detectable: the true difference that the test would find four times in five.
        """
        rows = self._asked()
        rows = rows.assign(level=holm_levels(rows["p"].to_numpy(), self.alpha))
        found = [
            effect(self._evidence(row.learner, row.other), row.level, row.significant)
            for row in rows.itertuples()
        ]
        # Learners that share no score differ by no known amount.
        shared = [(~self.failed[[*pair]].any(axis=1)).any() for pair in rows[["learner", "other"]].values]
        return rows.join(pd.DataFrame(found)[shared])

    def against_control(self) -> pd.DataFrame:
        """A row per rival: learner (the control), other, wins, ties, losses, p, p_adjusted, significant.

        Unless the conclusion rests on mean ranks, it has the columns of `effects` too.
        """
        rows = self.effects if self.paired else self.duels(self.control_test)
        return rows[rows["learner"] == self.control].reset_index(drop=True)

    @cached_property
    def groups(self) -> list[list[str]]:
        """The longest runs of the ranking in which no two differ significantly: the diagram's bars."""
        return _bars.runs(self.ranks.index, self.different)

    @cached_property
    def posteriors(self) -> dict[str, np.ndarray]:
        """By rival, the Bayesian test's draws for the control: better, equivalent, worse."""
        if self.rope is None:
            return {}
        rivals = self.ranks.index.drop(self.control)
        return {r: posterior(self._evidence(self.control, r), self.rope, self.random_state) for r in rivals}

    @cached_property
    def bayesian(self) -> pd.DataFrame | None:
        """A row per rival: how probably the control (`learner`) is better, equivalent and worse."""
        if self.rope is None:
            return None
        rows = [(self.control, rival, *probabilities(draws)) for rival, draws in self.posteriors.items()]
        return pd.DataFrame(rows, columns=["learner", "other", "better", "equivalent", "worse"])

    def summary(self) -> pd.DataFrame:
        """A row per learner: learner, rank, mean, median, and a letter for each group that it is in."""
        marks = chain(ascii_letters, (f"({number})" for number in count(len(ascii_letters) + 1)))
        groups = list(zip(marks, self.groups, strict=False))
        letters = ["".join(mark for mark, group in groups if name in group) for name in self.ranks.index]
        table = self.ranks.to_frame().assign(mean=self.scores.mean(), median=self.scores.median())
        return table.assign(groups=letters).reset_index(names="learner")

    def diagram(self, control: bool = False, *, test: str | None = None) -> pd.DataFrame:
        """All that `datascape.plots.critical_difference.critical_difference` needs to draw.

        A row per learner; a bar runs from its `rank` to `bar_end`. `test` is as `compare`'s `post_hoc`, and
        `control` short for Bonferroni-Dunn's, whose one bar spans those that do not differ from the control.
        """
        check_choice("test", test, POST_HOC)
        test = POST_HOC[test] if test else "bonferroni_dunn" if control else self.pair_test
        test = test if len(self.ranks) > 2 else "wilcoxon"
        learners, apart = self.ranks.index, self._apart(test)
        many_paired = test == "wilcoxon" and len(learners) > 2
        one_bar = test in _AGAINST_CONTROL or (many_paired and self.paired and self.named_control)
        bars = _bars.around(self.control, learners, apart) if one_bar else _bars.runs(learners, apart)
        ends = {bar[0]: self.ranks[bar[-1]] for bar in bars}
        differences = {"nemenyi": self.critical_difference, "bonferroni_dunn": self.control_difference}
        table = self.ranks.rename_axis("learner").reset_index()
        table = table.assign(
            bar_end=[ends.get(learner, np.nan) for learner in learners],
            control=(learners == self.control) & one_bar,
            test=test,
            critical_difference=differences.get(test) or np.nan,
            p=self.p if test == "wilcoxon" else self.friedman_p,
            alpha=self.alpha,
            datasets=len(self.scores),
        )
        if test == "wilcoxon":
            table = table.assign(families=self.n_families)
        if many_paired and one_bar:
            return table.assign(on_bar=learners.isin(list(chain(*bars))))
        return _bars.with_exceptions(table, bars, apart) if many_paired else table


def check_alpha(alpha: float) -> None:
    if not isinstance(alpha, Real) or not SMALLEST_ALPHA <= alpha < 1:
        raise DatascapeError(
            f"alpha must be at least {SMALLEST_ALPHA:g} and below 1, as 0.05 is, not {alpha}"
        )


def check_settings(alpha: float, post_hoc: str | None, rope: float | None, random_state: int) -> None:
    check_alpha(alpha)
    check_choice("post_hoc", post_hoc, POST_HOC)
    require_count("random_state", random_state, 0)
    if rope is not None and not (isinstance(rope, Real) and 0 <= rope < inf):
        raise DatascapeError(f"rope must be a difference of scores of 0 or more, such as 0.01, not {rope!r}")


def check_choice(name: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise DatascapeError(f"{name} must be one of {listing(choices)}, not {value!r}")
