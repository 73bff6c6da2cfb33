"""Maps of the landscape on its first two principal components.

In their tables, rows whose `panel` is "grid" give the frame.
"""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from datascape.plots.panels import (
    colour_bar,
    label_edges,
    legend_at,
    letter,
    new_figure,
    panel_grid,
    title,
    wrapped,
)
from datascape.plots.style import COLOURS, PAGE_WIDTH, page_width, styled

# Its lightness rises steadily, so the order of scores survives in grey.
_SCORE_COLOURS = "viridis"
_SEED, _REST = "#08306B", "0.8"
_DENSE = 1000


def split_grid(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    edges = table["pc1_variance"].notna()
    return table[edges], table[~edges]


def axis_labels(grid: pd.DataFrame) -> tuple[str, str]:
    first, second = (f"PC{n} ({grid[f'pc{n}_variance'].iloc[0]:.1%} of variance)" for n in (1, 2))
    return first, second


def _label_figure(figure: Figure, grid: pd.DataFrame) -> None:
    first, second = axis_labels(grid)
    figure.supxlabel(first)
    figure.supylabel(second)


def frame(axes: Axes, grid: pd.DataFrame, *shown: pd.DataFrame, ticks: int = 6) -> None:
    """The sampling grid, whose edges are the landscape's extremes, with room for the points `shown`."""
    xs, ys = grid["pc1"].to_numpy(), grid["pc2"].to_numpy()
    look: dict[str, Any] = {"colors": "0.87", "linewidths": 0.4, "zorder": 0}
    axes.vlines(xs, ys[0], ys[-1], **look)
    axes.hlines(ys, xs[0], xs[-1], **look)
    for name, set_limits in (("pc1", axes.set_xlim), ("pc2", axes.set_ylim)):
        values = np.concatenate([table[name].to_numpy(float) for table in (grid, *shown)])
        pad = 0.04 * np.ptp(values) or 1
        set_limits(values.min() - pad, values.max() + pad)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))


def _dots(axes: Axes, dots: pd.DataFrame, colour: str, crowd: int) -> None:
    """Dots as small and faint as a map of `crowd` sets needs. Sets on one spot add up."""
    size = float(np.clip(160 / np.sqrt(crowd), 1.2, 10))
    opacity = float(np.clip(40 / np.sqrt(crowd), 0.3, 0.9))
    colours = np.tile(to_rgba(colour), (len(dots), 1))
    colours[:, 3] = 1 - (1 - opacity) ** dots["sets"].to_numpy(dtype=float)
    axes.scatter(dots["pc1"], dots["pc2"], s=size, c=colours, linewidths=0, rasterized=len(dots) > _DENSE)


def _reach(name: object, dots: pd.DataFrame, separator: str) -> str:
    sets, cells = int(dots["sets"].sum()), int(dots["cells"].iloc[0])
    return f"{name}{separator}{sets:,} set{'s' * (sets != 1)} in {cells} cell{'s' * (cells != 1)}"


@styled
def landscape_map(table: pd.DataFrame) -> Figure:
    """The landscape beside a sample of it, from rows of panel, pc1, pc2, sets and cells."""
    grid, dots = split_grid(table)
    groups = dots.groupby("panel", sort=False)
    figure, panels = panel_grid(groups.ngroups, 2, 3.2, sharex=True, sharey=True)
    for position, (axes, (name, rows)) in enumerate(zip(panels, groups, strict=True)):
        frame(axes, grid, ticks=8)
        _dots(axes, rows, COLOURS[0], rows["sets"].sum())
        title(axes, position, _reach(name, rows, ": "))
    label_edges(panels, *axis_labels(grid))
    return figure


@styled
def seed_coverage(table: pd.DataFrame) -> Figure:
    """Each seed's sets over the whole landscape in grey, from rows as for `landscape_map`."""
    grid, dots = split_grid(table)
    groups = dots.groupby("panel", sort=False)
    figure, panels = panel_grid(groups.ngroups, 3, 2.35, sharex=True, sharey=True)
    backdrop = dots[["pc1", "pc2"]].drop_duplicates()
    for position, (axes, (name, rows)) in enumerate(zip(panels, groups, strict=True)):
        frame(axes, grid)
        look: dict[str, Any] = {"markersize": 1.6, "markeredgewidth": 0, "color": _REST, "zorder": 0.5}
        axes.plot(backdrop["pc1"], backdrop["pc2"], "o", rasterized=len(backdrop) > _DENSE, **look)
        _dots(axes, rows, _SEED, dots["sets"].sum())
        title(axes, position, _reach(name, rows, "\n"))
        axes.tick_params(labelbottom=True)
    _label_figure(figure, grid)
    if len(panels) > 3 and len(panels) % 3:
        keys = [Line2D([], [], ls="", marker="o", markersize=4, color=colour) for colour in (_SEED, _REST)]
        names = ["Sets from the seed", "The rest of the landscape"]
        legend_at(figure, (0.85, 0.6 / ceil(len(panels) / 3)), keys, names)
    return figure


