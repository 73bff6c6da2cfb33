"""Problems placed on the map of the landscape, which they may overstep."""

from itertools import product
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

# Where a name may stand, the nearest places first: so many points away, in a direction.
_PLACES = list(product(range(4, 120, 6), np.radians([0, 180, 90, 270, 45, 135, 315, 225])))
_LEADER = {"arrowstyle": "-", "linewidth": 0.4, "color": "0.3", "shrinkA": 0, "shrinkB": 2.5}


def open_map(axes: Axes, grid: pd.DataFrame, *shown: pd.DataFrame, ticks: int = 8) -> None:
    """The grid, with labelled axes that are wide enough for all the points `shown`."""
    frame(axes, grid, *shown, ticks=ticks)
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


def name_points(figure: Figure, axes: Axes, table: pd.DataFrame, most: int = 30) -> None:
    """Write each row's name at the nearest clear place, unless there are over `most` rows. Call it last."""
    if not 0 < len(table) <= most:
        return
    figure.draw_without_rendering()
    names = pd.Series([shortened(name, 20) for name in table.index])
    labels = names.groupby([table[axis].to_numpy(float) for axis in ("pc1", "pc2")]).agg("\n".join)
    point, spots = figure.dpi / 72, axes.transData.transform(list(labels.index))
    taken = [Bbox([spot, spot]).padded(3 * point) for spot in spots]
    look: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": "center", "size": 7}
    look |= {"in_layout": False, "zorder": 5, "path_effects": [withStroke(linewidth=1.5, foreground="white")]}
    for place, text, spot in zip(labels.index, labels, spots, strict=True):
        trial = axes.annotate(text, place, (0, 0), **look)
        half = np.array(trial.get_window_extent().size) / 2 + point
        trial.remove()
        for gap, angle in _PLACES:
            towards = np.array([np.cos(angle), np.sin(angle)])
            offset = gap * point * towards + half * np.sign(towards.round(6))
            box = Bbox([spot + offset - half, spot + offset + half])
            if axes.bbox.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                taken.append(box)
                leader = _LEADER if gap > _PLACES[0][0] else None
                axes.annotate(text, place, offset / point, arrowprops=leader, **look)
                break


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
