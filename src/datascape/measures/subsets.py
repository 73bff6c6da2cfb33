"""The measures of many subsets of one data set, for the evolutionary search."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from datascape.io.dataset import Dataset, as_dataset
from datascape.measures._api import measure
from datascape.measures._kernels.batch import score_population
from datascape.measures.dispatch import compute
from datascape.measures.inputs import attribute_table, check_settings, check_size
from datascape.measures.problem import Problem
from datascape.measures.registry import THESIS_MEASURES, parse_names
from datascape.measures.threads import one_blas_thread

# Pairs × attributes in one compiled call, during which Ctrl-C waits: a second or so.
_CALL_WORK = 2e10


class SubsetScorer:
    """Scores subsets of `dataset`, each with its own ranges and filled values, as `measure` would.

    `options` are those of `check_settings`.
    """

    def __init__(self, dataset: Dataset, **options: Any) -> None:
        self.dataset, self._settings = dataset, check_settings(**options)
        self._table, self._nominal = attribute_table(dataset, self._settings.pool)
        self._codes = np.array(dataset.y.cat.codes, np.int64, ndmin=2)
        self._classes = len(dataset.y.cat.categories)

    def score(
        self, masks: np.ndarray, measures: str | Iterable[str] | None = None, labels: np.ndarray | None = None
    ) -> np.ndarray:
        """A row of `measures` for each row of `masks`, on one thread and without warnings.

        `labels`, shaped like `masks`, gives each subset its own class codes. An undefined value is NaN,
        and so is every value of a subset with fewer than two classes.
        """
        names, (m, n) = parse_names(measures), self._table.shape
        check_size(n, self._nominal, self._classes, names, self._settings)
        masks = np.array(masks, bool, order="C").reshape(len(masks), n)
        codes = self._codes if labels is None else np.array(labels, np.int64, order="C").reshape(masks.shape)

        scores = np.full((len(masks), len(THESIS_MEASURES)), np.nan)
        wanted = np.array([name in names for name in THESIS_MEASURES])
        others = [name for name in names if name not in THESIS_MEASURES]
        batch = max(1, int(_CALL_WORK / (n * n * m + 1)))
        with one_blas_thread("F1v" in names):
            for start in range(0, len(masks), batch):
                part = slice(start, start + batch)
                own = codes if labels is None else codes[part]
                score_population(
                    self._table, self._nominal, masks[part], own, wanted, self._settings, scores[part]
                )
        if others:
            scores = np.hstack((scores, self._one_by_one(masks, np.broadcast_to(codes, masks.shape), others)))
        return scores.take([[*THESIS_MEASURES, *others].index(name) for name in names], axis=1)

    def _one_by_one(self, masks: np.ndarray, codes: np.ndarray, names: list[str]) -> np.ndarray:
        scores = np.full((len(masks), len(names)), np.nan)
        for score, mask, own in zip(scores, masks, codes, strict=True):
            if len(np.unique(own[mask])) > 1:
                table = np.ascontiguousarray(self._table[:, mask])
                score[:] = compute(Problem(table, self._nominal, own[mask], self._settings), names)
        return scores


def warm_up() -> None:
    """Compile the kernels of the thesis's measures, so that parallel jobs need not each do it."""
    # Two rings of rows that the neighbour lists do not join, and enough of them for the lists to be used.
    rows = np.arange(5000)
    X = np.column_stack((np.cos(rows), np.sin(rows))) * (1 + rows % 2)[:, None]
    measure(X, rows % 2, threads=1)
    SubsetScorer(as_dataset(X[:20], rows[:20] % 2, screen=False)).score(np.ones((1, 20), bool))
