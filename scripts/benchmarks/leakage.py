"""How near the default estimate comes to the truth where rows depend on each other: scripts/benchmark leakage

made: problems whose true accuracy is known from fresh units or later rows, beside always shuffling.
innocent: how many tables of independent rows get another headline; with --mirror, real ones too.
real: five problems of ucipp, shuffled and kept apart. It needs the network or --mirror.

The checks' thresholds were set on --part choose. The default part has other seeds, wider settings, and the
other half of the real families, whose files informed a few rules but were never tried reordered.
Finished problems are kept in --cache; delete it after changing the method.
"""

import argparse
import json
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from _dependent import INNOCENT, KINDS, Made, Maker
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import datascape
from datascape._utils.files import atomic_write
from datascape._utils.streams import stream
from datascape.datasets.structure import with_structure
from datascape.evaluation.protocols import MAX_ROWS, Protocol
from datascape.io.dataset import Dataset, as_dataset

LEARNERS = {
    "ExtraTrees": ExtraTreesClassifier(30, random_state=0),
    "Logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
}
EXAMPLES = (
    "eeg-eye-state",
    "connectionist-vowel",
    "parkinsons",
    "wine-quality-red",
    "teaching-assistant-evaluation",
)
# The families of the examples, and of the grid, were in sight while the thresholds were set.
SEEN = {"eeg-eye-state", "vowel", "parkinsons", "wine-quality", "tae", "car"}
MOST_BIAS, MOST_ALARMS = 3, 5


def cross_validated(learner: BaseEstimator, dataset: Dataset, folds: int = 10, seed: int = 0) -> float:
    protocol = Protocol(folds=folds)
    dataset = protocol.capped(dataset, MAX_ROWS, seed)
    X, y = pd.get_dummies(dataset.X).to_numpy(float), dataset.y.to_numpy()
    splits = protocol.splits(dataset, seed)
    return float(np.mean([learner.fit(X[s.train], y[s.train]).score(X[s.test], y[s.test]) for s in splits]))


def truth(learner: BaseEstimator, made: Made, columns: pd.Index) -> float:
    X = pd.get_dummies(made.X[columns])
    fresh = pd.get_dummies(made.fresh_X[columns]).reindex(columns=X.columns, fill_value=0)
    return learner.fit(X.to_numpy(float), made.y).score(fresh.to_numpy(float), made.fresh_y)


def is_changed(given: Dataset, found: Dataset) -> bool:
    return found.groups is not None or found.time is not None or found.X.shape != given.X.shape


