"""Data sets of two attributes, drawn point by point."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from datascape.plots.panels import MARKERS, label_edges, legend, panel_grid, title
from datascape.plots.style import styled

# Dark and light in turn, so that two classes differ in grey too.
_CLASS_COLOURS = ("#08306B", "#E69F00", "#009E73", "#F0E442", "#D55E00", "#56B4E9", "#000000", "#CC79A7")


def class_look(number: int) -> dict[str, Any]:
    return {"color": _CLASS_COLOURS[number % 8], "marker": MARKERS[2 * number % 7]}


def class_legend(figure: Figure, numbers: Iterable[int]) -> Legend:
    keys = [Line2D([], [], ls="", markersize=4, label=f"Class {n + 1}", **class_look(n)) for n in numbers]
    return legend(figure, handles=keys, ncols=min(len(keys), 6), handletextpad=0.1)


@styled
def patterns(table: pd.DataFrame) -> Figure:
    """A square panel for each `panel`, from rows of x, y and class."""
    groups = table.groupby("panel", sort=False)
    columns = max(3, min(4, groups.ngroups))
    figure, panels = panel_grid(groups.ngroups, columns, 6.4 / columns + 0.7)
    kinds = 0
    for position, (axes, (name, rows)) in enumerate(zip(panels, groups, strict=True)):
        classes = sorted(rows["class"].unique())
        kinds = max(kinds, len(classes))
        size = float(np.clip(14000 / columns / len(rows), 1.5, 7))
        for number, label in enumerate(classes):
            members, look = rows[rows["class"] == label], class_look(number)
            axes.scatter(members["x"], members["y"], s=size, lw=0, rasterized=len(rows) > 3000, **look)
        title(axes, position, str(name))
        axes.set(xlabel="Attribute 1", box_aspect=1)
        # Clusters fall anywhere on the unit square, which should be seen whole.
        axes.update_datalim([(0, 0), (1, 1)])
        axes.margins(0.03)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    label_edges(panels, y="Attribute 2")
    class_legend(figure, range(kinds))
    return figure
