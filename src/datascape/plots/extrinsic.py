"""Real problems by what can be counted in them, and their place among artificial ones."""

from math import ceil, floor, log10
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, NullFormatter

from datascape.plots.panels import label_edges, legend, panel_grid, title
from datascape.plots.style import COLOURS, styled

# A column's title, its axis label, and for a percentage its greatest value.
_CHARACTERISTICS = {
    "rows": ("Size", "Instances", None),
    "attributes": ("Dimension", "Attributes", None),
    "minority_percent": ("Balance", "Instances of the smaller class (%)", 50),
    "integer_percent": ("Integers", "Integer attributes (%)", 100),
    "nominal_percent": ("Categories", "Nominal attributes (%)", 100),
    "missing_rows_percent": ("Gaps", "Instances with a missing value (%)", 100),
}
_DARK = "#08306B"
_COLLECTIONS: dict[str, dict[str, Any]] = {
    "Landscape": {"marker": "o", "s": 4, "color": "0.72", "linewidths": 0, "rasterized": True},
    "Checkerboard": {"marker": "s", "s": 11, "facecolors": "none", "edgecolors": COLOURS[1], "lw": 0.7},
    "UCI": {"marker": "^", "s": 18, "color": _DARK, "edgecolors": "white", "linewidths": 0.3},
}


def _decades(axes: Axes, counts: pd.Series) -> tuple[int, int]:
    """Give the x axis a logarithmic scale over whole powers of ten, and return the first and last."""
    first, last = floor(log10(counts.min())), ceil(log10(counts.max() + 1))
    axes.set(xscale="log", xlim=(10**first / 1.15, 10**last * 1.15))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(NullFormatter())
    return first, last


@styled
def characteristic_histograms(table: pd.DataFrame) -> Figure:
    """How many data sets have each size, balance, kind of attribute and share of gaps."""
    figure, panels = panel_grid(len(_CHARACTERISTICS), 3, 1.95)
    for position, (column, (name, label, most)) in enumerate(_CHARACTERISTICS.items()):
        axes, values = panels[position], table[column]
        if most is None:
            first, last = _decades(axes, values)
            edges = np.logspace(first, last, 4 * (last - first) + 1)
        else:
            edges = np.linspace(0, most, 11)
        axes.hist(values, list(edges), color=COLOURS[0], edgecolor="white", linewidth=0.5)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        axes.set_xlabel(label)
        title(axes, position, f"{name}: median {values.median():,.0f}{'%' if most else ''}")
    label_edges(panels, y="Data sets")
    return figure


@styled
def real_and_artificial(table: pd.DataFrame) -> Figure:
    """Each `collection` on pc1 and pc2, and the real problems on N1 and N2."""
    figure, (components, plane) = panel_grid(2, 2, 3.4)
    for name, look in _COLLECTIONS.items():
        placed = table[table["collection"] == name].dropna(subset="pc1")
        kind = "Real" if name == "UCI" else "Artificial"
        components.scatter(placed["pc1"], placed["pc2"], label=f"{kind}: {name} ({len(placed):,})", **look)
    real = table[table["collection"] == "UCI"]
    x, y = (f"PC{n} ({real[f'pc{n}_share'].max():.1%} of the landscape's variance)" for n in (1, 2))
    components.set(xlabel=x, ylabel=y)
    title(components, 0, "Real and artificial problems")
    plane.scatter(real["N1"], real["N2"], **_COLLECTIONS["UCI"])
    plane.update_datalim([(0, 0), (1, 1)])
    plane.set(xlabel="N1", ylabel="N2")
    title(plane, 1, "Real problems")
    legend(figure, ncols=3, handletextpad=0.1, markerscale=1.3)
    return figure


@styled
def accuracy_by_size(table: pd.DataFrame) -> Figure:
    """Each learner's accuracy on each data set, and their mean, against its attributes and rows."""
    figure, panels = panel_grid(2, 2, 3.0, sharey=True)
    table = table.assign(accuracy=100 * table["accuracy"])
    means = table.groupby("dataset")[["attributes", "rows", "accuracy"]].mean()
    for position, (column, label) in enumerate((("attributes", "Attributes"), ("rows", "Instances"))):
        axes = panels[position]
        _decades(axes, table[column])
        axes.scatter(table[column], table["accuracy"], s=7, color="0.65", marker="_", linewidths=0.7)
        axes.scatter(means[column], means["accuracy"], s=13, color=_DARK, edgecolors="white", linewidths=0.3)
        ranks = means[[column, "accuracy"]].rank()
        defined = len(ranks) > 2 and ranks.nunique().min() > 1
        strength = (
            f"{ranks[column].corr(ranks['accuracy']):.2f}".replace("-", "−") if defined else "undefined"
        )
        title(axes, position, f"Rank correlation with the mean: {strength}")
        axes.set_xlabel(label)
    label_edges(panels, y="Accuracy (%)")
    names = ["One learner", f"Mean of the {table['learner'].nunique()} learners on a data set"]
    legend(figure, panels[0].collections, names, ncols=2, handletextpad=0.1)
    return figure
