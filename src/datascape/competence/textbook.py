"""The chain from generated sets to S4 again, on a smaller landscape from the textbook operators."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from datascape.competence.dominance import find_dominance
from datascape.competence.neighbourhoods import draw_s4, stability
from datascape.evaluation.protocols import Scoring
from datascape.evaluation.validation import evaluate
from datascape.generation.landscape import SET_COLUMNS, assemble
from datascape.generation.store import MASK_COLUMNS
from datascape.io.reading import read
from datascape.io.tables import load_table, save_table
from datascape.io.writing import write
from datascape.learners.registry import LearnerSpec
from datascape.run.folder import Run
from datascape.sampling.collections import draw_collections
from datascape.sampling.projection import project


def lay_out(
    folder: Path,
    offers: pd.DataFrame,
    seed_files: Iterable[str | Path],
    size: int,
    sampling: Mapping[str, Any],
    random_state: int,
) -> None:
    """Write at most `size` sets and their S1-S3 to `folder`, which then opens as a run does."""
    sets = assemble(offers, min(size, offers["id"].nunique()))
    landscape = project(sets[SET_COLUMNS], sampling["projection"], sampling["bins"]).landscape
    for file in seed_files:
        write(read(file), folder / "data" / "seeds" / Path(file).name)
    save_table(sets[MASK_COLUMNS], folder / "masks.parquet")
    save_table(landscape, folder / "landscape.parquet")
    save_table(draw_collections(landscape, sampling["size"], random_state), folder / "S1-S3.csv")


def probe_dominance(
    folder: Path, learners: Sequence[LearnerSpec], scoring: Scoring, margin: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables of dominance and of its stability in S4, for a folder that `lay_out` wrote."""
    run, landscape = Run(folder), load_table(folder / "landscape.parquet")
    drawn = load_table(folder / "S1-S3.csv")

    def score(ids: pd.Series) -> pd.DataFrame:
        return evaluate(map(run.dataset, ids), learners, scoring.protocol, ["accuracy"], scoring.seed)

    scores = score(drawn["id"])
    dominance = find_dominance(run, scores, learners, scoring.protocol, margin, scoring.seed)
    s4 = draw_s4(run, landscape, drawn["id"], dominance, (drawn["collection"] == "S1").sum())
    seeds = landscape.set_index("id")["seed"]
    return dominance, stability(s4, pd.concat([scores, score(s4["id"])]), seeds, drawn["id"])
