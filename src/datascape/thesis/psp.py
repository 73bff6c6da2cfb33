"""Chapter 5 and the appendix: the PSP family."""

import pandas as pd

from datascape.measures.registry import THESIS_MEASURES
from datascape.proteins.family import Variant
from datascape.thesis.landscape import boxes

_DESCRIPTORS = list(Variant._fields)


def psp_tables(
    measures: pd.DataFrame, uci: pd.DataFrame, costs: pd.DataFrame, scores: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    measures = measures.assign(discretisation=measures["discretisation"].astype("str").fillna(""))
    return {
        "fig-5-6": pd.concat([boxes(uci, "UCI"), boxes(measures, "PSP")]),
        "fig-5-7": measures[[*_DESCRIPTORS, "attributes", *THESIS_MEASURES]],
        "table-5-1": _description(measures),
        "table-5-2": _costs(measures.merge(costs, on="dataset")),
        "table-5-3": _baselines(measures, scores),
        "table-a-3": measures[["dataset", *THESIS_MEASURES]],
    }


def _description(measures: pd.DataFrame) -> pd.DataFrame:
    """The window changes only the number of attributes, so its sets share a row."""
    series = measures.groupby(["representation", "classes", "discretisation", "rows", "majority", "minority"])
    return series.agg(
        sets=("dataset", "size"),
        least_window=("window", "min"),
        most_window=("window", "max"),
        least_attributes=("attributes", "min"),
        most_attributes=("attributes", "max"),
    ).reset_index()


def _costs(sets: pd.DataFrame) -> pd.DataFrame:
    summary = sets.groupby(["representation", "window", "attributes"]).agg(
        rows=("rows", "max"),
        sets=("dataset", "size"),
        mean_seconds=("seconds", "mean"),
        most_seconds=("seconds", "max"),
        peak_mb=("peak_mb", "max"),
    )
    return summary.round(3).reset_index()


def _baselines(measures: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """A learner that failed on any fold has no mean."""
    folds = scores.groupby(["dataset", "protocol", "learner"], sort=False)["accuracy"]
    summary = pd.DataFrame(
        {"folds": folds.size(), "accuracy": folds.mean(skipna=False), "std_dev": folds.std(skipna=False)}
    )
    return measures[["dataset", *_DESCRIPTORS]].merge(summary.round(6).reset_index(), on="dataset")
