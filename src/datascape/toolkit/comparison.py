"""Comparing learners over many data sets."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape._utils.messages import listing, warn
from datascape.evaluation.score_sources import ScoreSource, as_scores
from datascape.evaluation.scores import Scores, wide
from datascape.io.scores.layout import Choices
from datascape.io.source import naming
from datascape.reports.blocks import Paragraph, Picture, Section, Verbatim
from datascape.reports.latex import floating_table, longtable
from datascape.reports.report import Report
from datascape.reports.text import aligned
from datascape.stats.ranking import Ranking, check_alpha, check_choice, check_settings  # noqa: F401
from datascape.stats.wording import DIAGRAMS
from datascape.toolkit import comparison_tables as tables
from datascape.toolkit.conclusions import describe_left_out, sentences

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LEARNERS = 100
# The attributes that JSON has under their own names.
_VALUES = (
    "metric protocol lower_is_better alpha ranks p significant friedman_p critical_difference groups "
    "different control control_difference post_hoc better_than worse_than rope bayesian taken "
    "omnibus pairs left_out"
)


class Comparison(Ranking, Report):
    """A `Ranking` of `Scores`. `print` it for a report.

    spreads: the standard deviation over the folds of each of the `scores`; NaN without folds.
    left_out: what was not compared: dataset (null for a learner with no score at all), learner, reason.
    taken: in words, what was taken as datasets, learners, metric and direction.
    """

    def __init__(self, scores: Scores, **settings: Any) -> None:
        averaged = scores.averaged(scores.metric)
        means, self.left_out = _comparable(averaged, scores.metric)
        super().__init__(means, lower_is_better=scores.metric in scores.losses, **settings)
        self.spreads = wide(averaged, "sd").reindex_like(self.scores)
        self.metric = scores.taken.get("metric", scores.metric) or None
        self.protocol = scores.protocol or None

        folds = wide(averaged, "folds").reindex_like(means)
        fewest, most = folds.min(axis=1), folds.max(axis=1)
        if len(uneven := means.index[fewest < most]):
            warn(f"the learners' means are over different numbers of rows on {listing(uneven)}")
        rows = " to ".join(f"{count:.0f}" for count in sorted({fewest.min(), most.max()}))
        self.taken = {
            "datasets": scores.taken.get("datasets", "column 'dataset'"),
            "learners": scores.taken.get("learners", "column 'learner'"),
            "metric": (self.metric or "not named") + (f", the mean of {rows} rows" if most.max() > 1 else ""),
            "direction": f"{self._direction}, {scores.taken.get('direction', 'as scored')}",
        }

    @property
    def _direction(self) -> str:
        return f"{'lower' if self.lower_is_better else 'higher'} is better"

    @property
    def _subject(self) -> str:
        (n, k), protocol = self.scores.shape, f" ({self.protocol})" if self.protocol else ""
        return f"{k} learners on {n} data sets by {self.metric or 'score'}{protocol}; {self._direction}"

    def _omissions(self, reasons: bool = True) -> str:
        return f"Left out: {describe_left_out(self.left_out, reasons)}." if len(self.left_out) else ""

    @property
    def conclusion(self) -> str:
        return Paragraph(*sentences(self), self._omissions()).text

    def sections(self) -> list[Section]:
        taken = [
            ["Data sets:", f"{listing(self.scores.index, 4)} (from {self.taken['datasets']})"],
            ["Learners:", f"{listing(self.scores.columns, 4)} (from {self.taken['learners']})"],
            ["Metric:", self.taken["metric"]],
            ["Direction:", self.taken["direction"]],
        ]
        values = {name: getattr(self, name) for name in _VALUES.split()} | {
            "conclusion": self.conclusion,
            "datasets": len(self.scores),
            "means": self.scores.mean(),
            "test": "wilcoxon" if self.friedman_p is None else "friedman",
        }
        return [
            Section("", Verbatim(f"{self._subject}\n{aligned(taken, indent=2)}"), values=values),
            Section("", *sentences(self), self._omissions()),
            Section("", *tables.report(self), Picture("diagram", self.plot, f"{self._subject}.")),
        ]

    def plot(self, path: str | Path | None = None, diagram: str | None = None) -> "Figure":
        """Draw the diagram of a `post_hoc` test, by default the conclusion's; with a rope, the "simplex"."""
        from datascape.plots.critical_difference import critical_difference
        from datascape.plots.simplex import simplex
        from datascape.plots.style import save

        check_choice("diagram", diagram, DIAGRAMS)
        diagram = diagram or (self.post_hoc if self.rope is None else "simplex")
        if diagram != "simplex":
            figure = critical_difference(self.diagram(test=diagram))
        elif self.bayesian is None:
            raise DatascapeError("the simplex shows the Bayesian test, which needs a rope")
        else:
            figure = simplex(self.bayesian.assign(rope=self.rope), self.posteriors)
        if path is not None:
            save(figure, path)
        return figure

    def table(self, path: str | Path | None = None, label: str | None = None) -> str:
        """Every score as a LaTeX longtable, with the ranks, and the control's wins, ties and losses."""
        table = tables.scores(self, self.spreads, self._subject, self._omissions(reasons=False))
        latex = longtable(table, label, footer=2)
        if path is not None:
            write_text(latex, path)
        return latex

    def to_latex(self) -> str:
        """A booktabs table of the ranks, with the conclusion's tests in its caption."""
        return floating_table(tables.overview(self, self._subject, self._omissions(reasons=False)))


