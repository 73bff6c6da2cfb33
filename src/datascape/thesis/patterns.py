"""Figures 5.8 and 6.12 to 6.14: synthetic problems of two attributes, point by point."""

from collections.abc import Mapping

import pandas as pd

from datascape._utils.streams import derive_seed
from datascape.data.seeds import draw_seed
from datascape.io.dataset import Dataset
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


def pattern_tables(seeds: Mapping[str, Dataset], random_state: int = 0) -> dict[str, pd.DataFrame]:
    """Pass only synthetic `seeds`: their rows are copied into Figure 5.8's table."""

    def drawn(shape: str, number: int, **settings: object) -> Dataset:
        return draw_seed(shape, derive_seed(random_state, "figure", number, *settings.values()), **settings)

    boards = {
        f"{k * k} clusters": drawn("checkerboard", 0, rows=BOARD_ROWS, squares=k) for k in BOARD_SQUARES
    }
    uniform = {f"{k} mothers": drawn("clusters", 0, clusters=k, mothers="uniform") for k in UNIFORM_CLUSTERS}
    poisson = {
        f"Draw {number}": drawn("clusters", number, clusters=POISSON_CLUSTERS, mothers="poisson")
        for number in range(1, POISSON_DRAWS + 1)
    }
    return {
        "fig-5-8": _points({seed_title(name): dataset for name, dataset in seeds.items()}),
        "fig-6-12": _points(boards),
        "fig-6-13": _points(uniform),
        "fig-6-14": _points(poisson),
    }
