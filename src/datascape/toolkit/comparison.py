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
from datascape.reports.blocks import Paragraph, Picture, Section, Table, Verbatim
from datascape.reports.latex import floating_table, longtable
from datascape.reports.report import Report
from datascape.reports.text import aligned
from datascape.stats.ranking import Ranking, check_alpha, check_choice, check_settings  # noqa: F401
from datascape.stats.wording import DIAGRAMS, POST_HOC, TITLES
from datascape.toolkit import comparison_tables as tables
from datascape.toolkit.conclusions import (
    FAILURE_RULE,
    describe_failures,
    describe_left_out,
    method,
    sentences,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LEARNERS = 100
# The attributes that JSON has under their own names.
_VALUES = (
    "metric protocol lower_is_better alpha ranks p significant friedman_p critical_difference groups "
    "different control control_difference post_hoc better_than worse_than rope bayesian taken "
    "omnibus pairs failures left_out"
)


class Comparison(Ranking, Report):
    """A `Ranking` of `Scores`. `print` it for a report.

    spreads: the standard deviation over the folds of each of the `scores`; NaN without folds.
    failures: dataset, learner and reason of each score that is missing and counts against its learner.
    left_out: the same for what was never run or has no score at all; a whole learner has no dataset.
    taken: in words, what was taken as datasets, learners, metric and direction.
    """

    def __init__(self, scores: Scores, complete_only: bool = False, **settings: Any) -> None:
        """`complete_only` leaves out every data set on which a learner failed, as the thesis does."""
        metric, averaged = scores.metric, scores.averaged(scores.metric)
        means = wide(averaged, metric) if complete_only else scores.filled(metric, averaged)
        means, self.left_out = _comparable(means, wide(averaged, "error").astype(object))
        super().__init__(
            means,
            lower_is_better=metric in scores.losses,
            failed=wide(averaged, metric).reindex_like(means).isna(),
            majority=scores.majority.get(metric),
            families=scores.families,
            **settings,
        )
        failures = averaged[averaged["dataset"].isin(means.index) & averaged["learner"].isin(means.columns)]
        failures = failures.dropna(subset="error")[["dataset", "learner", "error"]]
        self.failures = failures.rename(columns={"error": "reason"}).reset_index(drop=True)
        if len(failures):
            warn(describe_failures(self.failures))
        self.spreads = wide(averaged, "sd").reindex_like(self.scores).mask(self.failed)
        self.metric = scores.name or None
        self.protocol = scores.protocol or None

        folds = wide(averaged, "folds").reindex_like(self.scores).mask(self.failed)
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
        failures = (
            f"{describe_failures(self.failures, reasons)}. {FAILURE_RULE}" if len(self.failures) else ""
        )
        left_out = f"Left out: {describe_left_out(self.left_out, reasons)}." if len(self.left_out) else ""
        return Paragraph(failures, left_out).text

    @property
    def method(self) -> str:
        """How Wilcoxon's verdicts and their intervals come about, for a paper's methods."""
        return method(self)

    @property
    def caption(self) -> str:
        """That of the diagram of ranks."""
        whom = "learners that do not differ significantly"
        if self.diagram(test=self.post_hoc)["control"].any():
            whom = f"{self.control} and the learners that do not differ significantly from it"
        test = (
            "Wilcoxon's test of each pair's own scores"
            if self.paired
            else f"{TITLES[POST_HOC[self.post_hoc]]}'s test"
        )
        return f"Mean ranks of {self._subject}. The dots on a bar mark {whom}, by {test}."

    def verdicts(self) -> Table:
        """The table of `effects`."""
        return tables.verdicts(self)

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
            "test": "wilcoxon" if self.paired else "friedman",
            "families": self.n_families,
            "effects": self.effects if self.paired else None,
        }
        return [
            Section("", Verbatim(f"{self._subject}\n{aligned(taken, indent=2)}"), values=values),
            Section("", *sentences(self), self._omissions()),
            Section(
                "",
                *tables.report(self),
                Picture("diagram", lambda: self.plot(diagram=self.post_hoc), self.caption),
            ),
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


def _comparable(means: pd.DataFrame, reasons: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The data sets × learners that can be compared, and what is left out."""
    if means.shape[1] > MOST_LEARNERS:
        raise DatascapeError(
            f"{means.shape[1]} learners ({listing(means, 3)}) are more than the limit of {MOST_LEARNERS}; "
            "if these are data sets, give the column of learners to --learner-column"
        )
    # An empty column is no learner that failed: nothing says that it ran.
    unscored = means.columns[means.isna().all() | (reasons == "no score").all()]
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
    """Rank learners over data sets, and say by how much they differ and whether that may be chance.

    `scores` is a `Scores`, a run's or a benchmark's folder, a frame or a file. A table is
    wide (a row per data set, a column per learner) or long (columns for the data set, the learner and one or
    more metrics). Folds are averaged first. A missing score counts against its learner.

    lower_is_better: by default as it was scored, or else as the name of the metric says.
    metric, protocol, learners, where: pick a part of the table; `where` maps columns to values.
    control: the learner to set against the rest; by default a benchmark's own. Without one, all
        pairs are tested, and the conclusion tells of the learner with the best mean rank.
    post_hoc: the test that the conclusion rests on. The default, "wilcoxon-holm", reads each pair's scores
        alone. "nemenyi", "holm" and "bonferroni-dunn" follow Friedman's test, as in Demšar (2006).
    rope: adds the Bayesian signed-rank test, with differences up to this size counting as none.
    dataset_column, learner_column, fold_column: a column or several, where they are not found by themselves.
    include, exclude: names to keep though they look like summaries or sizes, and names to leave out.
    reading: how a file is read, as for `read`: sheet, separator, decimal, encoding, na.
    """
    check_settings(alpha, post_hoc, rope, random_state)
    columns = dataset_column, learner_column, fold_column
    choices = Choices(metric, protocol, learners, *columns, where=where, include=include, exclude=exclude)
    found = as_scores(scores, choices, lower_is_better, **reading)
    if control is None and found.control in set(found.fits["learner"]):
        control = found.control
    with naming(Path(scores)) if isinstance(scores, str | PathLike) else nullcontext():
        return Comparison(
            found, alpha=alpha, control=control, post_hoc=post_hoc, rope=rope, random_state=random_state
        )
