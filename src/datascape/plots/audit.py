"""A test bed on the landscape, and how firm its winner is."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from datascape.plots.panels import title
from datascape.plots.placement import backdrop, key_below, name_points, open_map, points, shortened
from datascape.plots.style import COLOURS, PAGE_WIDTH, styled

_MOST_LEARNERS = 12


@styled
def audit_map(
    grid: pd.DataFrame,
    landscape: pd.DataFrame,
    real: pd.DataFrame,
    real_name: str,
    datasets: pd.DataFrame,
    fillers: pd.DataFrame,
    learners: pd.DataFrame | None,
) -> Figure:
    """The tables have pc1 and pc2, and `datasets` also `repeats`. `learners` has a `share` of wins."""
    figure = Figure(figsize=(5.2 if learners is None else PAGE_WIDTH, 3.9))
    if learners is None:
        axes = figure.subplots()
    else:
        axes, right = figure.subplots(1, 2, width_ratios=(3, 1))
        title(axes, 0, "The test bed on the landscape")
        _shares(right, learners)
    open_map(axes, grid, real, datasets)
    backdrop(axes, landscape)
    redundant = datasets["repeats"].notna()
    points(axes, real, shortened(real_name, 20), "o", "0.35", 9, facecolors="none", linewidths=0.5)
    points(axes, datasets[~redundant], "Yours", "D", COLOURS[1], 20, edgecolors="black", zorder=4)
    points(axes, datasets[redundant], "Yours, redundant", "D", COLOURS[1], 20, facecolors="white", zorder=3)
    points(axes, fillers, "Would fill a gap", "P", COLOURS[0], 30, linewidths=0, zorder=2)
    key_below(figure, 5)
    name_points(figure, axes, datasets)
    return figure


def _shares(axes: Axes, learners: pd.DataFrame) -> None:
    shown = learners[learners.index.isin(learners["share"].nlargest(_MOST_LEARNERS).index)]
    bars = axes.barh(range(len(shown)), shown["share"], height=0.6, color=COLOURS[0])
    axes.bar_label(bars, [f"{share:.1%}" for share in shown["share"]], padding=2, size=7)
    axes.set_yticks(range(len(shown)), [shortened(name, 16) for name in shown.index])
    axes.set(xlim=(0, 1.35), xticks=(0, 0.5, 1), ylim=(len(shown) - 0.4, -0.6), xlabel="Resamples won")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    title(axes, 1, "The winner")
