"""A designed problem: a draw from it, its boundaries, and how it meets the objectives."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from datascape.generation.goals import WIDE_MEASURES
from datascape.io.dataset import Dataset
from datascape.plots.panels import MARKERS, title, wrapped
from datascape.plots.style import COLOURS, PAGE_WIDTH, styled

_TRIED_ATTRIBUTES, _BINS, _MOST_POINTS = 12, 5, 1000


def _quantiles(dataset: Dataset, relevant: int) -> pd.DataFrame:
    """Ranks undo skew. Ties are spread at random, so that a category shows as a band."""
    first = dataset.X.iloc[:_MOST_POINTS, : min(max(relevant, 2), _TRIED_ATTRIBUTES)]
    numbers = first.apply(
        lambda column: column.cat.codes.replace(-1, np.nan) if column.dtype == "category" else column
    )
    return numbers.sample(frac=1, random_state=0).rank(method="first", pct=True).sort_index()


def _draw(axes: Axes, dataset: Dataset, relevant: int) -> None:
    ranks = _quantiles(dataset, relevant)
    classes, bins = dataset.y[ranks.index], np.ceil(ranks * _BINS)

    def purity(pair: tuple[str, str]) -> float:
        counts = pd.crosstab([bins[name] for name in pair], classes)
        return float(((counts**2).sum(axis=1) / counts.sum(axis=1)).sum())

    across, up = max(combinations(ranks, 2), key=purity, default=(ranks.columns[0],) * 2)
    for at, (name, rows) in enumerate(ranks.groupby(classes, observed=True)):
        look: Any = {"marker": MARKERS[at % 7], "color": COLOURS[at % len(COLOURS)], "linewidths": 0}
        axes.scatter(rows[across], rows[up], s=7, label=name if at < 10 else None, **look)
    axes.set(xlabel=f"Quantile of {across}", ylabel=f"Quantile of {up}", xlim=(0, 1), ylim=(0, 1))
    axes.legend(loc="upper left", bbox_to_anchor=(0.98, 1), handletextpad=0, borderaxespad=0, markerscale=1.6)


def _duel(axes: Axes, scores: pd.DataFrame, metric: str, levels: Mapping[str, float]) -> None:
    axes.plot([0, 1], scores.T.to_numpy(), color="0.75", linewidth=0.6, zorder=1)
    for at, (_, values) in enumerate(scores.items()):
        axes.scatter([at] * len(values), values, s=12, color="black", zorder=2, linewidths=0)
    for (name, level), style in zip(levels.items(), (":", "--"), strict=False):
        axes.axhline(level, color="0.3", linewidth=0.8, linestyle=style, label=name)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12))
    axes.set_xticks([0, 1], [wrapped(str(name)[:36], 12) for name in scores])
    label = "AUC" if metric == "auc" else metric.replace("_", " ").capitalize()
    axes.set(xlim=(-0.5, 1.5), ylabel=label, ymargin=0.12)


def _measures(axes: Axes, objectives: pd.DataFrame) -> None:
    def placed(values: pd.Series) -> pd.Series:
        return values.mask(objectives["wish"].isin(WIDE_MEASURES), np.log10(1 + values.clip(lower=0)) / 2)

    places, mean = np.arange(len(objectives)), objectives["mean"]
    axes.hlines(
        places, placed(mean - objectives["sd"]), placed(mean + objectives["sd"]), "0.5", linewidth=0.8
    )
    axes.scatter(placed(mean), places, s=9, color="black", label="Mean ± SD", zorder=3)
    axes.scatter(placed(objectives["wanted"]), places, s=60, marker="|", color=COLOURS[1], label="Wanted")
    names = [name + "*" * (name in WIDE_MEASURES) for name in objectives["wish"]]
    axes.set_yticks(places, names)
    axes.set(ylim=(len(places) - 0.5, -0.5), xlim=(-0.04, max(1.04, axes.get_xlim()[1])))
    axes.set_xlabel("Value" + "; * as log₁₀(1 + value) / 2" * any("*" in name for name in names))
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2, handletextpad=0, columnspacing=0.6)


@styled
def recipe_panels(
    dataset: Dataset,
    relevant: int,
    boundaries: pd.Series,
    objectives: pd.DataFrame,
    scores: pd.DataFrame | None,
    metric: str,
    levels: Mapping[str, float],
) -> Figure:
    """`boundaries` has the share of rows that each decides. `scores` take the place of `objectives`."""
    figure = Figure(figsize=(PAGE_WIDTH, 2.6))
    draw, parts, check = figure.subplots(1, 3, width_ratios=(1.5, 0.9, 1.1))
    _draw(draw, dataset, relevant)
    title(draw, 0, "The most telling pair of attributes")
    parts.barh([name.capitalize() for name in boundaries.index], boundaries, 0.6, color="0.45")
    parts.set(
        xlabel="Rows that it decides",
        ylim=(len(boundaries) - 0.5, -0.5),
        xlim=(0, max([0.05, *boundaries * 1.05])),
    )
    parts.xaxis.set_major_formatter(PercentFormatter(1))
    title(parts, 1, "Boundaries")
    if scores is None:
        _measures(check, objectives)
    else:
        _duel(check, scores, metric, levels)
    title(check, 2, "Fresh draws")
    return figure
