"""Assembling the landscape from what the runs offer."""

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.generation.coverage import pair_cells
from datascape.measures.registry import THESIS_MEASURES

RUN_COLUMNS = ["seed", "objectives", "directions"]
SET_COLUMNS = ["id", *RUN_COLUMNS, "rows", "minority", *THESIS_MEASURES]


def assemble(offers: pd.DataFrame, size: int, or_fewer: bool = False) -> pd.DataFrame:
    """`size` distinct sets: those that fill an empty cell of a coverage grid, then each run's in turn."""
    in_turn = offers.sort_values(["turn", "objectives", "directions", "seed"]).drop_duplicates("id")
    if len(in_turn) < size and not or_fewer:
        raise DatascapeError(
            f"the runs offer {len(in_turn):,} distinct sets, fewer than generation.size ({size:,}); "
            "lower it, or raise generation.population or generation.archive"
        )
    fills_cell = np.zeros(len(in_turn), bool)
    for cells in pair_cells(in_turn).T:
        fills_cell[np.unique(cells, return_index=True)[1]] = True
    chosen = in_turn.iloc[np.argsort(~fills_cell, kind="stable")[:size]]
    return chosen.sort_values([*RUN_COLUMNS, "turn"], ignore_index=True)


def majority_rule(sets: pd.DataFrame) -> pd.Series:
    """Whether the SVM behind L1-L3 gave every row and interpolated point the larger of two classes."""
    return (np.abs(sets["L2"] - sets["minority"]) < 1e-12) & (np.abs(sets["L3"] - 0.5) < 1e-12)


def summarise_runs(offers: pd.DataFrame, landscape: pd.DataFrame) -> pd.DataFrame:
    """For each run: evaluations, sets offered and kept, and how often L2 was only the imbalance."""
    offered = offers.groupby(RUN_COLUMNS).agg(evaluations=("evaluations", "first"), offered=("id", "size"))
    kept = landscape.assign(majority_rule=majority_rule(landscape)).groupby(RUN_COLUMNS)["majority_rule"]
    return offered.join(kept.agg(kept="size", svm_majority_rule="sum")).fillna(0).astype(int).reset_index()
