"""A run's own contest: an entrant sees only the published files, and is scored like anyone."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import PredefinedSplit

from datascape._utils.messages import warn
from datascape._utils.streams import derive_seed
from datascape.evaluation.aggregation import Aggregator
from datascape.evaluation.engine import Engine
from datascape.evaluation.fits import ANSWERED, CRASHED, FAILED, TIMED_OUT, Outcome
from datascape.evaluation.protocols import Protocol
from datascape.generation.sampling.collections import RESERVED_COLLECTIONS
from datascape.io.arff import read_arff
from datascape.io.dataset import Dataset
from datascape.io.raw_table import assemble
from datascape.learners.registry import LearnerSpec
from datascape.thesis.contest._predictions import write_predictions
from datascape.thesis.contest.problems import Contest
from datascape.thesis.contest.scoring import score_sets

TIMED = "S3"
# Outside S3 only a hang is cut short: a problem that takes as long as all of S3 may, and at least this.
PATIENCE = 60.0


def hold(contest: Contest, entrants: Sequence[LearnerSpec], public: Path, predictions: Path) -> pd.DataFrame:
    """A row for each entrant and problem, with its `outcome` and `accuracy`."""
    results = []
    for spec in entrants:
        attempts = enter(spec, public, predictions / spec.name, contest.time_limit, contest.seed)
        sets, _ = score_sets(contest, predictions / spec.name)
        results.append(attempts.merge(sets, on=["collection", "problem"], validate="1:1"))
    columns = ["learner", "collection", "problem", "id", "rows", "accuracy", "outcome", "error"]
    return pd.concat(results, ignore_index=True)[columns]


def _problem(train: Path, test: Path) -> tuple[Dataset, Protocol]:
    """The rows of both files. A test row gets some class of the training rows, which no learner reads."""
    parts = [read_arff(path.read_bytes()) for path in (train, test)]
    rows = pd.concat([assemble(part.names, part.numbers, part.nominal) for part in parts], ignore_index=True)
    split = PredefinedSplit(np.where(rows["class"].isna(), 0, -1))
    classes = rows.pop("class").ffill().cat.remove_unused_categories()
    return Dataset(rows, classes), Protocol("reserved", splitter=split, by_name=True)


def enter(
    spec: LearnerSpec, public: Path, folder: Path, time_limit: float, seed: int, patience: float = PATIENCE
) -> pd.DataFrame:
    """Write a learner's predictions for the problems in `public` to `folder`.

    Returns a row a problem: `learner`, `collection`, `problem`, its `outcome`, and any `error`.
    """
    rows = []
    folder.mkdir(parents=True, exist_ok=True)
    with Engine(jobs=1) as engine:
        for collection in RESERVED_COLLECTIONS:
            left = time_limit if collection == TIMED else np.inf
            for train in sorted((public / collection).glob("*-train.arff")):
                name, outcome = train.stem.removesuffix("-train"), Outcome(TIMED_OUT, 0.0)
                if left > 0:
                    engine.time_limit = min(left, max(time_limit, patience))
                    dataset, protocol = _problem(train, train.with_stem(f"{name}-test"))
                    ((fit,),) = Aggregator([spec], ["accuracy"], protocol, seed).plan(dataset)
                    own_seed = derive_seed(seed, "contest fit", name, spec.name)
                    ((_, outcome),) = engine.run([fit._replace(seed=own_seed)])
                # A time-out ends the collection.
                left = 0 if outcome.status == TIMED_OUT else left - outcome.seconds
                if outcome.predictions:
                    classes = dataset.y.cat.categories[outcome.predictions.classes]
                    write_predictions(classes, folder / collection / f"{name}.csv")
                error = outcome.error if outcome.status in (FAILED, CRASHED) else ""
                rows.append((spec.name, collection, name, outcome.status, error))
    table = pd.DataFrame(rows, columns=["learner", "collection", "problem", "outcome", "error"])
    for outcome, cases in table[table["outcome"] != ANSWERED].groupby("outcome"):
        first = ": ".join(filter(None, cases[["problem", "error"]].iloc[0]))
        warn(f"{spec.name} {outcome} on {len(cases)} problem(s), first on {first}")
    return table
