"""Where, along the measures, learners differ and which is best."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from datascape.measures.registry import MEASURES
from datascape.plots.distributions import LOGARITHMIC
from datascape.plots.panels import legend_at, panel_grid, series, title
from datascape.plots.style import COLOURS, styled
from datascape.plots.tree import tree_panels

_LINES = ("-", (0, (4, 1.2)), (0, (1, 1)))


@styled
def rank_differences(table: pd.DataFrame) -> Figure:
    """For each measure, the `difference` in mean rank of each pair of learners over the first `sets`."""
    measures = table.groupby("measure", sort=False)
    figure, panels = panel_grid(measures.ngroups, 4, 1.45, sharex=True, sharey=True)
    for axes, (measure, rows) in zip(panels, measures, strict=True):
        for position, ((learner, other), pair) in enumerate(rows.groupby(["learner", "other"], sort=False)):
            label, colour = f"{learner} and {other}", COLOURS[position]
            axes.plot(pair["sets"], pair["difference"], label=label, c=colour, ls=_LINES[position], lw=1.1)
        label = "Below Nemenyi's critical difference"
        axes.fill_between(pair["sets"], pair["critical"], color="0.9", linewidth=0, label=label)
        axes.set_title(measure, weight="bold", pad=2)
        axes.set(ylim=(0, 2.05), xlim=(0, table["sets"].max()), yticks=[0, 1, 2])
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    start = "lowest" if table["increasing"].iloc[0] else "highest"
    figure.supxlabel(f"Number of problems, from the {start} value of the measure on")
    figure.supylabel("Absolute difference in mean rank")
    legend_at(figure, (0.77, 0.15), *panels[0].get_legend_handles_labels())
    return figure


@styled
def best_learners(table: pd.DataFrame) -> Figure:
    """The problems on planes of two measures, each with the marker (`series`) of its best `learner`."""
    measures = [column for column in table if column in MEASURES]
    planes = list(zip(measures[::2], measures[1::2], strict=True))
    figure, panels = panel_grid(len(planes), 3, 2.1)
    size = 4.2 if len(table) < 100 else 3
    tied = table[table["series"].isna()]
    for number, (axes, (x, y)) in enumerate(zip(panels, planes, strict=True)):
        for position, rows in table.groupby("series"):
            label = f"{rows['learner'].iloc[0]} is best ({len(rows)})"
            axes.plot(rows[x], rows[y], label=label, **series(int(position), size))
        if len(tied):
            label = f"A tie ({len(tied)})"
            axes.plot(tied[x], tied[y], "x", label=label, c="0.55", markersize=size * 0.8, mew=0.6, zorder=1)
        if x in LOGARITHMIC:
            axes.set_xscale("symlog", linthresh=LOGARITHMIC[x], linscale=0.5)
            axes.xaxis.set_major_formatter("{x:g}")
            axes.locator_params("x", numticks=6)
        axes.set(xlabel=x, ylabel=y)
        title(axes, number, f"{x} and {y}")
    legend_at(figure, (0.53, 0.19), *panels[0].get_legend_handles_labels())
    return figure


def domain_trees(table: pd.DataFrame) -> Figure:
    """Trees whose leaves take the colour of their `learner`, or grey."""
    colours = dict.fromkeys(table["class"].dropna(), "0.5")
    return tree_panels(table, colours | {table["learner"].iloc[0]: COLOURS[table["series"].iloc[0]]})
