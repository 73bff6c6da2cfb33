"""Candidates scored per second over the thesis's 15 triples, beside problexity, on one core each."""

import argparse
import time
import warnings

import numpy as np
from launch import GENERATION, launch
from threadpoolctl import threadpool_limits

from datascape import Dataset
from datascape.datasets.seeds import builtin_seed
from datascape.measures.registry import THESIS_MEASURES
from datascape.measures.subsets import SubsetScorer

SEEDS, TRIPLES = GENERATION["seeds"], [triple.replace("-", " ") for triple in GENERATION["objectives"]]
MIN_ROWS, MIN_MINORITY = GENERATION["min_rows"], GENERATION["min_minority"]


def draw_masks(dataset: Dataset, count: int, rng: np.random.Generator) -> np.ndarray:
    """Subsets with sizes spread evenly from 150 rows to the whole seed, at any balance it allows."""
    first, second = (np.flatnonzero(dataset.y.cat.codes == code) for code in (0, 1))
    masks = np.zeros((count, len(dataset)), bool)
    for position, mask in enumerate(masks):
        size = round(MIN_ROWS + (position + 0.5) / count * (len(dataset) - MIN_ROWS))
        least = int(np.ceil(MIN_MINORITY * size))
        share = rng.integers(max(least, size - len(second)), min(size - least, len(first)), endpoint=True)
        mask[rng.choice(first, share, replace=False)] = True
        mask[rng.choice(second, size - share, replace=False)] = True
    return masks


def time_ours(scorer: SubsetScorer, masks: np.ndarray, names: str) -> float:
    """CPU seconds a candidate."""
    scorer.score(masks[:1], names)
    start = time.process_time()
    scorer.score(masks, names)
    return (time.process_time() - start) / len(masks)


def time_problexity(dataset: Dataset, masks: np.ndarray, names: str) -> float:
    import problexity

    X, y = dataset.X.to_numpy(), dataset.y.cat.codes.to_numpy()
    functions = [getattr(problexity, name.lower()) for name in names.split()]
    for function in functions:
        function(X[masks[0]], y[masks[0]])
    start = time.process_time()
    for mask in masks:
        for function in functions:
            function(X[mask], y[mask])
    return (time.process_time() - start) / len(masks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subsets", type=int, default=3, help="how many of each seed both libraries score")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    import problexity  # noqa: F401  (loaded first, so that the limit reaches its thread pools)

    threadpool_limits(1)
    rng, seeds = np.random.default_rng(0), [builtin_seed(name) for name in SEEDS]
    shared = [draw_masks(seed, arguments.subsets, rng) for seed in seeds]
    scorers = [SubsetScorer(seed) for seed in seeds]

    print("| Triple | problexity (ms) | datascape (ms) | Speed-up |\n|---|---:|---:|---:|")
    times = []
    for triple in TRIPLES:
        theirs = np.mean([time_problexity(*pair, triple) for pair in zip(seeds, shared, strict=True)])
        ours = np.mean([time_ours(*pair, triple) for pair in zip(scorers, shared, strict=True)])
        times.append((theirs, ours))
        print(f"| {triple} | {1000 * theirs:.1f} | {1000 * ours:.3f} | {theirs / ours:,.0f}× |", flush=True)
    theirs, ours = np.mean(times, axis=0)
    print(f"| Mean | {1000 * theirs:.1f} | {1000 * ours:.3f} | {theirs / ours:,.0f}× |")
    print(f"| Candidates a second | {1 / theirs:,.0f} | {1 / ours:,.0f} | |")

    print("\n| Seed | Rows × attributes | A triple (ms) | A triple at C = 1 (ms) | All 14 (ms) |")
    print("|---|---:|---:|---:|---:|")
    for name, seed, scorer in zip(SEEDS, seeds, scorers, strict=True):
        masks = draw_masks(seed, 134, rng)
        means = [
            np.mean([time_ours(each, masks, triple) for triple in TRIPLES])
            for each in (scorer, SubsetScorer(seed, C=1))
        ]
        cells = [
            f"{1000 * seconds:.3f}"
            for seconds in (*means, time_ours(scorer, masks, " ".join(THESIS_MEASURES)))
        ]
        print(f"| {name} | {len(seed):,} × {seed.X.shape[1]} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    launch(main)
