"""Figures 5.8 and 6.12 to 6.14: synthetic problems of two attributes, point by point."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from datascape._utils.streams import derive_seed
from datascape.datasets.seeds import draw_seed
from datascape.io.dataset import Dataset
from datascape.io.stored import load_dataset
from datascape.plots.names import seed_title

BOARD_SQUARES = (2, 4, 7, 10)
BOARD_ROWS = 2500
UNIFORM_CLUSTERS = (4, 9, 16)
POISSON_CLUSTERS = 9
POISSON_DRAWS = 3


def _points(panels: Mapping[str, Dataset]) -> pd.DataFrame:
    """The first two attributes hold the pattern; any others are added noise."""
    rows = [
        (panel, x, y, str(label))
        for panel, dataset in panels.items()
        for (x, y), label in zip(dataset.X.iloc[:, :2].to_numpy(), dataset.y, strict=True)
    ]
    return pd.DataFrame(rows, columns=["panel", "x", "y", "class"]).round(4)


def seeds(shapes: Sequence[str], shape_files: Sequence[str]) -> pd.DataFrame:
    """Pass only drawn shapes, since their rows are copied into the table."""
    return _points(dict(zip(map(seed_title, shapes), map(load_dataset, shape_files), strict=True)))


def _drawn(random_state: int, shape: str, number: int, **settings: object) -> Dataset:
    return draw_seed(shape, derive_seed(random_state, "figure", number, *settings.values()), **settings)


def boards(random_state: int = 0) -> pd.DataFrame:
    board = partial(_drawn, random_state, "checkerboard", 0, rows=BOARD_ROWS)
    return _points({f"{side * side} clusters": board(squares=side) for side in BOARD_SQUARES})


def uniform_clusters(random_state: int = 0) -> pd.DataFrame:
    draw = partial(_drawn, random_state, "clusters", 0)
    return _points({f"{k} mothers": draw(clusters=k, mothers="uniform") for k in UNIFORM_CLUSTERS})


def poisson_clusters(random_state: int = 0) -> pd.DataFrame:
    draw = partial(_drawn, random_state, "clusters", clusters=POISSON_CLUSTERS, mothers="poisson")
    return _points({f"Draw {number}": draw(number) for number in range(1, POISSON_DRAWS + 1)})
