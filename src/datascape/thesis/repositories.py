"""Chapter 5 and the appendix: the measures of the UCI collection."""

import pandas as pd

from datascape.measures.registry import THESIS_MEASURES


def uci_tables(measures: pd.DataFrame) -> dict[str, pd.DataFrame]:
    values = measures[["dataset", *THESIS_MEASURES]].sort_values(
        "dataset", key=lambda names: names.str.lower()
    )
    return {"fig-5-4": values, "fig-5-5": correlations(values[list(THESIS_MEASURES)]), "table-a-2": values}


def correlations(values: pd.DataFrame) -> pd.DataFrame:
    """Both coefficients for each pair of measures, over the data sets on which the two are defined."""
    pearson, spearman = values.corr("pearson"), values.corr("spearman")
    names = list(values.columns)
    rows = [
        (first, second, pearson.loc[first, second], spearman.loc[first, second])
        for position, first in enumerate(names)
        for second in names[position + 1 :]
    ]
    return pd.DataFrame(rows, columns=["first", "second", "pearson", "spearman"]).round(6)
