"""Figure 6.5: one small seed, and what a search makes of it under each encoding."""

import numpy as np
import pandas as pd

from datascape._utils.streams import derive_seed, stream
from datascape.generation.goals import Constraints, Goal
from datascape.generation.search import Budget, search
from datascape.generation.space import SearchSpace
from datascape.io.dataset import as_dataset
from datascape.thesis.concepts import Scene, scattered, sketch

WANTED_N1 = 0.3
_LIMITS = Constraints(min_rows=50, min_minority=0.3)
_BUDGET = Budget(population=20, generations=20)


def encodings_table(random_state: int = 0) -> pd.DataFrame:
    points = scattered(stream(random_state, "sketch", "encodings"), 12)
    seed = Scene.of(points, points[:, 1] > 0.5 + 0.25 * np.sin(2 * np.pi * points[:, 0]))

    def best_genome(encoding: str) -> np.ndarray:
        """Of the sets that come nearest to the wish, the one that differs least from the seed."""
        space = SearchSpace(as_dataset(*seed), _LIMITS, encoding)
        goal = Goal(wanted={"N1": WANTED_N1})
        found = search(space, goal, _BUDGET, derive_seed(random_state, "sketch", encoding))
        changes = (found.genomes if space.relabel else ~found.genomes).sum(axis=1)
        return found.genomes[np.lexsort((changes, goal.shortfall(found.values)))[0]]

    flipped, kept = best_genome("labelling"), best_genome("selection")
    relabelled = Scene(seed.points, seed.labels ^ flipped)
    selected = Scene(seed.points[kept], seed.labels[kept])
    return sketch(
        {
            "The seed": [seed.part("row"), seed.values("N1")],
            "Labelling perturbation": [
                relabelled.part("row"),
                relabelled.part("ring", flipped),
                relabelled.values("N1"),
            ],
            "Instance selection": [seed.part("ghost", ~kept), selected.part("row"), selected.values("N1")],
        }
    )
