"""The domains of competence on the atlas, and the test of whether they carry over."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from sklearn.decomposition import PCA

from datascape.plots.panels import title
from datascape.plots.style import COLOURS, PAGE_WIDTH, styled


@styled
def competence_maps(measures: pd.DataFrame, competent: pd.DataFrame, test: pd.DataFrame) -> Figure:
    """`measures` and `competent` are by problem; `test` is `Atlas.competence`."""
    pca = PCA(2)
    x, y = pca.fit_transform(measures.rank(pct=True).fillna(0.5)).T
    rows = competent.shape[1] // 4 + 1
    figure = Figure(figsize=(PAGE_WIDTH, 0.7 + 1.55 * rows))
    panels = list(figure.subplots(rows, 4).flat)
    for at, (axes, (name, inside)) in enumerate(zip(panels, competent.items(), strict=False)):
        labels = ["Behind the best", "Competent"] if at == 0 else [None, None]
        axes.scatter(x[~inside], y[~inside], 9, "none", edgecolors="0.6", linewidths=0.5, label=labels[0])
        axes.scatter(x[inside], y[inside], 10, COLOURS[0], linewidths=0, label=labels[1])
        axes.set(xticks=[], yticks=[])
        title(axes, at, f"{name}: {inside.mean():.0%}")
    for label, weights, share in zip(
        (figure.supxlabel, figure.supylabel), pca.components_, pca.explained_variance_ratio_, strict=True
    ):
        heaviest = np.argsort(-np.abs(weights))[:4]
        named = " ".join(f"{'+' if weights[at] > 0 else '−'}{measures.columns[at]}" for at in heaviest)
        label(f"{named} … ({share:.0%} of the variance)")
    for spare in panels[competent.shape[1] + bool(len(test)) :]:
        spare.remove()
    if len(test):
        axes = panels[competent.shape[1]]
        axes.bar_label(axes.bar(["None", "Shape", "All"], test["pairs"], color="0.6"), fmt="{:.1%}", size=7)
        axes.set(ylim=(0.5, test["pairs"].max() + 0.04), xlabel="Known of a new family")
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        title(axes, competent.shape[1], "Pairs put in order")
    figure.legend(loc="outside upper center", ncols=2)
    return figure
