"""Figures 7.3 to 7.5: the learners' scores as maps of the landscape."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from datascape.evaluation.scores import Scores
from datascape.plots.names import seed_title
from datascape.thesis.landscape import scaled_grid, stacked

_PROTOCOLS = {
    "kfold": "cross-validation",
    "repeated_kfold": "repeated cross-validation",
    "holdout": "hold-out",
    "leave_one_out": "leave-one-out",
}


def _placed(scores: pd.DataFrame, landscape: pd.DataFrame) -> pd.DataFrame:
    """Each learner's mean score on each generated set, with the set's place. Failed fits have no dot."""
    generated = scores[scores["dataset"].isin(landscape["id"])]
    means = Scores(generated).averaged("accuracy").rename(columns={"accuracy": "score"})
    placed = means[["dataset", "learner", "score"]].dropna().rename(columns={"dataset": "id"})
    placed = placed.merge(landscape[["id", "seed", "pc1", "pc2"]], on="id")
    return placed.round({"pc1": 4, "pc2": 4, "score": 4}).sort_values("id", kind="stable")


class Maps(NamedTuple):
    """The placed scores by the run's `protocol` and on the reserved parts, and the rows of their grid."""

    validated: pd.DataFrame
    tested: pd.DataFrame
    edges: pd.DataFrame
    protocol: str
    learners: list[str]


def maps(
    scores: pd.DataFrame,
    landscape: pd.DataFrame,
    grid: pd.DataFrame,
    components: pd.DataFrame,
    order: Sequence[str] = (),
) -> Maps:
    """Learners stand in the given `order`, then as found."""
    reserved = scores["protocol"] == "reserved"
    protocol = next(iter(scores.loc[~reserved, "protocol"]), "kfold")
    validated, tested = (_placed(scores[rows], landscape) for rows in (~reserved, reserved))
    found = sorted(validated["learner"].unique())
    learners = list(dict.fromkeys([*(name for name in order if name in found), *found]))
    edges = scaled_grid(grid, components, validated["score"], metric="Accuracy")
    return Maps(validated, tested, edges, _PROTOCOLS.get(protocol, protocol), learners)


def by_seed(maps: Maps, second_half: bool = False) -> pd.DataFrame:
    half = max(1, len(maps.learners) // 2)
    names = maps.learners[half:] if second_half else maps.learners[:half]
    rows = maps.validated.sort_values("seed", kind="stable")
    rows = rows.assign(panel=rows["seed"].astype(str).map(seed_title)).drop(columns="seed")
    scale = maps.edges.assign(metric=maps.edges["metric"] + f" ({maps.protocol})")
    return stacked([scale, *(rows[rows["learner"] == name] for name in names)])


def by_collection(maps: Maps, collections: pd.DataFrame) -> pd.DataFrame:
    shown = "C4.5" if "C4.5" in maps.learners else next(iter(maps.learners), None)
    panels = []
    for name in ("S1", "S2", "S3"):
        rows, how = (maps.validated, maps.protocol) if name == "S1" else (maps.tested, "reserved test parts")
        members = collections.loc[collections["collection"] == name, "id"]
        rows = rows[(rows["learner"] == shown) & rows["id"].isin(members)].drop(columns="seed")
        panels.append(rows.assign(panel=f"{name}, {how}"))
    return stacked([maps.edges, *panels])
