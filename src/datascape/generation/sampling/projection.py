"""Principal components of the measures, and the grid over the first two."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from datascape.measures.registry import THESIS_MEASURES

# The thesis leaves F1 out.
PROJECTED = list(THESIS_MEASURES[1:])
PROJECTIONS = ("thesis", "standardised")
_LONG_TAILED = ["F1v", "T2"]
AXES = ["pc1", "pc2"]
# Steps across a map. One is narrower than a dot, and 80,000 sets then make a table of modest size.
LATTICE = 250


def _values(table: pd.DataFrame, kind: str) -> np.ndarray:
    values = table[PROJECTED].to_numpy(float)
    return np.where(np.isin(PROJECTED, _LONG_TAILED) & (kind == "standardised"), np.log1p(values), values)


@dataclass(frozen=True)
class Projection:
    """The SVD of the centred measures: raw as in the thesis, or standardised with F1v and T2 as logs."""

    kind: str
    centre: np.ndarray
    scale: np.ndarray
    loadings: np.ndarray  # a row per component
    std_dev: np.ndarray

    @classmethod
    def fit(cls, table: pd.DataFrame, kind: str) -> "Projection":
        values = _values(table, kind)
        centre, scale = values.mean(axis=0), np.ones(len(PROJECTED))
        if kind == "standardised":
            scale = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0, ddof=1), 1)
        _, singular, loadings = np.linalg.svd((values - centre) / scale, full_matrices=False)
        largest = np.take_along_axis(loadings, np.abs(loadings).argmax(axis=1)[:, None], axis=1)
        return cls(kind, centre, scale, loadings * np.sign(largest), singular / np.sqrt(len(values) - 1))

    def scaled(self, table: pd.DataFrame) -> np.ndarray:
        """The measures as they enter the SVD."""
        return (_values(table, self.kind) - self.centre) / self.scale

    def coordinates(self, table: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame(self.scaled(table) @ self.loadings[:2].T, columns=AXES, index=table.index)

    def components(self) -> pd.DataFrame:
        variance = self.std_dev**2 / np.sum(self.std_dev**2)
        summary = {
            "projection": self.kind,
            "component": np.arange(len(variance)) + 1,
            "std_dev": self.std_dev,
            "variance": variance,
            "cumulative": np.cumsum(variance),
        }
        return pd.DataFrame(summary).join(pd.DataFrame(self.loadings, columns=PROJECTED))


def grid_cells(coordinates: pd.DataFrame, bins: int) -> np.ndarray:
    """`bins` × the bin on pc1 + the bin on pc2, over the range of each."""
    points = coordinates[AXES].to_numpy()
    span = np.ptp(points, axis=0)
    steps = np.minimum(
        ((points - points.min(axis=0)) / np.where(span > 0, span, 1) * bins).astype(int), bins - 1
    )
    return steps[:, 0] * bins + steps[:, 1]


def grid_rows(grid: pd.DataFrame, components: pd.DataFrame) -> pd.DataFrame:
    """The edges of the cells and each component's share of the variance, with which a map's table starts."""
    sampled = components[components["projection"] == grid["projection"].iloc[0]].set_index("component")
    rows: dict[str, object] = {"panel": "grid"}
    for number, axis in enumerate(grid.set_index("component").loc[AXES].itertuples(), 1):
        rows[axis.Index] = np.linspace(axis.low, axis.high, axis.bins + 1).round(6)
        rows[f"{axis.Index}_variance"] = round(sampled.loc[number, "variance"], 4)
    return pd.DataFrame(rows)[["panel", *AXES, "pc1_variance", "pc2_variance"]]


class ProjectedLandscape(NamedTuple):
    landscape: pd.DataFrame
    components: pd.DataFrame
    coordinates: pd.DataFrame
    grid: pd.DataFrame


def project(sets: pd.DataFrame, sampled: str, bins: int) -> ProjectedLandscape:
    """Both projections, and the sets with their place and cell in the `sampled` one."""
    fitted = [Projection.fit(sets, kind) for kind in PROJECTIONS]
    places = {projection.kind: projection.coordinates(sets) for projection in fitted}
    place = places[sampled]
    return ProjectedLandscape(
        sets.join(place).assign(cell=grid_cells(place, bins)),
        pd.concat([projection.components() for projection in fitted], ignore_index=True),
        pd.concat(
            [sets[["id"]].assign(projection=kind).join(places[kind]) for kind in places], ignore_index=True
        ),
        pd.DataFrame(
            {
                "projection": sampled,
                "component": place.columns,
                "low": place.min(),
                "high": place.max(),
                "bins": bins,
            }
        ),
    )
