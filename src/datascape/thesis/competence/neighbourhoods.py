"""S4: the neighbours of the sets that a learner dominates, and whether it wins there too."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape.generation.landscape import RUN_COLUMNS
from datascape.generation.sampling.projection import Projection
from datascape.run.folder import Run
from datascape.thesis.competence.leaders import accuracy_table, winners

S4_COLUMNS = ["collection", "id", "cell", "learner", "anchor", "distance", "row_overlap"]


def _row_overlap(run: Run, first: pd.Series, second: pd.Series) -> float:
    """Shared rows over all rows of the two sets; sets of different seeds share none."""
    if first["seed"] != second["seed"]:
        return 0.0
    one, other = run.mask(first["id"]), run.mask(second["id"])
    return float(np.sum(one & other) / np.sum(one | other))


def draw_s4(
    run: Run, landscape: pd.DataFrame, used: pd.Series, dominance: pd.DataFrame, size: int
) -> pd.DataFrame:
    """Learners take turns, and so do the sets that each dominates (its anchors), widest lead first.

    A turn takes the unused set nearest to the anchor in the standardised measures, from another run,
    since the sets of one run share most of their rows.
    """
    anchors = dominance[dominance["confirmed"]].sort_values(
        ["learner", "lead", "id"], ascending=[True, False, True]
    )
    if anchors.empty:
        warn("no learner dominates any set of S1-S3, so S4 is empty")
        return pd.DataFrame(columns=S4_COLUMNS)
    points = Projection.fit(landscape, "standardised").scaled(landscape)
    runs = landscape.groupby(RUN_COLUMNS).ngroup().to_numpy()
    free = ~landscape["id"].isin(used).to_numpy()
    positions = pd.Index(landscape["id"])
    turns: dict[str, Iterator[int]] = {
        learner: cycle(positions.get_indexer(ids)) for learner, ids in anchors.groupby("learner")["id"]
    }
    rows = []
    for _, learner in zip(range(size), cycle(turns)):
        anchor = next(turns[learner])
        distances = np.where(
            free & (runs != runs[anchor]), np.linalg.norm(points - points[anchor], axis=1), np.inf
        )
        nearest = int(distances.argmin())
        if np.isinf(distances[nearest]):
            raise DatascapeError(
                "too few unused sets are left for S4; raise generation.size or lower sampling.size"
            )
        free[nearest] = False
        chosen, origin = landscape.iloc[nearest], landscape.iloc[anchor]
        overlap = _row_overlap(run, chosen, origin)
        rows.append(("S4", chosen["id"], chosen["cell"], learner, origin["id"], distances[nearest], overlap))
    return pd.DataFrame(rows, columns=S4_COLUMNS).sort_values(["learner", "id"], ignore_index=True)


def stability(s4: pd.DataFrame, scores: pd.DataFrame, seeds: pd.Series, used: pd.Series) -> pd.DataFrame:
    """For each learner, how often it wins outright on its part of S4, beside chance.

    Chance is its win rate in S1-S3 (`used`) on the seed of each of those sets. `seeds` maps ids to seeds.
    """
    winner = winners(accuracy_table(scores))
    before = winner[winner.index.isin(used)]
    scored = s4[s4["id"].isin(winner.index)]
    probes = scored.assign(
        won=winner[scored["id"]].to_numpy() == scored["learner"].to_numpy(),
        chance=[
            (before[seeds[before.index].to_numpy() == seeds[name]] == learner).mean()
            for name, learner in zip(scored["id"], scored["learner"], strict=True)
        ],
    )
    summary = probes.groupby("learner").agg(
        anchors=("anchor", "nunique"),
        sets=("id", "size"),
        win_rate=("won", "mean"),
        seed_win_rate=("chance", "mean"),
        row_overlap=("row_overlap", "mean"),
    )
    return summary.reset_index()
