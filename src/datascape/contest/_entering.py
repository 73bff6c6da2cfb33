"""Entering a learner as anyone would enter: it sees only the published files, and hands in predictions.

It works in a process of its own, which can be killed when its time is up, and may crash without harm.
"""

import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import config_context
from threadpoolctl import threadpool_limits

from datascape._utils.errors import DatascapeWarning
from datascape._utils.streams import derive_seed
from datascape.contest._predictions import write_predictions
from datascape.io.arff import read_arff
from datascape.learners.building import one_line
from datascape.learners.fitting import Fold, Learner
from datascape.learners.registry import LearnerSpec
from datascape.learners.table import Table
from datascape.sampling.reserved import RESERVED_COLLECTIONS

TIMED = "S3"
ANSWERED, FAILED, CRASHED, TIMED_OUT = "answered", "failed", "crashed", "timed out"
# Outside S3 only a hang is cut short: a problem that takes as long as all of S3 may, and at least this.
PATIENCE = 60.0

# An outcome, and with it the classes or the reason for having none.
Attempt = tuple[str, list[int] | str]


def _fold(train: Path) -> Fold:
    """The rows of a problem's two files, whose test rows have the class -1."""
    parts = [read_arff(path.read_bytes()) for path in (train, train.with_stem(f"{_name(train)}-test"))]
    columns = np.concatenate([part.numbers for part in parts]).T.copy()
    levels = np.zeros(len(columns), dtype=np.int64)
    for position, values in parts[0].nominal.items():
        codes = np.concatenate([part.nominal[position].codes for part in parts])
        columns[position], levels[position] = np.where(codes < 0, np.nan, codes), len(values.categories)
    classes = np.nan_to_num(columns[-1], nan=-1).astype(np.int64)
    table = Table(columns[:-1], levels[:-1], classes, int(levels[-1]))
    return Fold(table, np.flatnonzero(classes >= 0), np.flatnonzero(classes < 0))


def _name(train: Path) -> str:
    return train.stem.removesuffix("-train")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.killpg(0, signal.SIGKILL)


def _work(learner: Learner, problems: Sequence[Path], seed: int, results: Connection) -> None:
    # A group of its own, so that whatever the learner starts is killed with it.
    os.setsid()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with threadpool_limits(limits=1), config_context(skip_parameter_validation=True):
        for train in problems:
            try:
                fit_seed = derive_seed(seed, "contest fit", _name(train), learner.spec.name)
                predictions = learner.predict(_fold(train), fit_seed, with_probabilities=False)
                results.send((ANSWERED, (predictions.classes + 1).tolist()))
            except Exception as error:
                results.send((FAILED, one_line(error)))


def _session(
    learner: Learner, problems: Sequence[Path], seed: int, deadline: float, patience: float
) -> Iterator[Attempt]:
    """The attempts of one process, up to and including a crash or a time-out."""
    # Forked, since a spawned process would run the calling script again, and pay for every import.
    context = multiprocessing.get_context("fork")
    results, sender = context.Pipe(duplex=False)
    worker = context.Process(target=_work, args=(learner, problems, seed, sender))
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        worker.start()
    sender.close()
    try:
        for _ in problems:
            left = min(deadline - time.monotonic(), patience)
            # poll cannot wait for longer than 2**31 milliseconds.
            if left <= 0 or not results.poll(min(left, 2e6)):
                yield TIMED_OUT, ""
                return
            yield results.recv()
    except EOFError:
        worker.join(1)
        yield CRASHED, f"its process ended with status {worker.exitcode}"
    finally:
        worker.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, signal.SIGKILL)  # type: ignore[arg-type]
        worker.join()
        results.close()


def _attempts(
    learner: Learner, problems: Sequence[Path], seed: int, total: float, patience: float
) -> list[Attempt]:
    """An attempt at each problem. After a crash a new process goes on; a time-out ends the collection."""
    deadline = time.monotonic() + total
    attempts: list[Attempt] = []
    while rest := problems[len(attempts) :]:
        if attempts and attempts[-1][0] == TIMED_OUT:
            return attempts + [attempts[-1]] * len(rest)
        attempts += _session(learner, rest, seed, deadline, patience)
    return attempts


def enter(
    spec: LearnerSpec, public: Path, folder: Path, time_limit: float, seed: int, patience: float = PATIENCE
) -> pd.DataFrame:
    """Write a learner's predictions for the problems in `public` to `folder`.

    Returns a row a problem: `learner`, `collection`, `problem`, its `outcome`, and any `error`.
    """
    learner, rows = Learner(spec), []
    folder.mkdir(parents=True, exist_ok=True)
    for collection in RESERVED_COLLECTIONS:
        problems = sorted((public / collection).glob("*-train.arff"))
        total = time_limit if collection == TIMED else np.inf
        attempts = _attempts(learner, problems, seed, total, max(time_limit, patience))
        for name, (outcome, result) in zip(map(_name, problems), attempts, strict=True):
            if outcome == ANSWERED:
                write_predictions(result, folder / collection / f"{name}.csv")
            rows.append((spec.name, collection, name, outcome, "" if outcome == ANSWERED else result))
    table = pd.DataFrame(rows, columns=["learner", "collection", "problem", "outcome", "error"])
    for outcome, cases in table[table["outcome"] != ANSWERED].groupby("outcome"):
        first = ": ".join(filter(None, cases[["problem", "error"]].iloc[0]))
        message = f"{spec.name} {outcome} on {len(cases)} problem(s), first on {first}"
        warnings.warn(message, DatascapeWarning, stacklevel=2)
    return table
