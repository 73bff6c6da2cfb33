"""The figures of a data set's profile. Each fits a journal's column, and so a phone."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from datascape._utils.streams import stream
from datascape.evaluation.race import Race
from datascape.plots.panels import new_figure
from datascape.plots.placement import key_below, shortened
from datascape.plots.style import COLOURS, COLUMN_WIDTH, styled

_MOST_COLUMNS = 10
_PLAIN, _STRESSED = COLOURS[:2]


def _rows(names: pd.Index, label: str) -> tuple[Figure, Axes]:
    """A line for each name, from the top down."""
    figure = new_figure(COLUMN_WIDTH, 0.55 + 0.16 * max(len(names), 3))
    axes, ticks = figure.subplots(), [shortened(name, 22) for name in names]
    axes.set(yticks=range(len(ticks)), yticklabels=ticks, ylim=(len(ticks) - 0.4, -0.6))
    axes.set_xlabel(label, loc="right")
    axes.tick_params(axis="y", length=0)
    axes.locator_params("x", nbins=5)
    return figure, axes


@styled
def single_columns(skills: pd.Series, strong: float) -> Figure:
    skills = skills.head(_MOST_COLUMNS).clip(lower=0)
    figure, axes = _rows(skills.index, "Skill of the column alone")
    bars = axes.barh(range(len(skills)), skills, 0.65, color=np.where(skills >= strong, _STRESSED, _PLAIN))
    axes.bar_label(bars, fmt="%.2f", padding=2, size=7)
    axes.set(xlim=(0, 1), xticks=np.linspace(0, 1, 5))
    return figure


@styled
def intervals(table: pd.DataFrame, label: str, chance: float) -> Figure:
    """Rows that start with a value and the ends of its interval. Those that are not `clear` are hollow."""
    figure, axes = _rows((table := table.head(_MOST_COLUMNS)).index, label)
    value, low, high = table.iloc[:, :3].to_numpy().T
    axes.axvline(chance, color="0.35", linewidth=0.6, linestyle="--")
    axes.hlines(range(len(table)), low, high, _PLAIN, linewidth=1)
    faces = np.where(table.get("clear", [True]), _PLAIN, "white")
    axes.scatter(value, range(len(table)), 14, faces, edgecolors=_PLAIN, linewidths=0.8, zorder=3)
    return figure


@styled
def aspects(others: pd.DataFrame, own: pd.Series) -> Figure:
    """A strip for each column. All but the last are 1 at chance, and the last is a ratio."""
    figure = new_figure(COLUMN_WIDTH, 2.3)
    panels, heights = figure.subplots(len(own)), stream(0, "jitter").uniform(-0.5, 0.5, len(others))
    for axes, (name, values) in zip(panels, others.items(), strict=True):
        axes.scatter(values, heights, 7, "0.65", linewidths=0)
        axes.plot(own[name], 0, "D", color=_STRESSED, markersize=5.5, markeredgecolor="white", mew=0.5)
        axes.set(yticks=[0], yticklabels=[name], ylim=(-1, 1))
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
    for axes in panels[:-1]:
        axes.axvline(1, color="0.35", linewidth=0.6, linestyle="--")
        axes.set_xlim(-0.03, np.nanmax([*others.max().iloc[:-1], *own.iloc[:-1], 1]) + 0.05)
    panels[-1].set(xscale="log", xlabel="Easier ←   → Harder")
    subs = (1, 3) if np.ptp(np.log10(panels[-1].get_xlim())) < 3 else (1,)
    panels[-1].xaxis.set(major_locator=LogLocator(subs=subs), major_formatter="{x:g}")
    panels[-1].minorticks_off()
    return figure


@styled
def learning_curve(curve: pd.Series, race: Race) -> Figure:
    figure = new_figure(COLUMN_WIDTH, 2.2)
    axes, now, rows = figure.subplots(), race.expected, list(curve.index)
    axes.axhline(race.majority, color="0.35", linewidth=0.6, linestyle="--", label="Majority rule")
    axes.plot(rows, curve, "o-", color=_STRESSED, markersize=3.5, linewidth=1, label=race.learner)
    axes.vlines(rows[-1], now.low, now.high, _STRESSED, linewidth=1)
    axes.axhspan(now.low, 1, color="0.93", linewidth=0, zorder=0, label="Best possible")
    axes.set(xscale="log", xlabel="Training rows", ylabel=race.metric.replace("_", " ").capitalize())
    ticks = rows[:: -1 if len(rows) < 6 else -2]
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.minorticks_off()
    key_below(figure, 3)
    return figure
