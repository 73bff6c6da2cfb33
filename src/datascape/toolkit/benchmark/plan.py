"""What a benchmark will fit, checked before anything is."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.model_selection import PredefinedSplit

from datascape._utils.checks import name_list, require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed
from datascape.datasets.structure import strong_predictors, with_structure
from datascape.evaluation.engine import Engine
from datascape.evaluation.packages import packages
from datascape.evaluation.protocols import MAX_ROWS, Protocol
from datascape.evaluation.scorers import Metric, as_metrics
from datascape.evaluation.scores import Scores
from datascape.evaluation.skew import skew
from datascape.evaluation.validation import score_learners
from datascape.io.dataset import Dataset
from datascape.io.reading import read
from datascape.learners.naming import specify_all, tuned_all
from datascape.learners.registry import BASELINES, LearnerSpec, Space
from datascape.stats.ranking import check_alpha
from datascape.toolkit.loading import Reader, load_all


@dataclass(frozen=True, eq=False)
class Plan:
    """The first of `learners` meets the others and the `stored` rivals, by the first of `metrics`.

    why_metric: the reason for it, if it was chosen here.
    """

    learners: list[LearnerSpec]
    datasets: list[Dataset]
    metrics: tuple[Metric, ...]
    protocol: Protocol
    seed: int
    alpha: float
    max_rows: int | None = None
    stored: Scores | None = None
    why_metric: str = ""

    @property
    def name(self) -> str:
        return self.learners[0].name

    def score(self, engine: Engine) -> Scores:
        scores = score_learners(engine, self.datasets, self.learners, self.protocol, self.metrics, self.seed)
        return scores if self.stored is None else scores + self.stored

    def score_variants(self, engine: Engine) -> pd.DataFrame:
        """The first learner's `score` on a `dataset` after a `change` that shows what the headline needs."""
        variants = [(each.name, *variant) for each in self.datasets for variant in self._variants(each)]
        table = pd.DataFrame([row[:2] for row in variants], columns=["dataset", "change"], dtype=str)
        if not variants:
            return table.assign(score=0.0)
        datasets = [replace(dataset, name=f"{name}, {change}") for name, change, dataset in variants]
        scores = replace(self, learners=self.learners[:1], datasets=datasets).score(engine)
        return table.assign(score=scores.means(self.metrics[0].name)[self.name].to_numpy())

    def _variants(self, dataset: Dataset) -> Iterator[tuple[str, Dataset]]:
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
        """Of the packages that decide the scores, those of the learners included."""
        return packages(self.learners)


def _learners(learners: Any, against: Any) -> list[LearnerSpec]:
    own = specify_all(learners)
    if not own:
        raise DatascapeError("no learner was given")
    specs = {spec.name: spec for spec in own}
    against = name_list(against) if isinstance(against, str) else against
    for rival in specify_all(BASELINES if against is None else against):
        if rival.name not in specs:
            specs[rival.name] = rival
        elif specs[rival.name] != rival or rival.estimator is not None:
            specs[f"{rival.name} (rival)"] = replace(rival, name=f"{rival.name} (rival)")
    if len(specs) < 2:
        raise DatascapeError(f"{own[0].name} has no rival; name one with against")
    return list(specs.values())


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
    on: Any = "packaged",
    against: Any = None,
    metric: Any = None,
    folds: Any = 10,
    repeats: int = 1,
    *,
    tune: int = 0,
    search: Mapping[str, Space] | None = None,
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
    specs, datasets = tuned_all(_learners(learners, against), tune, search), []
    for dataset in load_all(on, mirror, reader):
        if dataset.y.nunique() < 2:
            raise DatascapeError(f"{dataset.name}: every row has the same class")
        # A splitter of the user's says how the rows depend on each other.
        structured = with_structure(dataset) if protocol.splitter is None else dataset
        datasets.append(protocol.capped(structured, max_rows, random_state))
    plan = Plan(
        specs, datasets, metrics, protocol, int(random_state), float(alpha), max_rows and int(max_rows)
    )
    skewed = [each for each in datasets if each.source == "own" and skew(each)]
    if metric is None and 2 * len(skewed) > len(datasets):
        why = skew(skewed[0]) if len(datasets) == 1 else f"{len(skewed)} of them have skewed classes"
        return replace(plan, metrics=as_metrics("balanced_accuracy,accuracy"), why_metric=str(why))
    return plan
