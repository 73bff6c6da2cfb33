"""The measures at scale: threads, memory, the arithmetic floor, and the cold start."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numba
import numpy as np
import pandas as pd

import datascape
from datascape.measures import warm_up
from datascape.measures._kernels.simd import add_square, convert, item, largest, load, spread, view
from datascape.measures.threads import usable_threads

# Every pair of rows once, and each of the 2n interpolated points with every row.
PAIRS_PER_SQUARED_ROW = 2.5


def problem(rows: int, attributes: int, values: int | None = None) -> tuple[Any, np.ndarray]:
    """Independent attributes, the worst case for an index: normal, or nominal with so many `values`."""
    rng = np.random.default_rng(0)
    if values is None:
        X = rng.normal(size=(rows, attributes))
        return X, X[:, 0] + X[:, 1] * X[:, -1] + rng.normal(size=rows) > 0
    codes = rng.integers(0, values, (attributes, rows), np.int8)
    names = [f"v{code}" for code in range(values)]
    frame = pd.DataFrame({j: pd.Categorical.from_codes(column, names) for j, column in enumerate(codes)})
    return frame, (codes[:3] % 2).sum(axis=0) + rng.normal(size=rows) > 1.5


@numba.njit
def _float_terms(data: np.ndarray, turns: int) -> float:
    """64 float32 terms (x - y)² a turn, from the nearest cache."""
    a = b = c = d = spread(np.float32(0))
    for _ in range(turns):
        x = load(data, 0)
        a, b = add_square(a, x - item(data, 16)), add_square(b, x - item(data, 17))
        c, d = add_square(c, x - item(data, 18)), add_square(d, x - item(data, 19))
    return largest(a + b + c + d)


@numba.njit
def _byte_terms(data: np.ndarray, turns: int) -> int:
    """128 byte terms x == y a turn."""
    a = b = view(spread(np.int32(0)), np.uint8)
    for _ in range(turns):
        x = view(load(data, 0), np.uint8)
        a += convert(x == view(spread(item(data, 16)), np.uint8), np.uint8)
        b += convert(x == view(spread(item(data, 17)), np.uint8), np.uint8)
    return largest(a + b)


def peak_rate(nominal: bool) -> float:
    """The most terms of a distance that one core computes in a second."""
    loop, dtype, terms = (_byte_terms, np.int32, 128) if nominal else (_float_terms, np.float32, 64)
    data, turns, times = np.zeros(32, dtype), 20_000_000, []
    for _ in range(20):
        start = time.perf_counter()
        loop(data, turns)
        times.append(time.perf_counter() - start)
    return terms * turns / min(times)


def time_measures(data: tuple[Any, np.ndarray], threads: int, family: str = "thesis") -> float:
    start = time.perf_counter()
    datascape.measure(*data, family=family, threads=threads)
    return time.perf_counter() - start


def _time_and_memory(
    rows: int, attributes: int, values: int | None, family: str = "thesis"
) -> tuple[float, float]:
    warm_up()
    seconds = time_measures(problem(rows, attributes, values), usable_threads(), family)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def report_threads() -> None:
    print("| Problem | 1 thread (s) | 2 threads (s) | Gain |\n|---|---:|---:|---:|")
    for attributes, values in ((10, None), (20, None), (19, 21)):
        data = problem(20_000, attributes, values)
        one, two = np.median([[time_measures(data, threads) for threads in (1, 2)] for _ in range(5)], axis=0)
        kind = "nominal" if values else "numeric"
        print(f"| 20,000 × {attributes} {kind} | {one:.2f} | {two:.2f} | {one / two:.2f}× |", flush=True)


def report_huge() -> None:
    cores = usable_threads()
    print(f"| Problem | Time on {cores} threads (s) | Peak memory (MB) | Peak (10⁹ terms/s) | Floor (s) |")
    print("|---|---:|---:|---:|---:|")
    for rows, attributes, values in ((200_000, 10, None), (250_000, 19, 21)):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            seconds, megabytes = fresh.submit(_time_and_memory, rows, attributes, values).result()
        rate = peak_rate(values is not None)
        floor = PAIRS_PER_SQUARED_ROW * rows**2 * attributes / (rate * cores)
        name = f"{rows:,} × {attributes} {'nominal' if values else 'numeric'}"
        print(f"| {name} | {seconds:.1f} | {megabytes:.0f} | {rate / 1e9:.0f} | {floor:.1f} |", flush=True)


def report_survey() -> None:
    time_measures(problem(300, 20), 1, "survey")  # compiles
    before = os.times().children_user
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        seconds, megabytes = fresh.submit(_time_and_memory, 100_000, 20, None, "survey").result()
    cpu = os.times().children_user - before
    print(f"The survey's 22 on 100,000 × 20: {seconds:.0f} s, {cpu:.0f} s of CPU, {megabytes:.0f} MB")


def report_start() -> None:
    print("| A new process | Time (s) |\n|---|---:|")
    with tempfile.TemporaryDirectory() as folder:
        X, y = problem(768, 8)
        pd.DataFrame(X).assign(label=y).add_prefix("x").to_csv(f"{folder}/data.csv", index=False)
        measuring = ["measure", f"{folder}/data.csv"]
        for name, words in (
            ("`datascape --help`", ["--help"]),
            ("`datascape measure` on 768 × 8, the first time ever", measuring),
            ("The same, later", measuring),
        ):
            start, environment = time.perf_counter(), {**os.environ, "NUMBA_CACHE_DIR": folder}
            subprocess.run(
                [sys.executable, "-m", "datascape", *words], env=environment, capture_output=True, check=True
            )
            print(f"| {name} | {time.perf_counter() - start:.2f} |", flush=True)


PARTS = {"threads": report_threads, "huge": report_huge, "survey": report_survey, "start": report_start}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="run one part")
    only = parser.parse_args().only
    warnings.simplefilter("ignore", datascape.DatascapeWarning)
    # In a process of its own: the memory that compiling takes would count towards its children's peak.
    subprocess.run([sys.executable, "-c", "from datascape.measures import warm_up; warm_up()"], check=True)
    for name in [only] if only else PARTS:
        PARTS[name]()
        print()


if __name__ == "__main__":
    main()
