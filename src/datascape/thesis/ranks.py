"""The tables behind a run's critical-difference diagrams."""

import pandas as pd

from datascape.plots.names import seed_title

_UCI_PANELS = {"sets": "UCI data sets", "families": "UCI, near copies averaged"}


def diagram_tables(diagrams: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A diagram for each collection and post hoc test, with a panel for each subset that was tested."""
    tested = diagrams[~diagrams["descriptive"].astype(bool)]
    tables = {}
    for collection in ("uci", "landscape"):
        rows = tested[tested["collection"] == collection]
        panels = rows["subset"].map(_UCI_PANELS if collection == "uci" else seed_title)
        rows = rows.drop(columns=["collection", "subset", "descriptive"]).assign(panel=panels)
        tables[f"cd-{collection}"] = rows[rows["test"] != "bonferroni_dunn"]
        tables[f"cd-{collection}-control"] = rows[rows["test"] != "nemenyi"]
    return tables
