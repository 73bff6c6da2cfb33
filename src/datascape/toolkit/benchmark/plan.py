"""What a benchmark will fit, checked before anything is."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import add
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.model_selection import PredefinedSplit

from datascape._utils.checks import name_list, require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, listing, warn
from datascape.datasets.structure import strong_predictors, with_structure
from datascape.evaluation.engine import Engine
from datascape.evaluation.packages import packages
from datascape.evaluation.protocols import MAX_ROWS, Protocol
from datascape.evaluation.scorers import Metric, as_metrics
from datascape.evaluation.scores import Scores, in_order
from datascape.evaluation.skew import skew
from datascape.evaluation.validation import score_learners
from datascape.io.dataset import Dataset
from datascape.io.reading import read
from datascape.learners.naming import specify_all, tuned_all
from datascape.learners.registry import RIVALS, UNTUNED, LearnerSpec, Space
from datascape.run.atlas import GUIDE, PARTS, problem_digests, stored_atlas
from datascape.stats.ranking import check_alpha
from datascape.toolkit.benchmark.exchange import predicted_scores
from datascape.toolkit.benchmark.rivals import default_rivals, distinct
from datascape.toolkit.loading import Reader, load_all


@dataclass(frozen=True, eq=False)
class Plan:
    """The first of `learners` meets all others, by the first of `metrics`.

    problems: by data set, the digest of its rows and splits.
    stored: scores that need no fit, of rivals or of any of the `learners`.
    others: those of further learners, which only the leaderboard shows.
    why_metric: the reason for the metric, if it was chosen here.
    command: what makes the benchmark again.
    """

    learners: list[LearnerSpec]
    datasets: list[Dataset]
    metrics: tuple[Metric, ...]
    protocol: Protocol
    seed: int
    alpha: float
    max_rows: int | None = None
    problems: Mapping[str, str] = field(default_factory=dict)
    stored: Scores | None = None
    others: Scores | None = None
    why_metric: str = ""
    command: str = ""

    @property
    def name(self) -> str:
        return self.learners[0].name

    @cached_property
    def done(self) -> set[tuple[str, str]]:
        """The names of each data set and learner whose scores are stored."""
        return set() if self.stored is None else set(self.stored.fits.groupby(["dataset", "learner"]).groups)

    @cached_property
    def to_fit(self) -> list[LearnerSpec]:
        return [s for s in self.learners if any((d.name, s.name) not in self.done for d in self.datasets)]

    @property
    def from_atlas(self) -> list[str]:
        stored = {learner for _, learner in self.done}
        return [spec.name for spec in self.learners if spec.name in stored and not spec.folder]

    def score(self, engine: Engine) -> Scores:
        arguments = self.datasets, self.to_fit, self.protocol, self.metrics, self.seed
        scores = score_learners(engine, *arguments, skip=self.done)
        if self.stored is None:
            return scores
        scores += self.stored
        names = [each.name for each in self.datasets], [spec.name for spec in self.learners]
        return replace(scores, fits=in_order(scores.fits, *names))

    def score_variants(self, engine: Engine) -> pd.DataFrame:
        """The first learner's `score` on a `dataset` after a `change` that shows what the headline needs."""
        variants = [(each.name, *variant) for each in self.datasets for variant in self._variants(each)]
        table = pd.DataFrame([row[:2] for row in variants], columns=["dataset", "change"], dtype=str)
        if not variants or self.learners[0].folder:
            return table[:0].assign(score=0.0)
        datasets = [replace(dataset, name=f"{name}, {change}") for name, change, dataset in variants]
        scores = replace(self, learners=self.learners[:1], datasets=datasets, stored=None).score(engine)
        return table.assign(score=scores.means(self.metrics[0].name)[self.name].to_numpy())

    def _variants(self, dataset: Dataset) -> Iterator[tuple[str, Dataset]]:
        if dataset.source in PARTS:  # the catalogue has settled theirs
            return
        if self.protocol.splitter is None and (dataset.groups is not None or dataset.time is not None):
            yield "rows shuffled", replace(dataset, groups=None, time=None)
        strong = dataset.X.columns.astype(str).isin(names := strong_predictors(dataset))
        if dataset.source == "own" and strong.any() and not strong.all():
            yield f"without {listed(names, 3)}", replace(dataset, X=dataset.X.loc[:, ~strong])

    def check(self, scores: Scores) -> None:
        """Refuse to report on a learner that has no score at all."""
        own, metric = scores.fits[scores.fits["learner"] == self.name], self.metrics[0].name
        if own[metric].isna().all():
            cause = next(iter(own["error"].dropna()), f"{metric} is undefined on every fold")
            raise DatascapeError(f"{self.name} has no score on any data set: {cause}")

    @cached_property
    def versions(self) -> dict[str, str]:
        """Of the packages that decide the scores, those of the fitted learners included."""
        return packages(self.to_fit)


