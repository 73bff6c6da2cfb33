"""The atlas: what the rivals scored on real problems, kept so that nobody need fit them again.

A rival's rows carry a digest of all that decides them, and are found by that alone.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.evaluation.engine import Engine
from datascape.evaluation.metrics import METRICS
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.scorers import Metric, as_metrics
from datascape.evaluation.scores import SCORE_KEYS, TIMING, Scores
from datascape.evaluation.validation import score_learners
from datascape.io.dataset import Dataset
from datascape.io.tables import load_table, reading_whole, save_table
from datascape.learners.registry import LearnerSpec

FORMAT_VERSION = 1
# `benchmark`'s defaults, and the metric that guides the tuning.
PROTOCOL, SEED, GUIDE = Protocol(), 0, METRICS[0]
PARTS = ("core", "atlas", "imbalanced", "grouped", "temporal")
# What is known of a problem without measuring it. `nominal` is a share of the columns.
SHAPE = ["rows", "columns", "nominal", "classes", "minority", "majority"]


@dataclass(frozen=True, eq=False)
class StoredAtlas:
    folder: Path

    @cached_property
    def provenance(self) -> dict[str, Any]:
        with reading_whole(path := self.folder / "provenance.json"):
            record = json.loads(path.read_bytes())
        if (record.get("kind"), version := record.get("format_version")) != ("atlas", FORMAT_VERSION):
            raise DatascapeError(
                f"{self.folder} is no atlas of format {FORMAT_VERSION}; its version is {version!r}"
            )
        return record

    @cached_property
    def datasets(self) -> pd.DataFrame:
        """A row a problem: `name`, `family`, `structure`, its size, and the measures of the scored rows."""
        return load_table(self.folder / "datasets.csv")

    @cached_property
    def halves(self) -> pd.DataFrame:
        """The measures of each `dataset` without the test rows of its even or odd folds (`unseen` 0 or 1)."""
        return load_table(self.folder / "halves.csv")

    @cached_property
    def fits(self) -> pd.DataFrame:
        return load_table(self.folder / "scores.parquet")

    @property
    def scores(self) -> Scores:
        families = self.provenance["families"]
        return Scores(self.fits.drop(columns="digest"), families=families)

    def find(
        self,
        problems: Mapping[str, str],
        learners: Sequence[LearnerSpec],
        protocol: Protocol = PROTOCOL,
        metrics: Sequence[Metric] = as_metrics(METRICS),
    ) -> pd.DataFrame:
        """Those fits of `score_learners` on the `problem_digests` that are stored, with their `digest`."""
        names = [metric.name for metric in metrics if metric.scorer is None]
        wanted = [
            (dataset, name, digest)
            for dataset, problem in (problems.items() if len(names) == len(metrics) else ())
            for name, digest in digests(problem, learners, metrics[0].name).items()
        ]
        found = pd.DataFrame(wanted, columns=["dataset", "learner", "digest"], dtype=str)
        found = found.merge(self.fits.drop(columns=["dataset", "learner"]), on="digest")
        calibrated = found["calibrated"] & any(metric.needs_probabilities for metric in metrics)
        found = found.assign(protocol=protocol.name, reused=True, calibrated=calibrated)
        return found[[*SCORE_KEYS, *names, "error", *TIMING, "digest"]]


@cache
def stored_atlas() -> StoredAtlas:
    """The one that the package carries."""
    return StoredAtlas(Path(__file__).with_name("atlas_tables"))


def problem_digests(
    datasets: Iterable[Dataset], protocol: Protocol = PROTOCOL, seed: int = SEED
) -> dict[str, str]:
    """By each data set's name, a digest of its rows and their splits."""
    return {dataset.name: _problem_digest(dataset, protocol, seed) for dataset in datasets}


def _problem_digest(dataset: Dataset, protocol: Protocol, seed: int) -> str:
    whole = hashlib.sha256(repr((dataset.digest, dataset.nominal.tolist(), seed)).encode())
    # Groups and time also decide the inner splits.
    arrays = [pd.factorize(each)[0] for each in (dataset.groups, dataset.time) if each is not None]
    for split in protocol.splits(dataset, seed):
        arrays += [np.array([-1, split.repeat, split.fold]), split.train, np.array([-1]), split.test]
    whole.update(np.concatenate(arrays).astype("<i8").tobytes())
    return whole.hexdigest()


def digests(problem: str, learners: Iterable[LearnerSpec], metric: str = GUIDE) -> dict[str, str]:
    """By the name of each built-in learner, a digest of the problem's and of its own definition."""

    def digest(spec: LearnerSpec) -> str:
        tuning = (spec.tune, spec.space, metric) if spec.tune > 1 else None
        facts = problem, spec.stream, spec.target, spec.params, spec.scaling, tuning
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]

    return {spec.name: digest(spec) for spec in learners if spec.preset and spec.estimator is None}


def fit_rivals(engine: Engine, dataset: Dataset, rivals: Sequence[LearnerSpec]) -> pd.DataFrame:
    """Rows for the atlas. It holds no failure, since one may be the machine's."""
    fits = score_learners(engine, [dataset], rivals, PROTOCOL, METRICS, SEED).fits
    for fit in fits.dropna(subset="error").head(1).itertuples():
        raise DatascapeError(f"{fit.learner} failed on {dataset.name}: {fit.error}")
    found = digests(_problem_digest(dataset, PROTOCOL, SEED), rivals)
    return fits.assign(digest=fits["learner"].map(found), seconds=fits["seconds"].round(4), reused=True)


def save_atlas(
    folder: Path, fits: pd.DataFrame, datasets: pd.DataFrame, halves: pd.DataFrame, record: dict[str, Any]
) -> None:
    save_table(fits, folder / "scores.parquet")
    save_table(datasets.round(6), folder / "datasets.csv")
    save_table(halves.round(6), folder / "halves.csv")
    record = {"format_version": FORMAT_VERSION, "kind": "atlas", **record}
    write_text(json.dumps(record, indent=2) + "\n", folder / "provenance.json")
