"""The folder in which a benchmark is kept."""

import json
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.evaluation.scores import Scores
from datascape.io.spreadsheet import csv_table
from datascape.io.tables import save_table
from datascape.toolkit.benchmark.plan import Plan

FORMAT_VERSION = 1
RECORD = "provenance.json"
_WRITTEN = (RECORD, "scores.parquet", "times.csv", "report.html", "paper")


def claim(plan: Plan, folder: Path) -> None:
    """Mark the folder as a benchmark's. One in which that would replace anything else is refused."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (OSError, ValueError):
        record = None
    if not (isinstance(record, dict) and record.get("kind") == "benchmark"):
        if taken := [name for name in _WRITTEN if (folder / name).exists()]:
            raise DatascapeError(f"{folder / taken[0]} exists and is no benchmark's; choose another folder")
        _record(plan, folder)
    elif (version := record.get("format_version")) != FORMAT_VERSION:
        raise DatascapeError(
            f"{folder}: format version {version!r} is unknown; this datascape writes version {FORMAT_VERSION}"
        )


def save_scores(plan: Plan, scores: Scores, folder: Path) -> None:
    # An earlier report must not pass for that of these scores.
    (folder / "report.html").unlink(missing_ok=True)
    _record(plan, folder)
    save_table(scores.scores, folder / "scores.parquet")
    write_text(csv_table(scores.times.drop(columns="reused")), folder / "times.csv")


def _record(plan: Plan, folder: Path) -> None:
    config = {
        "learners": [spec.name for spec in plan.learners],
        "protocol": {"folds": plan.protocol.folds, "repeats": plan.protocol.repeats},
        "max_rows": plan.max_rows,
        "seed": plan.seed,
        "statistics": {"metric": plan.metrics[0].name, "alpha": plan.alpha},
    }
    record = {"format_version": FORMAT_VERSION, "kind": "benchmark", "config": config}
    record |= {"packages": plan.versions, "digests": {each.name: each.digest for each in plan.datasets}}
    write_text(json.dumps(record, indent=2) + "\n", folder / RECORD)
