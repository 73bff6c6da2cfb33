"""Checking a submission, and scoring it beside the run's own learners."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, warn
from datascape.generation.sampling.collections import RESERVED_COLLECTIONS
from datascape.reports.blocks import Section, Table
from datascape.reports.report import Report
from datascape.thesis.contest._predictions import Fault, read_predictions
from datascape.thesis.contest.problems import Contest, open_contest, parse_collections

# No learner of a run can have brackets in its name.
SUBMISSION = "(submission)"
_FILE = re.compile(r"(?i)(?:\w[\w.-]*?[-_. ])?(S\d)[-_](\d{1,9})(?!\d)(.*?)(?:\.(?:csv|tsv|txt))+(?:\.gz)?")


@dataclass(frozen=True, eq=False, repr=False)
class Scorecard(Report):
    """How a submission did.

    faults: all that is missing or malformed, each with its `file`, `line` and `cause`.
    sets: a row a problem: `collection`, `problem`, `id`, test `rows`, and `accuracy` (NaN after a fault).
    summary: a row for each `collection` and `learner`: its `sets`, how many were `scored`, and their mean
        `accuracy`, which is NaN unless all were. The submission comes first, as "(submission)".
    """

    faults: list[Fault]
    sets: pd.DataFrame
    summary: pd.DataFrame

    @property
    def complete(self) -> bool:
        return not self.faults

    def by_collection(self) -> pd.DataFrame:
        """A row a learner and a column a collection, as text."""
        cells = [
            f"{row.accuracy:.4f}" if row.scored == row.sets else f"incomplete ({row.scored} of {row.sets})"
            for row in self.summary.itertuples()
        ]
        wide = self.summary.assign(cell=cells).pivot(index="learner", columns="collection", values="cell")
        return (
            wide.loc[self.summary["learner"].unique()].rename_axis(columns=None).reset_index(names="Learner")
        )

    def sections(self) -> list[Section]:
        table, faults = self.by_collection(), [fault._asdict() for fault in self.faults]
        columns = {name: (name, "s" * (name != "Learner")) for name in table}
        values = {"complete": self.complete, "faults": faults, "summary": self.summary, "sets": self.sets}
        incomplete = (
            f"The submission is incomplete; the first of its `faults` is {self.faults[0]}" if faults else ""
        )
        means = Table(table, columns, caption="Mean accuracy on the reserved parts")
        return [Section("", means, incomplete, values=values)]


def _prediction_files(folder: Path) -> dict[tuple[str, int], list[Path]]:
    """The files at any depth that bear each problem's collection and number."""
    if not folder.is_dir():
        cause = "is a file; give the folder, unpacked" if folder.exists() else "no such folder"
        raise DatascapeError(f"{folder}: {cause}")
    files: dict[tuple[str, int], list[Path]] = {}
    for path in sorted(folder.rglob("*")):
        found = _FILE.fullmatch(path.name)
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if found and not hidden and path.is_file() and found[3].lower() != "-train":
            files.setdefault((found[1].upper(), int(found[2])), []).append(path)
    # Predictions may lie beside the test files that they answer.
    return {
        key: [path for path in paths if not path.name.endswith("-test.csv")] or paths
        for key, paths in files.items()
    }


def score_sets(
    contest: Contest, folder: Path, collections: Sequence[str] = RESERVED_COLLECTIONS
) -> tuple[pd.DataFrame, list[Fault]]:
    """`Scorecard.sets` and `Scorecard.faults`."""
    files, rows, faults = _prediction_files(folder), [], []
    for collection in collections:
        ids = contest.ids(collection)
        entered = any(key[0] == collection for key in files)
        if ids and not entered:
            cause = f"has no file for {collection}: all from {min(ids)}.csv to {max(ids)}.csv are missing"
            faults.append(Fault(str(folder), None, cause))
        for number, (name, set_id) in enumerate(ids.items(), start=1):
            answers, paths = contest.parts(set_id, name)[1].y, files.pop((collection, number), [])
            predicted = None
            if len(paths) == 1:
                predicted, found = read_predictions(paths[0], len(answers), len(answers.cat.categories))
                faults += found
            elif paths:
                cause = f"{name} is also answered by {', '.join(map(str, paths[1:]))}; keep one file"
                faults.append(Fault(str(paths[0]), None, cause))
            elif entered:
                faults.append(Fault(str(folder), None, f"{name}.csv is missing"))
            accuracy = np.nan if predicted is None else np.mean(predicted == answers.astype(int))
            rows.append((collection, name, set_id, len(answers), accuracy))
    if spare := [paths[0].name for key, paths in files.items() if key[0] in collections]:
        warn(f"{folder}: this run has no problem for {listed(spare, 3)}; are these another run's files?")
    return pd.DataFrame(rows, columns=["collection", "problem", "id", "rows", "accuracy"]), faults


def reserved_accuracies(scores: pd.DataFrame, sets: pd.DataFrame) -> pd.DataFrame:
    """For each of the run's learners and each of `sets`, a row with its accuracy on the reserved part."""
    reserved = scores.loc[scores["protocol"] == "reserved", ["dataset", "learner", "accuracy"]]
    reserved = reserved.astype({"dataset": "str", "learner": "str", "accuracy": float})
    learners = reserved[["learner"]].drop_duplicates().sort_values("learner")
    pairs = learners.merge(sets[["collection", "id"]], how="cross")
    return pairs.merge(reserved.rename(columns={"dataset": "id"}), on=["id", "learner"], how="left")


def summarise(accuracies: pd.DataFrame) -> pd.DataFrame:
    """`Scorecard.summary`, from a row for each learner and set."""
    groups = accuracies.groupby(["collection", "learner"], sort=False)["accuracy"]
    summary = groups.agg(sets="size", scored="count", accuracy="mean").reset_index()
    # The mean of some sets cannot be set beside the mean of all: the hard ones may be those left out.
    summary["accuracy"] = summary["accuracy"].where(summary["scored"] == summary["sets"])
    return summary.sort_values("collection", kind="stable", ignore_index=True)


def score(
    run_dir: str | Path, predictions_dir: str | Path, collections: str | Iterable[str] | None = None
) -> Scorecard:
    """Check and score a folder of predictions for a run's contest: S2, S3 and S4, or the `collections` named.

    A faulty submission raises nothing. Its faults are listed, and a collection with any has no mean accuracy.
    """
    chosen = parse_collections(collections, RESERVED_COLLECTIONS)
    contest = open_contest(run_dir)
    sets, faults = score_sets(contest, Path(predictions_dir), chosen)
    if sets.empty:
        raise DatascapeError(f"{run_dir} has no set in {', '.join(chosen)}")
    parts = [sets.assign(learner=SUBMISSION)]
    if (path := contest.run.folder / "scores.parquet").exists():
        parts.append(reserved_accuracies(contest.run.table(path.name), sets))
    else:
        warn(f"{path} is missing, so the run's learners are not shown")
    return Scorecard(faults, sets, summarise(pd.concat(parts)))