def drawn(kind: str, count: int, part: str) -> Iterator[tuple[int, str, Maker]]:
    variants = list(KINDS[kind])
    for number in range(count):
        variant = variants[number % len(variants)]
        yield number, variant, Maker(stream(number // len(variants), part, variant), wide=part != "choose")


def errors(made: Made) -> list[dict]:
    """In points. Each estimate is set against the truth of a learner that has the same columns."""
    given = as_dataset(made.X, made.y)
    found, rows = with_structure(given), []
    for name, learner in LEARNERS.items():
        default = shuffled = cross_validated(learner, given) - truth(learner, made, given.X.columns)
        if is_changed(given, found):
            default = cross_validated(learner, found) - truth(learner, made, found.X.columns)
        rows.append({"learner": name, "default": 100 * default, "shuffled": 100 * shuffled})
    return [row | {"found": 100 * is_changed(given, found)} for row in rows]


def made_study(arguments: argparse.Namespace) -> bool:
    rows = []
    for kind in KINDS:
        count = arguments.problems // (2 if kind in INNOCENT else 1)
        for number, variant, maker in tqdm(list(drawn(kind, count, arguments.part)), kind, disable=None):
            path = arguments.cache / f"{arguments.part}-{kind}-{number}.json"
            if not path.exists():
                with atomic_write(path) as scratch:
                    scratch.write_text(json.dumps(errors(KINDS[kind][variant](maker))))
            rows += [row | {"kind": kind, "variant": variant} for row in json.loads(path.read_text())]
    table = pd.DataFrame(rows)
    summary = {
        "problems": ("default", "size"),
        "found, %": ("found", "mean"),
        "shuffled": ("shuffled", "mean"),
        "default": ("default", "mean"),
        "its standard error": ("default", "sem"),
        "shuffled, unsigned": ("shuffled", lambda values: values.abs().mean()),
        "default, unsigned": ("default", lambda values: values.abs().mean()),
    }
    print("Estimate less truth, in points of accuracy")
    for by in (["learner", "kind", "variant"], ["learner", "kind"]):
        means = table.groupby(by).agg(**summary)
        print(means.round(1).to_string(), end="\n\n")
    return bool(means["default"].abs().max() <= MOST_BIAS)


def real_innocents(arguments: argparse.Namespace) -> Iterator[tuple[str, Dataset]]:
    """Real tables with each row once and their order destroyed, then sorted by class or by a column."""
    problems = datascape.collection("ucipp", mirror=arguments.mirror)
    families = {
        family
        for name in ("packaged", "dcol", "ucipp")
        for family in datascape.collection(name, everything=True).families.values()
    }
    seen = {*sorted(families)[::2], *SEEN}
    for name, family in problems.families.items():
        if (family in seen) == (arguments.part == "choose"):
            table, random = problems[name], stream(0, "innocent", name)
            table = Dataset(table.X, table.y).take(random.permutation(np.flatnonzero(~table.X.duplicated())))
            column = table.X.iloc[:, random.integers(table.X.shape[1])]
            yield "real, shuffled", table
            for by, key in (("class", table.y), ("a column", column)):
                yield f"real, by {by}", table.take(key.sort_values(kind="stable").index.to_numpy())


def innocent_study(arguments: argparse.Namespace) -> bool:
    def tables() -> Iterator[tuple[str, Dataset]]:
        for kind in INNOCENT:
            for _, variant, maker in drawn(kind, arguments.innocents * len(KINDS[kind]), arguments.part):
                yield variant, as_dataset(*KINDS[kind][variant](maker)[:2])
        if arguments.mirror:
            yield from real_innocents(arguments)

    changed = pd.DataFrame(
        {"table": name, "changed": is_changed(table, with_structure(table))}
        for name, table in tqdm(tables(), "innocent", disable=None)
    )
    print(changed.groupby("table", sort=False)["changed"].agg(tables="size", changed="sum").to_string())
    share = 100 * changed["changed"].mean()
    print(
        f"{changed['changed'].sum()} of {len(changed)} innocent tables get another headline: {share:.1f}%\n"
    )
    return bool(share < MOST_ALARMS)


def real_study(arguments: argparse.Namespace) -> bool:
    problems, rows = datascape.collection("ucipp", mirror=arguments.mirror), {}
    for name in EXAMPLES:
        recorded = problems[name]
        plain = replace(recorded, groups=None, time=None, findings=())
        for learner_name, learner in LEARNERS.items():
            rows[name, learner_name] = {
                how: np.mean([cross_validated(learner, dataset, 5, seed) for seed in range(3)])
                for how, dataset in (
                    ("shuffled", plain),
                    ("found", with_structure(plain)),
                    ("catalogue", recorded),
                )
            }
    print(pd.DataFrame(rows).T.round(2).to_string())
    return True


def main() -> None:
    studies = {"made": made_study, "innocent": innocent_study, "real": real_study}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--studies", nargs="+", choices=list(studies), default=["made", "innocent"])
    parser.add_argument("--part", choices=("choose", "judge"), default="judge")
    parser.add_argument(
        "--problems", type=int, default=96, help="of each dependent kind, and half as many of others"
    )
    parser.add_argument("--innocents", type=int, default=30, help="of each variant")
    parser.add_argument("--mirror")
    parser.add_argument("--cache", type=Path, default=Path("results", ".benchmarks", "leakage"))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        missed = [name for name in arguments.studies if not studies[name](arguments)]
    if missed:
        raise SystemExit(f"beyond {MOST_BIAS} points or {MOST_ALARMS}% of the tables: {', '.join(missed)}")


if __name__ == "__main__":
    main()
