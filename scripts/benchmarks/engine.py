"""The engine beside a plain loop over scikit-learn's `cross_validate`, in wall time.

Both fit the eight baselines on the same folds of the packaged problems, prepared and seeded alike, and
both start their workers on the clock. The engine also writes its store.
"""

import argparse
import tempfile
import time
import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from launch import launch
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import datascape
from datascape import Dataset
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import score_learners
from datascape.learners.folds import Fold
from datascape.learners.registry import BASELINES, MODERN, LearnerSpec, specify


def seeded(name: str) -> LearnerSpec:
    is_random = "random_state" in MODERN[name].build().get_params()
    return specify(MODERN[name], params={"random_state": 0} if is_random else None)


def numbers_first(dataset: Dataset) -> Dataset:
    """The order in which the plain loop's transformer leaves the columns."""
    return replace(dataset, X=dataset.X.iloc[:, np.argsort(dataset.nominal, kind="stable")])


def plain_loop(
    datasets: Sequence[Dataset], specs: Sequence[LearnerSpec], protocol: Protocol, jobs: int
) -> pd.DataFrame:
    rows = []
    for dataset in datasets:
        whole = Fold.of(dataset)  # arrays, which scikit-learn takes faster than a DataFrame
        table, labels = whole.table, whole.labels[whole.table.classes]
        folds = [(split.train, split.test) for split in protocol.splits(dataset)]
        indicators = OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)
        preparation = make_column_transformer(
            (make_pipeline(SimpleImputer(), StandardScaler()), np.flatnonzero(table.levels == 0)),
            (
                make_pipeline(SimpleImputer(strategy="most_frequent"), indicators),
                np.flatnonzero(table.levels),
            ),
        )
        for spec in specs:
            model = make_pipeline(preparation, spec.build())
            result = cross_validate(model, table.columns.T, labels, cv=folds, n_jobs=jobs)
            seconds = result["fit_time"] + result["score_time"]
            rows += [(spec.name, *fit) for fit in zip(result["test_score"], seconds, strict=True)]
    return pd.DataFrame(rows, columns=["learner", "accuracy", "seconds"])


def on_engine(
    datasets: Sequence[Dataset], specs: Sequence[LearnerSpec], protocol: Protocol, jobs: int, store: str
) -> pd.DataFrame:
    with Engine(jobs, store=store) as engine:
        return score_learners(engine, datasets, specs, protocol).fits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, help="only the first so many problems")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")

    with tempfile.TemporaryDirectory() as folder:
        datasets = list(map(numbers_first, datascape.collection("packaged")))[: arguments.sets]
        work = (datasets, [seeded(name) for name in BASELINES], Protocol(), arguments.jobs)
        marks = [time.perf_counter()]
        ours = on_engine(*work, folder)
        marks.append(time.perf_counter())
        on_engine(*work, folder)
        marks.append(time.perf_counter())
        theirs = plain_loop(*work)
        marks.append(time.perf_counter())

    print(
        "| Learner | Plain loop (ms a fit) | Engine | Accuracy, plain loop | Engine |\n|---|--:|--:|--:|--:|"
    )
    for name in BASELINES:
        peer, own = (table[table["learner"] == name] for table in (theirs, ours))
        times = " | ".join(f"{1000 * table['seconds'].mean():.0f}" for table in (peer, own))
        print(f"| {name} | {times} | {peer['accuracy'].mean():.4f} | {own['accuracy'].mean():.4f} |")
    first, second, plain = np.diff(marks)
    print(f"\nThe plain loop took {plain:.1f} s for {len(theirs):,} fits.")
    print(f"The engine took {first:.1f} s: {plain / first:.2f} times faster.")
    print(f"A second call, from the store: {second:.1f} s.")


if __name__ == "__main__":
    launch(main)
