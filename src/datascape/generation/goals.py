"""What a search aims at, and the limits that its data sets must keep."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from datascape._utils.errors import DatascapeError
from datascape.measures.registry import MEASURES

# These span orders of magnitude: log(1 + x) / 5 brings real problems to about [0, 1], like the others.
WIDE_MEASURES = ("F1", "F1v", "T2")


def comparable(values: np.ndarray, measures: tuple[str, ...]) -> np.ndarray:
    """Values, a column per measure, on scales where equal steps matter about equally."""
    return np.where(np.isin(measures, WIDE_MEASURES), np.log1p(values) / 5, values)


@dataclass(frozen=True)
class Goal:
    """Measures to push (`directions`: True maximises) and values to hit (`wanted`).

    Wanted values come first: a set that misses one by more than `tolerance` ranks below all that do not.
    """

    directions: Mapping[str, bool] = field(default_factory=dict)
    wanted: Mapping[str, float] = field(default_factory=dict)
    tolerance: float = 0.01

    def __post_init__(self) -> None:
        if not self.measures:
            raise DatascapeError(
                "nothing to aim at: name a measure to minimise or maximise, or a wanted value"
            )
        if not self.tolerance >= 0:
            raise DatascapeError(f"the tolerance cannot be {self.tolerance}")
        for name, value in self.wanted.items():
            low, high = MEASURES[name].bounds
            if name in self.directions:
                raise DatascapeError(f"{name} cannot have a wanted value and also be minimised or maximised")
            if not (low <= value <= high and np.isfinite(value)):
                raise DatascapeError(
                    f"{name} = {value:g} is impossible: {name} lies between {low:g} and {high:g}"
                )

    @cached_property
    def measures(self) -> tuple[str, ...]:
        """The columns of every `values` array below."""
        return (*self.directions, *self.wanted)

    def objectives(self, values: np.ndarray) -> np.ndarray:
        """What NSGA-II minimises."""
        if not self.directions:
            return self.distance(values)[:, None]
        return values[:, : len(self.directions)] * np.where(list(self.directions.values()), -1, 1)

    def misses(self, values: np.ndarray) -> np.ndarray:
        """How far each wanted value is missed."""
        return np.abs(values[:, len(self.directions) :] - list(self.wanted.values()))

    def distance(self, values: np.ndarray) -> np.ndarray:
        """The root mean square of the misses, on comparable scales."""
        names = tuple(self.wanted)
        wanted = comparable(np.array(list(self.wanted.values())), names)
        return np.sqrt(np.mean((comparable(values[:, len(self.directions) :], names) - wanted) ** 2, axis=1))

    def shortfall(self, values: np.ndarray) -> np.ndarray:
        """0 where every wanted value is met; else it rises towards 1 with the distance."""
        if not self.wanted:
            return np.zeros(len(values))
        distance = self.distance(values)
        return np.where(self.misses(values).max(axis=1) <= self.tolerance, 0, distance / (1 + distance))


@dataclass(frozen=True)
class Constraints:
    """The fewest rows of a generated set, and the least share of its smallest class."""

    min_rows: int = 150
    min_minority: float = 0.2

    def smallest_class(self, rows: np.ndarray) -> np.ndarray:
        """The fewest rows that a class may have in sets of these sizes."""
        return np.maximum(np.ceil(self.min_minority * rows - 1e-9), 1)

    def violation(self, counts: np.ndarray) -> np.ndarray:
        """The rows that each set lacks, from its row of class counts: 0 if it keeps the limits."""
        rows = counts.sum(axis=1)
        return np.maximum(self.min_rows - rows, 0) + np.maximum(
            self.smallest_class(rows) - counts.min(axis=1), 0
        )

    def check(self, name: str, counts: np.ndarray, relabel: bool) -> None:
        """Refuse limits that no set made from a seed with these class counts can keep."""
        rows, classes = int(counts.sum()), len(counts)
        if self.min_rows > rows:
            raise DatascapeError(
                f"{name} has {rows} rows, so no set made from it has at least {self.min_rows}"
            )
        sizes = np.array([rows]) if relabel else np.arange(max(self.min_rows, classes), rows + 1)
        needed = self.smallest_class(sizes)
        if not np.any(needed * classes <= sizes) or self.min_minority < 0:
            raise DatascapeError(
                f"{name}: the smallest of {classes} classes cannot hold {self.min_minority:.1%}"
            )
        if not relabel and not np.any((needed * classes <= sizes) & (needed <= counts.min())):
            raise DatascapeError(
                f"{name}: its smallest class has {counts.min()} rows, too few for {self.min_minority:.1%} "
                f"of {self.min_rows} rows or more; lower the minimum of rows or of the minority's share"
            )