def _score_scale(grid: pd.DataFrame) -> ScalarMappable:
    low, high = grid["low"].iloc[0], grid["high"].iloc[0]
    low, high = np.floor(low * 20) / 20, np.ceil(high * 20) / 20
    return ScalarMappable(Normalize(low if low < high else high - 0.05, high), _SCORE_COLOURS)


def _scored_dots(axes: Axes, rows: pd.DataFrame, scale: ScalarMappable, crowd: float) -> None:
    """Dots of one size in all panels, which hold `crowd` sets on average."""
    dense = crowd > _DENSE
    axes.scatter(
        rows["pc1"],
        rows["pc2"],
        c=scale.to_rgba(rows["score"].to_numpy(dtype=float)),
        s=float(np.clip(140 / np.sqrt(crowd), 1.5, 16)),
        edgecolors="0.2",
        linewidths=0 if dense else 0.25 if crowd < 200 else 0.1,
        rasterized=dense,
    )


def _colour_bar(figure: Figure, scale: ScalarMappable, scores: pd.Series, **place: Any) -> None:
    below, above = bool(scores.min() < scale.norm.vmin), bool(scores.max() > scale.norm.vmax)
    extend = (("neither", "max"), ("min", "both"))[below][above]
    colour_bar(figure, scale, extend=extend, ticks=MaxNLocator(6, steps=[1, 2, 5, 10]), **place)


def _mean(rows: pd.DataFrame) -> str:
    return f"mean {rows['score'].mean():.3f}" if len(rows) else "no scores"


@styled
def score_maps(table: pd.DataFrame) -> Figure:
    """A row of maps for each `panel` and a column for each learner, coloured by `score`."""
    grid, sets = split_grid(table)
    seeds, learners = sets["panel"].unique(), sets["learner"].unique()
    scale = _score_scale(grid)
    width = max(min(PAGE_WIDTH, 1.2 + 2.1 * len(learners)), 1.4 * len(learners))
    figure = new_figure(width, 1.0 + 1.5 * len(seeds))
    panels = figure.subplots(len(seeds), len(learners), squeeze=False, sharex=True, sharey=True)
    for row, seed in enumerate(seeds):
        family = sets[sets["panel"] == seed]
        for column, learner in enumerate(learners):
            axes, scored = panels[row, column], family[family["learner"] == learner]
            frame(axes, grid)
            _scored_dots(axes, scored, scale, len(sets) / panels.size)
            name = wrapped(learner, 16)
            roomy = page_width() / len(learners) > 2 and max(map(len, learners)) <= 12
            axes.set_title(
                f"({letter(row)}{column + 1}) {name}{', ' if roomy else chr(10)}{_mean(scored)}", loc="left"
            )
        panels[row, 0].set_ylabel(seed, weight="bold")
    _label_figure(figure, grid)
    figure.align_ylabels(panels[:, 0])
    place = {"location": "top", "shrink": 0.6, "aspect": 40, "pad": 0.08 / len(seeds)}
    _colour_bar(figure, scale, sets["score"], ax=panels, label=grid["metric"].iloc[0], **place)
    return figure


def _map_row(table: pd.DataFrame, label: str) -> Figure:
    """A map of `score` for each `panel`. A set without one is a cross, and its panel then has no mean."""
    grid, sets = split_grid(table)
    groups, scale = sets.groupby("panel", sort=False), _score_scale(grid)
    height = min(2.45, 9 / ceil(groups.ngroups / 3))
    figure, panels = panel_grid(groups.ngroups, 3, height, sharex=True, sharey=True)
    for position, (axes, (panel, rows)) in enumerate(zip(panels, groups, strict=True)):
        missing, result = rows[rows["score"].isna()], f"{len(rows)} sets, {_mean(rows)}"
        frame(axes, grid)
        _scored_dots(axes, rows.dropna(subset="score"), scale, len(sets) / len(panels))
        if len(missing):
            axes.scatter(missing["pc1"], missing["pc2"], s=8, marker="x", color="0.35", linewidths=0.5)
            result = f"{len(missing)} of {len(rows)} not scored (×)"
        title(axes, position, f"{wrapped(str(panel), 26)}\n{result}")
    label_edges(panels, *axis_labels(grid))
    _colour_bar(figure, scale, sets["score"], ax=panels, label=label, aspect=22, pad=0.015)
    return figure


@styled
def collection_maps(table: pd.DataFrame) -> Figure:
    """One learner's scores on each collection."""
    return _map_row(table, f"{table['metric'].iloc[0]} of {table['learner'].iloc[-1]}")


@styled
def submission_maps(table: pd.DataFrame) -> Figure:
    return _map_row(table, "Accuracy on the reserved part")
