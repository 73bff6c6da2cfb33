"""The tables behind a run's critical-difference diagrams."""

import pandas as pd

from datascape.plots.names import seed_title

_UCI_PANELS = {"sets": "UCI data sets", "families": "UCI, near copies averaged"}


def diagram(diagrams: pd.DataFrame, on: str, control: bool = False) -> pd.DataFrame:
    """A panel for each subset that was tested: against the `control`, or pair by pair."""
    rows = diagrams[~diagrams["descriptive"].astype(bool) & (diagrams["collection"] == on)]
    rows = rows[rows["test"] != ("nemenyi" if control else "bonferroni_dunn")]
    panels = rows["subset"].map(_UCI_PANELS if on == "uci" else seed_title)
    return rows.drop(columns=["collection", "subset", "descriptive"]).assign(panel=panels)
