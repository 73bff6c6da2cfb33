"""The landscape's searches, as a config describes them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from datascape._utils.streams import derive_seed
from datascape.generation.goals import Constraints, Goal
from datascape.generation.plan import Search
from datascape.generation.search import Budget, Outcome, offer, search
from datascape.generation.space import SearchSpace
from datascape.io.stored import load_dataset
from datascape.measures.registry import THESIS_MEASURES


class Generator:
    """Carries out searches. `settings` holds the config's search keys, `measures` and `seed`."""

    def __init__(self, seed_files: Iterable[str | Path], settings: Mapping[str, Any]) -> None:
        self._settings = settings
        constraints = Constraints(settings["min_rows"], settings["min_minority"])
        self.spaces = {
            seed.name: SearchSpace(seed, constraints, settings["encoding"], settings["measures"])
            for seed in map(load_dataset, seed_files)
        }

    def search(self, run: Search) -> Outcome:
        budget = Budget(self._settings["population"], self._settings["generations"])
        random_state = derive_seed(self._settings["seed"], "run", *run)
        return search(
            self.spaces[run.seed], Goal(run.maximises), budget, random_state, self._settings["operators"]
        )

    def offers(self, runs: Iterable[Search], from_archive: int) -> pd.DataFrame:
        """What each search offers, best first (`turn`), but for sets with an undefined measure."""
        tables = []
        for run in runs:
            outcome = self.search(run)
            sets = offer(self.spaces[run.seed], outcome, from_archive).dropna(subset=list(THESIS_MEASURES))
            tables.append(
                sets.assign(**run._asdict(), turn=range(len(sets)), evaluations=outcome.evaluations)
            )
        return pd.concat(tables, ignore_index=True)
