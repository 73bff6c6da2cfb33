"""Where a classifier wins and loses."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from datascape.plots.names import metric_title
from datascape.plots.panels import title
from datascape.plots.placement import key_below, open_map, points, shortened
from datascape.plots.style import COLOURS, PAGE_WIDTH, styled


@styled
def assessment_map(
    grid: pd.DataFrame, sets: pd.DataFrame, ranks: pd.DataFrame, name: str, metric: str, margin: float
) -> Figure:
    """`sets` has pc1, pc2 and outcome. `ranks` is learners × seeds, and `name` is one of the learners."""
    figure = Figure(figsize=(PAGE_WIDTH, 3.5))
    left, right = figure.subplots(1, 2, width_ratios=(2, 1))
    open_map(left, grid, sets)
    looks: dict[str, tuple[str, str, str, dict]] = {
        "win": ("Beats every rival", "^", COLOURS[0], {"zorder": 3}),
        "close": (f"Within {margin:g} of the best", "o", "0.35", {"facecolors": "none", "zorder": 2}),
        "loss": ("Further behind", "v", COLOURS[3], {"linewidths": 0}),
        "failed": ("Failed", "X", "black", {"linewidths": 0, "zorder": 4}),
    }
    for outcome, (label, marker, colour, look) in looks.items():
        rows = sets[sets["outcome"] == outcome]
        points(left, rows, f"{label} ({len(rows)})", marker, colour, 14, **look)
    title(left, 0, f"{metric_title(metric)} of {shortened(name, 40)}")
    title(right, 1, "Within each seed")
    if ranks.empty:
        right.text(0.5, 0.5, "Too few sets have scores", ha="center", transform=right.transAxes)
        right.set_axis_off()
    else:
        _ranks(right, ranks, name)
    key_below(figure, 6 if (sets["outcome"] != "failed").all() else 3)
    return figure


def _ranks(axes: Axes, ranks: pd.DataFrame, name: str) -> None:
    rows, rivals = np.arange(ranks.shape[1]), ranks.drop(name)
    axes.hlines(rows, 1, len(ranks), colors="0.87", linewidths=0.4, zorder=0)
    axes.plot(
        rivals.to_numpy().ravel(),
        np.tile(rows, len(rivals)),
        "|",
        color="0.45",
        markersize=8,
        label="A rival",
    )
    axes.plot(ranks.loc[name], rows, "D", color=COLOURS[1], markersize=4.5, label=shortened(name, 22))
    for row, seed in enumerate(ranks):
        best = rivals[seed].idxmin()
        spot = (rivals.at[best, seed], row)
        axes.annotate(best, spot, (0, 6), textcoords="offset points", ha="center", size=6, color="0.3")
    axes.set_yticks(rows, list(ranks))
    axes.set(xlim=(0.5, len(ranks) + 0.5), ylim=(len(rows) - 0.5, -0.5), xlabel="Mean rank (1 is the best)")
    axes.set_xticks(range(1, len(ranks) + 1, 1 + len(ranks) // 11))
