"""Figure 7.6 and Table 7.2: how the entrants did."""

from collections.abc import Sequence

import pandas as pd

from datascape.contest.entrants import Entrant
from datascape.contest.scoring import reserved_accuracies, summarise
from datascape.sampling.projection import grid_rows
from datascape.thesis.landscape import stacked

STAND_IN, ENTRANT, LEARNER = "stand-in", "entrant", "learner"


def map_table(
    sets: pd.DataFrame, landscape: pd.DataFrame, grid: pd.DataFrame, components: pd.DataFrame
) -> pd.DataFrame:
    """The `accuracy` on each `id` of each `panel` as a `score` at the set's place, or else NaN."""
    places = landscape[["id", "pc1", "pc2"]].astype({"id": "str", "pc1": float, "pc2": float})
    placed = sets[["panel", "id", "accuracy"]].rename(columns={"accuracy": "score"}).merge(places, on="id")
    # A few outliers would wash the colours out, so the scale stops short of them.
    low, high = placed["score"].quantile([0.02, 0.98]) if placed["score"].notna().any() else (0, 1)
    return stacked([grid_rows(grid, components).assign(low=low, high=high), placed.round(4)])


def contest_tables(
    entrants: Sequence[Entrant],
    results: pd.DataFrame,
    scores: pd.DataFrame,
    landscape: pd.DataFrame,
    grid: pd.DataFrame,
    components: pd.DataFrame,
) -> dict[str, pd.DataFrame]:
    """`results` has each entrant's `outcome` and `accuracy` on each problem; `scores` is the run's table."""
    roles = {each.spec.name: STAND_IN if each.stand_in else ENTRANT for each in entrants}
    methods = {each.spec.name: each.method for each in entrants}
    shown = results[results["collection"] == "S2"]
    titles = [f"{name} (stand-in)" if roles[name] == STAND_IN else name for name in shown["learner"]]

    late = results["outcome"].eq("timed out").groupby([results["collection"], results["learner"]]).sum()
    entered = summarise(results).join(late.rename("timed_out"), on=["collection", "learner"])
    entered = entered.assign(role=entered["learner"].map(roles), method=entered["learner"].map(methods))
    ours = summarise(reserved_accuracies(scores, results.drop_duplicates("id"))).assign(role=LEARNER)
    return {
        "fig-7-6": map_table(shown.assign(panel=titles), landscape, grid, components),
        "table-7-2": stacked([entered, ours]).round(6),
    }