def _protocol(folds: Any, repeats: int, seed: int) -> Protocol:
    require_count("repeats", repeats)
    if isinstance(folds, str) or not (hasattr(folds, "split") or isinstance(folds, Iterable)):
        require_count("folds", folds, 2)
        return Protocol("kfold" if repeats == 1 else "repeated_kfold", int(folds), int(repeats))
    if repeats != 1:
        raise DatascapeError("repeats goes with a number of folds; a splitter makes its own repeats")
    if getattr(folds, "random_state", seed) is None and getattr(folds, "shuffle", True):
        folds = copy(folds)
        folds.random_state = seed
    return Protocol(splitter=folds if hasattr(folds, "split") else list(folds))


def plan_benchmark(
    learners: Any,
    on: Any = "core",
    against: Any = None,
    metric: Any = None,
    folds: Any = 10,
    repeats: int = 1,
    *,
    tune: int = 0,
    search: Mapping[str, Space] | None = None,
    refit: bool = False,
    max_rows: int | None = MAX_ROWS,
    alpha: float = 0.05,
    random_state: int = 0,
    mirror: str | Path | None = None,
    reader: Reader = read,
) -> Plan:
    """The arguments are `benchmark`'s."""
    require_count("random_state", random_state, 0)
    protocol = _protocol(folds, repeats, random_state)
    if max_rows is not None:
        require_count("max_rows", max_rows, 2 * protocol.folds)
    check_alpha(alpha)
    if isinstance(protocol.splitter, list | PredefinedSplit):  # they name rows, so none may go
        max_rows = None
    metrics = as_metrics("accuracy" if metric is None else metric)
    own, against = specify_all(learners), name_list(against) if isinstance(against, str) else against
    specs = tuned_all(distinct(own, specify_all(UNTUNED if against is None else against)), tune, search)
    datasets, why = [], ""
    for dataset in load_all(on, mirror, reader):
        if dataset.y.nunique() < 2:
            raise DatascapeError(f"{dataset.name}: every row has the same class")
        # A splitter of the user's says how the rows depend on each other.
        structured = with_structure(dataset) if protocol.splitter is None else dataset
        datasets.append(protocol.capped(structured, max_rows, random_state))
    skewed = [each for each in datasets if each.source == "own" and skew(each)]
    if metric is None and 2 * len(skewed) > len(datasets):
        why = str(skew(skewed[0])) if len(datasets) == 1 else f"{len(skewed)} of them have skewed classes"
        metrics = as_metrics("balanced_accuracy,accuracy")
    problems = problem_digests(datasets, protocol, int(random_state))
    settings = int(random_state), float(alpha), max_rows and int(max_rows)
    plan = Plan(specs, datasets, metrics, protocol, *settings, problems, why_metric=why)
    if against is None:
        own, rivals = specs[: len(own)], specs[len(own) :]
        rivals = default_rivals(own[0], rivals, tune, lambda some: _shares(plan, some))
        if refit and (lacking := [spec.name for spec in rivals if not spec.is_installed]):
            warn(f'{listing(lacking)} cannot be refitted without the extra "boosting", and are left out')
        plan = replace(plan, learners=distinct(own, (s for s in rivals if s.is_installed or not refit)))
        plan = replace(plan, others=_other_rivals(plan))
    return replace(plan, stored=_stored(plan, refit))


def _in_atlas(plan: Plan, specs: list[LearnerSpec], guide: tuple[Metric, ...] = ()) -> Scores:
    metrics = tuple(dict.fromkeys([*guide, *plan.metrics]))
    fits = stored_atlas().find(plan.problems, specs, plan.protocol, metrics)
    return Scores(fits.drop(columns="digest"), frozenset())


def _shares(plan: Plan, specs: list[LearnerSpec]) -> list[float]:
    """For each learner, the share of the data sets on which the atlas has it."""
    counts = _in_atlas(plan, specs).fits.groupby("learner")["dataset"].nunique()
    return [counts.get(spec.name, 0) / len(plan.datasets) for spec in specs]


def _other_rivals(plan: Plan) -> Scores:
    """The atlas's that take no part in the verdict. They are shown as they were tuned, for any metric."""
    taken = [spec.name for spec in plan.learners]
    found = _in_atlas(plan, [spec for name, spec in RIVALS.items() if name not in taken], as_metrics(GUIDE))
    return found.on_all(len(plan.datasets))


def _stored(plan: Plan, refit: bool) -> Scores | None:
    parts = [] if refit else [_in_atlas(plan, plan.learners[1:])]
    parts += [
        predicted_scores(spec, plan.datasets, plan.protocol, plan.metrics, plan.seed)
        for spec in plan.learners
        if spec.folder
    ]
    parts = [part for part in parts if len(part.fits)]
    return reduce(add, parts) if parts else None
