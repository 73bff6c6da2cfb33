"""The F and L measures on many attributes and many classes."""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from launch import ROOT, launch
from scale import LARGE, Data, embeddings, in_a_fresh_process, word_counts
from threadpoolctl import threadpool_limits

import datascape
from datascape.datasets.catalogue import collection_entries
from datascape.datasets.retrieval import retrieve

PARTS = ("large", "svm", "f1v")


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


def report_f1v() -> None:
    two, many = (
        cpu_seconds(partial(datascape.measure, *embeddings(10_000, 384, classes), "F1v", threads=1), 3)
        for classes in (2, 100)
    )
    print("| F1v | 2 classes (s) | 100 classes (s) | Ratio |\n|---|---:|---:|---:|")
    print(f"| 10,000 × 384 | {two:.2f} | {many:.2f} | {many / two:.2f} |")


def report_large() -> None:
    print("| Problem | Measures | Time (s) | Peak memory (MB) | Floor (s) |\n|---|---|---:|---:|---:|")
    for kind, make, (n, m), _ in (LARGE["embeddings"], LARGE["words"]):
        sliver = np.ones((200, n))  # the floor is one product of the table with itself, on one thread
        floor = cpu_seconds(partial(np.dot, sliver, sliver.T.copy()), 3) * m * m / 2 / 200**2
        for names in ("F1, F2, F3, F4", "F1v", "L1, L2, L3"):
            seconds, megabytes = in_a_fresh_process(partial(make, n, m), measures=names)
            cells = f"{seconds:.1f} | {megabytes:,.0f} | {f'{floor:.2f}' if names == 'F1v' else ''}"
            print(f"| {n:,} × {m:,} {kind} | {names} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", help="a folder or URL that holds ucipp/cnae-9.arff")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run these parts")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", datascape.DatascapeWarning)
    # In a process of its own: the memory that compiling takes would count towards its children's peak.
    if "large" in arguments.only:
        in_a_fresh_process(partial(noise, 300))
    parts = {"large": report_large, "svm": partial(report_svm, arguments.mirror), "f1v": report_f1v}
    for name in PARTS:
        if name in arguments.only:
            parts[name]()
            print()


if __name__ == "__main__":
    launch(main)
