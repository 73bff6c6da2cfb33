"""The landscape's runs, as a config describes them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from datascape._utils.streams import derive_seed
from datascape.generation.goals import Constraints, Goal
from datascape.generation.plan import Run
from datascape.generation.search import Budget, Outcome, offer, search
from datascape.generation.space import SearchSpace
from datascape.io.dataset import Dataset
from datascape.io.reading import read
from datascape.measures.registry import THESIS_MEASURES


class Generator:
    """Carries out runs. `settings` holds the config's search keys, `measures` and `seed`."""

    def __init__(self, seed_files: Iterable[str | Path], settings: Mapping[str, Any]) -> None:
        self._settings = settings
        self.spaces = {Path(file).stem: self._space(Path(file)) for file in seed_files}

    def _space(self, file: Path) -> SearchSpace:
        seed = read(file)
        constraints = Constraints(self._settings["min_rows"], self._settings["min_minority"])
        named = Dataset(seed.X, seed.y, file.stem)
        return SearchSpace(named, constraints, self._settings["encoding"], self._settings["measures"])

    def search(self, run: Run) -> Outcome:
        budget = Budget(self._settings["population"], self._settings["generations"])
        random_state = derive_seed(self._settings["seed"], "run", *run)
        return search(
            self.spaces[run.seed], Goal(run.maximises), budget, random_state, self._settings["operators"]
        )

    def offers(self, runs: Iterable[Run], from_archive: int) -> pd.DataFrame:
        """What each run offers, best first (`turn`), but for sets with an undefined measure."""
        tables = []
        for run in runs:
            outcome = self.search(run)
            sets = offer(self.spaces[run.seed], outcome, from_archive).dropna(subset=list(THESIS_MEASURES))
            tables.append(
                sets.assign(**run._asdict(), turn=range(len(sets)), evaluations=outcome.evaluations)
            )
        return pd.concat(tables, ignore_index=True)
