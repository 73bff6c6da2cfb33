"""Comparing learners over many data sets."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from math import inf
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.io.scores.files import read_score_file
from datascape.io.source import naming
from datascape.stats.findings import Findings, check_alpha, check_choice
from datascape.stats.score_tables import tabulate_scores
from datascape.stats.wording import DIAGRAMS, POST_HOC

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Comparison(Findings):
    """The ranks and tests of `Findings`, which print, plot and tabulate themselves."""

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
        from datascape.reports.score_table import score_table

        latex = score_table(self, label)
        if path is not None:
            write_text(latex, path)
        return latex

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON: what is undefined or infinite is None."""
        from datascape.reports.comparison import as_dict

        return as_dict(self)

    def to_latex(self) -> str:
        """A booktabs table of the ranks, with the conclusion's tests in its caption."""
        from datascape.reports.comparison import as_latex

        return as_latex(self)

    def _repr_html_(self) -> str:
        from datascape.reports.comparison import as_html

        return as_html(self)

    def __repr__(self) -> str:
        from datascape.reports.comparison import as_text

        return as_text(self)


def compare(
    scores: pd.DataFrame | str | PathLike,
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

    `scores` is a table, a file or a run's folder. It is wide (a row per data set, a column per learner) or
    long (columns for the data set, the learner and one or more metrics). Folds are averaged first. A data set
    on which a learner has no score is left out, with a warning.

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
    check_alpha(alpha)
    check_choice("post_hoc", post_hoc, POST_HOC)
    require_count("random_state", random_state, 0)
    if rope is not None and not (isinstance(rope, Real) and 0 <= rope < inf):
        raise DatascapeError(f"rope must be a difference of scores of 0 or more, such as 0.01, not {rope!r}")
    path = Path(scores) if isinstance(scores, str | PathLike) else None
    if path:
        scores, run_metric = read_score_file(path, **reading)
        metric = metric or run_metric
    elif not isinstance(scores, pd.DataFrame):
        raise DatascapeError(f"scores must be a pandas DataFrame or a path, not {type(scores).__name__}")
    elif reading:
        raise TypeError(f"compare() takes no argument {next(iter(reading))!r} with a DataFrame")
    with naming(path) if path else nullcontext():
        found = tabulate_scores(
            scores,
            metric=metric,
            protocol=protocol,
            learners=learners,
            dataset_column=dataset_column,
            learner_column=learner_column,
            fold_column=fold_column,
            where=where,
            include=include,
            exclude=exclude,
        )
        file = path.stem if path else ""
        return Comparison.of(found, alpha, lower_is_better, control, post_hoc, rope, random_state, file)
