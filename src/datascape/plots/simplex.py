"""The posterior of the Bayesian signed-rank test, in a triangle for each pair of learners."""

from collections.abc import Mapping
from math import ceil, sqrt
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from datascape.plots.panels import wrapped
from datascape.plots.style import COLOURS, COLUMN_WIDTH, PAGE_WIDTH, styled

# Where the learner is surely better, equivalent and worse.
_CORNERS = np.array([[0, 0], [0.5, sqrt(3) / 2], [1, 0]])
_DENSITY = LinearSegmentedColormap.from_list("density", ["#CFE5F3", COLOURS[0], "#00283F"])
_NAME_LETTERS = 14


def _draw(axes: Axes, row: Any, draws: np.ndarray) -> None:
    axes.hexbin(
        *(draws @ _CORNERS).T,
        gridsize=(48, 24),
        extent=(0, 1, 0, _CORNERS[1, 1]),
        mincnt=1,
        cmap=_DENSITY,
        linewidths=0.1,
    )
    axes.add_patch(Polygon(_CORNERS, fill=False, linewidth=0.7))
    for middle in (_CORNERS + np.roll(_CORNERS, 1, axis=0)) / 2:
        axes.plot(*np.c_[_CORNERS.mean(axis=0), middle], color="0.45", linewidth=0.5)
    axes.text(
        0.5, _CORNERS[1, 1] + 0.03, f"Equivalent\n{row.equivalent:.3f}", ha="center", va="bottom", size=7
    )
    for x, side, name, p in ((0, "left", row.learner, row.better), (1, "right", row.other, row.worse)):
        axes.text(x, -0.04, f"{p:.3f}\n{wrapped(f'{name} better', _NAME_LETTERS)}", ha=side, va="top", size=7)
    axes.set(xlim=(-0.06, 1.06), ylim=(-0.03, 0.9), aspect="equal")
    axes.set_axis_off()


@styled
def simplex(table: pd.DataFrame, posteriors: Mapping[str, np.ndarray]) -> Figure:
    """Draw `Comparison.bayesian`, with a column `rope`, and `Comparison.posteriors`."""
    rows = ceil(len(table) / 4)
    columns = ceil(len(table) / rows)
    width = max(COLUMN_WIDTH, min(PAGE_WIDTH, 2.2 * columns))
    lines = max(
        wrapped(f"{name} better", _NAME_LETTERS).count("\n") for name in [*table["learner"], *table["other"]]
    )
    figure = Figure(figsize=(width, rows * (0.8 * min(2.4, width / columns) + 0.65 + 0.12 * lines) + 0.3))
    for position, row in enumerate(table.itertuples(), 1):
        _draw(figure.add_subplot(rows, columns, position), row, posteriors[row.other])
    test = f"Bayesian signed-rank test; rope ±{table['rope'].iloc[0]:g}"
    figure.supxlabel(f"{test}\nEach number is the share of draws nearest its corner", size=6.5, color="0.25")
    return figure
