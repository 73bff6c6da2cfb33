"""Coverage and width of `datascape.intervals` on samples from large problems: scripts/benchmark intervals

A problem of ucipp stands for a source of rows. The truth is a measure's mean over many samples of one size,
and the needed width is that of the narrowest interval `value ± constant` that holds it 95% of the time.
Finished problems are kept in --cache; delete it after changing how the halves are measured.
"""

import argparse
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import datascape
from datascape._utils.files import atomic_write
from datascape._utils.streams import stream
from datascape.measures.inputs import check_settings
from datascape.measures.registry import FAMILIES
from datascape.measures.subsets import SubsetScorer
from datascape.measures.uncertainty import WITHOUT_INTERVAL, bounds, halves_of, measure_halves, reasons

# No family is in both. The method was settled on the first before the second was run; then
# the thesis's L1 and T1, which covered too seldom on the second, lost their intervals.
PROBLEMS = {
    "choose": "bank-marketing eeg-eye-state nursery-4class page-blocks pendigits skin-segmentation",
    "judge": "kr-vs-k magic mushroom phoneme robot-nav-sensor-readings-24 spambase wilt",
}
SIZES = {"thesis": (150, 600), "survey": (150,)}
MOST_CLASSES = {"thesis": 20, "survey": 2}  # the survey measures every pair of them
MOST_ATTRIBUTES = {"thesis": 100, "survey": 10}  # to save time
SAMPLES = 400


def draw(source: datascape.Dataset, size: int, seed: int) -> datascape.Dataset:
    rows = stream(seed, source.name, size).choice(len(source), size, replace=False)
    return replace(source.take(rows), groups=None, time=None)


def sample_measures(source: datascape.Dataset, family: str, size: int) -> dict[str, np.ndarray]:
    """The measures of independent samples, and of their halves."""
    names, values, halves = list(FAMILIES[family]), [], []
    for seed in range(SAMPLES):
        sample = draw(source, size, seed)
        if family == "thesis":  # the same values as below, in a third of the time
            masks = np.vstack((np.ones(size, bool), halves_of(sample, seed)))
            scores = SubsetScorer(sample, preset=None, random_state=seed).score(masks)
            values.append(scores[0])
            halves.append(scores[1:].reshape(-1, 2, len(names)))
        else:
            values.append(datascape.measure(sample, family=family, random_state=seed, threads=1))
            settings = check_settings(random_state=seed, family=family, preset=None)
            halves.append(measure_halves(sample, names, family, settings, threads=1))
    return {"values": np.array(values), "halves": np.array(halves)}


def judged(source: datascape.Dataset, family: str, size: int, found: dict[str, np.ndarray]) -> pd.DataFrame:
    """A row for each sample and measure. Measures that never get an interval are judged as if they did."""
    values = pd.DataFrame(found["values"], columns=list(FAMILIES[family]))
    # Samples from a finite table vary less than those from an endless source, so errors are scaled up.
    errors = (values.mean() - values) / np.sqrt(1 - size / len(source))
    needed, parts = 2 * errors.abs().quantile(0.95), []
    for seed, halves in enumerate(found["halves"]):
        value = values.loc[seed]
        truth, (low, high) = value + errors.loc[seed], bounds(value, halves, family, size).T
        refused = np.array(reasons(value, family, draw(source, size, seed).y, size)) != ""
        given = (~refused | value.index.isin(WITHOUT_INTERVAL[family])) & ~np.isnan(low)
        covers = truth.between(low - 1e-12, high + 1e-12).astype(float)
        width = (high - low) / needed.where(needed > 1e-12)  # a constant needs none
        parts.append(
            pd.DataFrame({"given": given, "covers": covers[given], "width": width[given]}, value.index)
        )
    return pd.concat(parts).rename_axis("measure").reset_index().assign(case=f"{source.name} {size}")


def report(table: pd.DataFrame, family: str) -> None:
    print(f"{table['case'].nunique()} cases, each a problem at one size.\n")
    print("| Measure | Samples with one | Coverage | Worst case | Width over needed | Widest case |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, own in table.groupby("measure", sort=False):
        cases = own[own["given"]].groupby("case").filter(lambda case: len(case) >= 40).groupby("case")
        covers, width = cases["covers"].mean(), cases["width"].mean()
        print(
            f"| {name}{' (not given)' * (name in WITHOUT_INTERVAL[family])} | {own['given'].mean():.0%} "
            f"| {own['covers'].mean():.1%} | {covers.min():.1%} | {width.median():.2f} | {width.max():.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PROBLEMS, default="judge")
    parser.add_argument("--family", choices=FAMILIES, default="thesis")
    parser.add_argument("--mirror", help="a folder or URL that holds ucipp/NAME.arff")
    parser.add_argument("--cache", type=Path, default=Path("results/.benchmarks/intervals"))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", datascape.DatascapeWarning)
    family, ucipp = arguments.family, datascape.collection("ucipp", mirror=arguments.mirror)
    tables = []
    for name in PROBLEMS[arguments.part].split():
        source = ucipp[name]
        small = source.y.nunique() <= MOST_CLASSES[family] and source.X.shape[1] <= MOST_ATTRIBUTES[family]
        for size in SIZES[family] if small else ():
            if not (path := arguments.cache / f"{family}-{name}-{size}.npz").exists():
                with atomic_write(path) as scratch, scratch.open("wb") as file:
                    np.savez(file, **sample_measures(source, family, size))
            tables.append(judged(source, family, size, dict(np.load(path))))
    report(pd.concat(tables, ignore_index=True), family)


if __name__ == "__main__":
    main()
