"""How the measures of the PSP sets change as the window widens."""

from math import ceil, floor, log10

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from datascape.measures.registry import MEASURES
from datascape.plots.panels import MARKERS, legend, panel_grid
from datascape.plots.style import COLOURS, styled

_COLUMNS = 5


@styled
def measures_by_window(table: pd.DataFrame) -> Figure:
    """A panel for each measure, and a line for each representation, number of classes and discretisation."""
    measures = [column for column in table if column in MEASURES]
    table = table.assign(discretisation=table["discretisation"].astype(object).fillna(""))
    counts = sorted(table["classes"].unique())
    series = table.sort_values("window").groupby(["representation", "classes", "discretisation"])
    figure, panels = panel_grid(len(measures), _COLUMNS, 1.8)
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
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        if measure == "T2":
            axes.set_yscale("log")
            low, high = table[measure].min() / 1.2, table[measure].max() * 1.2
            axes.set_ylim(10 ** floor(log10(low)), 10 ** ceil(log10(high)))
            axes.yaxis.set_minor_locator(NullLocator())
        else:
            # From zero, or a difference in the fourth decimal would look like a trend.
            top = table[measure].max()
            top = top if top > 0 else 1
            axes.set_ylim(-0.04 * top, 1.06 * top)
            axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter("{x:g}")
    figure.supxlabel("Window: residues on each side")
    figure.supylabel("Value of the measure")
    legend(
        figure, *panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4, handlelength=3
    )
    return figure
