"""`datascape.benchmark`: a classifier beside baselines on many problems, written up for a paper."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.files import write_text
from datascape._utils.messages import warn
from datascape.evaluation.engine import Engine
from datascape.evaluation.scores import Scores
from datascape.io.dataset import Dataset
from datascape.io.reading import read
from datascape.io.spreadsheet import csv_table
from datascape.io.tables import save_table
from datascape.measures.registry import THESIS_MEASURES
from datascape.plots.names import META_FEATURE_TITLES
from datascape.reports import benchmark as benchmark_report
from datascape.reports.notebook import notebook_html
from datascape.stats.strengths import Strengths, find_strengths
from datascape.toolkit.auditing import Audit, audit
from datascape.toolkit.benchmark_plan import MAX_ROWS, Plan, plan_benchmark
from datascape.toolkit.common import saved
from datascape.toolkit.comparison import Comparison, compare

if TYPE_CHECKING:
    from matplotlib.figure import Figure

META_FEATURES = [*META_FEATURE_TITLES, *THESIS_MEASURES]


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark:
    """How a learner fares against its rivals. `print` it for a report.

    scores: a row per data set, learner, repeat and fold, with a column per metric and `error`.
    times: the same rows, with the `seconds` of each fit and the parameters that were `tuned`.
    means, spreads: data sets × learners, the first metric's mean and standard deviation over the folds.
    datasets: by name, each one's source, family, size, class balance, measures and place on the map.
    comparison: the ranks and tests, with the learner as their control; None with too few data sets.
    by_family: the same with each family's scores averaged; None if no data sets share a family.
    strengths: where the learner wins, and whether that carries over; None without a comparison.
    audit: what the data sets cover, and how fragile the winner is.
    """

    plan: Plan
    scores: pd.DataFrame
    times: pd.DataFrame
    means: pd.DataFrame
    spreads: pd.DataFrame
    datasets: pd.DataFrame
    comparison: Comparison | None
    by_family: Comparison | None
    strengths: Strengths | None
    audit: Audit

    @property
    def name(self) -> str:
        return self.plan.learners[0].name

    @property
    def metric(self) -> str:
        return self.plan.metrics[0].name

    @property
    def conclusion(self) -> str:
        return " ".join(benchmark_report.conclusion(self))

    @property
    def above_bayes(self) -> pd.DataFrame:
        """Recipes × learners: the error less the Bayes error. It is empty unless accuracy was scored."""
        if "bayes_error" not in self.datasets or "accuracy" not in self.scores:
            return pd.DataFrame()
        errors = (
            1
            - Scores(self.scores).averaged("accuracy").set_index(["dataset", "learner"])["accuracy"].unstack()
        )
        least = self.datasets["bayes_error"].dropna()
        return errors.reindex(least.index, columns=self.means.columns).sub(least, axis=0)

    @property
    def summary(self) -> pd.DataFrame:
        """By learner, the best first: mean rank and score, the record of `name` against it, and its time."""
        table = self.means.mean().to_frame("mean")
        if self.comparison:
            duels = self.comparison.against_control().set_index("other")
            table = self.comparison.ranks.to_frame("rank").assign(mean=self.comparison.scores.mean())
            table = table.join(duels[["wins", "ties", "losses", "p_adjusted"]])
        else:
            table = table.assign(sd=self.spreads.mean()).dropna(subset="mean")
            table = table.sort_values("mean", ascending=self.plan.metrics[0].lower_is_better, kind="stable")
        if len(above_bayes := self.above_bayes):
            table = table.assign(above_bayes=above_bayes.mean())
        seconds = self.times.groupby("learner")["seconds"].sum()
        failed = self.scores.groupby("learner")["error"].count()
        unscored = [name for name in self.means if name not in table.index]
        return (
            table.reindex([*table.index, *unscored])
            .assign(seconds=seconds, failed=failed)
            .rename_axis("learner")
        )

    def plot(self, path: str | Path | None = None, rival: str | None = None) -> "Figure":
        """Its lead on the map and against the traits of the data, by default over the best ranked rival."""
        from datascape.plots.leads import lead_panels

        if self.strengths is None:
            raise DatascapeError("it takes two data sets with scores to draw where a learner wins")
        leads = self.strengths.leads
        rival = leads.columns[0] if rival is None else rival
        if rival not in leads:
            raise DatascapeError(f"{rival!r} is not among the rivals {', '.join(leads)}")
        trends = self.strengths.trends.query("rival == @rival").set_index("trait")["rho"]
        problems = self.datasets.loc[leads.index].assign(lead=leads[rival])
        place = self.audit.run.map
        return saved(
            lead_panels(place.grid, place.spots, problems, trends, self.name, rival, self.metric), path
        )

    def save(self, folder: str | Path) -> None:
        """Write the scores and times, `report.html`, and `paper/`."""
        folder = Path(folder)
        self.plan.claim(folder)
        _save_scores(self.plan, self.scores, self.times, folder)
        _save_reports(self, folder)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON."""
        return benchmark_report.as_dict(self)

    def __repr__(self) -> str:
        return benchmark_report.as_text(self)

    def _repr_html_(self) -> str:
        return notebook_html(self.conclusion, self.summary, " ".join(benchmark_report.where_it_wins(self)))


