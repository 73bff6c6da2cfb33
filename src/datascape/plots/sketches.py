"""Small problems in the plane, with the constructions that the measures rest on.

A table has a row for each mark, and its `part` says which:

- row, ghost, ring: a point of a class, one that was dropped, and a ring around one, at x and y
- edge, crossing: a line from there to x2 and y2, within a class and between classes
- sphere: a circle of that radius
- interval: a band from x to x2, or from y to y2
- plane: a line through both points, with the first class on its left
- hull: a corner of a class's convex hull, shaded where it lies on the wrong side of the plane
- value: a measure's, printed in the title
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Polygon

from datascape.plots.panels import label_edges, legend, panel_grid, title
from datascape.plots.style import styled

# One dark and one light, so that they differ in grey too.
CLASS_LOOKS: dict[str, dict[str, Any]] = {
    "black": {"color": "#08306B", "marker": "o"},
    "white": {"color": "#E69F00", "marker": "^"},
}
_RED = "#C1121F"
_LINES: dict[str, dict[str, Any]] = {
    "edge": {"color": "0.55", "linewidth": 0.7},
    "crossing": {"color": _RED, "linewidth": 1.8},
    "plane": {"color": "black", "linewidth": 0.9, "linestyle": "--"},
}
_RING: dict[str, Any] = {"marker": "o", "markerfacecolor": "none", "color": "0.1", "markeredgewidth": 0.6}
_GHOST: dict[str, Any] = {"markerfacecolor": "none", "markeredgewidth": 0.5, "color": "0.6"}
_SHADE: dict[str, Any] = {"facecolor": "0.88", "edgecolor": "0.5", "linewidth": 0.5}


def class_keys(*names: str) -> list[Line2D]:
    return [
        Line2D([], [], linestyle="", markersize=4, label=name, **look)
        for name, look in zip(names, CLASS_LOOKS.values(), strict=True)
    ]


def _key(part: str, label: str) -> Line2D | Patch:
    if part in _LINES:
        return Line2D([], [], label=label, **_LINES[part])
    if part == "ring":
        return Line2D([], [], linestyle="", markersize=7, label=label, **_RING)
    if part == "ghost":
        return Line2D([], [], linestyle="", marker="o", markersize=4, label=label, **_GHOST)
    return Patch(label=label, **_SHADE)


def _points(axes: Axes, marks: pd.DataFrame, size: float) -> None:
    for (part, label), rows in marks.groupby(["part", "class"], sort=False):
        look = CLASS_LOOKS[str(label)]
        looks: dict[str, dict[str, Any]] = {
            "row": look | {"markersize": size, "markeredgewidth": 0},
            "ghost": look | _GHOST | {"markersize": 0.8 * size},
            "ring": _RING | {"markersize": 1.4 * size + 2},
        }
        if part in looks:
            axes.plot(rows["x"], rows["y"], linestyle="", zorder=3, **looks[str(part)])


def _plane(axes: Axes, plane: pd.Series, hulls: pd.DataFrame) -> None:
    start, end = plane[["x", "y"]].to_numpy(float), plane[["x2", "y2"]].to_numpy(float)
    axes.axline(tuple(start), tuple(end), **_LINES["plane"])
    along = 10 * (end - start)
    right = np.array([along[1], -along[0]])
    for label, wrong in zip(CLASS_LOOKS, (right, -right), strict=True):
        corners = hulls.loc[hulls["class"] == label, ["x", "y"]].to_numpy()
        if len(corners):
            side = start + np.array([-along, along, along + wrong, wrong - along])
            region = axes.add_patch(Polygon(corners, **_SHADE))
            region.set_clip_path(Polygon(side, transform=axes.transData))
            region.set_in_layout(False)
            axes.add_patch(Polygon(corners, fill=False, color=CLASS_LOOKS[label]["color"], linewidth=0.6))


def _constructions(axes: Axes, marks: pd.DataFrame) -> None:
    def of(part: str) -> pd.DataFrame:
        return marks[marks["part"] == part]

    for part in ("edge", "crossing"):
        ends = of(part)[["x", "y", "x2", "y2"]].to_numpy(float).reshape(-1, 2, 2)
        axes.add_collection(LineCollection(list(ends), **_LINES[part]), autolim=False)
    for band in of("interval").to_dict("records"):
        span, axis = (axes.axvspan, "x") if pd.notna(band["x2"]) else (axes.axhspan, "y")
        span(band[axis], band[f"{axis}2"], **_SHADE)
    for sphere in of("sphere").to_dict("records"):
        colour = CLASS_LOOKS[sphere["class"]]["color"]
        look: dict[str, Any] = {"facecolor": to_rgba(colour, 0.04), "edgecolor": colour, "linewidth": 0.5}
        axes.add_patch(Circle((sphere["x"], sphere["y"]), sphere["radius"], **look))
    for _, plane in of("plane").iterrows():
        _plane(axes, plane, of("hull"))


def _limits(table: pd.DataFrame) -> tuple[float, float]:
    """The unit square, and any sphere that juts out of it."""
    spheres = table[table["part"] == "sphere"]
    centres, radii = spheres[["x", "y"]].to_numpy(float), spheres[["radius"]].to_numpy(float)
    return (centres - radii).min(initial=0) - 0.06, (centres + radii).max(initial=1) + 0.06


@styled
def sketch_panels(
    table: pd.DataFrame, height: float, keys: Mapping[str, str] | None = None, size: float = 4.5
) -> Figure:
    """A panel for each `panel`, side by side. `keys` names parts in the legend; `size` is a point's."""
    groups = table.groupby("panel", sort=False)
    figure, panels = panel_grid(groups.ngroups, max(2, groups.ngroups), height)
    figure.set_layout_engine("compressed")
    limits = _limits(table)
    for position, (axes, (name, marks)) in enumerate(zip(panels, groups, strict=True)):
        axes.set(xlim=limits, xticks=[0, 0.5, 1], xlabel="Attribute 1")
        if marks["y"].isna().all():
            # With one attribute, each class gets a line of its own.
            marks = marks.assign(y=(marks["class"] == "white").astype(float))
            axes.set(ylim=(-1, 2), yticks=[0, 1], yticklabels=["1", "2"])
            axes.set(ylabel="Class", box_aspect=1 if len(panels) > 1 else None)
        else:
            axes.set(ylim=limits, yticks=[0, 0.5, 1], box_aspect=1)
            axes.set_ylabel("Attribute 2" if len(panels) < 4 else "")
        _constructions(axes, marks)
        _points(axes, marks, size)
        values = marks[marks["part"] == "value"]
        printed = ", ".join(map("{} = {:.3f}".format, values["measure"], values["value"]))
        if len(panels) > 1:
            title(axes, position, f"{name}\n{printed}")
        else:
            axes.set_title(f"{name}\n{printed}", loc="left")
    if len(panels) >= 4:
        label_edges(panels, y="Attribute 2")
    handles = [*class_keys("Class 1", "Class 2"), *(_key(*entry) for entry in (keys or {}).items())]
    columns = len(handles) if len(panels) > 1 or len(handles) < 4 else 2
    legend(figure, handles=handles, ncols=columns, handletextpad=0.4)
    return figure
