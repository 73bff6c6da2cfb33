"""`benchmark`: fit what the plan asks for, and analyse the scores."""

import os
import warnings
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from inspect import signature
from numbers import Number
from pathlib import Path
from typing import Any

import pandas as pd

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.messages import warn
from datascape.datasets.mirrors import without_password
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import MAX_ROWS
from datascape.evaluation.scores import Scores
from datascape.io.frames import is_bunch
from datascape.io.reading import read
from datascape.learners.registry import Space
from datascape.measures.registry import THESIS_MEASURES
from datascape.plots.names import META_FEATURE_TITLES
from datascape.stats.strengths import find_strengths
from datascape.toolkit.auditing import audit, with_scores
from datascape.toolkit.auditing.report import Audit
from datascape.toolkit.benchmark.folder import LOG, claimed, save_scores, with_earlier_learners
from datascape.toolkit.benchmark.plan import Plan, plan_benchmark
from datascape.toolkit.benchmark.result import Benchmark
from datascape.toolkit.comparison import compare
from datascape.toolkit.loading import Reader

META_FEATURES = [*META_FEATURE_TITLES, *THESIS_MEASURES]
_MOST_LISTED = 200


def benchmark(
    learners: Any,
    on: Any = "core",
    against: Any = None,
    metric: Any = None,
    folds: Any = 10,
    repeats: int = 1,
    out: str | Path | None = None,
    *,
    tune: int = 0,
    search: Mapping[str, Space] | None = None,
    refit: bool = False,
    max_rows: int | None = MAX_ROWS,
    time_limit: float | None = None,
    jobs: Any = None,
    alpha: float = 0.05,
    random_state: int = 0,
    mirror: str | Path | None = None,
    reader: Reader = read,
    progress: bool = True,
    command: str | None = None,
) -> Benchmark:
    """Cross-validate learners and their rivals on the same folds of many problems, and compare them.

    learners, against: a classifier, a class, a factory, a name or a folder of predictions; or a list or
        mapping of those. The first learner is set against all others. The rivals default to those of the
        atlas's eleven that are stored or installed, and are tuned if the learner is.
    on: a collection, a folder, a file, a recipe, a `Dataset`, an `(X, y)` pair or what `fetch_openml`
        returns; or a list or mapping of those. Groups and time come with each `Dataset`, or are looked for.
    metric: ours or any scikit-learn scorer. Of several, all are reported, and the first leads and guides
        tuning. By default it is accuracy, or balanced accuracy if most data sets are yours and skewed.
    folds: their number, or any scikit-learn splitter.
    out: a folder for the scores, the report and the paper's files. It keeps every fit for the next call.
    tune: how many candidates each learner tries inside every training fold, its defaults among them.
    search: by a learner's name, its search space: lists or scipy distributions. The baselines have one.
    refit: fit the rivals also where the atlas has their scores.
    max_rows: a larger problem is cut to a sample; None keeps all rows.
    time_limit: seconds for one fit. One that fails or outlasts it counts against its learner.
    jobs: worker processes, by default one a core; or a Dask `Client` or its address. No score changes.
    mirror: a folder or URL that replaces the download hosts.
    reader: a function from a file's path to its `Dataset`.
    command: what the folder records as having made it; by default this call.
    """
    command = command or _call(locals())
    folder = None if out is None else Path(out)
    plan = plan_benchmark(
        learners,
        on,
        against,
        metric,
        folds,
        repeats,
        tune=tune,
        search=search,
        refit=refit,
        max_rows=max_rows,
        alpha=alpha,
        random_state=random_state,
        mirror=mirror,
        reader=reader,
    )
    plan = replace(plan, command=command)
    store, log = (folder / "fits", folder / LOG) if folder else (None, None if progress else os.devnull)
    with claimed(plan, folder) if folder else nullcontext():
        plan = with_earlier_learners(plan, folder) if folder else plan
        with Engine(jobs, time_limit, store, progress, log=log) as engine:
            scores = plan.score(engine)
            if folder:  # at once, so that nothing that follows can cost the scores
                save_scores(plan, scores, folder)
            plan.check(scores)
            with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
                variants = plan.score_variants(engine)
        result = _analysed(plan, scores, variants)
        if folder:
            result.write(folder)
    return result


def _call(arguments: Mapping[str, Any]) -> str:
    """Python for those that differ from the defaults. Data in memory and functions show by name alone."""

    def source(value: Any) -> str:
        if isinstance(value, str | Path):
            return repr(without_password(str(value)))
        if isinstance(value, Mapping) and not is_bunch(value):
            return f"{{{', '.join(f'{key!r}: {source(each)}' for key, each in value.items())}}}"
        if isinstance(value, list | tuple) and len(value) <= _MOST_LISTED:
            return ("[{}]" if isinstance(value, list) else "({},)").format(", ".join(map(source, value)))
        if hasattr(value, "__name__"):
            return value.__name__
        if isinstance(value, Number | None) or hasattr(value, "get_params") or hasattr(value, "get_n_splits"):
            return " ".join(repr(value).split())
        return f"<{type(value).__name__}>"

    defaults = {name: source(each.default) for name, each in signature(benchmark).parameters.items()}
    given = {name: source(arguments[name]) for name in defaults if name not in ("jobs", "progress")}
    return f"datascape.benchmark({', '.join(f'{k}={v}' for k, v in given.items() if v != defaults[k])})"


def _analysed(plan: Plan, scores: Scores, variants: pd.DataFrame) -> Benchmark:
    # The warnings would repeat the engine's, or be those of measures that only describe.
    with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
        audited = audit(plan.datasets)
        datasets, comparisons, strengths, refusal = _described(plan, audited), {}, None, None
        scores = replace(scores, families=datasets["family"].to_dict())
        for metric in plan.metrics:
            try:
                comparisons[metric.name] = compare(scores, plan.alpha, metric=metric.name, control=plan.name)
            except DatascapeError as error:
                refusal = f"the learners are not compared by {metric.name}: {error}"
        if first := comparisons.get(plan.metrics[0].name):
            audited = with_scores(audited, first, random_state=plan.seed)
            strengths = find_strengths(first.leads, datasets[META_FEATURES], datasets["family"], plan.seed)
    if refusal and len(plan.datasets) > 1:
        warn(refusal)
    return Benchmark(plan, scores, variants, datasets, comparisons, strengths, audited)


def _described(plan: Plan, audited: Audit) -> pd.DataFrame:
    about = [(d.source, d.family, d.sampled_from or len(d), int(d.nominal.sum())) for d in plan.datasets]
    table = pd.DataFrame(about, audited.datasets.index, ["source", "family", "all_rows", "nominal"])
    if known := {dataset.name: dataset.recipe.bayes_error for dataset in plan.datasets if dataset.recipe}:
        table["bayes_error"] = pd.Series(known)
    # A file with the rows of an earlier one is no further evidence.
    for name, first in audited.datasets.loc[audited.datasets["same_rows"], "repeats"].items():
        table.loc[table["family"] == table.at[name, "family"], "family"] = table.at[first, "family"]
    return table.join(audited.datasets[[*META_FEATURES, "minority", "pc1", "pc2"]])
