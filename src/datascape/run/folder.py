"""A results folder, read. Every scoring job imports this, so it imports no reader or statistic."""

import warnings
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape.datasets.retrieval import packaged_pima
from datascape.evaluation.metrics import METRICS
from datascape.evaluation.scores import Scores
from datascape.generation.sampling.projection import AXES
from datascape.generation.store import rebuild, seed_checksum, unpack
from datascape.io.dataset import Dataset
from datascape.io.run_format import is_run, migrated, read_record
from datascape.io.stored import load_dataset
from datascape.io.tables import load_table
from datascape.learners.registry import THESIS_LEARNERS
from datascape.measures.registry import THESIS_MEASURES
from datascape.plots.names import real_name
from datascape.run.map import Map

# The collection of the real problems, wherever they came from, and that of sets scored besides S1-S4.
REAL, FURTHER = "UCI", "further"


class Run:
    """The sets, scores and map of a run. Each part is read on first use, so the run may be under way."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.config = read_record(self.folder).get("config", {})
        if not is_run(self.folder):
            raise DatascapeError(
                f"{folder} is not a run's folder, such as results/quick: it has no masks.parquet"
            )
        self.masks = self.table("masks.parquet").set_index("id")
        self._seeds: dict[str, Dataset] = {}
        self.means = cache(self._means)

    def table(self, name: str) -> pd.DataFrame:
        if not (path := self.folder / name).is_file():
            raise DatascapeError(f"{self.folder} has no {name}; let the workflow finish first")
        return migrated(load_table(path), path)

    @property
    def ids(self) -> list[str]:
        return list(self.masks.index)

    def seed(self, name: str) -> Dataset:
        """The seed, once it is known to be the one that the sets were cut from."""
        if name not in self._seeds:
            path = self.folder / "data" / "seeds" / f"{name}.parquet"
            # A published run holds no row of Pima, which comes from its package instead.
            seed = load_dataset(path) if path.exists() else packaged_pima()
            if (self.masks.loc[self.masks["seed"] == name, "seed_checksum"] != seed_checksum(seed)).any():
                cause = "is not the seed that they were cut from: its checksum differs"
                raise DatascapeError(
                    f"the run's sets need {path}, which {cause if path.exists() else 'is missing'}"
                )
            self._seeds[name] = seed
        return self._seeds[name]

    def _entry(self, set_id: str) -> tuple[Dataset, pd.Series]:
        if set_id not in self.masks.index:
            raise DatascapeError(f"{self.folder} has no set {set_id!r}; its masks.parquet lists the ids")
        entry = self.masks.loc[set_id]
        return self.seed(entry["seed"]), entry

    def mask(self, set_id: str) -> np.ndarray:
        """Which rows of its seed the set holds."""
        seed, entry = self._entry(set_id)
        return unpack(entry["mask"], len(seed))

    def dataset(self, set_id: str) -> Dataset:
        """A generated set, exactly as it was measured and scored."""
        seed, entry = self._entry(set_id)
        return rebuild(seed, set_id, entry["mask"], entry["labels"])

    @cached_property
    def landscape(self) -> pd.DataFrame:
        return self.table("landscape.parquet")

    @cached_property
    def map(self) -> Map:
        # The packaged run keeps its map, since it has no room for the landscape that gives it.
        if (self.folder / "map").is_dir():
            return Map.load(self.folder / "map")
        return Map.fit(self.landscape, *(self.table(f"projection/{n}.csv") for n in ("grid", "components")))

    @cached_property
    def scores(self) -> Scores:
        """With the pool's on S1 if the run has them. The packaged run has one row a mean, and no folds."""
        fits = self.table("scores.parquet")
        if "fold" not in fits:
            return Scores(fits.assign(protocol="mean", repeat=0, fold=0, error=None))
        pooled = (self.folder / "pool.parquet").is_file()
        return Scores(fits) + Scores(self.table("pool.parquet")) if pooled else Scores(fits)

    @property
    def metrics(self) -> list[str]:
        return [name for name in METRICS if name in self.scores.fits]

    def _means(self, metric: str) -> pd.DataFrame:
        if metric not in self.metrics:
            raise DatascapeError(f"there are no scores by {metric!r}; choose from {', '.join(self.metrics)}")
        # The run has already said on which folds a metric is undefined.
        with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
            return self.scores.means(metric).sort_index().sort_index(axis=1)

    def score_table(self, datasets: pd.Index, learners: Sequence[str] | None, metric: str) -> pd.DataFrame:
        """Data sets × learners, with NaN where there is no score. By default, all learners."""
        table = self.means(metric)
        if unknown := [name for name in learners or () if name not in table]:
            raise DatascapeError(f"there are no scores of {unknown[0]!r}; choose from {', '.join(table)}")
        return table.reindex(index=datasets, columns=list(learners or table))

    def learners_on(self, *collections: str) -> list[str]:
        """Those with a score on any of these collections, the thesis's first."""
        fits = self.scores.fits.dropna(subset="accuracy")
        scored = set(fits.loc[fits["dataset"].isin(self.collection(*collections).index), "learner"])
        return [name for name in dict.fromkeys([*THESIS_LEARNERS, *sorted(scored)]) if name in scored]

    @cached_property
    def problems(self) -> pd.DataFrame:
        """Each scored problem's collection, family (its seed, if generated), size, measures and place."""
        sets = self.landscape[self.landscape["id"].isin(self.scores.fits["dataset"])].set_index("id")
        sets = sets.assign(
            collection=self.table("collections.csv").set_index("id")["collection"],
            family=sets["seed"],
            attributes=[self.seed(name).X.shape[1] for name in sets["seed"]],
        ).fillna({"collection": FURTHER})
        real = self.table("measures/uci.csv").set_index("dataset")
        parts = [
            sets.sort_values(["collection", "id"]),
            real.join(self.map.place(real)).assign(collection=REAL),
        ]
        columns = ["collection", "family", "rows", "attributes", *THESIS_MEASURES, *AXES, "cell"]
        return pd.concat([part[columns] for part in parts]).rename_axis("dataset")

    def collection(self, *names: str) -> pd.DataFrame:
        return self.problems[self.problems["collection"].isin(names)]

    @property
    def real_name(self) -> str:
        return real_name(self.config)
