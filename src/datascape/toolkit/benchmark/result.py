"""The result of `benchmark`."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property, partial
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.files import write_text
from datascape.evaluation.scores import Scores
from datascape.learners.registry import RIVALS, TUNED
from datascape.reports.blocks import Block, Paragraph, Picture, Section, Table, Widget
from datascape.reports.latex import longtable
from datascape.reports.report import Report
from datascape.run.atlas import GUIDE
from datascape.stats.strengths import Strengths
from datascape.toolkit.atlas.leaderboard import leaderboard, leaderboard_picture, leaderboard_table
from datascape.toolkit.auditing.report import Audit
from datascape.toolkit.benchmark import methods, paper, strengths, tables
from datascape.toolkit.benchmark.folder import claimed, save_scores
from datascape.toolkit.benchmark.plan import Plan
from datascape.toolkit.common import failure_section, saved
from datascape.toolkit.comparison import Comparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark(Report):
    """How a learner fares against its rivals. `print` it for a report.

    variants: the learner's score with dependent rows shuffled, and without a column that alone predicts well.
    datasets: by name, each one's source, family, size, class balance, measures and place on the map.
    comparisons: by metric, the ranks and tests, with the learner as their control; none with one data set.
    strengths: where the learner wins, and whether that carries over; None without a comparison.
    audit: what the data sets cover, and how fragile the winner is.
    """

    plan: Plan
    fits: Scores
    variants: pd.DataFrame
    datasets: pd.DataFrame
    comparisons: dict[str, Comparison]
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

    @property
    def comparison(self) -> Comparison | None:
        return self.comparisons.get(self.metric)

    @cached_property
    def means(self) -> pd.DataFrame:
        """Data sets × learners: the first metric's mean over the folds, or NaN where a fit failed."""
        return self.fits.means(self.metric)

    @property
    def above_bayes(self) -> pd.DataFrame:
        """Recipes × learners: the error less the Bayes error. It is empty unless accuracy was scored."""
        if "bayes_error" not in self.datasets or "accuracy" not in self.scores:
            return pd.DataFrame()
        least = self.datasets["bayes_error"].dropna()
        return (1 - self.fits.filled("accuracy").loc[least.index]).sub(least, axis=0)

    @property
    def summary(self) -> pd.DataFrame:
        """By learner, the best first: mean rank and score, the record of `name` against it, and its time."""
        return self._summary(self.metric)

    def _summary(self, metric: str) -> pd.DataFrame:
        if comparison := self.comparisons.get(metric):
            duels = comparison.against_control().set_index("other").drop(columns="learner")
            table = comparison.ranks.to_frame("rank").assign(mean=comparison.scores.mean()).join(duels)
        else:
            # On equal means, one that failed goes last.
            failed = self.fits.means(metric).isna().sum().sort_values(kind="stable").index
            table = pd.DataFrame(
                {"mean": self.fits.filled(metric).mean(), "sd": self.fits.spreads(metric).mean()}
            )
            table = table.loc[failed].sort_values("mean", ascending=metric in self.fits.losses, kind="stable")
        if len(above_bayes := self.above_bayes):
            table = table.assign(above_bayes=above_bayes.mean())
        table = table.reindex(table.index.union(self.means.columns, sort=False)).rename_axis("learner")
        own = self.fits.fits.groupby("learner")
        return table.assign(seconds=own["seconds"].sum(), failed=own["error"].count())

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """By learner, the best first: `elo`, `rank` and `improvability` with intervals, `mean` and `seconds`.

        It also has the atlas's other rivals, and the learners that were benchmarked into the folder before.
        """
        others = self.plan.others
        everyone = self.fits if others is None or others.fits.empty else self.fits + others
        with warnings.catch_warnings(action="ignore", category=DatascapeWarning):  # the comparison's, again
            return leaderboard(everyone, self.metric, self.plan.seed)

    def _leaderboard(self) -> Table | None:
        """Unless it would add nothing to the standings."""
        if len(self.leaderboard) == len(self.plan.learners) and self.leaderboard["elo"].isna().all():
            return None
        table = leaderboard_table(self.leaderboard, self.metric)
        extra = self.leaderboard.index.difference(self.means.columns)
        tuned = f" Those marked as tuned were tuned for {GUIDE}." * any(
            extra.isin(list(RIVALS)) & extra.str.endswith(TUNED)
        )
        return replace(table, caption=table.caption + tuned)

    @property
    def conclusion(self) -> str:
        return self._conclusion(self.metric)

    def _conclusion(self, metric: str) -> str:
        if metric not in self.comparisons:
            return (
                "The learners are not tested against each other: that takes two data sets with scores, since "
                "the folds of one are not independent."
            )
        return self.comparisons[metric].conclusion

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

    def save(self, folder: str | Path) -> None:
        """Write the scores and times, `report.html`, and `paper/`."""
        with claimed(self.plan, Path(folder)):
            self.write(Path(folder))

    def write(self, out: Path) -> None:
        """The same, in a folder that is already claimed."""
        save_scores(self.plan, self.fits, out)
        results, floats = [], []
        for at, metric in enumerate(each.name for each in self.plan.metrics):
            label, comparison = f"-{at + 1}" if at else "", self.comparisons.get(metric)
            said = self._conclusion(metric).replace(comparison.method if comparison else "", "")
            results.append(f"By {metric}: {self._aside(metric)} {said}")
            floats.append(
                longtable(tables.verdicts(comparison), f"tab:verdicts{label}")
                + comparison.table(label=f"tab:scores{label}")
                if comparison
                else longtable(tables.standings(self._summary(metric), metric), f"tab:scores{label}")
            )
        if board := self._leaderboard():
            floats.insert(0, longtable(board, "tab:leaderboard"))
        if len(self.variants):
            floats.append(longtable(self._variants(), "tab:variants"))
        if spaces := tables.search_spaces(self.plan.learners):
            floats.append(longtable(spaces, "tab:spaces"))
        texts = {
            "datasets": longtable(tables.datasets(self.datasets), "tab:datasets"),
            "scores": "".join(floats),
        }
        results += [self._where_it_wins() if self.comparison else "", *self._findings()]
        paper.write(out / "paper", self._methods(), results, texts, self._pictures.values())
        write_text(self.to_html(), out / "report.html")

    def sections(self) -> list[Section]:
        pictures, metrics = self._pictures, [metric.name for metric in self.plan.metrics]
        keys = ("name", "metric", "comparison", "comparisons", "audit")
        values = {key: getattr(self, key) for key in keys} | {"versions": self.plan.versions}
        setting = Paragraph(*methods.setting(self.plan, self.fits))
        learners = list(dict.fromkeys([self.name, *self.summary.index]))
        return [
            Section(
                "Conclusion", setting, *self._verdict(self.metric), pictures.get("diagram"), values=values
            ),
            Section(
                "Leaderboard",
                self._leaderboard(),
                pictures.get("leaderboard"),
                values={"leaderboard": self.leaderboard},
            ),
            *(Section(f"By {metric}", self._aside(metric), *self._verdict(metric)) for metric in metrics[1:]),
            failure_section(self.fits),
            Section("What was found in the data", *self._findings(), self._variants()),
            Section(
                "Where it wins",
                Paragraph(self._where_it_wins(), key="where_it_wins"),
                pictures.get("leads"),
                Widget(self._explorer) if self.strengths else None,
                strengths.held_out_table(self.strengths) if self.strengths else None,
                values={name: getattr(self.strengths, name, []) for name in ("held_out", "rules", "trends")},
            ),
            Section(
                "Scores", *(tables.scores(self.fits, each, learners) for each in metrics), page_only=True
            ),
            Section("The test bed", self._coverage(), pictures["testbed"]),
            Section("", tables.datasets(self.datasets), page_only=True),
            Section("", Widget(self._whole_audit), page_only=True),
            Section(
                "Methods",
                methods.without_citations(self._methods()),
                tables.search_spaces(self.plan.learners),
                page_only=True,
            ),
        ]

    def _verdict(self, metric: str) -> list[Block | None]:
        first, comparison = metric == self.metric, self.comparisons.get(metric)
        return [
            Paragraph(self._conclusion(metric), key="conclusion" if first else None),
            tables.verdicts(comparison) if comparison else None,
            tables.standings(self._summary(metric), metric, "learners" if first else None),
        ]

    def _aside(self, metric: str) -> str:
        tuned = metric != self.metric and any(spec.tune > 1 for spec in self.plan.learners)
        return f"The settings were tuned for {self.metric}, which may cost {metric}." * tuned

    def _findings(self) -> list[str]:
        """Of the user's own data. The catalogue gives the reasons for a collection's."""
        overruled = () if self.plan.protocol.splitter is None else ("groups", "time")
        found = {
            each.name: "; ".join(
                finding.message for finding in each.findings if finding.kind not in overruled
            )
            for each in self.plan.datasets
            if each.source == "own"
        }
        return [f"{name}: {messages}." for name, messages in found.items() if messages]

    def _variants(self) -> Table:
        return tables.variants(self.variants, self.means[self.name], self.metric)

    def _methods(self) -> list[str]:
        rated = ["Elo and improvability follow TabArena [@erickson2025]."] if self._leaderboard() else []
        return methods.sentences(self.plan, self.fits, self.comparison, rated)

    def _where_it_wins(self) -> str:
        return strengths.describe(self.strengths, self.name, self.plan.alpha)

    def _whole_audit(self) -> str:
        return f"<details><summary>The whole audit</summary><pre>{escape(str(self.audit))}</pre></details>"

    def _explorer(self) -> str:
        from datascape.toolkit.benchmark.explorer import explorer

        assert self.comparison and self.strengths
        return explorer(self.name, self.metric, self.comparison.scores, self.strengths.leads, self.datasets)

    @cached_property
    def _pictures(self) -> dict[str, Picture]:
        pictures = list(filter(None, [leaderboard_picture(self.leaderboard, self.metric, self.name)]))
        if self.comparison and self.strengths:
            leads = (
                f"The lead of {self.name} over {self.strengths.leads.columns[0]}, its best ranked rival: "
                "(a) on the first two principal components of the complexity measures, and (b-e) against a "
                "measure, size and class balance. Where there are enough families of problems, ρ is "
                "Spearman's over them, and (b) shows the measure that goes most with the lead."
            )
            pictures += [
                Picture("diagram", self.comparison.plot, self.comparison.caption),
                Picture("leads", self.plot, leads),
            ]
        marks = ", each marked by its best learner" if self.comparison else ""
        caption = f"The data sets on the landscape of generated problems{marks}."
        pictures.append(Picture("testbed", partial(self.audit.plot, count=0), caption))
        return {picture.name: picture for picture in pictures}

    def _coverage(self) -> Paragraph:
        cells, shares, fragility = self.audit.coverage, self.datasets["minority"], self.audit.fragility
        return Paragraph(
            f"The data sets lie in {cells['yours']} of the {cells['landscape']} cells that the landscape of "
            f"generated problems occupies. The smallest class holds from {shares.min():.1%} to "
            f"{shares.max():.1%} of the rows, with a median of {shares.median():.1%}.",
            f"The winner changes in {fragility.change_rate:.0%} of resamples." if fragility else None,
        )
