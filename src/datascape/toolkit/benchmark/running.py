"""`benchmark`: fit what the plan asks for, and analyse the scores."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.messages import warn
from datascape.evaluation.engine import Engine
from datascape.evaluation.scores import Scores
from datascape.io.reading import read
from datascape.measures.registry import THESIS_MEASURES
from datascape.plots.names import META_FEATURE_TITLES
from datascape.stats.strengths import find_strengths
from datascape.toolkit.auditing import audit
from datascape.toolkit.auditing.report import Audit
from datascape.toolkit.benchmark.folder import claim, save_scores
from datascape.toolkit.benchmark.plan import MAX_ROWS, Plan, plan_benchmark
from datascape.toolkit.benchmark.result import Benchmark
from datascape.toolkit.comparison import Comparison, compare
from datascape.toolkit.loading import Reader

META_FEATURES = [*META_FEATURE_TITLES, *THESIS_MEASURES]


def benchmark(
    learners: Any,
    on: Any = "packaged",
    against: Any = None,
    metric: Any = "accuracy",
    folds: Any = 10,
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
    reader: Reader = read,
    progress: bool = True,
) -> Benchmark:
    """Cross-validate learners and their rivals on the same folds of many problems, and compare them.

    `learners` and `against` are each a classifier, a class, a factory or a name, or a list or mapping of
    those. The first learner is set against all others. The rivals default to the eight modern baselines,
    and `tune` tries so many settings of each baseline inside every training fold.
    `on` is a collection, a folder, a file, a recipe, a `Dataset`, an `(X, y)` pair or what `fetch_openml`
    returns, or a list or mapping of those. `reader` reads each file. A problem of over `max_rows` rows is
    sampled down.
    `folds` is a number of stratified folds, or any scikit-learn splitter.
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
        claim(plan, folder)
    with Engine(jobs, time_limit, folder and folder / "fits", progress) as engine:
        scores = plan.score(engine)
    if folder:
        # Before the analysis, so that nothing in it can cost the scores.
        save_scores(plan, scores, folder)
    result = analyse(plan, scores)
    if folder:
        result.save_reports(folder)
    return result


def analyse(plan: Plan, scores: Scores) -> Benchmark:
    plan.check(scores)

    def compared(table: Scores) -> Comparison | None:
        try:
            return compare(table, plan.alpha, metric=plan.metrics[0].name, control=plan.name)
        except DatascapeError as error:
            if len(plan.datasets) > 1 and table is scores:
                warn(f"the learners are not compared: {error}")
            return None

    comparison, by_family, strengths = compared(scores), None, None
    # What follows would repeat the comparison's warnings, or add those of measures that only describe.
    with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
        audited = audit(plan.datasets, comparison, random_state=plan.seed)
        datasets = _described(plan, audited)
        if comparison:
            table, families = comparison.scores, datasets.loc[comparison.scores.index, "family"]
            if families.duplicated().any():
                by_family = compared(
                    replace(scores, families=families.to_dict()).by_family(plan.metrics[0].name)
                )
            leads = table.drop(columns=plan.name).rsub(table[plan.name], axis=0)
            sign = -1 if comparison.lower_is_better else 1
            strengths = find_strengths(sign * leads, datasets[META_FEATURES], families, plan.seed)
    return Benchmark(plan, scores, datasets, comparison, by_family, strengths, audited)


def _described(plan: Plan, audited: Audit) -> pd.DataFrame:
    about = [(d.source, d.family, d.sampled_from or len(d), int(d.nominal.sum())) for d in plan.datasets]
    table = pd.DataFrame(about, audited.datasets.index, ["source", "family", "all_rows", "nominal"])
    if known := {dataset.name: dataset.recipe.bayes_error for dataset in plan.datasets if dataset.recipe}:
        table["bayes_error"] = pd.Series(known)
    # A file with the rows of an earlier one is no further evidence.
    for name, first in audited.datasets.loc[audited.datasets["same_rows"], "repeats"].items():
        table.loc[table["family"] == table.at[name, "family"], "family"] = table.at[first, "family"]
    return table.join(audited.datasets[[*META_FEATURES, "minority", "pc1", "pc2"]])
