"""Attributes as plain arrays, which is all that a kernel sees."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.io.dataset import Dataset


class EncodedTable(NamedTuple):
    """A data set's rows, as arrays."""

    columns: np.ndarray  # float64 (attributes, rows): numbers or category codes, NaN where missing
    levels: np.ndarray  # for each attribute its number of categories, or 0 if it is numeric
    classes: np.ndarray  # for each row its class, from 0
    n_classes: int

    def take(self, rows: np.ndarray) -> "EncodedTable":
        return EncodedTable(self.columns.take(rows, axis=1), self.levels, self.classes[rows], self.n_classes)


@dataclass(frozen=True, eq=False)
class Schema:
    """The attributes' names, and the categories of those that are nominal."""

    names: list[str]
    categories: list[pd.Index | None]

    @classmethod
    def numeric(cls, n_attributes: int) -> "Schema":
        return cls([f"x{position}" for position in range(n_attributes)], [None] * n_attributes)

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Schema":
        return cls(list(map(str, frame.columns)), [_categories(column) for _, column in frame.items()])

    @property
    def levels(self) -> np.ndarray:
        sizes = [0 if values is None else max(len(values), 1) for values in self.categories]
        return np.array(sizes, dtype=np.int64)

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        """The frame as `EncodedTable.columns`. A category that the schema lacks counts as missing."""
        columns = np.empty(frame.shape[::-1])
        for position, (name, column) in enumerate(frame.items()):
            categories = self.categories[position]
            if categories is None:
                columns[position] = _numbers(name, column)
            else:
                codes = categories.get_indexer(pd.Index(column.to_numpy(dtype=object), dtype=object))
                columns[position] = np.where(codes < 0, np.nan, codes)
        return columns


def encode(dataset: Dataset) -> EncodedTable:
    """The data set as arrays. Classes keep their declared order, without those that have no row."""
    X = dataset.X
    # Plain numbers skip the walk over columns, which costs as much as a small fit.
    if all(dtype == np.float64 for dtype in X.dtypes) and not np.isinf(numbers := X.to_numpy()).any():
        columns, levels = np.array(numbers.T, order="C"), np.zeros(X.shape[1], np.int64)
    else:
        schema = Schema.of(X)
        columns, levels = schema.encode(X), schema.levels
    present, classes = np.unique(dataset.y.array.codes, return_inverse=True)
    return EncodedTable(columns, levels, classes.astype(np.int64), len(present))


def _categories(column: pd.Series) -> pd.Index | None:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.categories.astype(object)
    if column.dtype == object and column.isna().all():
        return pd.Index([], dtype=object)  # of no known kind, so whatever comes later counts as missing
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
        return None
    if kind in ("string", "bytes", "boolean", "mixed", "mixed-integer"):
        return pd.Index(sorted(column.dropna().unique(), key=str), dtype=object)
    raise DatascapeError(f"column {column.name!r} holds {kind} values: make it numeric or categorical")


def _numbers(name: object, column: pd.Series) -> np.ndarray:
    try:
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise DatascapeError(f"column {name!r} must be numeric, as it was in training: {error}") from error
    if np.isinf(values).any():
        raise DatascapeError(f"column {name!r} holds an infinite value")
    return values


def unit_range(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The shift and divisor that take each attribute's known values to [0, 1].

    The divisor of a constant attribute is infinite, so that it also vanishes from unseen rows.
    """
    low = np.fmin.reduce(columns, axis=1, keepdims=True)
    span = np.fmax.reduce(columns, axis=1, keepdims=True) - low
    return np.where(np.isnan(low), 0.0, low), np.where(span > 0, span, np.inf)
