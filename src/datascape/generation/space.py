"""The data sets that can be made from one seed, each encoded as a bit per row."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.generation._seed_geometry import SeedGeometry, geometry_of
from datascape.generation.goals import Constraints
from datascape.generation.store import seed_checksum
from datascape.io.dataset import Dataset
from datascape.measures.subsets import SubsetScorer

# A search measures thousands of subsets; past these sizes it would take days.
MAX_SEED_ROWS = 100_000
MAX_SEED_CELLS = 10_000_000


class SearchSpace:
    """In the `encoding` "selection" a set bit keeps the row; in "labelling" it flips the row's class."""

    def __init__(
        self,
        seed: Dataset,
        constraints: Constraints,
        encoding: str = "selection",
        measuring: Mapping[str, Any] | None = None,
    ) -> None:
        if len(seed) > MAX_SEED_ROWS or seed.X.size > MAX_SEED_CELLS:
            raise DatascapeError(
                f"{seed.name} has {len(seed):,} rows and {seed.X.size:,} values; "
                f"a seed may have {MAX_SEED_ROWS:,} and {MAX_SEED_CELLS:,}"
            )
        y = seed.y.cat.remove_unused_categories()
        self.seed = Dataset(seed.X, y, seed.name, groups=seed.groups, time=seed.time)
        self.constraints = constraints
        self.relabel = encoding == "labelling"
        self.labels = self.seed.y.cat.codes.to_numpy().astype(np.int64)
        self.class_sizes = np.bincount(self.labels)
        if len(self.class_sizes) < 2:
            raise DatascapeError(f"{seed.name} has only one class")
        if self.relabel and len(self.class_sizes) > 2:
            raise DatascapeError(f"{seed.name} has {len(self.class_sizes)} classes; labelling needs two")
        constraints.check(seed.name, self.class_sizes, self.relabel)
        self.checksum = seed_checksum(self.seed)
        self._scorer = SubsetScorer(self.seed, **(measuring or {}))

    @cached_property
    def geometry(self) -> SeedGeometry:
        return geometry_of(self.seed, self.labels)

    def class_counts(self, genomes: np.ndarray) -> np.ndarray:
        """The rows of each class, a row per genome."""
        if self.relabel:
            second = _count(genomes ^ (self.labels == 1))
            return np.column_stack([len(self.labels) - second, second])
        return np.column_stack(
            [_count(genomes & (self.labels == code)) for code in range(len(self.class_sizes))]
        )

    def score(self, genomes: np.ndarray, measures: Sequence[str]) -> np.ndarray:
        """The measures that each set would get as a file of its own."""
        if self.relabel:
            return self._scorer.score(np.ones_like(genomes), measures, labels=genomes ^ self.labels)
        return self._scorer.score(genomes, measures)

    def describe(self, genomes: np.ndarray) -> pd.DataFrame:
        """Each set's id, size, and the packed bits from which `store.rebuild` makes it again."""
        counts = self.class_counts(genomes)
        masks = _pack(np.ones_like(genomes) if self.relabel else genomes)
        labels = _pack(genomes ^ (self.labels == 1)) if self.relabel else [None] * len(genomes)
        digests = (
            hashlib.sha256(self.checksum.encode() + mask + (bits or b"")).hexdigest()
            for mask, bits in zip(masks, labels, strict=True)
        )
        return pd.DataFrame(
            {
                "id": pd.Series([f"{self.seed.name}-{digest[:14]}" for digest in digests], dtype="str"),
                "seed": self.seed.name,
                "rows": counts.sum(axis=1),
                "minority": counts.min(axis=1) / counts.sum(axis=1),
                "mask": pd.Series(masks, dtype=object),
                "labels": pd.Series(labels, dtype=object),
                "seed_checksum": self.checksum,
            }
        )


def _count(bits: np.ndarray) -> np.ndarray:
    return np.bitwise_count(np.packbits(bits, axis=1)).sum(axis=1, dtype=np.int64)


def _pack(bits: np.ndarray) -> list[Any]:
    return [row.tobytes() for row in np.packbits(bits, axis=1)]
