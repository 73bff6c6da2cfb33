"""The result of `benchmark`."""

from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.evaluation.scores import Scores
from datascape.reports.blocks import Paragraph, Picture, Section, Table, Widget
from datascape.reports.report import Report
from datascape.reports.text import counted
from datascape.stats.strengths import Strengths
from datascape.toolkit.auditing.report import Audit
from datascape.toolkit.benchmark import folder, methods, paper, strengths
from datascape.toolkit.benchmark.plan import Plan
from datascape.toolkit.common import failure_section, saved
from datascape.toolkit.comparison import Comparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark(Report):
    """How a learner fares against its rivals. `print` it for a report.

    datasets: by name, each one's source, family, size, class balance, measures and place on the map.
    comparison: the ranks and tests, with the learner as their control; None with too few data sets.
    by_family: the same with each family's scores averaged; None if no data sets share a family.
    strengths: where the learner wins, and whether that carries over; None without a comparison.
    audit: what the data sets cover, and how fragile the winner is.
    """

    plan: Plan
    fits: Scores
    datasets: pd.DataFrame
    comparison: Comparison | None
    by_family: Comparison | None
    strengths: Strengths | None
    audit: Audit

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def metric(self) -> str:
        return self.plan.metrics[0].name

    @property
    def title(self) -> str:
        return f"Benchmark of {self.name}"

    @property
    def scores(self) -> pd.DataFrame:
        """A row per data set, learner, repeat and fold, with a column per metric and `error`."""
        return self.fits.scores

    @property
    def times(self) -> pd.DataFrame:
        """The same rows, with the `seconds` of each fit and the parameters that were `tuned`."""
        return self.fits.times

    @cached_property
    def means(self) -> pd.DataFrame:
        """Data sets × learners: the first metric's mean over the folds."""
        return self.fits.means(self.metric)

    @cached_property
    def spreads(self) -> pd.DataFrame:
        """The standard deviations that go with `means`."""
        return self.fits.spreads(self.metric)

    @property
    def above_bayes(self) -> pd.DataFrame:
        """Recipes × learners: the error less the Bayes error. It is empty unless accuracy was scored."""
        if "bayes_error" not in self.datasets or "accuracy" not in self.scores:
            return pd.DataFrame()
        least = self.datasets["bayes_error"].dropna()
        return (1 - self.fits.means("accuracy").loc[least.index]).sub(least, axis=0)

    @property
    def summary(self) -> pd.DataFrame:
        """By learner, the best first: mean rank and score, the record of `name` against it, and its time."""
        if self.comparison:
            duels = self.comparison.against_control().set_index("other")
            table = self.comparison.ranks.to_frame("rank").assign(mean=self.comparison.scores.mean())
            table = table.join(duels[["wins", "ties", "losses", "p_adjusted"]])
        else:
            table = pd.DataFrame({"mean": self.means.mean(), "sd": self.spreads.mean()})
            table = table.sort_values("mean", ascending=self.metric in self.fits.losses, kind="stable")
        if len(above_bayes := self.above_bayes):
            table = table.assign(above_bayes=above_bayes.mean())
        table = table.reindex(table.index.union(self.means.columns, sort=False)).rename_axis("learner")
        own = self.fits.fits.groupby("learner")
        return table.assign(seconds=own["seconds"].sum(), failed=own["error"].count())

    @property
    def conclusion(self) -> str:
        if self.comparison is None:
            return (
                "The learners are not tested against each other: that takes two data sets on which all have "
                "a score, since the folds of one are not independent."
            )
        ranks, said = self.comparison.ranks, [self.comparison.conclusion]
        if place := int((ranks < ranks[self.name]).sum()):
            rank, rivals = ranks[self.name], len(ranks) - 1
            said.append(f"{self.name} has a mean rank of {rank:.2f}, behind {place} of its {rivals} rivals.")
        families = self.datasets.loc[self.comparison.scores.index, "family"]
        if families.duplicated().any():
            count = families.nunique()
            said.append(
                f"These tests take the data sets as independent, but they come from {count} "
                + ("family, so the p-values are no evidence." if count == 1 else "families.")
            )
        if self.by_family:
            verdicts = [(set(c.better_than), set(c.worse_than)) for c in (self.comparison, self.by_family)]
            same = verdicts[0] == verdicts[1]
            again = ", the verdicts are the same." if same else f": {self.by_family.conclusion}"
            said.append(f"With each family averaged into one data set{again}")
        return " ".join(said)

    def plot(self, path: str | Path | None = None, rival: str | None = None) -> "Figure":
        """Its lead on the map and against the data's meta-features, by default over the best ranked rival."""
        from datascape.plots.leads import lead_panels

        if self.strengths is None:
            raise DatascapeError("it takes two data sets with scores to draw where a learner wins")
        leads, place = self.strengths.leads, self.audit.run.map
        rival = leads.columns[0] if rival is None else rival
        if rival not in leads:
            raise DatascapeError(f"{rival!r} is not among the rivals {', '.join(leads)}")
        trends = self.strengths.trends.query("rival == @rival").set_index("meta_feature")["rho"]
        problems = self.datasets.loc[leads.index].assign(lead=leads[rival])
        figure = lead_panels(place.grid, place.spots, problems, trends, self.name, rival, self.metric)
        return saved(figure, path)

    def save(self, out: str | Path) -> None:
        """Write the scores and times, `report.html`, and `paper/`."""
        folder.claim(self.plan, Path(out))
        folder.save_scores(self.plan, self.fits, Path(out))
        self.save_reports(Path(out))

    def save_reports(self, out: Path) -> None:
        scores = self.comparison.table(label="tab:scores") if self.comparison else self._summary_table()
        results = [self.conclusion, self._where_it_wins() if self.comparison else ""]
        tables = {"datasets": self._datasets_table(), "scores": scores}
        paper.write(out / "paper", self._methods(), results, tables, self._pictures.values())
        write_text(self.to_html(), out / "report.html")

    def sections(self) -> list[Section]:
        pictures = self._pictures
        values = {key: getattr(self, key) for key in ("name", "metric", "comparison", "by_family", "audit")}
        conclusion = Paragraph(self.conclusion, key="conclusion")
        return [
            Section(
                "Conclusion",
                methods.setting(self.plan),
                conclusion,
                self._summary_table(),
                pictures.get("diagram"),
                values=values | {"versions": self.plan.versions},
            ),
            failure_section(self.fits),
            Section(
                "Where it wins",
                Paragraph(self._where_it_wins(), key="where_it_wins"),
                pictures.get("leads"),
                Widget(self._explorer) if self.strengths else None,
                strengths.held_out_table(self.strengths) if self.strengths else None,
                values={name: getattr(self.strengths, name, []) for name in ("held_out", "rules", "trends")},
            ),
            Section("Scores", self._scores_table(), page_only=True),
            Section("The test bed", self._coverage(), pictures["testbed"]),
            Section("", self._datasets_table(), page_only=True),
            Section("Methods", methods.without_citations(self._methods()), page_only=True),
        ]

    def _methods(self) -> list[str]:
        return methods.sentences(self.plan, self.comparison)

    def _where_it_wins(self) -> str:
        return strengths.describe(self.strengths, self.name, self.plan.alpha)

    def _explorer(self) -> str:
        from datascape.toolkit.benchmark.explorer import explorer

        assert self.comparison and self.strengths
        tables = self.comparison.scores, self.strengths.leads, self.datasets
        return explorer(self.name, self.metric, *tables, self.audit.run.map)

    @cached_property
    def _pictures(self) -> dict[str, Picture]:
        pictures = []
        if self.comparison and self.strengths:
            diagram = (
                f"Mean ranks by {self.metric}. A bar joins {self.name} to the learners that do not differ "
                "significantly from it."
            )
            leads = (
                f"The lead of {self.name} over {self.strengths.leads.columns[0]}, its best ranked rival: "
                "(a) on the first two principal components of the complexity measures, and (b-e) against a "
                "measure, size and class balance. Where there are enough families of problems, ρ is "
                "Spearman's over them, and (b) shows the measure that goes most with the lead."
            )
            pictures += [
                Picture("diagram", self.comparison.plot, diagram),
                Picture("leads", self.plot, leads),
            ]
        marks = ", each marked by its best learner" if self.comparison else ""
        caption = f"The data sets on the landscape of generated problems{marks}."
        pictures.append(Picture("testbed", partial(self.audit.plot, count=0), caption))
        return {picture.name: picture for picture in pictures}

    def _summary_table(self) -> Table:
        table = self.summary
        columns = {
            "learner": ("Learner", ""),
            "rank": ("Mean rank", ".2f"),
            "mean": (f"Mean {self.metric}", ".4f"),
            "above_bayes": ("Above Bayes", ".4f"),
            "sd": ("SD over folds", ".4f"),
            "wins": ("Wins", ".0f"),
            "ties": ("Ties", ".0f"),
            "losses": ("Losses", ".0f"),
            "p_adjusted": ("Adjusted p", ".2g"),
            "seconds": ("Seconds", ",.1f"),
        } | ({"failed": ("Failed fits", "d")} if table["failed"].any() else {})
        recipes = counted(len(self.above_bayes), "recipe")
        caption = Paragraph(
            f"Wins, ties and losses are those of {self.name}." * ("wins" in table),
            f"Above Bayes is the mean error less the least possible, on {recipes}."
            * ("above_bayes" in table),
            "Seconds are of all fits and predictions, each on one core.",
        )
        return Table(table, columns, "learners", caption.text)

    def _scores_table(self) -> Table:
        learners = list(dict.fromkeys([self.name, *self.summary.index]))
        means, spreads = self.means[learners], self.spreads[learners]
        best = means.min(axis=1) if self.metric in self.fits.losses else means.max(axis=1)
        spread = spreads.map(lambda sd: f" ±\N{NO-BREAK SPACE}{sd:.3f}" if sd >= 0 else "")
        # By position, since a learner may have any name.
        cells = (
            (means.map("{:.3f}".format) + spread).where(means.notna()).set_axis(range(len(learners)), axis=1)
        )
        rows, places = (means.sub(best, axis=0).abs() < 1e-12).to_numpy().nonzero()
        return Table(
            cells.rename(columns=str),
            {"dataset": ("Data set", "")} | {str(at): (name, "s") for at, name in enumerate(learners)},
            caption=f"Mean {self.metric} ± its standard deviation over the folds, with the best in bold.",
            bold=set(zip(rows.tolist(), map(str, places), strict=True)),
        )

    def _datasets_table(self) -> Table:
        columns = {
            "dataset": ("Data set", ""),
            "all_rows": ("Rows", ",d"),
            "rows": ("Used", ",d"),
            "attributes": ("Attributes", ",d"),
            "nominal": ("Nominal", ",d"),
            "classes": ("Classes", "d"),
            "minority": ("Smallest class", ".1%"),
            "N1": ("N1", ".3f"),
            "N3": ("N3", ".3f"),
            "bayes_error": ("Bayes error", ".3f"),
        }
        if self.datasets["rows"].equals(self.datasets["all_rows"]):
            del columns["rows"]
        caption = (
            "The data sets. N1 is the share of rows on the class boundary, and N3 the leave-one-out error of "
            "the nearest neighbour."
        )
        return Table(self.datasets, columns, "datasets", caption)

    def _coverage(self) -> Paragraph:
        cells, shares, fragility = self.audit.coverage, self.datasets["minority"], self.audit.fragility
        return Paragraph(
            f"The data sets lie in {cells['yours']} of the {cells['landscape']} cells that the landscape of "
            f"generated problems occupies. The smallest class holds from {shares.min():.1%} to "
            f"{shares.max():.1%} of the rows, with a median of {shares.median():.1%}.",
            f"The winner changes in {fragility.change_rate:.0%} of resamples." if fragility else None,
        )
