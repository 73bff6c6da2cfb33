"""The Checkerboard collection: one concept, from coarse to fine, at three sizes."""

from dataclasses import replace
from itertools import product
from typing import Any

import pandas as pd

from datascape._utils.streams import derive_seed
from datascape.datasets.seeds import draw_seed
from datascape.io.dataset import Dataset
from datascape.measures.collection import measure_collection

SIDES = (2, 3, 4, 5, 6, 7, 8, 10, 14, 20)  # squares along a side
SIZES = (400, 800, 1600)


def board(side: int, rows: int, random_state: int = 0) -> Dataset:
    drawn = draw_seed("checkerboard", derive_seed(random_state, "board", side, rows), rows=rows, squares=side)
    return replace(drawn, name=f"{side}x{side}-{rows}")


def boards(random_state: int = 0) -> list[Dataset]:
    return [board(side, rows, random_state) for side, rows in product(SIDES, SIZES)]


def measure_boards(random_state: int = 0, **measuring: Any) -> pd.DataFrame:
    """A row for each board: its name, squares, minority's share, size and measures."""
    collection = boards(random_state)
    table = measure_collection(collection, **measuring)
    table.insert(1, "squares", [side * side for side, _ in product(SIDES, SIZES)])
    table.insert(2, "minority", [dataset.y.value_counts(normalize=True).min() for dataset in collection])
    return table
