"""The rows of a data set by their hardness: where they lie, in which class, and which are the hardest."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from datascape._utils.streams import stream
from datascape.plots.placement import shortened
from datascape.plots.style import COLOURS, PAGE_WIDTH, styled

_MOST_CLASSES, _LISTED = 12, 15
_PLAIN, _SUSPECT = COLOURS[:2]


@styled
def hard_rows(rows: pd.DataFrame) -> Figure:
    """Draw a table of `line`, `class`, `predicted`, `hardness`, `suspect`, `pc1` and `pc2`."""
    figure = Figure(figsize=(PAGE_WIDTH, 2.9))
    plane, classes, hardest = figure.subplots(1, 3, width_ratios=(2.2, 1.3, 0.8))
    rows = rows.assign(colour=np.where(rows["suspect"], _SUSPECT, _PLAIN))
    marks = {"s": np.clip(6000 / len(rows), 1, 12), "linewidths": 0, "rasterized": len(rows) > 5000}
    _plane(plane, rows.sort_values("hardness"), marks)
    _by_class(classes, rows.sort_values("hardness"), marks)
    _hardest(hardest, rows.nlargest(_LISTED, "hardness"))
    keys = [classes.plot([], [], "o", color=colour, markersize=3.5)[0] for colour in (_SUSPECT, _PLAIN)]
    counts = f"suspect label ({rows['suspect'].sum():,})", f"other rows ({(~rows['suspect']).sum():,})"
    figure.legend(keys, counts, loc="outside lower right", ncols=2, handletextpad=0)
    return figure


def _plane(axes: Axes, rows: pd.DataFrame, marks: dict) -> None:
    dots = axes.scatter("pc1", "pc2", c="hardness", data=rows, cmap="viridis_r", vmin=0, vmax=1, **marks)
    axes.figure.colorbar(dots, label="Hardness", aspect=30, pad=0.02).outline.set_visible(False)
    axes.set(title="All rows", xlabel="First principal component", ylabel="Second principal component")


def _by_class(axes: Axes, rows: pd.DataFrame, marks: dict) -> None:
    means = rows.groupby("class", observed=True)["hardness"].mean()
    shown = means.nlargest(_MOST_CLASSES)
    rows = rows[rows["class"].isin(shown.index)]
    heights = shown.index.get_indexer(rows["class"]) + stream(0, "jitter").uniform(-0.3, 0.3, len(rows))
    axes.scatter(rows["hardness"], heights, c=rows["colour"], alpha=0.7, **marks)
    axes.set_yticks(range(len(shown)), [shortened(name, 13) for name in shown.index])
    title = "By class" if len(shown) == len(means) else f"The {len(shown)} hardest classes"
    axes.set(title=title, xlabel="Hardness", xlim=(-0.04, 1.04), ylim=(len(shown) - 0.5, -0.5))


def _hardest(axes: Axes, rows: pd.DataFrame) -> None:
    axes.scatter(rows["hardness"], range(len(rows)), 12, rows["colour"], linewidths=0, zorder=3)
    names = rows[["line", "class", "predicted"]].map(shortened, letters=13).to_numpy()
    axes.set_yticks(range(len(rows)), ["{}: {} → {}".format(*row) for row in names])
    axes.set_title("Hardest lines: class → predicted", loc="right")
    least = min(np.floor(10 * rows["hardness"].min()) / 10, 0.9)
    axes.set(xlabel="Hardness", xticks=(least, 1), ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlim(least - 0.08 * (1 - least), 1 + 0.08 * (1 - least))
    axes.grid(axis="y", color="0.9", linewidth=0.4)
