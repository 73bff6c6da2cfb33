"""The map of a run's landscape, on which any measured problem has a place."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from datascape._utils.files import write_text
from datascape.generation.sampling.projection import AXES, LATTICE, Projection, grid_rows
from datascape.io.tables import load_table, reading_whole, save_table
from datascape.measures.registry import THESIS_MEASURES

OFF_MAP = -1


@dataclass(frozen=True, eq=False)
class Map:
    """`projection` gives places, and `standardiser` distances.

    extent: the landscape's least and greatest pc1 and pc2.
    grid: the edges of the cells and each component's share of the variance, as `plots.maps` takes them.
    spots: pc1, pc2 and cell of the dots on which the landscape's `sets` lie.
    """

    projection: Projection
    standardiser: Projection
    extent: np.ndarray
    grid: pd.DataFrame
    spots: pd.DataFrame

    @classmethod
    def fit(cls, landscape: pd.DataFrame, grid: pd.DataFrame, components: pd.DataFrame) -> "Map":
        extent = landscape[AXES].agg(["min", "max"])
        step = (extent.loc["max"] - extent.loc["min"]).replace(0, 1) / LATTICE
        snapped = ((landscape[AXES] / step).round() * step).assign(cell=landscape["cell"])
        return cls(
            Projection.fit(landscape, grid["projection"].iloc[0]),
            Projection.fit(landscape, "standardised"),
            extent.to_numpy(float),
            grid_rows(grid, components).drop(columns="panel"),
            snapped.groupby(["cell", *AXES]).size().reset_index(name="sets"),
        )

    def save(self, folder: Path) -> None:
        projections = [asdict(self.projection), asdict(self.standardiser)]
        record = {"projections": projections, "extent": self.extent, "grid": self.grid.to_dict("list")}
        write_text(json.dumps(record, indent=1, default=np.ndarray.tolist) + "\n", folder / "map.json")
        save_table(self.spots, folder / "spots.parquet")

    @classmethod
    def load(cls, folder: Path) -> "Map":
        with reading_whole(folder / "map.json"):
            record = json.loads((folder / "map.json").read_bytes())
        first, second = (
            Projection(stored.pop("kind"), **{key: np.array(value) for key, value in stored.items()})
            for stored in record["projections"]
        )
        spots = load_table(folder / "spots.parquet")
        return cls(first, second, np.array(record["extent"]), pd.DataFrame(record["grid"]), spots)

    @property
    def bins(self) -> int:
        return len(self.grid) - 1

    @property
    def cells(self) -> np.ndarray:
        """Those that the landscape occupies."""
        return self.spots["cell"].unique()

    def place(self, measures: pd.DataFrame) -> pd.DataFrame:
        """pc1, pc2 and cell. An undefined measure counts as the landscape's mean."""
        points = np.nan_to_num(self.projection.scaled(_finite(measures))) @ self.projection.loadings[:2].T
        low, high = self.extent
        shares = (points - low) / np.where(high > low, high - low, 1)
        steps = np.clip((shares * self.bins).astype(int), 0, self.bins - 1)
        # The sets that span the grid must not fall off it by rounding, in single precision either.
        inside = (np.abs(shares - 0.5) <= 0.5 + 1e-6).all(axis=1)
        cells = np.where(inside, steps[:, 0] * self.bins + steps[:, 1], OFF_MAP)
        return pd.DataFrame(points, index=measures.index, columns=AXES).assign(cell=cells)

    def standardised(self, measures: pd.DataFrame) -> np.ndarray:
        """The 13 projected measures, in standard deviations of the landscape from its mean."""
        return self.standardiser.scaled(_finite(measures))

    def distances(self, first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
        """The root mean square difference of the standardised measures that both problems define."""
        others = self.standardised(second)
        rows = [np.sqrt(np.nanmean((others - row) ** 2, axis=1)) for row in self.standardised(first)]
        return pd.DataFrame(rows, index=first.index, columns=second.index)


def undefined_measures(problem: pd.Series) -> list[str]:
    return [name for name in THESIS_MEASURES if not np.isfinite(problem[name])]


def _finite(measures: pd.DataFrame) -> pd.DataFrame:
    values = measures[list(THESIS_MEASURES)].astype(float)
    return values.where(np.isfinite(values))
