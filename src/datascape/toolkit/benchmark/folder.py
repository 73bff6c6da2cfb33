"""The folder in which a benchmark is kept."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape._utils.files import locked, write_text
from datascape.evaluation.scores import Scores
from datascape.io.spreadsheet import csv_table
from datascape.io.tables import save_table
from datascape.reports.report import plain
from datascape.toolkit.benchmark.plan import Plan

FORMAT_VERSION = 1
RECORD, LOG = "provenance.json", "learners.log"
_WRITTEN = (RECORD, LOG, "scores.parquet", "times.csv", "report.html", "paper")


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
        "config": config,
        "packages": plan.versions,
    }
    record["splits"] = {each.name: plan.protocol.describe(each) for each in plan.datasets}
    record["digests"] = {each.name: each.digest for each in plan.datasets}
    if scores is not None:
        record |= {"families": scores.families, "majority": scores.majority}
    write_text(json.dumps(plain(record), indent=2) + "\n", folder / RECORD)
