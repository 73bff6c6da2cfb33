"""Figures 7.7 to 7.10 and Table 7.3: the pool of classifiers, and the sets that favour them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage, optimal_leaf_ordering
from scipy.spatial.distance import squareform

from datascape.competence.leaders import mean_accuracies
from datascape.measures.registry import THESIS_MEASURES
from datascape.plots.names import seed_title
from datascape.run.folder import Run
from datascape.sampling.projection import grid_rows
from datascape.thesis.landscape import stacked
from datascape.thesis.scatters import scatter_table


def likeness_tree(pool: pd.DataFrame, learners: Sequence[str]) -> pd.DataFrame:
    """Average linkage on the mean absolute difference in accuracy, over the sets that both have a score on.

    A row a `node`: first the learners, then the merges of a `left` and a `right` node at a `distance`.
    """
    means = mean_accuracies(pool, learners).dropna(axis=1, how="all")
    if means.shape[1] < 2:
        return pd.DataFrame(columns=["node", "learner", "left", "right", "distance"])
    apart = pd.DataFrame({name: means.sub(means[name], axis=0).abs().mean() for name in means})
    distances = squareform(apart.fillna(apart.max(axis=None)).to_numpy(), checks=False)
    tree = optimal_leaf_ordering(linkage(distances, "average"), distances)
    merges = pd.DataFrame(tree[:, :2].astype(int), columns=["left", "right"]).assign(distance=tree[:, 2])
    return stacked([pd.DataFrame({"learner": means.columns}), merges.round(6)]).reset_index(names="node")


def _statuses(favoured: pd.DataFrame) -> np.ndarray:
    cases = [favoured["id"].isna(), favoured["confirmed"].astype(bool), favoured["lead"] > 0]
    return np.select(cases, ["no score", "confirmed", "not confirmed"], "leads nowhere")


def _complexity(chosen: pd.DataFrame, s1: pd.DataFrame) -> pd.DataFrame:
    """Each measure of each set, and its `percentile` in S1. Ties share the middle of their ranks."""
    percentiles = 100 * (s1.set_index("id")[list(THESIS_MEASURES)].rank() - 0.5) / len(s1)
    keys = ["learner", "status", "seed", "id"]
    values = chosen.melt(keys, list(THESIS_MEASURES), "measure")
    at = zip(values["id"], values["measure"], strict=True)
    return values.assign(percentile=[round(percentiles.at[key], 1) for key in at]).round({"value": 6})


def favoured_tables(
    run: Run,
    favoured: pd.DataFrame,
    pool: pd.DataFrame,
    landscape: pd.DataFrame,
    grid: pd.DataFrame,
    components: pd.DataFrame,
    kinds: Mapping[str, str],
) -> dict[str, pd.DataFrame]:
    """`kinds` says what each seed is: "pima", a "file" of the user's, or a drawn shape."""
    s1 = landscape[landscape["id"].isin(pool["dataset"])].astype({"id": "str", "seed": "str"})
    listed = favoured.assign(status=_statuses(favoured)).merge(s1, on="id", how="left")
    listed = listed.astype({"rows": "Int64"})
    chosen = listed.dropna(subset="id")
    titled = listed.assign(seed=listed["seed"].map(seed_title, na_action="ignore"))
    places = [s1.assign(panel="S1"), chosen.assign(panel="favoured")]
    places = [part.filter(["panel", "id", "pc1", "pc2", "learner", "status"]).round(4) for part in places]
    columns = ["learner", "id", "seed", "rows", "accuracy", "lead", "fresh_lead", "status"]
    return {
        "fig-7-7": likeness_tree(pool, list(favoured["learner"])),
        "fig-7-8": _complexity(titled.dropna(subset="id"), s1),
        "fig-7-9": scatter_table(run, chosen, kinds),
        "fig-7-10": stacked([grid_rows(grid, components), *places]),
        "table-7-3": titled[columns].round(6),
    }
