"""How the measures spread over collections of data sets, and how they go together."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from datascape.measures.registry import MEASURES
from datascape.plots.panels import colour_bar, legend, new_figure, panel_grid
from datascape.plots.style import COLOURS, narrow, styled

# The thesis's yellow and green, one light and one dark so that they differ in grey too.
_FILLS = ("#F0E442", "#009E73")
# Unbounded measures that span orders of magnitude, and the value below which their axis is linear.
LOGARITHMIC = {"F1": 0.1, "F1v": 0.1, "T2": 1.0}
_COLUMNS = 7


def _scale(axes: Axes, measure: str, low: float, high: float) -> None:
    axes.set_title(measure, weight="bold")
    axes.spines["bottom"].set_visible(False)
    axes.set_xticks([])
    axes.yaxis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{value:g}" if value < 1e5 else f"{value:.0e}")
    )
    if measure in LOGARITHMIC and np.isfinite(high):
        linear = LOGARITHMIC[measure]
        first, last = round(np.log10(linear)), ceil(np.log10(max(high, 10 * linear)))
        axes.set_yscale("symlog", linthresh=linear, linscale=0.5)
        axes.set_ylim(-0.2 * linear if low < linear else 0.85 * linear, 1.15 * 10.0**last)
        powers = np.arange(first, last + 1, ceil((last - first) / 5))
        axes.yaxis.set_major_locator(FixedLocator([0, *10.0**powers]))
        axes.yaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter("{x:g}")
        return
    top = max(1.0, high) if np.isfinite(high) else 1.0
    axes.set_ylim(-0.03 * top, 1.03 * top)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))


def _box(axes: Axes, position: float, width: float, five: np.ndarray, fill: str) -> None:
    """A box over the quartiles, with whiskers out to the extremes."""
    axes.bxp(
        [dict(zip(("whislo", "q1", "med", "q3", "whishi"), five, strict=True))],
        positions=[position],
        widths=width,
        showfliers=False,
        patch_artist=True,
        manage_ticks=False,
        boxprops={"facecolor": fill},
        medianprops={"solid_capstyle": "butt"},
    )


@styled
def measure_distributions(table: pd.DataFrame) -> Figure:
    """A box and a dot per data set for each measure. `table` has a column per measure."""
    measures = [column for column in table if column in MEASURES]
    figure, panels = panel_grid(len(measures), _COLUMNS, 1.9)
    for axes, measure in zip(panels, measures, strict=True):
        values = np.sort(table[measure].dropna().to_numpy(dtype=float))
        if len(values):
            _box(axes, -0.22, 0.34, np.quantile(values, [0, 0.25, 0.5, 0.75, 1]), _FILLS[0])
        # Steps of the golden ratio keep neighbouring dots apart without a random draw.
        spread = 0.1 + 0.32 * (np.arange(len(values)) * 0.618 % 1)
        axes.scatter(spread, values, s=5, color=COLOURS[0], linewidths=0, alpha=0.8)
        axes.set_xlim(-0.5, 0.5)
        _scale(axes, measure, table[measure].min(), table[measure].max())
    figure.supylabel(f"Value on each of {len(table)} data sets")
    return figure


@styled
def collection_boxes(table: pd.DataFrame) -> Figure:
    """Two collections side by side, from rows of collection, sets, measure and its five quantiles."""
    sizes = table.groupby("collection", sort=False)["sets"].first()
    fills = dict(zip(sizes.index, _FILLS, strict=True))
    measures = table.groupby("measure", sort=False)
    figure, panels = panel_grid(measures.ngroups, _COLUMNS, 2.0)
    for axes, (measure, rows) in zip(panels, measures, strict=True):
        for position, row in enumerate(rows.itertuples()):
            five = np.array([row.minimum, row.q1, row.median, row.q3, row.maximum])
            _box(axes, position, 0.7, five, fills[row.collection])
        axes.set_xlim(-0.6, 1.5)
        _scale(axes, measure, rows["minimum"].min(), rows["maximum"].max())
    keys = [
        Patch(facecolor=fills[name], edgecolor="black", linewidth=0.6, label=f"{name} ({sets:,} data sets)")
        for name, sets in sizes.items()
    ]
    legend(figure, handles=keys, ncols=len(keys))
    figure.supylabel("Value of the measure")
    return figure


@styled
def correlation_matrix(table: pd.DataFrame) -> Figure:
    """Pearson's r below the diagonal and Spearman's ρ above, from rows of first, second and the two."""
    names = list(dict.fromkeys([*table["first"], *table["second"]]))
    matrix = np.full((len(names), len(names)), np.nan)
    first, second = (table[column].map(names.index) for column in ("first", "second"))
    matrix[second, first], matrix[first, second] = table["pearson"], table["spearman"]

    figure = new_figure(5.4, 4.6)
    axes = figure.subplots()
    edges = np.arange(len(names) + 1) - 0.5
    cells = axes.pcolormesh(
        edges,
        edges,
        matrix,
        cmap=colormaps["RdBu_r"],
        norm=Normalize(-1, 1),
        edgecolors="white",
        linewidth=0.5,
    )
    for (row, column), value in np.ndenumerate(matrix):
        text = "–" if np.isnan(value) else f"{round(value, 2) + 0:.2f}".replace("-", "−")
        colour = "white" if abs(value) > 0.65 else "black"
        look: dict[str, Any] = {"weight": "bold", "size": 7} if row == column else {"c": colour, "size": 6}
        if narrow():
            text, look["size"] = text.replace("0.", "."), 5.5
        label = names[row] if row == column else text
        axes.text(column, row, label, ha="center", va="center_baseline", in_layout=False, **look)
    axes.set_xticks(range(len(names)), names)
    axes.set_yticks(range(len(names)), names)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    axes.set_title("Above the diagonal: Spearman's ρ", loc="right")
    axes.set_xlabel("Below the diagonal: Pearson's r", loc="left")
    colour_bar(figure, cells, ax=axes, label="Correlation", ticks=[-1, -0.5, 0, 0.5, 1], aspect=35, pad=0.02)
    return figure
