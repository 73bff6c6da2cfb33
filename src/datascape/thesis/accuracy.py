"""Figures 7.3 to 7.5: the learners' scores as maps of the landscape."""

from collections.abc import Sequence

import pandas as pd

from datascape.plots.names import metric_title, seed_title
from datascape.sampling.projection import grid_rows
from datascape.stats.folds import mean_scores
from datascape.thesis.landscape import stacked

_PROTOCOLS = {
    "kfold": "cross-validation",
    "repeated_kfold": "repeated cross-validation",
    "holdout": "hold-out",
    "leave_one_out": "leave-one-out",
    "reserved": "reserved test parts",
}


def _placed(scores: pd.DataFrame, metric: str, landscape: pd.DataFrame) -> pd.DataFrame:
    """Each learner's mean score on each generated set, with the set's place. Failed fits have no dot."""
    generated = scores[scores["dataset"].isin(landscape["id"])]
    if generated.empty:
        means = pd.DataFrame({"dataset": landscape["id"].iloc[:0], "learner": "", "score": 0.0})
    else:
        means = mean_scores(generated, metric).rename(columns={metric: "score"})
    placed = means[["dataset", "learner", "score"]].dropna().rename(columns={"dataset": "id"})
    placed = placed.merge(landscape[["id", "seed", "pc1", "pc2"]], on="id")
    return placed.round({"pc1": 4, "pc2": 4, "score": 4}).sort_values("id", kind="stable")


def accuracy_tables(
    scores: pd.DataFrame,
    landscape: pd.DataFrame,
    collections: pd.DataFrame,
    grid: pd.DataFrame,
    components: pd.DataFrame,
    order: Sequence[str] = (),
    fallback_metric: str = "accuracy",
) -> dict[str, pd.DataFrame]:
    """Learners stand in the given `order`, then as found: half in Figure 7.3 and the rest in 7.4."""
    metric = "accuracy" if "accuracy" in scores else fallback_metric
    reserved = scores["protocol"] == "reserved"
    protocol = next(iter(scores.loc[~reserved, "protocol"]), "kfold")
    validated, tested = (_placed(scores[rows], metric, landscape) for rows in (~reserved, reserved))
    found = sorted(validated["learner"].unique())
    learners = list(dict.fromkeys([*(name for name in order if name in found), *found]))

    # One colour scale serves the three figures. A few outliers would wash it out, so it stops short of them.
    low, high = validated["score"].quantile([0.02, 0.98]) if len(validated) else (0, 1)
    edges = grid_rows(grid, components).assign(metric=metric_title(metric), low=low, high=high)

    def by_seed(names: Sequence[str]) -> pd.DataFrame:
        rows = validated.sort_values("seed", kind="stable")
        rows = rows.assign(panel=rows["seed"].astype(str).map(seed_title)).drop(columns="seed")
        scale = edges.assign(metric=f"{metric_title(metric)} ({_PROTOCOLS.get(protocol, protocol)})")
        return stacked([scale, *(rows[rows["learner"] == name] for name in names)])

    shown = "C4.5" if "C4.5" in learners else next(iter(learners), None)
    panels = []
    for name, rows, how in (
        ("S1", validated, protocol),
        ("S2", tested, "reserved"),
        ("S3", tested, "reserved"),
    ):
        members = collections.loc[collections["collection"] == name, "id"]
        rows = rows[(rows["learner"] == shown) & rows["id"].isin(members)].drop(columns="seed")
        panels.append(rows.assign(panel=f"{name}, {_PROTOCOLS.get(how, how)}"))
    half = max(1, len(learners) // 2)
    return {
        "fig-7-3": by_seed(learners[:half]),
        "fig-7-4": by_seed(learners[half:]),
        "fig-7-5": stacked([edges, *panels]),
    }
