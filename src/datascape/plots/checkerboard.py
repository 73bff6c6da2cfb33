"""Learners on boards from coarse to fine, and a Gaussian mixture over one board."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Patch
from matplotlib.ticker import NullLocator

from datascape.plots.panels import MARKERS, label_edges, legend, panel_grid, title, wrapped
from datascape.plots.sketches import CLASS_LOOKS, class_keys
from datascape.plots.style import COLOURS, styled
from datascape.plots.tree import tree_panels

_DASHES = ("-", "--", ":", "-.")


def _series_look(number: int) -> dict[str, Any]:
    return {
        "color": COLOURS[number % 7],
        "marker": MARKERS[number % len(MARKERS)],
        "linestyle": _DASHES[number % len(_DASHES)],
        "linewidth": 0.8,
        "markersize": 3.8,
        "markerfacecolor": "none",
        "markeredgewidth": 0.8,
    }


@styled
def accuracy_spread(table: pd.DataFrame) -> Figure:
    """`accuracy_std` against N1, a line for each number of `rows`, from the coarsest board to the finest."""
    figure, (axes,) = panel_grid(1, 2, 2.8)
    for number, (rows, boards) in enumerate(table.sort_values("squares").groupby("rows")):
        axes.plot(boards["N1"], 100 * boards["accuracy_std"], label=f"{rows:,} rows", **_series_look(number))
    axes.set(xlabel="N1, the share of rows on the class boundary", xlim=(0, None), ylim=(0, None))
    axes.set_ylabel("Standard deviation of the learners'\naccuracy (percentage points)")
    legend(figure, ncols=3, columnspacing=1)
    return figure


@styled
def board_accuracies(table: pd.DataFrame) -> Figure:
    """Each learner's accuracy against the number of `squares`, a panel for each number of `rows`."""
    sizes, learners = table.groupby("rows"), list(table["learner"].unique())
    figure, panels = panel_grid(sizes.ngroups, 3, 2.8, sharey=True)
    keys = {}
    for position, (axes, (rows, boards)) in enumerate(zip(panels, sizes, strict=True)):
        axes.axhline(50, color="0.8", linewidth=0.6)
        for learner, own in boards.sort_values("squares").groupby("learner"):
            number = learners.index(learner)
            (keys[number],) = axes.plot(own["squares"], 100 * own["accuracy"], **_series_look(number))
        axes.set_xscale("log")
        ticks = [4, 9, 16, 36, 100, 400]
        axes.set_xticks(ticks, list(map(str, ticks)))
        axes.xaxis.set_minor_locator(NullLocator())
        title(axes, position, f"{rows:,} rows")
    label_edges(panels, "Squares on the board", "Accuracy (%)")
    names = [wrapped(learner, 16) for learner in learners]
    legend(figure, [keys[number] for number in sorted(keys)], names, ncols=6)
    return figure


def board_trees(table: pd.DataFrame) -> Figure:
    return tree_panels(table, {label: look["color"] for label, look in CLASS_LOOKS.items()})


@styled
def mixture(table: pd.DataFrame) -> Figure:
    """A board's rows under each cluster's ellipse, and how pure the clusters are."""
    rows, clusters = table[table["weight"].isna()], table[table["weight"].notna()]
    figure, (board, purity) = panel_grid(2, 2, 3.6)
    figure.set_layout_engine("compressed")
    for label, look in CLASS_LOOKS.items():
        members = rows[rows["class"] == label]
        board.plot(members["x"], members["y"], linestyle="", markersize=2.4, markeredgewidth=0, **look)
    outline: dict[str, Any] = {"fill": False, "edgecolor": "black", "linewidth": 0.9}
    plate = {"boxstyle": "round,pad=0.25", "facecolor": "white", "linewidth": 0.4}
    for cluster in clusters.to_dict("records"):
        centre = cluster["x"], cluster["y"]
        board.add_patch(Ellipse(centre, 3 * cluster["x_std"], 3 * cluster["y_std"], zorder=3, **outline))
        board.text(*centre, str(cluster["cluster"]), size=7, ha="center", va="center", bbox=plate, zorder=4)
    board.set(xlabel="x", ylabel="y", xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), box_aspect=1)
    board.set(xticks=np.linspace(0, 1, 5), yticks=np.linspace(0, 1, 5))
    title(board, 0, f"{len(clusters)} clusters, found without the classes")

    counts = pd.crosstab(rows["cluster"], rows["class"])
    counts = counts.reindex(index=clusters["cluster"], columns=list(CLASS_LOOKS), fill_value=0)
    for label, bottom in (("black", 0), ("white", counts["black"])):
        purity.bar(counts.index, counts[label], bottom=bottom, color=CLASS_LOOKS[label]["color"])
    purity.set(xlabel="Cluster", ylabel="Rows", xticks=counts.index, box_aspect=1)
    title(purity, 1, f"{counts.max(axis=1).sum() / len(rows):.1%} of rows have their cluster's main class")
    keys = [
        *class_keys("Black squares", "White squares"),
        Patch(label="1.5 standard deviations from a cluster's mean", **outline),
    ]
    legend(figure, handles=keys, ncols=3, handletextpad=0.4)
    return figure
