"""Figures 7.7 to 7.10 and Table 7.3: the pool of classifiers, and the sets that favour them."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage, optimal_leaf_ordering
from scipy.spatial.distance import squareform

from datascape.generation.sampling.projection import grid_rows
from datascape.measures.registry import THESIS_MEASURES
from datascape.plots.names import seed_title
from datascape.run.folder import Run
from datascape.thesis.competence.leaders import mean_accuracies
from datascape.thesis.landscape import stacked
from datascape.thesis.scatters import scatter_table
from datascape.thesis.typesetting import Float, cells, cut, percent


def likeness_tree(pool: pd.DataFrame, favoured: pd.DataFrame) -> pd.DataFrame:
    """Average linkage on the mean absolute difference in accuracy, over the sets that both have a score on.

    A row a `node`: first the learners, then the merges of a `left` and a `right` node at a `distance`.
    """
    means = mean_accuracies(pool, list(favoured["learner"])).dropna(axis=1, how="all")
    if means.shape[1] < 2:
        return pd.DataFrame(columns=["node", "learner", "left", "right", "distance"])
    apart = pd.DataFrame({name: means.sub(means[name], axis=0).abs().mean() for name in means})
    distances = squareform(apart.fillna(apart.max(axis=None)).to_numpy(), checks=False)
    tree = optimal_leaf_ordering(linkage(distances, "average"), distances)
    merges = pd.DataFrame(tree[:, :2].astype(int), columns=["left", "right"]).assign(distance=tree[:, 2])
    return stacked([pd.DataFrame({"learner": means.columns}), merges.round(6)]).reset_index(names="node")


def s1(landscape: pd.DataFrame, pool: pd.DataFrame) -> pd.DataFrame:
    return landscape[landscape["id"].isin(pool["dataset"])].astype({"id": "str", "seed": "str"})


def listed(favoured: pd.DataFrame, s1: pd.DataFrame) -> pd.DataFrame:
    """Each learner with the `status` of its lead, and its set's row of the landscape."""
    cases = [favoured["id"].isna(), favoured["confirmed"].astype(bool), favoured["lead"] > 0]
    statuses = np.select(cases, ["no score", "confirmed", "not confirmed"], "leads nowhere")
    return favoured.assign(status=statuses).merge(s1, on="id", how="left").astype({"rows": "Int64"})


def complexity(listed: pd.DataFrame, s1: pd.DataFrame) -> pd.DataFrame:
    """Each measure of each set, and its `percentile` in S1. Ties share the middle of their ranks."""
    percentiles = 100 * (s1.set_index("id")[list(THESIS_MEASURES)].rank() - 0.5) / len(s1)
    chosen = listed.dropna(subset="id").assign(seed=lambda sets: sets["seed"].map(seed_title))
    values = chosen.melt(["learner", "status", "seed", "id"], list(THESIS_MEASURES), "measure")
    at = zip(values["id"], values["measure"], strict=True)
    return values.assign(percentile=[round(percentiles.at[key], 1) for key in at]).round({"value": 6})


def scatters(listed: pd.DataFrame, masks_file: str, seed_kinds: Mapping[str, str]) -> pd.DataFrame:
    """`seed_kinds` says what each seed is: "pima", a "file" of the user's, or a drawn shape."""
    return scatter_table(Run(Path(masks_file).parent), listed.dropna(subset="id"), seed_kinds)


def places(
    listed: pd.DataFrame, s1: pd.DataFrame, grid: pd.DataFrame, components: pd.DataFrame
) -> pd.DataFrame:
    parts = [s1.assign(panel="S1"), listed.dropna(subset="id").assign(panel="favoured")]
    parts = [part.filter(["panel", "id", "pc1", "pc2", "learner", "status"]).round(4) for part in parts]
    return stacked([grid_rows(grid, components), *parts])


def leads(listed: pd.DataFrame) -> pd.DataFrame:
    columns = ["learner", "id", "seed", "rows", "accuracy", "lead", "fresh_lead", "status"]
    return listed[columns].assign(seed=listed["seed"].map(seed_title, na_action="ignore")).round(6)


def leads_latex(table: pd.DataFrame) -> Float:
    header = [r"Learner & Set & Rows & Accuracy (\%) & Lead & Fresh lead & Verdict \\"]
    learner, lead = partial(cut, letters=14), partial(percent, places=2, sign="+")
    shown = table.drop(columns="seed").assign(rows=table["rows"].map("{:.0f}".format, na_action="ignore"))
    rows = cells(shown, learner, cut, cut, partial(percent, places=2), lead, lead, "")
    caption = (
        "The set of S1 that favours each learner of the pool most. Its lead is in points of accuracy over "
        "the best other learner, and is confirmed if it stays above zero on fresh folds. A learner that "
        "leads nowhere is given the set on which it is least behind."
    )
    return Float(caption, r"llrrrr@{\hspace{6pt}}l", header, rows)
