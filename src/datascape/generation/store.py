"""Making generated sets again from their seed and mask."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.data.retrieval import packaged_pima
from datascape.io.dataset import Dataset
from datascape.io.stored import load_dataset
from datascape.io.tables import load_table
from datascape.run.provenance import check_format

MASK_COLUMNS = ["id", "seed", "mask", "labels", "seed_checksum"]


def seed_checksum(seed: Dataset) -> str:
    """A checksum of the values, so that it does not depend on the library that wrote the file."""
    digest = hashlib.sha256()
    for column in (*(column for _, column in seed.X.items()), seed.y.cat.remove_unused_categories()):
        if isinstance(column.dtype, pd.CategoricalDtype):
            digest.update(json.dumps([str(category) for category in column.cat.categories]).encode())
            column = column.cat.codes
        digest.update(np.nan_to_num(column.to_numpy(float), nan=np.inf).astype("<f8").tobytes())
    return digest.hexdigest()


def unpack(bits: bytes, rows: int) -> np.ndarray:
    return np.unpackbits(np.frombuffer(bits, np.uint8), count=rows).astype(bool)


def rebuild(seed: Dataset, name: str, mask: bytes, labels: bytes | None) -> Dataset:
    """`labels`, if any, has a set bit for each row of the seed's second class."""
    if isinstance(labels, bytes):
        classes = seed.y.cat.remove_unused_categories().cat.categories
        y = pd.Categorical.from_codes(unpack(labels, len(seed)).astype(np.int8), classes)
        seed = Dataset(seed.X, pd.Series(y, name=seed.y.name))
    return seed.take(unpack(mask, len(seed)), name)


class StoredRun:
    """The generated sets of a run's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._masks = load_table(folder / "masks.parquet").set_index("id")
        self._seeds: dict[str, Dataset] = {}

    @property
    def ids(self) -> list[str]:
        return list(self._masks.index)

    def seed(self, name: str) -> Dataset:
        """The seed, once it is known to be the one that the sets were cut from."""
        if name not in self._seeds:
            path = self.folder / "data" / "seeds" / f"{name}.parquet"
            # A published run holds no row of Pima, which comes from its package instead.
            seed = load_dataset(path) if path.exists() else packaged_pima()
            if (self._masks.loc[self._masks["seed"] == name, "seed_checksum"] != seed_checksum(seed)).any():
                cause = "is not the seed that they were cut from: its checksum differs"
                raise DatascapeError(
                    f"the run's sets need {path}, which {cause if path.exists() else 'is missing'}"
                )
            self._seeds[name] = seed
        return self._seeds[name]

    def _entry(self, set_id: str) -> tuple[Dataset, pd.Series]:
        if set_id not in self._masks.index:
            raise DatascapeError(f"{self.folder} has no set {set_id!r}; its masks.parquet lists the ids")
        entry = self._masks.loc[set_id]
        return self.seed(entry["seed"]), entry

    def mask(self, set_id: str) -> np.ndarray:
        """Which rows of its seed the set holds."""
        seed, entry = self._entry(set_id)
        return unpack(entry["mask"], len(seed))

    def dataset(self, set_id: str) -> Dataset:
        seed, entry = self._entry(set_id)
        return rebuild(seed, set_id, entry["mask"], entry["labels"])


def open_run(folder: str | Path) -> StoredRun:
    folder = Path(folder)
    check_format(folder)
    if not (folder / "masks.parquet").is_file():
        raise DatascapeError(
            f"{folder} is not a run's folder, such as results/quick: it has no masks.parquet"
        )
    return StoredRun(folder)
