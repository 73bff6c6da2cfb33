"""A submission's accuracy over the landscape."""

from math import ceil

import pandas as pd
from matplotlib.figure import Figure

from datascape.plots.maps import axis_labels, colour_bar, frame, score_scale, scored_dots, split_grid
from datascape.plots.panels import label_edges, panel_grid, title, wrapped
from datascape.plots.style import styled


@styled
def submission_maps(table: pd.DataFrame) -> Figure:
    """A map of `score` for each `panel`. A set without one is a cross, and its panel then has no mean."""
    grid, sets = split_grid(table)
    groups, scale = sets.groupby("panel", sort=False), score_scale(grid)
    height = min(2.45, 9 / ceil(groups.ngroups / 3))
    figure, panels = panel_grid(groups.ngroups, 3, height, sharex=True, sharey=True)
    for position, (axes, (name, rows)) in enumerate(zip(panels, groups, strict=True)):
        scored, missing = rows[rows["score"].notna()], rows[rows["score"].isna()]
        frame(axes, grid)
        scored_dots(axes, scored, scale, len(rows))
        result = f"{len(rows)} sets, mean {scored['score'].mean():.3f}"
        if len(missing):
            axes.scatter(missing["pc1"], missing["pc2"], s=8, marker="x", color="0.35", linewidths=0.5)
            result = f"{len(missing)} of {len(rows)} not scored (×)"
        title(axes, position, f"{wrapped(str(name), 26)}\n{result}")
    label_edges(panels, 3, *axis_labels(grid))
    colour_bar(figure, panels, scale, sets["score"], "Accuracy on the reserved part", aspect=22, pad=0.015)
    return figure
