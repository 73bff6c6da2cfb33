"""A leaderboard: each learner's Elo, and what its score costs in time."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from datascape.learners.registry import TUNED
from datascape.plots.panels import title
from datascape.plots.placement import shortened
from datascape.plots.style import COLOURS, PAGE_WIDTH, styled


@styled
def leaderboard_panels(table: pd.DataFrame, own: str | None = None) -> Figure:
    """A learner and its tuned form share a marker, and the rows on the left are the key to the right."""
    figure = Figure(figsize=(PAGE_WIDTH, max(2.6, 0.9 + 0.135 * len(table))))
    left, right = figure.subplots(1, 2, width_ratios=(1, 1.25))
    bases = sorted({name.removesuffix(TUNED) for name in table.index if name != own})
    for place, (name, row) in enumerate(table.iterrows()):
        look: dict[str, Any] = {"marker": "*", "color": "black", "markersize": 9, "zorder": 3}
        if name != own:
            at = bases.index(base := name.removesuffix(TUNED))
            look = {"marker": "osD^v"[at % 5], "color": COLOURS[at % 6], "markersize": 4.5}
            look["markerfacecolor"] = "white" if name == base else look["color"]
            if name != base and base in table.index and base != own:
                pair = table.loc[[base, name]]
                right.plot(pair["seconds"], pair["improvability"], color=look["color"], lw=0.6, zorder=1)
        left.hlines(place, row["elo_low"], row["elo_high"], color=look["color"], linewidth=1)
        left.plot(row["elo"], place, **look)
        right.plot(row["seconds"], row["improvability"], **look)
    left.set_yticks(range(len(table)), [shortened(name, 24) for name in table.index])
    left.set(ylim=(len(table) - 0.5, -0.5), xlabel="Elo, with 95% intervals")
    left.grid(axis="y", color="0.92", linewidth=0.5)
    left.set_axisbelow(True)
    title(left, 0, "Ratings")
    right.set(xscale="log", xlabel="Seconds a fit (median)", ylabel="Improvability (lower is better)")
    right.xaxis.set_major_formatter("{x:g}")
    right.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:g}%"))
    title(right, 1, "Score against time")
    return figure
