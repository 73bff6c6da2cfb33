"""How the measures of the PSP sets change as the window widens."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from datascape.measures.registry import MEASURES
from datascape.plots.panels import MARKERS, label_edges, panel_grid
from datascape.plots.style import COLOURS, styled

_COLUMNS = 4


@styled
def measures_by_window(table: pd.DataFrame) -> Figure:
    """A panel for each measure, and a line for each representation, number of classes and discretisation."""
    measures = [column for column in table if column in MEASURES]
    table = table.assign(discretisation=table["discretisation"].astype("str").fillna(""))
    counts = sorted(table["classes"].unique())
    series = table.sort_values("window").groupby(["representation", "classes", "discretisation"])
    figure, panels = panel_grid(len(measures), _COLUMNS, 1.55)
    for (representation, classes, discretisation), sets in series:
        place, profile, open_ = counts.index(classes), representation != "AA", discretisation == "UL"
        colour = "black" if profile else COLOURS[place % 6]
        for axes, measure in zip(panels, measures, strict=True):
            axes.plot(
                sets["window"],
                sets[measure],
                color=colour,
                linestyle=":" if profile else "--" if open_ else "-",
                linewidth=0.8,
                marker="x" if profile else MARKERS[place % len(MARKERS)],
                markersize=3.8 if profile else 3,
                markeredgewidth=0.7,
                markerfacecolor="none" if open_ else colour,
                label=f"{representation}, {classes} {discretisation} classes".replace("  ", " "),
            )
    first, last = table["window"].min(), table["window"].max()
    for axes, measure in zip(panels, measures, strict=True):
        axes.set_title(measure, weight="bold")
        axes.set_xlim(first - 0.5, last + 0.5)
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
        if measure == "T2":
            axes.set_yscale("log")
        else:
            # From zero, or a difference in the fourth decimal would look like a trend.
            top = table[measure].max()
            top = top if top > 0 else 1
            axes.set_ylim(-0.04 * top, 1.06 * top)
            axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    label_edges(panels, _COLUMNS, "Residues on each side", "Value of the measure")
    # The last row has two places to spare.
    figure.legend(
        *panels[0].get_legend_handles_labels(),
        loc="center",
        bbox_to_anchor=(0.77, 0.11),
        ncols=2,
        handlelength=3,
    )
    return figure