def _comparable(averaged: pd.DataFrame, metric: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The data sets × learners that can be compared, and what is left out."""
    means, reasons = wide(averaged, metric), wide(averaged, "error").astype(object)
    if means.shape[1] > MOST_LEARNERS:
        raise DatascapeError(
            f"{means.shape[1]} learners ({listing(means, 3)}) are more than the limit of {MOST_LEARNERS}; "
            "if these are data sets, give the column of learners to --learner-column"
        )
    unscored = means.columns[means.isna().all()]
    rows = [(None, learner, reasons[learner].dropna().iloc[0]) for learner in unscored]
    means, reasons = means.drop(columns=unscored), reasons.drop(columns=unscored)
    rows += [(means.index[i], means.columns[j], reasons.iat[i, j]) for i, j in np.argwhere(means.isna())]
    left_out = pd.DataFrame(rows, columns=["dataset", "learner", "reason"], dtype=object)
    left_out["reason"] = left_out["reason"].where(left_out["reason"].notna(), "no score")
    means = means.dropna()

    because = f" after leaving out {describe_left_out(left_out)}" if rows else ""
    if means.shape[1] < 2:
        found = f"only one learner ({means.columns[0]}) has" if means.shape[1] else "no learner has"
        raise DatascapeError(f"{found} scores{because}; a comparison needs at least two learners")
    if len(means) < 2:
        found = f"only one data set ({means.index[0]})" if len(means) else "no data set"
        raise DatascapeError(
            f"there is {found}{because}; the tests need at least two data sets, and the folds of one "
            "cannot stand in for them"
        )
    if rows:
        warn(f"left out: {describe_left_out(left_out)}")
    return means, left_out


def compare(
    scores: ScoreSource,
    alpha: float = 0.05,
    lower_is_better: bool | None = None,
    *,
    metric: str | None = None,
    protocol: str | None = None,
    learners: Sequence[str] | None = None,
    control: str | None = None,
    post_hoc: str | None = None,
    rope: float | None = None,
    random_state: int = 0,
    dataset_column: Sequence[str] | None = None,
    learner_column: Sequence[str] | None = None,
    fold_column: Sequence[str] | None = None,
    where: Mapping[str, object] | None = None,
    include: Sequence[str] | None = None,
    exclude: Sequence[str] | None = None,
    **reading: Any,
) -> Comparison:
    """Rank learners over data sets and test their differences, as Demšar (2006) advises.

    `scores` is a `Scores`, a run's or a benchmark's folder, a frame or a file. A table is
    wide (a row per data set, a column per learner) or long (columns for the data set, the learner and one or
    more metrics). Folds are averaged first. A data set on which a learner has no score is left out.

    lower_is_better: by default true if the metric is named like an error, a loss or a time.
    metric, protocol, learners, where: pick a part of the table; `where` maps columns to values.
    control: the learner to set against the rest; by default the one with the best mean rank.
    post_hoc: the test of pairs that the conclusion rests on: "nemenyi", "wilcoxon-holm", "holm" or
        "bonferroni-dunn". By default Holm's if `control` is given, else Nemenyi's.
    rope: adds the Bayesian signed-rank test, with differences up to this size counting as none.
    dataset_column, learner_column, fold_column: a column or several, where they are not found by themselves.
    include, exclude: names to keep though they look like summaries or sizes, and names to leave out.
    reading: how a file is read, as for `read`: sheet, separator, decimal, encoding, na.
    """
    check_settings(alpha, post_hoc, rope, random_state)
    columns = dataset_column, learner_column, fold_column
    choices = Choices(metric, protocol, learners, *columns, where=where, include=include, exclude=exclude)
    found = as_scores(scores, choices, lower_is_better, **reading)
    if control is None and found.control in set(found.fits.dropna(subset=found.metric)["learner"]):
        control = found.control
    settings = {"control": control, "post_hoc": post_hoc, "rope": rope, "random_state": random_state}
    with naming(Path(scores)) if isinstance(scores, str | PathLike) else nullcontext():
        return Comparison(found, alpha=alpha, **settings)
