"""The measures at scale: threads, copies, ties, the floor, and the cost and errors of estimates."""

import argparse
import resource
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from multiprocessing import get_context
from typing import Any

import numba
import numpy as np
import pandas as pd

import datascape
from datascape.measures import warm_up
from datascape.measures._kernels.simd import add_square, convert, item, largest, load, spread, view
from datascape.measures.estimates import EXACT_ROWS
from datascape.measures.threads import usable_threads

# Every pair of rows once, and each of the 2n interpolated points with every row.
PAIRS_PER_SQUARED_ROW = 2.5
NEIGHBOURS = "N1,N2,N3,N4,T1"

Data = tuple[Any, np.ndarray]


def problem(rows: int, attributes: int, values: int | None = None) -> Data:
    """Independent attributes, the worst case for an index: normal, or nominal with so many `values`."""
    rng = np.random.default_rng(0)
    if values is None:
        X = rng.normal(size=(rows, attributes))
        return X, X[:, 0] + X[:, 1] * X[:, -1] + rng.normal(size=rows) > 0
    codes = rng.integers(0, values, (attributes, rows), np.int8)
    names = [f"v{code}" for code in range(values)]
    frame = pd.DataFrame({j: pd.Categorical.from_codes(column, names) for j, column in enumerate(codes)})
    return frame, (codes[:3] % 2).sum(axis=0) + rng.normal(size=rows) > 1.5


def embeddings(rows: int, attributes: int, classes: int = 100) -> Data:
    """Unit vectors, scattered twice as widely as their classes' centres are."""
    rng = np.random.default_rng(0)
    y, X = rng.integers(classes, size=rows), rng.normal(size=(rows, attributes))
    X += 0.5 * rng.normal(size=(classes, attributes))[y]
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    return X, y


def word_counts(rows: int, attributes: int) -> Data:
    """Texts of about 150 words with Zipf's frequencies, which differ somewhat between two classes."""
    rng = np.random.default_rng(0)
    y, rates = (
        rng.integers(2, size=rows),
        rng.lognormal(0, 0.5, (2, attributes)) / (10 + np.arange(attributes)),
    )
    rates *= 150 / rates.sum(axis=1, keepdims=True)
    return np.fromiter((rng.poisson(rates[label]) for label in y), (float, attributes), rows), y


# For each name: what it is, its maker, its shape, and the measures whose time is set against the floor.
LARGE: dict[str, tuple[str, Callable[[int, int], Data], tuple[int, int], str | None]] = {
    "numeric": ("numeric", problem, (200_000, 10), None),
    "nominal": ("nominal", partial(problem, values=21), (250_000, 19), None),
    "embeddings": ("embeddings, 100 classes", embeddings, (20_000, 384), NEIGHBOURS),
    "words": ("word counts", word_counts, (5_000, 5_000), NEIGHBOURS),
}
# For each name: what it is, its attributes, and what it calls.
GROWING: dict[str, tuple[str, int, dict[str, Any]]] = {
    "thesis": ("The 14 measures", 16, {}),
    "survey": ("The survey's 22", 20, {"family": "survey"}),
    "intervals": ("`intervals`", 16, {"tool": "intervals"}),
    "hardness": ("`hardness`", 16, {"tool": "hardness"}),
}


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


def time_measures(data: Data, threads: int, **options: Any) -> float:
    start = time.perf_counter()
    datascape.measure(*data, threads=threads, **options)
    return time.perf_counter() - start


def _time_and_memory(make: Callable[[], Data], tool: str, options: dict[str, Any]) -> tuple[float, float]:
    warnings.simplefilter("ignore", datascape.DatascapeWarning)
    warm_up()
    data, function, start = make(), getattr(datascape, tool), time.perf_counter()
    function(*data, **options)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def in_a_fresh_process(
    make: Callable[[], Data], tool: str = "measure", **options: Any
) -> tuple[float, float]:
    """The seconds that a function of datascape takes on all cores, and the peak megabytes."""
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(_time_and_memory, make, tool, options).result()


def _report_gains(cases: list[tuple[int, int, int | None]], **options: Any) -> None:
    print("| Problem | 1 thread (s) | 2 threads (s) | Gain |\n|---|---:|---:|---:|")
    for rows, attributes, values in cases:
        data = problem(rows, attributes, values)
        runs = [[time_measures(data, threads, **options) for threads in (1, 2)] for _ in range(5)]
        one, two = np.median(runs, axis=0)
        name = f"{rows:,} × {attributes} " + (f"nominal, {values:,} values" if values else "numeric")
        print(f"| {name} | {one:.2f} | {two:.2f} | {one / two:.2f}× |", flush=True)


def report_threads() -> None:
    _report_gains([(20_000, 10, None), (20_000, 20, None), (20_000, 19, 21)])


def report_ties() -> None:
    """With so many values, a row is equally far from dozens of its nearest, and N1 needs all pairs."""
    print("N1 alone:\n")
    _report_gains([(20_000, 6, 100), (40_000, 5, 120)], measures="N1")


