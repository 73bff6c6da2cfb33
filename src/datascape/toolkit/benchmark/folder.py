"""The folder in which a benchmark is kept."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import locked, write_text
from datascape.evaluation.scores import Scores
from datascape.io.spreadsheet import csv_table
from datascape.io.tables import load_table, save_table
from datascape.learners.registry import RIVALS
from datascape.reports.report import plain
from datascape.run.atlas import stored_atlas
from datascape.toolkit.benchmark.plan import Plan

FORMAT_VERSION = 1
RECORD, LOG, JOINED = "provenance.json", "learners.log", "joined.parquet"
_WRITTEN = (RECORD, LOG, JOINED, "scores.parquet", "times.csv", "report.html", "paper")


@contextmanager
def claimed(plan: Plan, folder: Path) -> Iterator[None]:
    """Hold the folder as this benchmark's. One in which that would replace anything else is refused."""
    is_new = not _is_benchmark(folder)
    with locked(folder, "benchmark"):
        if is_new:
            _record(plan, None, folder)
        (folder / LOG).unlink(missing_ok=True)
        yield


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


def save_scores(plan: Plan, scores: Scores, folder: Path) -> None:
    # An earlier report must not pass for that of these scores.
    (folder / "report.html").unlink(missing_ok=True)
    _record(plan, scores, folder)
    save_table(scores.scores, folder / "scores.parquet")
    write_text(csv_table(scores.times.drop(columns="reused")), folder / "times.csv")
    own = scores.fits[~scores.fits["learner"].isin(RIVALS.keys() - {plan.name})]
    own = own.assign(problem=own["dataset"].map(plan.problems))
    kept = [load_table(folder / JOINED)] if (folder / JOINED).exists() else []
    kept = [earlier[~earlier["learner"].isin(own["learner"])] for earlier in kept]
    save_table(pd.concat([*filter(len, kept), own]), folder / JOINED)


def with_earlier_learners(plan: Plan, folder: Path) -> Plan:
    """Those that were benchmarked into the folder, on all these folds and by this metric, stay on show."""
    if not (folder / JOINED).exists() or plan.metrics[0].name not in (fits := load_table(folder / JOINED)):
        return plan
    fits = fits[fits.groupby("learner")[plan.metrics[0].name].transform("count") > 0]
    fits = fits[~fits["learner"].isin([spec.name for spec in plan.learners])].drop(columns="dataset")
    fits = pd.DataFrame(plan.problems.items(), columns=["dataset", "problem"]).merge(fits.drop_duplicates())
    earlier = Scores(fits.drop(columns="problem"), frozenset()).on_all(len(plan.datasets))
    return replace(plan, others=earlier if plan.others is None else plan.others + earlier)


def _record(plan: Plan, scores: Scores | None, folder: Path) -> None:
    """With all that `compare` needs to reach the benchmark's verdicts."""
    losses = [metric.name for metric in plan.metrics if metric.lower_is_better]
    config = {
        "learners": [spec.name for spec in plan.learners],
        "protocol": {"folds": plan.protocol.folds, "repeats": plan.protocol.repeats},
        "tune": max(spec.tune for spec in plan.learners),
        "max_rows": plan.max_rows,
        "seed": plan.seed,
        "statistics": {
            "metric": plan.metrics[0].name,
            "alpha": plan.alpha,
            "control": plan.name,
            "losses": losses,
        },
    }
    record = {
        "format_version": FORMAT_VERSION,
        "kind": "benchmark",
        "command": plan.command,
        "config": config,
        "packages": plan.versions,
    }
    if plan.from_atlas:
        record["atlas"] = {"learners": plan.from_atlas, "packages": stored_atlas().provenance["packages"]}
    record["splits"] = {each.name: plan.protocol.describe(each) for each in plan.datasets}
    record["digests"] = {each.name: each.digest for each in plan.datasets}
    if scores is not None:
        record |= {"families": scores.families, "majority": scores.majority}
    write_text(json.dumps(plain(record), indent=2) + "\n", folder / RECORD)
