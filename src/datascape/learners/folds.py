"""Training and test rows, prepared once for all the learners that want them the same way."""

from functools import cached_property

import numpy as np
import pandas as pd

from datascape.learners._preparation import numeric_matrices
from datascape.learners.table import EncodedTable


class Fold:
    """Two sets of a table's rows.

    `frame` is the attributes as they were read, for a learner that wants them so. `labels` is what each
    class is called, for a scorer. `inner` divides the training rows again, for tuning.
    """

    def __init__(
        self,
        table: EncodedTable,
        train_rows: np.ndarray,
        test_rows: np.ndarray,
        frame: pd.DataFrame | None = None,
        labels: np.ndarray | None = None,
    ) -> None:
        self.table, self.train_rows, self.test_rows = table, train_rows, test_rows
        self.frame, self.labels = frame, labels
        self.inner: list[tuple[np.ndarray, np.ndarray]] = []
        self._matrices: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def with_rows(self, train_rows: np.ndarray, test_rows: np.ndarray) -> "Fold":
        return Fold(self.table, train_rows, test_rows, self.frame, self.labels)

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

    def matrices(self, scaling: str) -> tuple[np.ndarray, np.ndarray]:
        if scaling not in self._matrices:
            self._matrices[scaling] = numeric_matrices(self.train, self.test.columns, scaling)
        train, test = self._matrices[scaling]
        return train.copy(), test.copy()  # a classifier may write to its input

    def frames(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        assert self.frame is not None
        train, test = (self.frame.take(rows) for rows in (self.train_rows, self.test_rows))
        return train.reset_index(drop=True), test.reset_index(drop=True)
