"""The F and L measures on many attributes and many classes."""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from launch import ROOT, launch
from scale import Data, embeddings, word_counts
from threadpoolctl import threadpool_limits

import datascape
from datascape.datasets.catalogue import collection_entries
from datascape.datasets.retrieval import retrieve

PARTS = ("svm", "classes", "f1v")


def noise(side: int) -> Data:
    """Counts that say nothing about the class, so that nearly every row is a support vector."""
    rng = np.random.default_rng(0)
    return rng.poisson(0.3, (side, side)).astype(float), rng.integers(2, size=side)


def cnae(mirror: str | None) -> Data:
    entry = collection_entries("ucipp", ROOT / "config" / "datasets.tsv")["cnae-9"]
    dataset = retrieve(entry, ROOT / "results" / ".downloads", mirror)
    return dataset.X.to_numpy(np.float64), dataset.y.cat.codes.to_numpy()


def cpu_seconds(task: Callable[[], object], runs: int) -> float:
    """The best of some runs on one thread."""
    times = []
    with threadpool_limits(1):
        for _ in range(runs):
            start = time.process_time()
            task()
            times.append(time.process_time() - start)
    return min(times)


def fit_svcs(X: np.ndarray, y: np.ndarray) -> None:
    from sklearn.svm import SVC

    unit = (X - X.min(axis=0)) / np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1)
    gram, classes = unit @ unit.T, np.unique(y)
    for label in classes if len(classes) > 2 else classes[:1]:
        SVC(kernel="precomputed", C=0.05).fit(gram, y == label)


def report_svm(mirror: str | None) -> None:
    print("| L1–L3 | Rows × attributes | Classes | `SVC` (s) | datascape (s) | Ratio |\n|---|" + "---:|" * 5)
    datascape.measure(*noise(300), "L1 L2 L3")  # compiles
    cases = {
        "cnae-9": partial(cnae, mirror),
        "Word counts": partial(word_counts, 2000, 2000),
        "Counts of pure noise": partial(noise, 2000),
        "More word counts": partial(word_counts, 5000, 5000),
        # At 20,000 rows the peer's matrix would take 3.2 GB.
        "Embeddings": partial(embeddings, 5000, 384),
    }
    for name, make in cases.items():
        X, y = make()
        runs = 3 if len(y) < 5000 else 1
        theirs = cpu_seconds(partial(fit_svcs, X, y), runs)
        ours = cpu_seconds(partial(datascape.measure, X, y, "L1 L2 L3", threads=1), runs)
        shape = f"{len(y):,} × {X.shape[1]:,} | {len(np.unique(y))}"
        print(f"| {name} | {shape} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.2f} |", flush=True)


def report_classes() -> None:
    print("| Measures | Rows × attributes | 2 classes (s) | 100 classes (s) | Ratio |\n|---|" + "---:|" * 4)
    for names, (n, m) in (
        ("F1 F2 F3 F4", (20_000, 384)),
        ("F1 F2 F3 F4", (100_000, 20)),
        ("F1v", (10_000, 384)),
    ):
        two, many = (
            cpu_seconds(partial(datascape.measure, *embeddings(n, m, classes), names, threads=1), 3)
            for classes in (2, 100)
        )
        print(f"| {names} | {n:,} × {m} | {two:.2f} | {many:.2f} | {many / two:.1f} |", flush=True)


def report_f1v() -> None:
    X, y = word_counts(5000, 5000)
    sliver = np.ones((200, 5000))  # the floor is half a product of the table with itself, at this one's rate
    floor = cpu_seconds(partial(np.dot, sliver, sliver.T.copy()), 3) * 5000**2 / 2 / 200**2
    seconds = cpu_seconds(partial(datascape.measure, X, y, "F1v", threads=1), 2)
    print(f"F1v of 5,000 × 5,000 word counts: {seconds:.1f} s; floor {floor:.1f} s; {seconds / floor:.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", help="a folder or URL that holds ucipp/cnae-9.arff")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run these parts")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", datascape.DatascapeWarning)
    parts = {"svm": partial(report_svm, arguments.mirror), "classes": report_classes, "f1v": report_f1v}
    for name in PARTS:
        if name in arguments.only:
            parts[name]()
            print()


if __name__ == "__main__":
    launch(main)
