"""Problems placed on the map of the landscape, which they may overstep."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from datascape.plots.maps import axis_labels, frame
from datascape.plots.names import seed_title
from datascape.plots.panels import MARKERS
from datascape.plots.style import COLOURS, styled

_MOST_NAMES = 30
_SIDES = (
    ((5, 0), "left", "center"),
    ((-5, 0), "right", "center"),
    ((0, 4), "center", "bottom"),
    ((0, -4), "center", "top"),
)


def open_map(axes: Axes, grid: pd.DataFrame, *shown: pd.DataFrame) -> None:
    """The grid, with labelled axes that are wide enough for all the points `shown`."""
    frame(axes, grid, ticks=8)
    for axis, set_limits in (("pc1", axes.set_xlim), ("pc2", axes.set_ylim)):
        values = np.concatenate([table[axis].to_numpy(float) for table in (grid, *shown)])
        pad = 0.04 * np.ptp(values) or 1
        set_limits(values.min() - pad, values.max() + pad)
    first, second = axis_labels(grid)
    axes.set(xlabel=first, ylabel=second)


def backdrop(axes: Axes, landscape: pd.DataFrame) -> None:
    look: dict[str, Any] = {"linestyle": "", "marker": "o", "markeredgewidth": 0, "color": "0.84"}
    axes.plot(landscape["pc1"], landscape["pc2"], markersize=1.6, zorder=0.5, rasterized=True, **look)
    axes.plot([], [], markersize=4, label="Landscape", **look)


def points(
    axes: Axes, table: pd.DataFrame, label: str, marker: str, colour: str, size: float, **look: Any
) -> None:
    """Markers that are filled unless `facecolors` says otherwise. An empty table gets no key."""
    if len(table):
        look = {"facecolors": colour, "edgecolors": colour, "linewidths": 0.6, **look}
        axes.scatter(table["pc1"], table["pc2"], s=size, marker=marker, label=label, **look)


def key_below(figure: Figure, columns: int) -> None:
    figure.legend(loc="outside lower center", ncols=columns, handletextpad=0.2, columnspacing=1.2)


def shortened(name: object, letters: int) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= letters else f"{text[: letters // 2]}…{text[-((letters - 1) // 2) :]}"


def name_points(figure: Figure, axes: Axes, table: pd.DataFrame) -> None:
    """Write each row's name beside it, where that hides no other row or name. Call it last."""
    if len(table) > _MOST_NAMES:
        return
    figure.draw_without_rendering()
    spots = table[["pc1", "pc2"]].to_numpy(float)
    radius = 2.5 * figure.dpi / 72
    taken = [Bbox([spot - radius, spot + radius]) for spot in axes.transData.transform(spots)]
    for name, spot in zip(table.index, spots, strict=True):
        for offset, across, up in _SIDES:
            text = axes.annotate(
                shortened(name, 20), spot, offset, textcoords="offset points", ha=across, va=up, size=6.5
            )
            text.set(in_layout=False, zorder=5, path_effects=[withStroke(linewidth=1.5, foreground="white")])
            box = text.get_window_extent()
            if not box.count_overlaps(taken) and axes.bbox.count_contains(box.corners()) == 4:
                taken.append(box)
                break
            text.remove()


@styled
def source_map(grid: pd.DataFrame, places: pd.DataFrame) -> Figure:
    """Rows of pc1 and pc2, with a marker for each `source`."""
    figure = Figure(figsize=(5.2, 4.0))
    axes = figure.subplots()
    open_map(axes, grid, places)
    size = float(np.clip(400 / np.sqrt(len(places)), 2, 16))
    for number, (source, rows) in enumerate(places.groupby("source", sort=False)):
        label = f"{shortened(seed_title(str(source)), 24)} ({len(rows):,})"
        marker, colour = MARKERS[number % 7], COLOURS[number % 6]
        if source == "UCI":
            points(axes, rows, label, "*", "black", 22, linewidths=0, zorder=3)
        else:
            points(axes, rows, label, marker, colour, size, facecolors="none", rasterized=len(places) > 5000)
    key_below(figure, 3)
    return figure
