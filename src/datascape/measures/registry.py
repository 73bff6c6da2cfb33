"""Every measure by family and name. Importing this module loads neither numba nor pandas."""

from collections.abc import Callable, Iterable
from math import inf
from typing import Any, Literal, NamedTuple

from datascape._utils.errors import DatascapeError


class Measure(NamedTuple):
    """How a measure is computed, what it means, which end marks a hard problem, and its possible values."""

    group: str
    function: str | Callable[[Any], float]  # of a `Problem`; a string names one in the group's module
    meaning: str
    harder: Literal["low", "high"] = "high"
    bounds: tuple[float, float] = (0, 1)


# The measures of one family see the data alike. Another family may use their names for other formulas.
MEASURES = {
    "F1": Measure("overlap", "f1", "Fisher's ratio of the best attribute", "low", (0, inf)),
    "F1v": Measure("overlap", "f1v", "Fisher's ratio of the best direction", "low", (0, inf)),
    "F2": Measure("overlap", "f2", "Volume where the classes overlap"),
    "F3": Measure("overlap", "f3", "Share of rows that the best attribute separates", "low"),
    "F4": Measure("overlap", "f4", "Share of rows that all attributes in turn separate", "low"),
    "L1": Measure(
        "linearity", "l1", "Mean distance of a linear SVM's output from its target", "high", (0, inf)
    ),
    "L2": Measure("linearity", "l2", "Training error of a linear SVM"),
    "L3": Measure("linearity", "l3", "Error of a linear SVM on interpolated points"),
    "N1": Measure("neighbourhood", "n1", "Share of rows on the class boundary"),
    "N2": Measure(
        "neighbourhood", "n2", "Distance within a class over distance between classes", "high", (0, inf)
    ),
    "N3": Measure("neighbourhood", "n3", "Leave-one-out error of the nearest neighbour"),
    "N4": Measure("neighbourhood", "n4", "Error of the nearest neighbour on interpolated points"),
    "T1": Measure("geometry", "t1", "Share of spheres needed to cover the classes"),
    "T2": Measure("geometry", "t2", "Rows per attribute", "low", (0, inf)),
}
_SURVEY = {
    "F1": Measure("overlap", "f1", "Mean share of an attribute's variance within the classes"),
    "F1v": Measure("overlap", "f1v", "Overlap along Fisher's best direction"),
    "F2": Measure("overlap", "f2", "Volume where the classes overlap"),
    "F3": Measure("overlap", "f3", "Share of rows that the best attribute leaves"),
    "F4": Measure("overlap", "f4", "Share of rows that all attributes in turn leave"),
    "L1": Measure("linearity", "l1", "Distance of a linear SVM's errors from its plane"),
    "L2": Measure("linearity", "l2", "Training error of a linear SVM"),
    "L3": Measure("linearity", "l3", "Error of a linear SVM on interpolated points"),
    "N1": Measure("neighbourhood", "n1", "Share of rows on the class boundary"),
    "N2": Measure("neighbourhood", "n2", "Distance within a class against distance between classes"),
    "N3": Measure("neighbourhood", "n3", "Leave-one-out error of the nearest neighbour"),
    "N4": Measure("neighbourhood", "n4", "Error of the nearest neighbour on interpolated points"),
    "T1": Measure("neighbourhood", "t1", "Share of spheres needed to cover the classes"),
    "LSC": Measure("neighbourhood", "lsc", "Share of rows no nearer than a row's nearest enemy"),
    "Density": Measure("network", "density", "Share of edges that the graph of near rows lacks"),
    "ClsCoef": Measure("network", "clustering", "Share of that graph's triples that are not closed"),
    "Hubs": Measure("network", "hubs", "One minus that graph's mean hub score"),
    "T2": Measure("dimensionality", "t2", "Attributes per row", "high", (0, inf)),
    "T3": Measure("dimensionality", "t3", "Principal components per row"),
    "T4": Measure("dimensionality", "t4", "Principal components per attribute"),
    "C1": Measure("balance", "c1", "Imbalance, by the entropy of the classes"),
    "C2": Measure("balance", "c2", "Imbalance, by the ratios of the class sizes"),
}
FAMILIES = {"thesis": MEASURES, "survey": _SURVEY}
CREDITS = {
    "thesis": "the thesis's measures (Ho and Basu, 2002)",
    "survey": "the survey's measures (Lorena et al., 2019)",
}

# The default, and the space of the landscape. A new entry above does not change it.
THESIS_MEASURES = ("F1", "F1v", "F2", "F3", "F4", "L1", "L2", "L3", "N1", "N2", "N3", "N4", "T1", "T2")

SCALINGS = ("range", "none", "std")
NOMINAL_METRICS = ("overlap", "vdm")
MISSING_TREATMENTS = ("class", "overall")
PRESETS = ("thesis",)


def parse_names(names: str | Iterable[str] | None, family: str = "thesis") -> tuple[str, ...]:
    """The measures named, as in `["F1", "N1"]` or `"f1, n1"`, in that order and once each, or the default."""
    if not isinstance(family, str) or family not in FAMILIES:
        raise DatascapeError(f"family must be one of {', '.join(FAMILIES)}, not {family!r}")
    known = FAMILIES[family]
    if names is None:
        return THESIS_MEASURES if family == "thesis" else tuple(known)
    items = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    words = [word for item in items for word in str(item).replace(",", " ").split()]
    spelling = {name.lower(): name for name in known}
    for word in words:
        if word.lower() not in spelling:
            raise DatascapeError(f"unknown measure {word!r}; the {family}'s measures are {', '.join(known)}")
    if not words:
        raise DatascapeError(f"no measure is named; the measures are {', '.join(known)}")
    return tuple(dict.fromkeys(spelling[word.lower()] for word in words))