def benchmark(
    learners: Any,
    on: Any = "packaged",
    against: Any = None,
    metric: Any = "accuracy",
    folds: int = 10,
    repeats: int = 1,
    out: str | Path | None = None,
    *,
    tune: int = 0,
    max_rows: int | None = MAX_ROWS,
    time_limit: float | None = None,
    jobs: int | None = None,
    alpha: float = 0.05,
    random_state: int = 0,
    mirror: str | Path | None = None,
    reader: Callable[[Path], Dataset] = read,
    progress: bool = True,
) -> Benchmark:
    """Cross-validate learners and their rivals on the same folds of many problems, and compare them.

    `learners` and `against` are each a classifier, a class, a factory or a name, or a list or mapping of
    those. The first learner is set against all others. The rivals default to the eight modern baselines,
    and `tune` tries so many settings of each baseline inside every training fold.
    `on` is a collection, a folder, a file, a recipe, a `Dataset`, an `(X, y)` pair or what `fetch_openml`
    returns, or a list or mapping of those. `reader` reads each file. A problem of over `max_rows` rows is
    sampled down.
    `metric` is one of ours or any scikit-learn scorer. Of several, all are stored and the first is compared.
    `out` gets the scores, the report and the paper's files, and keeps every fit for the next call.
    `time_limit` is in seconds a fit, and `jobs` defaults to every core.
    """
    folder = None if out is None else Path(out)
    plan = plan_benchmark(
        learners,
        on,
        against,
        metric,
        folds,
        repeats,
        tune=tune,
        max_rows=max_rows,
        alpha=alpha,
        random_state=random_state,
        mirror=mirror,
        reader=reader,
    )
    if folder:
        plan.claim(folder)
    with Engine(jobs, time_limit, folder and folder / "fits", progress) as engine:
        evaluation = plan.score(engine)
    if folder:
        # Before the analysis, so that nothing in it can cost the scores.
        _save_scores(plan, evaluation.scores, evaluation.times, folder)
    result = conclude(plan, evaluation)
    if folder:
        _save_reports(result, folder)
    return result


def _save_scores(plan: Plan, scores: pd.DataFrame, times: pd.DataFrame, folder: Path) -> None:
    # An earlier report must not pass for that of these scores.
    (folder / "report.html").unlink(missing_ok=True)
    plan.record(folder)
    save_table(scores, folder / "scores.parquet")
    write_text(csv_table(times.drop(columns="reused")), folder / "times.csv")


def _save_reports(result: Benchmark, folder: Path) -> None:
    from datascape.reports.benchmark_page import page
    from datascape.reports.paper import figures, write_paper

    drawn = figures(result)
    write_paper(result, drawn, folder / "paper")
    write_text(page(result, drawn), folder / "report.html")


def conclude(plan: Plan, evaluation: Scores) -> Benchmark:
    scores, name, metric = evaluation.scores, plan.learners[0].name, plan.metrics[0]
    own = scores[scores["learner"] == name]
    if own[metric.name].isna().all():
        cause = next(iter(own["error"].dropna()), f"{metric.name} is undefined on every fold")
        raise DatascapeError(f"{name} has no score on any data set: {cause}")
    order = {"index": [p.name for p in plan.problems], "columns": [s.name for s in plan.learners]}

    def compared(table: pd.DataFrame) -> Comparison | None:
        try:
            return compare(table, plan.alpha, metric.lower_is_better, metric=metric.name, control=name)
        except DatascapeError as error:
            if len(plan.problems) > 1 and table is scores:
                warn(f"the learners are not compared: {error}")
            return None

    comparison = compared(scores)
    # What follows would repeat the comparison's warnings, or add those of measures that only describe.
    with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
        means = (
            Scores(scores).averaged(metric.name).pivot(index="dataset", columns="learner", values=metric.name)
        )
        spreads = scores.groupby(["dataset", "learner"])[metric.name].std().unstack()
        audited = audit(plan.problems, comparison, random_state=plan.seed)
        datasets = _described(plan, audited)
        by_family = strengths = None
        if comparison:
            table, families = comparison.scores, datasets.loc[comparison.scores.index, "family"]
            if families.duplicated().any():
                averaged = table.groupby(families.rename("dataset")).mean().reset_index()
                long = averaged.melt("dataset", var_name="learner", value_name=metric.name)
                # In a run's columns, so that no name is taken for a summary.
                by_family = compared(long.assign(protocol=plan.protocol.name, repeat=0, fold=0))
            leads = table.drop(columns=name).rsub(table[name], axis=0) * (-1 if metric.lower_is_better else 1)
            strengths = find_strengths(leads, datasets[META_FEATURES], families, plan.seed)
    means, spreads = means.reindex(**order), spreads.where(means.notna()).reindex(**order)
    return Benchmark(
        plan, scores, evaluation.times, means, spreads, datasets, comparison, by_family, strengths, audited
    )


def _described(plan: Plan, audited: Audit) -> pd.DataFrame:
    about = [(p.source, p.family, p.sampled_from or len(p), int(p.nominal.sum())) for p in plan.problems]
    table = pd.DataFrame(about, audited.datasets.index, ["source", "family", "all_rows", "nominal"])
    if known := {p.name: p.recipe.bayes_error for p in plan.problems if p.recipe}:
        table["bayes_error"] = pd.Series(known)
    # A file with the rows of an earlier one is no further evidence.
    for name, first in audited.datasets.loc[audited.datasets["same_rows"], "repeats"].items():
        table.loc[table["family"] == table.at[name, "family"], "family"] = table.at[first, "family"]
    return table.join(audited.datasets[[*META_FEATURES, "minority", "pc1", "pc2"]])
