"""Figure 7.6 and Table 7.2: how the entrants did."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from datascape.thesis.contest.entrants import entrant
from datascape.thesis.contest.scoring import reserved_accuracies, summarise
from datascape.thesis.landscape import scaled_grid, stacked
from datascape.thesis.typesetting import Float, cut, header_line

STAND_IN, ENTRANT, LEARNER = "stand-in", "entrant", "learner"


def map_table(
    sets: pd.DataFrame, landscape: pd.DataFrame, grid: pd.DataFrame, components: pd.DataFrame
) -> pd.DataFrame:
    """The `accuracy` on each `id` of each `panel` as a `score` at the set's place, or else NaN."""
    places = landscape[["id", "pc1", "pc2"]].astype({"id": "str", "pc1": float, "pc2": float})
    placed = sets[["panel", "id", "accuracy"]].rename(columns={"accuracy": "score"}).merge(places, on="id")
    return stacked([scaled_grid(grid, components, placed["score"]), placed.round(4)])


def entrant_maps(
    entrants: Mapping[str, Any],
    results: pd.DataFrame,
    landscape: pd.DataFrame,
    grid: pd.DataFrame,
    components: pd.DataFrame,
) -> pd.DataFrame:
    """`entrants` has the settings of each, and `results` its `outcome` and `accuracy` on each problem."""
    titles = {name: name + " (stand-in)" * entrant(name, entrants[name]).stand_in for name in entrants}
    shown = results[results["collection"] == "S2"]
    return map_table(shown.assign(panel=shown["learner"].map(titles)), landscape, grid, components)


def standings(entrants: Mapping[str, Any], results: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    entries = {name: entrant(name, settings) for name, settings in entrants.items()}
    roles = {name: STAND_IN if each.stand_in else ENTRANT for name, each in entries.items()}
    methods = {name: each.method for name, each in entries.items()}
    late = results["outcome"].eq("timed out").groupby([results["collection"], results["learner"]]).sum()
    entered = summarise(results).join(late.rename("timed_out"), on=["collection", "learner"])
    entered = entered.assign(role=entered["learner"].map(roles), method=entered["learner"].map(methods))
    ours = summarise(reserved_accuracies(scores, results.drop_duplicates("id"))).assign(role=LEARNER)
    return stacked([entered, ours]).round(6)


def _result(row: pd.Series) -> str:
    if row["scored"] == row["sets"]:
        return f"{row['accuracy']:.3f}"
    return f"({row['scored']}/{row['sets']})" + (r"$^\mathrm{t}$" if row["timed_out"] > 0 else "")


def standings_latex(table: pd.DataFrame) -> Float:
    collections = list(table["collection"].unique())
    rows: list[list[str]] = []
    for ours, part in table.groupby(table["role"] == LEARNER):
        rows += [[]] if rows else []
        for (name, role), results in part.groupby(["learner", "role"], sort=False):
            method = "" if ours else cut(results["method"].iloc[0], 32)
            cells = [_result(result) for _, result in results.iterrows()]
            rows.append([cut(name, 20), "Run's learner" if ours else role.capitalize(), method, *cells])
    caption = "The entrants and their mean accuracy on the reserved parts, above the run's own learners."
    if (table["role"] == STAND_IN).any():
        caption += (
            " The stand-ins are ours: they are not the programs of the 2010 contest, "
            "and say nothing of how those did."
        )
    if (table["scored"] < table["sets"]).any():
        caption += r" ($m/n$): only $m$ of $n$ problems were answered, so there is no mean; t: time ran out."
    header = [header_line("Name", "Role", "Method", *collections)]
    return Float(caption, "lll" + "r" * len(collections), header, rows)
