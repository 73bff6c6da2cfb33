"""Chapter 5 and the appendix: the measures of the UCI collection."""

import pandas as pd

from datascape.measures.registry import THESIS_MEASURES
from datascape.thesis.typesetting import DASHES, Float, measure_table


def measures(uci: pd.DataFrame) -> pd.DataFrame:
    return uci[["dataset", *THESIS_MEASURES]].sort_values("dataset", key=lambda names: names.str.lower())


def measures_latex(table: pd.DataFrame) -> Float:
    points = 7 if table["dataset"].str.len().max() <= 12 else 6
    return measure_table(table, "UCI collection", DASHES, points)


def correlations(measures: pd.DataFrame) -> pd.DataFrame:
    """Both coefficients for each pair of measures, over the data sets on which the two are defined."""
    names = list(THESIS_MEASURES)
    pearson, spearman = measures[names].corr("pearson"), measures[names].corr("spearman")
    rows = [
        (first, second, pearson.loc[first, second], spearman.loc[first, second])
        for position, first in enumerate(names)
        for second in names[position + 1 :]
    ]
    return pd.DataFrame(rows, columns=["first", "second", "pearson", "spearman"]).round(6)
