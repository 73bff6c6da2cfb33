"""The speed of C4.5 beside scikit-learn's tree, and the cost of cross-validating a landscape.

Times are CPU time on one thread.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from launch import launch
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from datascape import DatascapeWarning, Dataset
from datascape.datasets.seeds import builtin_seed
from datascape.evaluation.metrics import METRICS
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate
from datascape.learners import C45, warm_up
from datascape.learners.registry import LANDSCAPE_LEARNERS, POOL, LearnerSpec

SEEDS = ("checkerboard", "pima", "spiral", "wave", "yinyang")
PROTOCOL = Protocol(by_name=True)
FEWEST_ROWS = 150
COLLECTIONS, LANDSCAPE = 1200, 80_000  # data sets in S1-S4, and in all


def random_subsets(count: int) -> dict[str, list[Dataset]]:
    """Subsets of each seed, of any size from the fewest rows that the landscape allows to all."""
    random = np.random.default_rng(0)
    groups: dict[str, list[Dataset]] = {}
    for name in SEEDS:
        seed = builtin_seed(name)
        sizes = np.linspace(FEWEST_ROWS, len(seed), max(count // len(SEEDS), 1)).astype(int)
        groups[name] = [seed.take(np.sort(random.permutation(len(seed))[:n]), f"{name}-{n}") for n in sizes]
    return groups


def sets_of_run(folder: Path, count: int) -> dict[str, list[Dataset]]:
    from datascape.run.folder import Run

    run = Run(folder)
    chosen = np.random.default_rng(0).permutation(list(run.ids))[:count]
    return {"landscape": [run.dataset(str(name)) for name in chosen]}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def fit_times(groups: dict[str, list[Dataset]]) -> None:
    """Both trees through their public `fit`, on the same input, taking turns; the best of five."""
    print("| Sets | Mean rows | Input | C4.5 (ms) | scikit-learn (ms) | Ratio | Highest ratio |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for name, datasets in groups.items():
        for kind in ("arrays", "DataFrame"):
            times = []
            for data in datasets:
                X, y = (
                    (data.X.to_numpy(), data.y.cat.codes.to_numpy()) if kind == "arrays" else (data.X, data.y)
                )
                models = C45(), DecisionTreeClassifier(random_state=0)
                rounds = [[seconds(partial(model.fit, X, y)) for model in models] for _ in range(5)]
                times.append(np.min(rounds, axis=0))
            ours, theirs = 1000 * np.array(times).T
            print(
                f"| {name} | {np.mean([len(data) for data in datasets]):.0f} | {kind} | {ours.mean():.2f} "
                f"| {theirs.mean():.2f} | {ours.sum() / theirs.sum():.2f} | {(ours / theirs).max():.2f} |"
            )


def validation_times(datasets: list[Dataset], names: tuple[str, ...]) -> None:
    """Ten-fold cross-validation with every metric, and that cost scaled up."""
    print(f"\nMeasured on {len(datasets)} sets; the last two columns are in proportion.\n")
    print(f"| Learner | A fit (ms) | {COLLECTIONS:,} sets (CPU minutes) | {LANDSCAPE:,} sets (CPU hours) |")
    print("|---|--:|--:|--:|")
    for label, chosen in [*((name, [name]) for name in names), ("All together", names)]:
        specs = [LearnerSpec.from_config(name) for name in chosen]
        evaluate(datasets[:1], specs, PROTOCOL, METRICS)  # pays for imports
        each = seconds(partial(evaluate, datasets, specs, PROTOCOL, METRICS)) / len(datasets)
        fit = 1000 * each / PROTOCOL.folds / len(specs)
        print(f"| {label} | {fit:.2f} | {each * COLLECTIONS / 60:.2f} | {each * LANDSCAPE / 3600:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--run", type=Path, help="a run's folder, whose sets replace random subsets of the seeds"
    )
    parser.add_argument("--sets", type=int, default=100, help="how many data sets to time")
    parser.add_argument("--pool", action="store_true", help="time all nineteen learners, not the six")
    args = parser.parse_args()
    if args.sets < 1:
        parser.error("--sets must be at least 1")
    groups = sets_of_run(args.run, args.sets) if args.run else random_subsets(args.sets)
    warm_up()
    warnings.simplefilter("ignore", DatascapeWarning)
    with threadpool_limits(1):
        fit_times(groups)
        datasets = [data for group in groups.values() for data in group]
        validation_times(datasets, POOL if args.pool else LANDSCAPE_LEARNERS)


if __name__ == "__main__":
    launch(main)
