"""The figures that explain the measures and describe the collections."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from datascape.plots import checkerboard, extrinsic
from datascape.plots.sketches import CLASS_LOOKS, sketch_panels
from datascape.plots.tree import tree_panels
from datascape.thesis.layouts.illustration_tables import TABLES

__all__ = ["PLOTS", "TABLES"]


def _sketch(height: float, size: float = 4.5, **keys: str) -> Callable[[pd.DataFrame], Figure]:
    return partial(sketch_panels, height=height, keys=keys, size=size)


_board_trees = partial(tree_panels, colours={label: look["color"] for label, look in CLASS_LOOKS.items()})

PLOTS: dict[str, Callable[[pd.DataFrame], Figure]] = {
    "fig-3-1": _sketch(2.85, size=4),
    "fig-3-2": _sketch(2.3, size=3),
    "fig-3-3": _sketch(1.7, interval="Overlap interval"),
    "fig-3-4": _sketch(3.7, interval="Overlap interval", ghost="Removed", ring="Still ambiguous"),
    "fig-3-5": _sketch(3.9, crossing="Edge between classes", ring="Counted by N1"),
    "fig-3-6": _sketch(3.7, size=4, plane="Linear SVM", ring="Misclassified", hull="Overlap region"),
    "fig-3-7": _sketch(3.7, size=4, ghost="Its sphere lies inside another"),
    "fig-5-3": extrinsic.characteristic_histograms,
    "fig-5-9": checkerboard.accuracy_spread,
    "fig-5-10": checkerboard.board_accuracies,
    "fig-5-11": _board_trees,
    "fig-5-12": checkerboard.mixture,
    "fig-5-13": _board_trees,
    "fig-6-1": extrinsic.real_and_artificial,
    "fig-6-3": extrinsic.accuracy_by_size,
    "fig-6-5": _sketch(2.85, size=3.6, ring="Class changed", ghost="Not selected"),
}
