"""What a benchmark will fit, checked before anything is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from datascape._utils.checks import name_list, require_count
from datascape._utils.errors import DatascapeError
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.scorers import Metric, as_metrics
from datascape.evaluation.scores import Scores
from datascape.evaluation.validation import score_learners
from datascape.io.dataset import Dataset
from datascape.io.reading import read
from datascape.learners.naming import specify_all
from datascape.learners.registry import BASELINES, LearnerSpec
from datascape.stats.ranking import check_alpha
from datascape.toolkit.loading import Reader, load_all

MAX_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Plan:
    """The first of `learners` meets the others and the `stored` rivals, by the first of `metrics`."""

    learners: list[LearnerSpec]
    datasets: list[Dataset]
    metrics: tuple[Metric, ...]
    protocol: Protocol
    seed: int
    alpha: float
    max_rows: int | None = None
    stored: Scores | None = None

    @property
    def name(self) -> str:
        return self.learners[0].name

    def score(self, engine: Engine) -> Scores:
        scores = score_learners(engine, self.datasets, self.learners, self.protocol, self.metrics, self.seed)
        return scores if self.stored is None else scores + self.stored

    def check(self, scores: Scores) -> None:
        """Refuse to report on a learner that has no score at all."""
        own, metric = scores.fits[scores.fits["learner"] == self.name], self.metrics[0].name
        if own[metric].isna().all():
            cause = next(iter(own["error"].dropna()), f"{metric} is undefined on every fold")
            raise DatascapeError(f"{self.name} has no score on any data set: {cause}")

    @cached_property
    def versions(self) -> dict[str, str]:
        """Of the packages that decide the scores, those of the learners included."""
        owners = metadata.packages_distributions()
        modules = (spec.target.replace(":", ".").partition(".")[0] for spec in self.learners)
        own = (name for module in modules for name in owners.get(module, []))
        return {
            name: metadata.version(name) for name in ("datascape", "scikit-learn", "numpy", "scipy", *own)
        }


def _learners(learners: Any, against: Any, tune: int) -> list[LearnerSpec]:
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
    return [spec.tuned(tune) for spec in specs.values()]


def _protocol(folds: Any, repeats: int) -> Protocol:
    require_count("repeats", repeats)
    if isinstance(folds, str) or not (hasattr(folds, "split") or isinstance(folds, Iterable)):
        require_count("folds", folds, 2)
        return Protocol("kfold" if repeats == 1 else "repeated_kfold", int(folds), int(repeats))
    if repeats != 1:
        raise DatascapeError("repeats goes with a number of folds; a splitter makes its own repeats")
    return Protocol(splitter=folds if hasattr(folds, "split") else list(folds))


def plan_benchmark(
    learners: Any,
    on: Any = "packaged",
    against: Any = None,
    metric: Any = "accuracy",
    folds: Any = 10,
    repeats: int = 1,
    *,
    tune: int = 0,
    max_rows: int | None = MAX_ROWS,
    alpha: float = 0.05,
    random_state: int = 0,
    mirror: str | Path | None = None,
    reader: Reader = read,
) -> Plan:
    """The arguments are `benchmark`'s."""
    protocol = _protocol(folds, repeats)
    require_count("random_state", random_state, 0)
    if max_rows is not None:
        require_count("max_rows", max_rows, 2 * protocol.folds)
    check_alpha(alpha)
    metrics, specs, datasets = as_metrics(metric), _learners(learners, against, tune), []
    for dataset in load_all(on, mirror, reader):
        if dataset.y.nunique() < 2:
            raise DatascapeError(f"{dataset.name}: every row has the same class")
        datasets.append(protocol.capped(dataset, max_rows, random_state))
    return Plan(
        specs, datasets, metrics, protocol, int(random_state), float(alpha), max_rows and int(max_rows)
    )
