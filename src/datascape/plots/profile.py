"""The complexity profile: the measures of one or more data sets, as they are or with their intervals."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from datascape.measures.registry import CREDITS, FAMILIES, Measure
from datascape.plots.style import COLOURS, PAGE_WIDTH, styled

# With more data sets than markers, the figure shows their spread and names none.
_MARKERS = "osD^vPX"
_LINEAR_BELOW = 0.01
_COLUMNS = 4


@styled
def profile(table: pd.DataFrame, family: str = "thesis") -> Figure:
    """Draw a table with a row for each problem: its measures, named by the table's other columns."""
    known = FAMILIES[family]
    measures = [column for column in table.columns if column in known]
    names = [_shortened(": ".join(map(str, parts))) for parts in table.drop(columns=measures).to_numpy()]
    shares = [name for name in measures if known[name].bounds[1] == 1]
    groups = [group for group in (shares, [name for name in measures if name not in shares]) if group]
    named = len(table) <= len(_MARKERS)
    row_height = 0.17 + 0.025 * min(len(table), len(_MARKERS))
    figure = Figure(figsize=(PAGE_WIDTH, row_height * len(measures) + 0.45 * len(groups) + 0.55))
    panels = figure.subplots(len(groups), squeeze=False, height_ratios=[len(group) for group in groups])[:, 0]
    for axes, group in zip(panels, groups, strict=True):
        values = table[group].to_numpy(float)
        _frame(axes, {name: known[name] for name in group}, values, bounded=group is shares)
        if named:
            _series(axes, values)
        else:
            _spread(axes, values)
        for row in np.flatnonzero(np.isnan(values).all(axis=0)).tolist():
            axes.text(0.03, row, "undefined", va="center", color="0.4", transform=axes.get_yaxis_transform())
    # Labels are passed outright, since matplotlib hides those that start with an underscore.
    labels = names if named else [f"each of {len(table)} problems", "median"]
    columns = 2 if max(map(len, labels)) > 20 else 4
    figure.legend(panels[0].lines, labels, loc="outside upper right", ncols=columns)
    figure.supxlabel(f"These are {CREDITS[family]}.", x=0.01, ha="left", size=7, color="0.3")
    return figure


def _shortened(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= 50 else f"{name[:20]}…{name[-29:]}"


def _frame(axes: Axes, measures: dict[str, Measure], values: np.ndarray, bounded: bool) -> None:
    rows = np.arange(len(measures))
    axes.set_yticks(rows, [f"{measures[name].meaning}   {name}" for name in measures])
    axes.set_ylim(len(measures) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines.left.set_visible(False)
    for row, name in enumerate(measures):
        if row % 2 == 0:
            axes.axhspan(row - 0.5, row + 0.5, color="0.95", linewidth=0, zorder=0)
        direction = "harder →" if measures[name].harder == "high" else "← harder"
        axes.text(
            1.01, row, direction, va="center", size=7, color="0.3", transform=axes.get_yaxis_transform()
        )
    axes.grid(axis="x", color="0.85", linewidth=0.4)
    axes.set_axisbelow(True)
    if bounded:
        axes.set(xlim=(-0.025, 1.025), xlabel="Value")
        return
    axes.set_xscale("symlog", linthresh=_LINEAR_BELOW, linscale=0.5)
    axes.xaxis.set_major_formatter("{x:g}")
    top = 2 * values[np.isfinite(values)].max(initial=1)
    axes.set(xlim=(-_LINEAR_BELOW / 5, top), xlabel=f"Value (logarithmic above {_LINEAR_BELOW})")


def _series(axes: Axes, values: np.ndarray) -> None:
    rows = np.arange(values.shape[1])
    shifts = (np.arange(len(values)) - (len(values) - 1) / 2) * 0.7 / len(values)
    for series, shift, marker, colour in zip(values, shifts, _MARKERS, COLOURS, strict=False):
        axes.plot(series, rows + shift, marker, color=colour, markersize=4, markeredgewidth=0)
    if len(values) > 1:
        return
    for row in np.flatnonzero(np.isfinite(values[0])):
        value = values[0, row]
        side = -1 if axes.transLimits.transform(axes.transScale.transform((value, row)))[0] > 0.8 else 1
        axes.annotate(
            f"{value:.3g}" if value < 1000 else f"{value:,.0f}",
            (value, row),
            xytext=(5 * side, 0),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="center_baseline",
            size=7,
        )


def _spread(axes: Axes, values: np.ndarray) -> None:
    rows = np.arange(values.shape[1])
    heights = rows + np.linspace(-0.3, 0.3, len(values))[:, None]
    axes.plot(
        values.ravel(), heights.ravel(), "o", color=COLOURS[0], markersize=2.5, alpha=0.55, markeredgewidth=0
    )
    axes.plot(pd.DataFrame(values).median(), rows, "|", color=COLOURS[1], markersize=14, markeredgewidth=1.5)


@styled
def error_bars(table: pd.DataFrame, family: str) -> Figure:
    """Draw a table of `dataset`, perhaps `class`, `measure`, `value`, `low` and `high`, a panel a measure."""
    labels = table.filter(["dataset", "class"]).agg(": ".join, axis=1)
    places, names = pd.factorize(labels)
    measures = table.assign(place=places).groupby("measure", sort=False)
    columns = min(len(measures), _COLUMNS)
    rows = -(-len(measures) // columns)
    figure = Figure(figsize=(PAGE_WIDTH, rows * (0.55 + 0.15 * len(names)) + 0.4))
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, (name, own) in zip(panels, measures, strict=False):
        axes.hlines(own["place"], own["low"], own["high"], color=COLOURS[0], linewidth=1.2)
        fills = np.where(own["low"].isna(), "white", COLOURS[0])
        axes.scatter(own["value"], own["place"], 14, fills, edgecolors=COLOURS[0], linewidths=0.8, zorder=3)
        axes.set_title(f"{name}, harder if {FAMILIES[family][name].harder}")
        axes.locator_params(axis="x", nbins=3)
        axes.update_datalim([(0, 0)])  # or a trifling difference would fill the panel
        axes.margins(x=0.06)
        axes.tick_params(axis="y", length=0)
    for axes in panels[len(measures) :]:
        axes.remove()
    panels[0].set_yticks(range(len(names)), list(map(_shortened, names)))
    panels[0].set_ylim(len(names) - 0.4, -0.6)
    note = f"These are {CREDITS[family]}, with 95% intervals. An open circle has none."
    figure.supxlabel(note, x=0.01, ha="left", size=7, color="0.3")
    return figure
