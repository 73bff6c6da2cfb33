"""A run, reduced to what the tools need of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.data.seeds import build_seed
from datascape.evaluation.metrics import LOWER_IS_BETTER
from datascape.evaluation.protocols import Protocol
from datascape.generation.store import rebuild, seed_checksum
from datascape.io.dataset import Dataset
from datascape.measures.registry import THESIS_MEASURES
from datascape.sampling.projection import Projection

OFF_MAP = -1
# The collection of the real problems.
REAL = "UCI"
AXES = ["pc1", "pc2"]


@dataclass(frozen=True, eq=False)
class Reference:
    """Generated and real problems, their scores, and the map on which they lie.

    about: the settings of the run, its projections and its grid.
    problems: by name, each one's collection, family (its seed, if generated), rows, attributes,
        measures, pc1, pc2 and cell, and the mask and labels of a generated one.
    scores: dataset, learner, and each metric's mean over the folds.
    landscape: pc1, pc2 and cell of the spots on which the landscape's `sets` lie.
    seeds: those at hand. Others are built from their settings when first needed.
    """

    about: dict[str, Any]
    problems: pd.DataFrame
    scores: pd.DataFrame
    landscape: pd.DataFrame
    seeds: dict[str, Dataset]

    @property
    def protocol(self) -> Protocol:
        return Protocol.from_config(self.about["protocol"])

    @property
    def bins(self) -> int:
        return len(self.about["grid"]["pc1"]) - 1

    @property
    def grid(self) -> pd.DataFrame:
        """The edges of the cells and each component's share of the variance, as `plots.maps` takes them."""
        return pd.DataFrame(self.about["grid"])

    def collection(self, *names: str) -> pd.DataFrame:
        return self.problems[self.problems["collection"].isin(names)]

    def score_table(self, datasets: pd.Index, learners: Sequence[str] | None, metric: str) -> pd.DataFrame:
        """Data sets × learners, with NaN where there is no score. By default, all learners."""
        metrics, known = list(self.scores.columns[2:]), list(self.scores["learner"].unique())
        if metric not in metrics:
            raise DatascapeError(f"there are no scores by {metric!r}; choose from {', '.join(metrics)}")
        if unknown := [name for name in learners or () if name not in known]:
            raise DatascapeError(f"there are no scores of {unknown[0]!r}; choose from {', '.join(known)}")
        table = self.scores.pivot(index="dataset", columns="learner", values=metric)
        return table.reindex(index=datasets, columns=list(learners or known))

    def dataset(self, name: str) -> Dataset:
        """A generated set, exactly as it was measured and scored."""
        entry = self.problems.loc[name]
        seed = entry["family"]
        if seed not in self.seeds:
            self.add_seed(seed, build_seed(seed, self.about["seeds"][seed]["settings"], self.about["seed"]))
        return rebuild(self.seeds[seed], name, entry["mask"], entry["labels"])

    def add_seed(self, name: str, seed: Dataset) -> None:
        if seed_checksum(seed) != self.about["seeds"][name]["checksum"]:
            raise DatascapeError(f"the seed {name} is not the one that the reference sets were cut from")
        self.seeds[name] = seed

    def _projection(self, role: str) -> Projection:
        stored = dict(self.about["projections"][role])
        return Projection(stored.pop("kind"), **{key: np.array(value) for key, value in stored.items()})

    def place(self, measures: pd.DataFrame) -> pd.DataFrame:
        """pc1, pc2 and cell. An undefined measure counts as the landscape's mean."""
        projection = self._projection("map")
        points = np.nan_to_num(projection.scaled(_finite(measures))) @ projection.loadings[:2].T
        low, high = np.array(self.about["extent"])
        shares = (points - low) / np.where(high > low, high - low, 1)
        steps = np.clip((shares * self.bins).astype(int), 0, self.bins - 1)
        # The sets that span the grid must not fall off it by rounding.
        inside = (np.abs(shares - 0.5) <= 0.5 + 1e-9).all(axis=1)
        cells = np.where(inside, steps[:, 0] * self.bins + steps[:, 1], OFF_MAP)
        return pd.DataFrame(points, index=measures.index, columns=AXES).assign(cell=cells)

    def standardised(self, measures: pd.DataFrame) -> np.ndarray:
        """The 13 projected measures, in standard deviations of the landscape from its mean."""
        return self._projection("distance").scaled(_finite(measures))

    def distances(self, first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
        """The root mean square difference of the standardised measures that both problems define."""
        others = self.standardised(second)
        rows = [np.sqrt(np.nanmean((others - row) ** 2, axis=1)) for row in self.standardised(first)]
        return pd.DataFrame(rows, index=first.index, columns=second.index)


def direction(metric: str) -> int:
    """The sign that makes higher better."""
    return -1 if metric in LOWER_IS_BETTER else 1


def _finite(measures: pd.DataFrame) -> pd.DataFrame:
    values = measures[list(THESIS_MEASURES)].astype(float)
    return values.where(np.isfinite(values))
