"""The result of `assess`."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from datascape._utils.errors import DatascapeWarning
from datascape._utils.messages import listing
from datascape.evaluation.scores import Scores
from datascape.plots.names import own_seed_titles, seed_title
from datascape.reports.blocks import Block, Paragraph, Picture, Section, Table
from datascape.reports.report import Report, plain
from datascape.reports.text import counted
from datascape.run.folder import Run
from datascape.stats import rules
from datascape.toolkit.common import failure_section, saved
from datascape.toolkit.comparison import Comparison, compare

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OUTCOMES = ["win", "close", "loss", "failed"]


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Report):
    """How a classifier fares on the landscape. `print` it for a report.

    scores: sets × learners, folds averaged, the assessed one first.
    sets: by set, its seed, measures, pc1 and pc2, the `best_rival`, the `gap` to it (positive is better),
        the `outcome` (win, close, loss or failed), and whether it and the best single rival are `competent`.
    comparisons: by seed, the tests with the assessed classifier as their control.
    """

    name: str
    metric: str
    margin: float
    alpha: float
    fits: Scores
    scores: pd.DataFrame
    sets: pd.DataFrame
    comparisons: dict[str, Comparison]
    run: Run

    @property
    def failures(self) -> pd.DataFrame:
        return self.fits.failures

    @cached_property
    def rules(self) -> pd.DataFrame:
        """The domain of competence, where the outcome is win or close."""
        return rules.describe_rules(self.sets)

    @cached_property
    def held_out(self) -> pd.DataFrame:
        """The precision of rules learnt without each seed, on that seed and over "all"."""
        return rules.held_out_precision(self.sets)

    @cached_property
    def held_out_without_error_rates(self) -> pd.DataFrame:
        return rules.held_out_precision(self.sets, rules.WITHOUT_ERROR_RATES)

    @property
    def cautions(self) -> list[str]:
        too_few = (
            f"The sample is too small to test rules on a held-out seed: that takes {rules.FEWEST_TO_SPLIT} "
            "sets outside each seed."
        )
        return [] if rules.can_be_held_out(self.sets) else [too_few]

    def plot(self, path: str | Path | None = None) -> "Figure":
        """The map of wins and losses beside the ranks within each seed, saved if a path is given."""
        from datascape.plots.assessment import assessment_map

        within = pd.DataFrame({seed: comparison.ranks for seed, comparison in self.comparisons.items()})
        titles, grid = own_seed_titles(self.run.config), self.run.map.grid
        within = within.rename(columns=seed_title).rename(columns=titles)
        return saved(assessment_map(grid, self.sets, within, self.name, self.metric, self.margin), path)

    def sections(self) -> list[Section]:
        subject = (
            f"{self.name} against {', '.join(self.scores.columns[1:])}, by {self.metric} on the same folds "
            f"of {len(self.sets)} generated sets from {counted(self.sets['seed'].nunique(), 'seed problem')}."
        )
        values = {name: getattr(self, name) for name in ("name", "metric", "margin", "alpha", "cautions")}
        values["sets"] = self.sets.assign(scores=plain(self.scores.rename_axis(None)))
        held_out = {
            name: getattr(self, name) for name in ("rules", "held_out", "held_out_without_error_rates")
        }
        held_out["rules_carry_over"] = rules.rules_carry_over(self.held_out)
        return [
            Section("", subject, values=values),
            self._outcomes(),
            Section("Domain of competence", *self._domain(), values=held_out),
            self._within_seeds(),
            self._pooled(),
            failure_section(self.fits),
        ]

    def _outcomes(self) -> Section:
        counts = pd.crosstab(self.sets["seed"], self.sets["outcome"]).reindex(columns=OUTCOMES, fill_value=0)
        counts.loc["all"] = counts.sum()
        shown = [name for name in ["sets", *OUTCOMES] if name != "failed" or counts["failed"].any()]
        columns = {"seed": ("Seed", "")} | {name: (name.capitalize(), "d") for name in shown}
        caption = (
            "A win beats every rival. Close is level with the best rival on that set, or at most "
            f"{self.margin:g} behind."
        )
        table = Table(counts.assign(sets=counts.sum(axis=1)), columns, "outcomes", caption)
        return Section("Wins and losses", table, Picture("map", self.plot, caption))

    def _domain(self) -> list[Block]:
        competent = self.sets["competent"]
        lead = f"It wins or is close on {competent.mean():.0%} of the sets."
        if competent.all():
            return [Paragraph(lead, "There is nothing for a rule to tell apart.")]
        if self.cautions:
            return [Paragraph(lead, *self.cautions)]
        if self.rules.empty:
            none = "No short rule marks a region where it does so more often than that, and on most sets."
            return [Paragraph(lead, none)]
        fitted = {
            "rule": ("Rule", ""),
            "sets": ("Sets", "d"),
            "seeds": ("Seeds", "d"),
            "wins": ("Wins", "d"),
            "fitted_precision": ("Precision as fitted", ".0%"),
        }
        held_out = {
            "seed": ("Held out", ""),
            "sets": ("Sets", "d"),
            "covered": ("Covered", "d"),
            "precision": ("Precision", ".0%"),
            "base_rate": ("Base rate", ".0%"),
            "rival_precision": ("Best single rival", ".0%"),
        }
        again = "Precision as fitted flatters. To test the rules, they are learnt again without each seed:"
        # On easy sets every learner is close to the best, which is no merit of any.
        share = self.held_out["rival_precision"].iloc[-1]
        easy = ", so the region is not special to yours" if share > 0.5 else ""
        return [
            Table(
                self.rules, fitted, caption=f"{lead} It does so more often where one of these rules holds:"
            ),
            Table(self.held_out, held_out, caption=again),
            Paragraph(
                f"Held out, {_precision(self.held_out)}.",
                "So such rules carry over to a new seed."
                if rules.rules_carry_over(self.held_out)
                else "So the rules are NOT shown to carry over to a new seed: they only describe.",
                f"On those same sets, the best single rival wins or is close on {share:.0%}{easy}."
                if share >= 0
                else "",
                "Without the measures that are error rates themselves (N1-N4, L2, L3),",
                f"{_precision(self.held_out_without_error_rates)}.",
            ),
        ]

    def _within_seeds(self) -> Section:
        rows = [
            (seed, len(test.scores), test.ranks[self.name], test.p, test.better_than, test.worse_than)
            for seed, test in self.comparisons.items()
        ]
        table = pd.DataFrame(rows, columns=["seed", "sets", "rank", "p", "better_than", "worse_than"])
        names = {
            key: [", ".join(each) or None for each in table[key]] for key in ("better_than", "worse_than")
        }
        columns = {
            "seed": ("Seed", ""),
            "sets": ("Sets", "d"),
            "rank": (f"Rank of {self.scores.shape[1]}", ".2f"),
            "better_than": ("Significantly better than", ""),
            "worse_than": ("Significantly worse than", ""),
        }
        untested = sorted(set(self.sets["seed"]) - set(table["seed"]))
        said = Paragraph(
            f"Wilcoxon's test against each rival, adjusted by Holm, at alpha = {self.alpha:g} for each seed.",
            "The sets of a seed share rows, so a result speaks of that seed's subsets and of nothing wider.",
            "With so few sets, a real difference is easily missed." if table["sets"].min() <= 10 else "",
            f"Too few sets have scores in {listing(untested)}." if untested else "",
        )
        shown = Table(table.assign(**names), columns)
        return Section("Comparison within each seed", said, shown, values={"within_seeds": table})

    def _pooled(self) -> Section:
        with warnings.catch_warnings(action="ignore", category=DatascapeWarning):  # the failures, again
            pooled = compare(Scores.from_means(self.scores, self.metric), control=self.name)
        record = pooled.against_control().set_index("other")[["wins", "ties", "losses"]].astype("Int64")
        table = (
            pooled.ranks.to_frame("rank")
            .assign(mean=pooled.scores.mean())
            .join(record)
            .rename_axis("learner")
        )
        columns = {
            "learner": ("Learner", ""),
            "rank": ("Mean rank", ".2f"),
            "mean": (f"Mean {self.metric}", ".4f"),
            "wins": ("Yours wins", "d"),
            "ties": ("Yours ties", "d"),
            "losses": ("Yours loses", "d"),
        }
        caption = "This only describes the sets: those of one seed are not independent, so no test is made."
        return Section("All seeds pooled", Table(table, columns, "pooled", caption))


def _precision(held_out: pd.DataFrame) -> str:
    overall = held_out.iloc[-1]
    if not overall["covered"]:
        return "no set is covered"
    return (
        f"precision is {overall['precision']:.0%} on {counted(overall['covered'], 'set')} against a "
        f"base rate of {overall['base_rate']:.0%}, and above it in {rules.seeds_above_base_rate(held_out)} "
        f"of {len(held_out) - 1} seeds"
    )
