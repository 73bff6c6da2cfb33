"""Entering a learner as anyone would enter: it sees only the published files, and hands in predictions."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeWarning
from datascape._utils.streams import derive_seed
from datascape.evaluation.engine import Engine
from datascape.evaluation.fits import ANSWERED, CRASHED, FAILED, TIMED_OUT, Fit, FitSpec, Outcome
from datascape.generation.sampling.collections import RESERVED_COLLECTIONS
from datascape.io.arff import read_arff
from datascape.io.dataset import assemble
from datascape.learners.folds import Fold
from datascape.learners.registry import LearnerSpec
from datascape.learners.table import Table
from datascape.thesis.contest._predictions import write_predictions

TIMED = "S3"
# Outside S3 only a hang is cut short: a problem that takes as long as all of S3 may, and at least this.
PATIENCE = 60.0


def _fold(train: Path, with_frame: bool) -> Fold:
    """The rows of a problem's two files, whose test rows have the class -1."""
    parts = [read_arff(path.read_bytes()) for path in (train, train.with_stem(f"{_name(train)}-test"))]
    columns = np.concatenate([part.numbers for part in parts]).T.copy()
    levels = np.zeros(len(columns), dtype=np.int64)
    for position, values in parts[0].nominal.items():
        codes = np.concatenate([part.nominal[position].codes for part in parts])
        columns[position], levels[position] = np.where(codes < 0, np.nan, codes), len(values.categories)
    classes = np.nan_to_num(columns[-1], nan=-1).astype(np.int64)
    table = Table(columns[:-1], levels[:-1], classes, int(levels[-1]))
    nominal = {
        position: pd.Categorical.from_codes(
            np.nan_to_num(columns[position], nan=-1).astype(int), values.categories
        )
        for position, values in parts[0].nominal.items()
    }
    frame = assemble(parts[0].names, columns.T, nominal).iloc[:, :-1] if with_frame else None
    return Fold(table, np.flatnonzero(classes >= 0), np.flatnonzero(classes < 0), frame)


def _name(train: Path) -> str:
    return train.stem.removesuffix("-train")


def enter(
    spec: LearnerSpec, public: Path, folder: Path, time_limit: float, seed: int, patience: float = PATIENCE
) -> pd.DataFrame:
    """Write a learner's predictions for the problems in `public` to `folder`.

    Returns a row a problem: `learner`, `collection`, `problem`, its `outcome`, and any `error`.
    """
    trial, rows = FitSpec(spec), []
    folder.mkdir(parents=True, exist_ok=True)
    with Engine(jobs=1) as engine:
        for collection in RESERVED_COLLECTIONS:
            left = time_limit if collection == TIMED else np.inf
            for train in sorted((public / collection).glob("*-train.arff")):
                name, outcome = _name(train), Outcome(TIMED_OUT, 0.0)
                if left > 0:
                    engine.time_limit = min(left, max(time_limit, patience))
                    fold = _fold(train, trial.learner.wants_dataframe)
                    fit = Fit(trial, fold, derive_seed(seed, "contest fit", name, spec.name))
                    ((_, outcome),) = engine.run([fit])
                # A time-out ends the collection.
                left = 0 if outcome.status == TIMED_OUT else left - outcome.seconds
                if outcome.predictions:
                    classes = (outcome.predictions.classes + 1).tolist()
                    write_predictions(classes, folder / collection / f"{name}.csv")
                error = outcome.error if outcome.status in (FAILED, CRASHED) else ""
                rows.append((spec.name, collection, name, outcome.status, error))
    table = pd.DataFrame(rows, columns=["learner", "collection", "problem", "outcome", "error"])
    for outcome, cases in table[table["outcome"] != ANSWERED].groupby("outcome"):
        first = ": ".join(filter(None, cases[["problem", "error"]].iloc[0]))
        message = f"{spec.name} {outcome} on {len(cases)} problem(s), first on {first}"
        warnings.warn(message, DatascapeWarning, stacklevel=2)
    return table
