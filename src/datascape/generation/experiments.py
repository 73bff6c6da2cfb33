"""Chapter 6's experiments: whole final populations, and how their Pareto sets spread."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from datascape.generation.generator import Generator
from datascape.generation.landscape import RUN_COLUMNS, SET_COLUMNS
from datascape.generation.plan import objective_names, searches_of


def run_experiments(generator: Generator, experiments: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    tables = [
        generator.offers(searches_of(entry["seed"], [entry["objectives"]]), 0).assign(
            experiment=entry["experiment"]
        )
        for entry in experiments
    ]
    return pd.concat(tables, ignore_index=True)[["experiment", *SET_COLUMNS, "pareto"]]


def average_crowding_distance(values: np.ndarray) -> float:
    """The mean distance between each inner point's two neighbours along one measure, over its range.

    This is that measure's term of NSGA-II's crowding distance. The two ends, which NSGA-II sets to
    infinity, are left out, so it is undefined with fewer than three points or no range.
    """
    ordered = np.sort(values)
    if len(ordered) < 3 or ordered[0] == ordered[-1]:
        return np.nan
    return float(np.mean(ordered[2:] - ordered[:-2]) / (ordered[-1] - ordered[0]))


def summarise_fronts(populations: pd.DataFrame) -> pd.DataFrame:
    """The thesis's Table 6.3: a row for each objective of each run."""
    keys = ["experiment", *RUN_COLUMNS]
    rows = [
        (*run, len(front), name, front[name].min(), front[name].max(), average_crowding_distance(front[name]))
        for run, front in populations[populations["pareto"]].groupby(keys)
        for name in objective_names(front["objectives"].iloc[0])
    ]
    return pd.DataFrame(rows, columns=[*keys, "pareto_size", "measure", "minimum", "maximum", "acd"])
