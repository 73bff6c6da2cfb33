"""The 14 measures by name. Importing this module loads neither numba nor pandas."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf
from typing import Literal

from datascape._utils.errors import DatascapeError


@dataclass(frozen=True)
class Measure:
    """What a measure means, which end of it marks a hard problem, and the values it can take."""

    family: Literal["overlap", "linearity", "neighbourhood", "geometry"]
    meaning: str
    harder: Literal["low", "high"]
    bounds: tuple[float, float]


MEASURES = {
    "F1": Measure("overlap", "Fisher's ratio of the best attribute", "low", (0, inf)),
    "F1v": Measure("overlap", "Fisher's ratio of the best direction", "low", (0, inf)),
    "F2": Measure("overlap", "Volume where the classes overlap", "high", (0, 1)),
    "F3": Measure("overlap", "Share of rows that the best attribute separates", "low", (0, 1)),
    "F4": Measure("overlap", "Share of rows that all attributes in turn separate", "low", (0, 1)),
    "L1": Measure("linearity", "Mean distance of a linear SVM's output from its target", "high", (0, inf)),
    "L2": Measure("linearity", "Training error of a linear SVM", "high", (0, 1)),
    "L3": Measure("linearity", "Error of a linear SVM on interpolated points", "high", (0, 1)),
    "N1": Measure("neighbourhood", "Share of rows on the class boundary", "high", (0, 1)),
    "N2": Measure("neighbourhood", "Distance within a class over distance between classes", "high", (0, inf)),
    "N3": Measure("neighbourhood", "Leave-one-out error of the nearest neighbour", "high", (0, 1)),
    "N4": Measure("neighbourhood", "Error of the nearest neighbour on interpolated points", "high", (0, 1)),
    "T1": Measure("geometry", "Share of spheres needed to cover the classes", "high", (0, 1)),
    "T2": Measure("geometry", "Rows per attribute", "low", (0, inf)),
}
THESIS_MEASURES = tuple(MEASURES)

SCALINGS = ("range", "none", "std")
NOMINAL_METRICS = ("overlap", "vdm")
MISSING_TREATMENTS = ("class", "overall")


def parse_names(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """The measures named, as in `["F1", "N1"]` or `"f1, n1"`, in that order and once each. None means all."""
    if names is None:
        return THESIS_MEASURES
    items = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    words = [word for item in items for word in str(item).replace(",", " ").split()]
    spelling = {name.lower(): name for name in THESIS_MEASURES}
    for word in words:
        if word.lower() not in spelling:
            raise DatascapeError(f"unknown measure {word!r}; the measures are {', '.join(THESIS_MEASURES)}")
    if not words:
        raise DatascapeError(f"no measure is named; the measures are {', '.join(THESIS_MEASURES)}")
    return tuple(dict.fromkeys(spelling[word.lower()] for word in words))
