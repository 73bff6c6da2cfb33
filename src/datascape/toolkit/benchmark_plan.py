"""What a benchmark will fit, checked before anything is, and the folder in which it is kept."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.scorers import Metric, as_metrics
from datascape.evaluation.scores import Scores
from datascape.evaluation.validation import score_learners
from datascape.io.dataset import Dataset
from datascape.io.reading import read
from datascape.learners.base import TableClassifier
from datascape.learners.building import wants_dataframe
from datascape.learners.naming import specify_all
from datascape.learners.registry import BASELINES, LearnerSpec
from datascape.toolkit.comparison import check_alpha
from datascape.toolkit.loading import load_all

MAX_ROWS = 2000
FORMAT_VERSION = 1
RECORD = "provenance.json"
_WRITTEN = (RECORD, "scores.parquet", "times.csv", "report.html", "paper")


@dataclass(frozen=True, eq=False)
class Plan:
    """The first of `learners` is set against the others, by the first of `metrics`."""

    learners: list[LearnerSpec]
    problems: list[Dataset]
    metrics: tuple[Metric, ...]
    protocol: Protocol
    max_rows: int | None
    alpha: float
    seed: int

    def score(self, engine: Engine) -> Scores:
        return score_learners(engine, self.problems, self.learners, self.protocol, self.metrics, self.seed)

    @property
    def inputs(self) -> dict[str, str | None]:
        """By learner, the scaling of the numbers that it gets, or None if it takes attributes as they are."""
        models = {spec: spec.build() for spec in self.learners}
        return {
            spec.name: None if isinstance(model, TableClassifier) or wants_dataframe(model) else spec.scaling
            for spec, model in models.items()
        }

    @cached_property
    def versions(self) -> dict[str, str]:
        """Of the packages that decide the scores, those of the learners included."""
        owners = metadata.packages_distributions()
        modules = (spec.target.replace(":", ".").partition(".")[0] for spec in self.learners)
        names = [
            "datascape",
            "scikit-learn",
            "numpy",
            "scipy",
            *(n for m in modules for n in owners.get(m, [])),
        ]
        return {name: metadata.version(name) for name in names}

    def claim(self, folder: Path) -> None:
        """Mark the folder as a benchmark's. One in which that would replace anything else is refused."""
        if not _is_benchmark(folder):
            self.record(folder)

    def record(self, folder: Path) -> None:
        config = {
            "learners": [spec.name for spec in self.learners],
            "protocol": {"folds": self.protocol.folds, "repeats": self.protocol.repeats},
            "max_rows": self.max_rows,
            "seed": self.seed,
            "statistics": {"metric": self.metrics[0].name, "alpha": self.alpha},
        }
        record = {"format_version": FORMAT_VERSION, "kind": "benchmark", "config": config}
        write_text(json.dumps(record | {"packages": self.versions}, indent=2) + "\n", folder / RECORD)


def _is_benchmark(folder: Path) -> bool:
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (OSError, ValueError):
        record = None
    if not (isinstance(record, dict) and record.get("kind") == "benchmark"):
        if taken := [name for name in _WRITTEN if (folder / name).exists()]:
            raise DatascapeError(f"{folder / taken[0]} exists and is no benchmark's; choose another folder")
        return False
    if (version := record.get("format_version")) != FORMAT_VERSION:
        raise DatascapeError(
            f"{folder}: format version {version!r} is unknown; this datascape writes version {FORMAT_VERSION}"
        )
    return True


def _learners(learners: Any, against: Any, tune: int) -> list[LearnerSpec]:
    own = specify_all(learners)
    if not own:
        raise DatascapeError("no learner was given")
    if isinstance(against, str):
        against = [name.strip() for name in against.split(",") if name.strip()]
    specs = {spec.name: spec for spec in own}
    for rival in specify_all(BASELINES if against is None else against):
        if rival.name not in specs:
            specs[rival.name] = rival
        elif specs[rival.name] != rival or rival.estimator is not None:
            specs[f"{rival.name} (rival)"] = replace(rival, name=f"{rival.name} (rival)")
    if len(specs) < 2:
        raise DatascapeError(f"{own[0].name} has no rival; name one with against")
    return [spec.tuned(tune) for spec in specs.values()]


def plan_benchmark(
    learners: Any,
    on: Any = "packaged",
    against: Any = None,
    metric: Any = "accuracy",
    folds: int = 10,
    repeats: int = 1,
    *,
    tune: int = 0,
    max_rows: int | None = MAX_ROWS,
    alpha: float = 0.05,
    random_state: int = 0,
    mirror: str | Path | None = None,
    reader: Callable[[Path], Dataset] = read,
) -> Plan:
    """The arguments are `benchmark`'s."""
    require_count("folds", folds, 2)
    require_count("repeats", repeats)
    require_count("random_state", random_state, 0)
    if max_rows is not None:
        require_count("max_rows", max_rows, 2 * folds)
    check_alpha(alpha)
    metrics, specs, problems = as_metrics(metric), _learners(learners, against, tune), []
    protocol = Protocol("kfold" if repeats == 1 else "repeated_kfold", int(folds), int(repeats))
    for dataset in load_all(on, mirror, reader):
        if dataset.y.nunique() < 2:
            raise DatascapeError(f"{dataset.name}: every row has the same class")
        problems.append(protocol.capped(dataset, max_rows, random_state))
    return Plan(
        specs, problems, metrics, protocol, max_rows and int(max_rows), float(alpha), int(random_state)
    )
