"""One learner's lead over a rival: on the map, and against the meta-features of the problems."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from datascape.measures.registry import THESIS_MEASURES
from datascape.plots.names import META_FEATURE_TITLES
from datascape.plots.panels import title
from datascape.plots.placement import backdrop, key_below, open_map, shortened
from datascape.plots.style import COLOURS, PAGE_WIDTH, styled

_COUNTS = ("rows", "attributes", "imbalance")
# By the sign of the lead. The shapes tell them apart in grey too.
_LOOKS: dict[int, dict[str, Any]] = {
    1: {"marker": "^", "facecolors": COLOURS[0], "edgecolors": "white", "linewidths": 0.3},
    0: {"marker": "o", "facecolors": "none", "edgecolors": "0.3", "linewidths": 0.6},
    -1: {"marker": "v", "facecolors": COLOURS[3], "edgecolors": "white", "linewidths": 0.3},
}


def _against(axes: Axes, problems: pd.DataFrame, feature: str) -> None:
    axes.axhline(0, color="0.6", linewidth=0.6, zorder=0)
    for sign, rows in problems.groupby(np.sign(problems["lead"])):
        axes.scatter(rows[feature], rows["lead"], s=20, **_LOOKS[int(sign)])
    values = problems[feature].replace(np.inf, np.nan)
    if values.min() > 0 and values.max() > 12 * values.min():
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(numticks=5))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel(META_FEATURE_TITLES.get(feature, feature))


@styled
def lead_panels(
    grid: pd.DataFrame,
    landscape: pd.DataFrame,
    problems: pd.DataFrame,
    trends: pd.Series,
    name: str,
    rival: str,
    metric: str,
) -> Figure:
    """`problems` has pc1, pc2, the meta-features and the `lead`; `trends` has Spearman's ρ for some."""
    figure = Figure(figsize=(PAGE_WIDTH, 3.7))
    panels = figure.subplot_mosaic("mab;mcd", width_ratios=(2.1, 1, 1))
    open_map(panels["m"], grid, problems)
    backdrop(panels["m"], landscape)
    size = problems["lead"].abs() / (problems["lead"].abs().max() or 1)
    ahead = {1: f"{shortened(name, 22)} leads", 0: "A tie", -1: f"{shortened(rival, 22)} leads"}
    for sign, label in ahead.items():
        if len(rows := problems[np.sign(problems["lead"]) == sign]):
            panels["m"].scatter(rows["pc1"], rows["pc2"], s=24 + 70 * size[rows.index], **_LOOKS[sign])
            panels["m"].scatter([], [], s=24, label=f"{label} ({len(rows)})", **_LOOKS[sign])
    title(panels["m"], 0, "The wider the lead, the larger the marker")
    strongest = trends.filter(THESIS_MEASURES).abs().nlargest(1).index
    for position, (key, feature) in enumerate(
        zip("abcd", [next(iter(strongest), "N1"), *_COUNTS], strict=True), 1
    ):
        _against(panels[key], problems, feature)
        title(
            panels[key], position, f"ρ = {trends[feature]:.2f}".replace("-", "−") if feature in trends else ""
        )
        panels[key].sharey(panels["a"])
        panels[key].tick_params(labelleft=key in "ac")
    for key in "ac":
        panels[key].set_ylabel(f"Lead in {shortened(metric.replace('_', ' '), 20)}")
    key_below(figure, 4)
    return figure