def report_duplicates() -> None:
    X, y = problem(100_000, 4)
    fifths = np.random.default_rng(1).integers(len(y) // 5, size=len(y))
    cases = {"Distinct": (X, y), "Drawn from 20,000": (X[fifths], y[fifths]), "Yes or no": (X > 0, y)}
    runs = [[time_measures(data, usable_threads()) for data in cases.values()] for _ in range(3)]
    times = np.median(runs, axis=0)
    print("| 100,000 rows × 4 | Time (s) | Against distinct |\n|---|---:|---:|")
    for name, seconds in zip(cases, times, strict=True):
        print(f"| {name} | {seconds:.2f} | {seconds / times[0]:.2f}× |")


def report_large(*names: str) -> None:
    cores = usable_threads()
    print(
        f"| Problem | Measures | Time on {cores} threads (s) | Peak memory (MB) | Peak (10⁹ terms/s) "
        "| Floor (s) | Against the floor |\n|---|---|" + "---:|" * 5
    )
    for name in names:
        kind, make, (rows, attributes), measures = LARGE[name]
        seconds, megabytes = in_a_fresh_process(
            partial(make, rows, attributes), measures=measures, exact=True
        )
        rate = peak_rate(name == "nominal")
        floor = PAIRS_PER_SQUARED_ROW * rows**2 * attributes / (rate * cores)
        print(
            f"| {rows:,} × {attributes:,} {kind} | {'N1–N4, T1' if measures else 'All 14'} | {seconds:.1f} "
            f"| {megabytes:.0f} | {rate / 1e9:.0f} | {floor:.1f} | {seconds / floor:.2f}× |",
            flush=True,
        )


def report_growth(*names: str) -> None:
    print("| Work | 100,000 rows (s) | 1,000,000 (s) | Growth | Peak memory (MB) |\n|---|" + "---:|" * 4)
    for name in names:
        label, attributes, options = GROWING[name]
        in_a_fresh_process(partial(problem, EXACT_ROWS + 1, 5), **options)  # compiles
        (short, _), (long, megabytes) = (
            in_a_fresh_process(partial(problem, rows, attributes), **options) for rows in (100_000, 1_000_000)
        )
        print(f"| {label} | {short:.1f} | {long:.0f} | {long / short:.1f}× | {megabytes:,.0f} |", flush=True)


def awkward(rows: int) -> Iterator[tuple[str, Data]]:
    rng, (X, y) = np.random.default_rng(1), problem(rows, 12)
    yield "16 normal", problem(rows, 16)
    yield "12 on a grid", (X.round(), y)
    drawn = (rng.random(rows) ** 2 * rows / 2).astype(int)
    yield "Copies, some relabelled", (X[drawn], y[drawn] ^ (rng.random(rows) < 0.1))
    drawn = rng.integers(rows // 20, size=rows)
    yield "Clumps of 20", (X[drawn] + 0.02 * X, y[drawn])
    yield "19 nominal, 21 values", problem(rows, 19, 21)
    yield "6 nominal, 50 values", problem(rows, 6, 50)
    yield "5 nominal, 27 values", problem(rows, 5, 27)
    yield "8 normal, 5 nominal", (pd.DataFrame(X[:, :8]).add_prefix("x").join(problem(rows, 5, 6)[0]), y)
    yield "A plane in 8", (X[:, :2] @ rng.normal(size=(2, 8)), X[:, 0] + 0.1 * X[:, 2] > X[:, 1] ** 2)


def report_errors(family: str = "thesis", rows: int = 200_000, tables: int | None = None) -> None:
    """Each estimate less the exact value, and its standard error."""
    names = [*NEIGHBOURS.split(","), *["LSC"] * (family == "survey")]
    print(f"| {rows:,} rows | {' | '.join(names)} |\n|---|" + "---:|" * len(names))
    for label, data in islice(awkward(rows), tables):
        found, truth = (
            datascape.measure(*data, names, family=family, exact=exact) for exact in (False, True)
        )
        errors = found.attrs["standard_errors"]
        cells = [f"{found[name] - truth[name]:+.4f} ± {errors.get(name, 0):.4f}" for name in names]
        print(f"| {label} | {' | '.join(cells)} |", flush=True)


PARTS: dict[str, Callable[[], None]] = {
    "threads": report_threads,
    "ties": report_ties,
    "duplicates": report_duplicates,
    "huge": partial(report_large, *LARGE),
    "growth": partial(report_growth, *GROWING),
    "errors": report_errors,
    "survey-errors": partial(report_errors, "survey", 70_000, 1),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=[*PARTS, *LARGE, *GROWING], default=PARTS, help="these parts alone"
    )
    only = parser.parse_args().only
    warnings.simplefilter("ignore", datascape.DatascapeWarning)
    # In a process of its own: the memory that compiling takes would count towards its children's peak.
    subprocess.run([sys.executable, "-c", "from datascape.measures import warm_up; warm_up()"], check=True)
    for name in only:
        PARTS[name]() if name in PARTS else (report_large if name in LARGE else report_growth)(name)
        print()


if __name__ == "__main__":
    main()
