"""A pool of classifiers: how alike they are, and the data sets that favour each."""

from math import ceil, sqrt
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import dendrogram

from datascape.plots.maps import split_grid
from datascape.plots.panels import colour_bar, legend, new_figure, wrapped
from datascape.plots.patterns import class_legend, class_look
from datascape.plots.placement import name_points, open_map
from datascape.plots.style import COLOURS, COLUMN_WIDTH, PAGE_HEIGHT, PAGE_WIDTH, narrow, page_width, styled

# The sign after a learner's name, and what it says.
_SIGNS = {
    "not confirmed": ("†", "The lead did not hold on fresh folds"),
    "leads nowhere": ("‡", "It leads nowhere: this is where it is least behind"),
}


def _signed(learner: str, status: str) -> str:
    return learner + _SIGNS.get(status, ("",))[0]


def _footnote(statuses: pd.Series) -> str:
    return ("\n" if page_width() < 6 else "    ").join(
        " ".join(sign) for status, sign in _SIGNS.items() if status in set(statuses)
    )


@styled
def likeness_tree(table: pd.DataFrame) -> Figure:
    """A dendrogram, from rows of `learner` followed by the merges: `left`, `right` and `distance`."""
    names, merges = table["learner"].dropna().tolist(), table[table["learner"].isna()]
    links = merges[["left", "right", "distance"]].assign(size=2).to_numpy(dtype=float)
    tree = dendrogram(links, no_plot=True, labels=names)
    width = COLUMN_WIDTH if max(map(len, names)) <= 14 else PAGE_WIDTH
    figure = new_figure(width, 0.7 + 0.16 * len(names))
    axes = figure.subplots()
    for places, distances in zip(tree["icoord"], tree["dcoord"], strict=True):
        axes.plot(100 * np.array(distances), places, color=COLOURS[0], linewidth=0.9)
    axes.set_yticks(5 + 10 * np.arange(len(names)), tree["ivl"])
    axes.set(xlim=(0, None), ylim=(10 * len(names), 0), xlabel="Mean difference in accuracy on S1 (points)")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    return figure


def _short(value: float) -> str:
    if pd.isna(value):
        return "–"
    return f"{value:.0e}" if value >= 1e5 else f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


@styled
def complexity_grid(table: pd.DataFrame) -> Figure:
    """The `value` of each `measure` on each `learner`'s set, shaded by its `percentile`."""
    sets, measures = table.drop_duplicates("learner"), table["measure"].unique()
    values, shades = (
        table.pivot(index="learner", columns="measure", values=name).loc[sets["learner"], measures]
        for name in ("value", "percentile")
    )
    # A narrow page takes the measures in two blocks.
    blocks = np.array_split(measures, 2 if narrow() else 1)
    figure = Figure(figsize=(page_width(), min(PAGE_HEIGHT, 1.2 + 0.2 * len(sets) * len(blocks))))
    panels = figure.subplots(len(blocks), squeeze=False)[:, 0]
    names = [f"{_signed(row.learner, row.status)} ({row.seed})" for row in sets.itertuples()]
    look: dict[str, Any] = {"ha": "center", "va": "center", "size": 6.5, "in_layout": False}
    for axes, block in zip(panels, blocks, strict=True):
        mesh = axes.pcolormesh(
            shades[block], cmap="Blues", vmin=0, vmax=100, edgecolors="white", linewidth=0.5
        )
        for (row, column), value in np.ndenumerate(values[block]):
            colour = "white" if shades[block[column]].iat[row] > 62 else "black"
            axes.text(column + 0.5, row + 0.5, _short(value), c=colour, **look)
        axes.set_yticks(np.arange(len(sets)) + 0.5, names)
        axes.set_xticks(np.arange(len(block)) + 0.5, block)
        axes.set(ylim=(len(sets), 0), ylabel="Learner (seed of its set)")
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.spines[:].set_visible(False)
    panels[0].set_title("Complexity measure")
    axes.set_xlabel(_footnote(sets["status"]), size=7)
    colour_bar(figure, mesh, ax=panels, label="Percentile in S1", aspect=30, pad=0.015)
    return figure


@styled
def set_scatters(points: pd.DataFrame) -> Figure:
    """A panel for each `learner`, from rows of x, y (both 0 to 1) and class, with the names of the axes."""
    groups = points.groupby("learner", sort=False)
    columns = max(min(groups.ngroups, 5), ceil(sqrt(groups.ngroups)))
    if page_width() < PAGE_WIDTH:
        columns = min(columns, max(1, int(page_width())))
    rows, side = ceil(groups.ngroups / columns), min(1.7, page_width() / columns)
    figure = new_figure(min(max(side * columns, 5), page_width()), (side + 0.3) * rows + 0.4)
    figure.set_layout_engine("constrained", w_pad=0.06)
    for position, (learner, members) in enumerate(groups, start=1):
        axes, first = figure.add_subplot(rows, columns, position), members.iloc[0]
        size = float(np.clip(36 / sqrt(len(members)), 1.1, 2.4))
        for label, dots in members.groupby("class"):
            axes.plot(dots["x"], dots["y"], markersize=size, markeredgewidth=0, ls="", **class_look(label))
        name = wrapped(_signed(learner, first["status"]), 20)
        axes.set_title(f"{name}\n{wrapped(first['seed'], 20)}", loc="left", size=7.5, y=1, pad=3)
        axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[0, 1], yticks=[0, 1], box_aspect=1)
        # The labels fit between the two ticks.
        axes.set_xlabel(first["across"], size=5.5 if narrow() else 7, labelpad=-7)
        axes.set_ylabel(first["up"], size=5.5 if narrow() else 7, labelpad=-6)
    key = class_legend(figure, sorted(points["class"].unique())[:8])
    key.set_title(_footnote(points["status"]))
    key.get_title().set_fontsize(7)
    return figure


@styled
def favoured_map(table: pd.DataFrame) -> Figure:
    """The sets that have a `learner`, named and marked by `status`, among the rest of S1."""
    grid, sets = split_grid(table)
    chosen, rest = sets[sets["learner"].notna()], sets[sets["learner"].isna()]
    figure = new_figure(PAGE_WIDTH, 6 if narrow() else 4.6)
    axes = figure.subplots()
    open_map(axes, grid, ticks=10)
    axes.scatter(rest["pc1"], rest["pc2"], s=7, color="0.75", linewidths=0, label="S1")
    for status, label, marker, fill in (
        ("leads nowhere", "Leads nowhere: least behind here", "s", "white"),
        ("not confirmed", "Lead not confirmed", "^", COLOURS[3]),
        ("confirmed", "Lead confirmed on fresh folds", "o", COLOURS[0]),
    ):
        if len(rows := chosen[chosen["status"] == status]):
            look: dict[str, Any] = {"marker": marker, "c": fill, "edgecolors": "black", "linewidths": 0.5}
            axes.scatter(rows["pc1"], rows["pc2"], s=24, label=label, zorder=4, **look)
    legend(figure, ncols=4, handletextpad=0.1)
    name_points(figure, axes, chosen.set_index("learner"), most=len(chosen))
    return figure
