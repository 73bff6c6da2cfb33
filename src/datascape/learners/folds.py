"""Training and test rows, prepared once for all the learners that want them the same way."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from datascape.io.dataset import Dataset
from datascape.learners._preparation import numeric_matrices
from datascape.learners.table import EncodedTable, encode


@dataclass(eq=False)
class Fold:
    """Two sets of a table's rows.

    frame, spare, given: the data set's `X`, `spare` and `given`, for a learner that takes the table.
    labels: what each class is called; by default 0, 1, ….
    texts: how a file spells them, where `labels` are the numbers that they spell.
    scored_as: by metric, the labels that its scorer is shown.
    inner: splits of the training rows, for tuning and calibration.
    """

    table: EncodedTable
    train_rows: np.ndarray
    test_rows: np.ndarray
    frame: pd.DataFrame | None = None
    labels: Any = None
    texts: np.ndarray | None = None
    spare: pd.DataFrame | None = None
    given: Mapping[Any, Any] = field(default_factory=dict)
    scored_as: Mapping[str, np.ndarray] = field(default_factory=dict)
    inner: Sequence[tuple[np.ndarray, np.ndarray]] = ()
    _matrices: dict[Any, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.labels = np.arange(self.table.n_classes) if self.labels is None else self.labels

    @classmethod
    def of(cls, dataset: Dataset) -> "Fold":
        """All the rows, on both sides."""
        rows, y = np.arange(len(dataset)), dataset.y.array
        labels, texts = _plain(y.categories[np.unique(y.codes)]), None
        is_read = dataset.lines is not None or dataset.source != "own"
        if is_read and labels.dtype.kind == "U" and (numbers := _spelled(labels)) is not None:
            labels, texts = numbers, labels
        return cls(
            encode(dataset),
            rows,
            rows,
            dataset.X,
            labels,
            texts,
            dataset.spare,
            dataset.given,
        )

    def with_rows(self, train_rows: np.ndarray, test_rows: np.ndarray) -> "Fold":
        return replace(self, train_rows=train_rows, test_rows=test_rows, inner=())

    @cached_property
    def train(self) -> EncodedTable:
        return self.table.take(self.train_rows)

    @cached_property
    def test(self) -> EncodedTable:
        return self.table.take(self.test_rows)

    @cached_property
    def truth(self) -> np.ndarray:
        return self.table.classes[self.test_rows]

    @cached_property
    def trained_classes(self) -> np.ndarray:
        return np.bincount(self.train.classes).nonzero()[0]

    def matrices(
        self, scaling: str, fill: bool = True, published: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        if (key := (scaling, fill, published)) not in self._matrices:
            self._matrices[key] = numeric_matrices(self.train, self.test.columns, *key)
        train, test = self._matrices[key]
        return train.copy(), test.copy()  # a classifier may write to its input


def _plain(labels: pd.Index) -> np.ndarray:
    """As numbers, booleans or else text, which all sort."""
    array = np.array(labels.tolist())
    return array if array.ndim == 1 and array.dtype.kind in "biufU" else np.array(list(map(str, labels)))


def _spelled(texts: np.ndarray) -> np.ndarray | None:
    """The whole numbers or booleans that pandas would read in a file, if each text spells another."""
    if sorted(lower := np.char.lower(texts).tolist()) == ["false", "true"]:
        return np.array(lower) == "true"
    with suppress(ValueError):
        numbers = texts.astype(np.float64)
        if (np.abs(numbers) < 2**53).all() and not (numbers % 1).any() and len(set(numbers)) == len(texts):
            return numbers.astype(np.int64)
    return None
