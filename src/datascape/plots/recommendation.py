"""A data set among its nearest known problems, and how the learners do on those."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datascape.plots.panels import title
from datascape.plots.placement import backdrop, key_below, open_map, points, shortened
from datascape.plots.style import COLOURS, PAGE_WIDTH, styled


@styled
def recommendation_map(
    grid: pd.DataFrame,
    landscape: pd.DataFrame,
    problem: pd.Series,
    neighbours: pd.DataFrame,
    regret: pd.DataFrame,
    metric: str,
    verdict: str,
) -> Figure:
    """`problem` and `neighbours` have pc1 and pc2. `regret` is neighbours × learners, the best first."""
    figure = Figure(figsize=(PAGE_WIDTH, 3.6))
    figure.suptitle(verdict, size=8, wrap=True)
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    own = problem[["pc1", "pc2"]].astype(float).to_frame().T
    open_map(left, grid, own, neighbours)
    backdrop(left, landscape)
    points(left, own, shortened(problem.name, 30), "D", COLOURS[1], 24, edgecolors="black", zorder=3)
    points(left, neighbours, "A nearest known problem", "o", COLOURS[0], 14, facecolors="none")
    title(left, 0, "The data set and its neighbours")

    rows = np.arange(regret.shape[1])
    right.barh(rows, regret.mean(), height=0.6, color="0.7", label="Their mean")
    spread = rows + np.linspace(-0.2, 0.2, len(regret))[:, None]
    right.scatter(
        regret, spread, s=10, facecolors="none", edgecolors=COLOURS[0], linewidths=0.6, clip_on=False
    )
    right.set_yticks(rows, regret.columns)
    right.set(ylim=(len(rows) - 0.5, -0.5), xlabel=f"Behind the best learner in {metric.replace('_', ' ')}")
    title(right, 1, "Regret on the neighbours")
    key_below(figure, 4)
    return figure
