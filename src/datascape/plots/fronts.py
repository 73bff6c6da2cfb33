"""The sets that a search ends with, in the space of its objectives.

A table has seed, objectives ("N1-N2"), directions ("01"), pareto, rows and a column per objective.
"""

from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from datascape.plots.panels import MARKERS, colour_bar, label_edges, legend, panel_grid, title
from datascape.plots.style import COLOURS, styled

LEAST_SPAN = 0.04


def _dimensions(table: pd.DataFrame) -> list[str]:
    """Up to three objectives. A lone one is drawn against the sets' size."""
    objectives = table["objectives"].iloc[0].split("-")
    return [*objectives, "rows"] if len(objectives) == 1 else objectives[:3]


def _aim(table: pd.DataFrame, directions: str) -> str:
    pairs = zip(table["objectives"].iloc[0].split("-"), directions, strict=True)
    return " ".join(measure + ("↑" if direction == "1" else "↓") for measure, direction in pairs)


def _few_ticks(axes: Axes) -> None:
    axes.margins(0.07)
    # A population that has converged would get long tick labels that collide, or negative ones.
    for (low, high), limits in zip(axes.dataLim.get_points().T, ("xlim", "ylim"), strict=True):
        if 0 <= high - low < LEAST_SPAN:
            start = max((low + high - LEAST_SPAN) / 2, 0)
            axes.set(**{limits: (start - 0.07 * LEAST_SPAN, start + 1.07 * LEAST_SPAN)})
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))


def _equal_shares(values: pd.Series) -> ScalarMappable:
    """A colour for each sixth of the values, since a measure such as T1 crowds against its bound."""
    edges = np.unique(values.quantile(np.linspace(0, 1, 7)).round(3))
    if len(edges) < 3:
        edges = np.linspace(values.min() - 0.001, values.max() + 0.001, 3)
    return ScalarMappable(BoundaryNorm(edges, 256, clip=True), "viridis")


@styled
def pareto_fronts(table: pd.DataFrame) -> Figure:
    """A panel for each direction of one search, its Pareto set circled. A third objective is the colour."""
    x, y, *third = _dimensions(table)
    runs = table.groupby("directions")
    figure, panels = panel_grid(runs.ngroups, 4, 1.9 if runs.ngroups > 4 else 2.15)
    scale = _equal_shares(table[third[0]]) if third else None
    for position, (axes, (directions, sets)) in enumerate(zip(panels, runs, strict=True)):
        colours = scale.to_rgba(sets[third[0]].to_numpy()) if scale else COLOURS[0]
        axes.scatter(sets[x], sets[y], s=12, c=colours, edgecolors="0.2", linewidths=0.2)
        front = sets[sets["pareto"]]
        # Below the dots, which a crowded front's rings would hide.
        axes.scatter(front[x], front[y], s=48, facecolors="none", ec="0.2", lw=0.4, zorder=0.5)
        title(axes, position, _aim(table, directions))
        _few_ticks(axes)
    label_edges(panels, x, y)
    if scale:
        colour_bar(figure, scale, ax=panels, label=third[0], format="{x:.4g}", aspect=35, pad=0.015)
    ring = Line2D([], [], linestyle="", marker="o", color="0.2", fillstyle="none", markeredgewidth=0.4)
    label = f"Pareto set, from {table['seed'].iloc[0]} (↓ minimised, ↑ maximised)"
    legend(figure, [ring], [label], handletextpad=0.1)
    return figure


@styled
def objective_space(table: pd.DataFrame) -> Figure:
    """All directions together: a panel for each seed and pair of objectives."""
    pairs = list(combinations(_dimensions(table), 2))
    views = [(seed, sets, pair) for seed, sets in table.groupby("seed", sort=False) for pair in pairs]
    columns = 3 if len(views) > 2 else 2
    shared = len(pairs) == 1
    figure, panels = panel_grid(
        len(views), columns, 2.75 if columns == 3 else 3.1, sharex=shared, sharey=shared
    )
    numbers = {directions: number for number, directions in enumerate(sorted(table["directions"].unique()))}
    keys = {}
    for position, (axes, (seed, sets, (x, y))) in enumerate(zip(panels, views, strict=True)):
        for directions, run in sets.groupby("directions"):
            number = numbers[directions]
            colour, marker = COLOURS[number % 8], MARKERS[(number + number // 8) % 8]
            keys[_aim(table, directions)] = axes.scatter(
                run[x], run[y], 30 if marker == "*" else 14, color=colour, marker=marker, ec="0.15", lw=0.25
            )
        axes.set(xlabel=x, ylabel=y)
        title(axes, position, str(seed))
        _few_ticks(axes)
    legend(figure, keys.values(), keys, ncols=4, handletextpad=0.1, markerscale=1.3)
    return figure
