"""A test bed on the landscape, and how firm its winner is."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from datascape.plots.panels import title
from datascape.plots.placement import backdrop, key_below, name_points, open_map, points, shortened
from datascape.plots.style import COLOURS, PAGE_WIDTH, styled

_MOST_LEARNERS = 12
# The marker and colour of the learners that win most data sets. The rest are grey.
_Looks = dict[str, tuple[str, str]]
_LOOKS, _GREY = list(zip("Ds^v<>", COLOURS, strict=False)), "0.6"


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
    """The tables have pc1 and pc2, and `datasets` also `repeats`.

    With scores, `learners` has each one's `share` of the resamples, and `datasets` each one's `winner`.
    """
    figure = Figure(figsize=(5.2 if learners is None else PAGE_WIDTH, 3.9))
    if learners is None:
        axes = figure.subplots()
        groups = {"Yours": (datasets, "D", COLOURS[1])}
    else:
        wins = datasets["winner"].value_counts().reindex(learners.index).dropna()
        looks = dict(zip(wins.nlargest(len(_LOOKS)).index, _LOOKS, strict=False))
        groups = _by_winner(datasets, looks, learners.index)
        axes, right = figure.subplots(1, 2, width_ratios=(3, 1))
        title(axes, 0, "The best learner on each data set")
        _shares(right, learners, looks)
    open_map(axes, grid, real, datasets)
    backdrop(axes, landscape)
    points(axes, real, shortened(real_name, 20), "o", "0.35", 9, facecolors="none", linewidths=0.5)
    colour = COLOURS[0] if learners is None else "0.2"
    points(axes, fillers, "Would fill an empty cell", "P", colour, 30, linewidths=0)
    for label, (rows, marker, colour) in groups.items():
        if len(rows):
            axes.scatter([], [], 24, colour, marker=marker, edgecolors="black", linewidths=0.6, label=label)
        redundant = rows["repeats"].notna()
        points(axes, rows[~redundant], "", marker, colour, 24, edgecolors="black", zorder=4)
        points(axes, rows[redundant], "", marker, colour, 24, facecolors="white", linewidths=0.9, zorder=3)
    if datasets["repeats"].notna().any():
        axes.scatter(
            [], [], 24, "white", marker="D", edgecolors="0.35", linewidths=0.9, label="Hollow: redundant"
        )
    key_below(figure, 5)
    name_points(figure, axes, datasets)
    return figure


def _by_winner(
    datasets: pd.DataFrame, looks: _Looks, learners: pd.Index
) -> dict[str, tuple[pd.DataFrame, str, str]]:
    winner = datasets["winner"]
    groups = [
        *((shortened(name, 16), winner == name, *look) for name, look in looks.items()),
        ("Another learner", winner.isin(learners.difference(list(looks))), "h", _GREY),
        ("A tie", winner.notna() & ~winner.isin(learners), "X", _GREY),
        ("No scores", winner.isna(), "*", _GREY),
    ]
    return {
        f"{label} ({rows.sum()})": (datasets[rows], marker, colour) for label, rows, marker, colour in groups
    }


def _shares(axes: Axes, learners: pd.DataFrame, looks: _Looks) -> None:
    shown = learners[learners.index.isin(learners["share"].nlargest(_MOST_LEARNERS).index)]
    colours = [looks[name][1] if name in looks else _GREY for name in shown.index]
    bars = axes.barh(range(len(shown)), shown["share"], height=0.6, color=colours)
    axes.bar_label(bars, [f"{share:.1%}" for share in shown["share"]], padding=2, size=7)
    axes.set_yticks(range(len(shown)), [shortened(name, 16) for name in shown.index])
    axes.set(xlim=(0, 1.35), xticks=(0, 0.5, 1), ylim=(len(shown) - 0.4, -0.6), xlabel="Resamples won")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    title(axes, 1, "The winner")
