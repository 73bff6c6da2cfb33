"""Three learners over collections of problems."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from datascape.plots.panels import label_edges, legend, new_figure, panel_grid, series, title, wrapped
from datascape.plots.style import COLOURS, COLUMN_WIDTH, PAGE_WIDTH, narrow, page_width, styled

_MOST_NAMES = 70
_NAME_LETTERS = 18
_UPRIGHT, _SLANTED = {"rotation": 90, "size": 6}, {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}


@styled
def collection_sizes(table: pd.DataFrame) -> Figure:
    """Rows against attributes, with a marker for each `panel`."""
    figure = new_figure(COLUMN_WIDTH, 3.3)
    axes = figure.subplots()
    for position, (name, rows) in enumerate(table.groupby("panel", sort=False)):
        axes.plot(rows["rows"], rows["attributes"], label=name, **series(position, 5))
    axes.set(xscale="log", yscale="log", xlabel="Instances", ylabel="Attributes")
    for axis, values in ((axes.xaxis, table["rows"]), (axes.yaxis, table["attributes"])):
        low, high = 10 ** np.floor(np.log10(values.min())), 10 ** np.ceil(np.log10(values.max()))
        axis.set_view_interval(low / 1.1, high * 1.1, ignore=True)
        axis.set_major_formatter("{x:,.0f}")
        axis.set_minor_formatter("")
    axes.autoscale(False)
    legend(figure, loc="outside upper center")
    return figure


@styled
def accuracy_by_problem(table: pd.DataFrame) -> Figure:
    """Each learner's `accuracy` on each `dataset`, in the order given, with a row for each `panel`."""
    groups = table.groupby("panel", sort=False)
    figure, panels = panel_grid(groups.ngroups, 1, 2.45)
    for number, (axes, (name, rows)) in enumerate(zip(panels, groups, strict=True)):
        names = list(rows["dataset"].unique())
        size = float(np.clip(28 / np.sqrt(len(names)), 2.2, 5.5))
        for position, (learner, own) in enumerate(rows.groupby("learner", sort=False)):
            places = own["dataset"].map(names.index)
            axes.plot(places, 100 * own["accuracy"], label=learner, **series(position, size))
        if len(names) * PAGE_WIDTH <= _MOST_NAMES * page_width() and not name.startswith("Landscape"):
            look = _UPRIGHT if len(names) > 25 * page_width() / PAGE_WIDTH else _SLANTED
            axes.set_xticks(range(len(names)), [label[:_NAME_LETTERS] for label in names], **look)
            axes.grid(axis="x", color="0.9", linewidth=0.4)
        axes.set(ylabel="Test accuracy (%)", xlabel="Data set", axisbelow=True)
        axes.margins(x=0.015)
        title(axes, number, name)
    legend(figure, *panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    return figure


@styled
def pair_differences(table: pd.DataFrame) -> Figure:
    """Boxes of the `difference` in accuracy between two learners, green where it is `significant`."""
    groups = table.groupby("panel", sort=False)
    figure, panels = panel_grid(groups.ngroups, 3, 2.7, sharey=True)
    fills = {True: COLOURS[2], False: "white"}
    for number, (axes, (name, rows)) in enumerate(zip(panels, groups, strict=True)):
        pairs = rows.groupby(["learner", "other"], sort=False)
        axes.axhline(0, color="0.6", linewidth=0.6, zorder=0)
        for position, (_, pair) in enumerate(pairs):
            axes.boxplot(
                100 * pair["difference"],
                positions=[position],
                widths=0.55,
                patch_artist=True,
                boxprops={"facecolor": fills[bool(pair["significant"].iloc[0])]},
                flierprops={"markersize": 2.5, "markeredgewidth": 0.5},
            )
        labels = [f"{wrapped(learner, 9)} −\n{wrapped(other, 9)}" for (learner, other), _ in pairs]
        axes.set_xticks(range(len(labels)), labels)
        axes.set_xlabel("Pair of learners")
        title(axes, number, name if narrow() else wrapped(name, 32))
    label_edges(panels, y="Difference in accuracy (points)")
    keys = [
        Patch(facecolor=fills[significant], edgecolor="black", linewidth=0.6, label=label)
        for significant, label in ((True, "The ranks differ significantly"), (False, "They do not"))
    ]
    legend(figure, handles=keys, ncols=2)
    return figure
