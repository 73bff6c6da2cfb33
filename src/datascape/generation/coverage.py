"""How much of the complexity space a collection of problems covers."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from datascape.measures.registry import MEASURES, THESIS_MEASURES

BINS = 10
BOUNDED = tuple(name for name in THESIS_MEASURES if MEASURES[name].bounds == (0, 1))
PAIRS = tuple(combinations(BOUNDED, 2))


def pair_cells(table: pd.DataFrame) -> np.ndarray:
    """Each problem's cell in the grid over every pair of measures bounded by [0, 1]; -1 if undefined."""
    # The nudge keeps a share such as 3/10 in the bin that starts there.
    bins = np.minimum(np.floor(table[list(BOUNDED)] * BINS + 1e-9), BINS - 1)
    cells = np.column_stack([bins[first] * BINS + bins[second] for first, second in PAIRS])
    return np.nan_to_num(cells, nan=-1).astype(np.int16)


def occupied_cells(table: pd.DataFrame) -> pd.Series:
    counts = [len(np.unique(cells[cells >= 0])) for cells in pair_cells(table).T]
    return pd.Series(counts, index=[f"{first}-{second}" for first, second in PAIRS])


def coverage(collections: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A column per collection: each measure's range, the occupied cells of each grid, and their mean."""
    columns = {}
    for name, table in collections.items():
        cells = occupied_cells(table)
        parts = {
            "problems": pd.Series({"all": len(table)}),
            "minimum": table[list(THESIS_MEASURES)].min(),
            "maximum": table[list(THESIS_MEASURES)].max(),
            "cells": pd.concat([cells, pd.Series({"mean": cells.mean()})]),
        }
        columns[name] = pd.concat(parts, names=["statistic", "of"])
    return pd.DataFrame(columns).reset_index()
