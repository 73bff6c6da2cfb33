"""A classification problem in memory."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape.io import screening
from datascape.io._class_column import check_classes
from datascape.io._raw_table import assemble  # noqa: F401
from datascape.io.columns import _as_array, sorted_categorical, type_frame  # noqa: F401


@dataclass(frozen=True, eq=False)
class Dataset:
    """Attributes `X` and classes `y`, both indexed 0, 1, ….

    A numeric attribute is a float64 column, and a nominal one a `Categorical` whose categories
    stand in their declared order. A missing value is NaN. `y` is categorical and is never missing.

    lines: from a file, the line on which each row starts; in a workbook or Parquet, its row from 1.
    groups: each row's unit, such as its patient, whose rows a split keeps together.
    family: the name that it shares with data sets of which it is not independent.
    source: the collection that it came from.
    sampled_from: how many rows it had, if it was cut to a sample.
    recipe: the `Recipe` that it was drawn from, if any.
    """

    X: pd.DataFrame
    y: pd.Series
    name: str = "data"
    lines: np.ndarray | None = field(default=None, repr=False)
    groups: np.ndarray | None = field(default=None, repr=False)
    family: str | None = None
    source: str = "own"
    sampled_from: int | None = None
    recipe: Any = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.lines is not None and len(self.lines) != len(self.y):  # `replace` gave it other rows
            object.__setattr__(self, "lines", None)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def nominal(self) -> np.ndarray:
        """For each attribute, whether it is nominal."""
        return np.array([isinstance(dtype, pd.CategoricalDtype) for dtype in self.X.dtypes], dtype=bool)

    @cached_property
    def digest(self) -> str:
        """Of the values and labels, whatever the names of the data set and its columns."""
        table = pd.concat([self.X, self.y.astype(str)], axis=1, ignore_index=True)
        return hashlib.sha256(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes()).hexdigest()

    def take(self, rows: np.ndarray, name: str | None = None) -> "Dataset":
        """The rows picked by positions or a boolean mask. Categories stay as declared."""
        return replace(
            self,
            X=self.X.iloc[rows].reset_index(drop=True),
            y=self.y.iloc[rows].reset_index(drop=True),
            name=name or self.name,
            lines=None if self.lines is None else self.lines[rows],
            groups=None if self.groups is None else self.groups[rows],
        )


def is_bunch(source: Any) -> bool:
    return isinstance(source, Mapping) and "data" in source and "target" in source


def as_dataset(X: Any, y: Any = None, name: str = "data") -> Dataset:
    """Check an array, list of rows, sparse matrix or DataFrame, and a class for each row.

    Without `y`, it takes a `Dataset`, an `(X, y)` pair or what `fetch_openml` returns.

    Text, boolean and categorical columns are nominal; text that spells numbers is numeric, and a
    time counts in seconds. None, NaN and, in text, "?" are missing. A flat `X` is one attribute.
    Rows are paired with classes by position. A float64 array is not copied.

    No column is left out, but one that a file would lose or be warned of brings a warning.
    """
    if isinstance(X, Dataset):
        if y is not None:
            raise DatascapeError("a Dataset has its own classes: leave y out, and name other arguments")
        checked = as_dataset(X.X, X.y)
        return replace(X, X=checked.X, y=checked.y)
    if y is None and is_bunch(X):
        X, y, name = X["data"], X["target"], (X.get("details") or {}).get("name", name)
        if y is None:
            raise DatascapeError(f"{name} has no class; fetch it with target_column")
    elif y is None and isinstance(X, tuple) and len(X) == 2:
        X, y = X
    if y is None:
        raise DatascapeError("y is missing: give the class of each row, or a Dataset or a path alone")
    table = type_frame(X)
    everything = list(range(len(table.names)))
    attributes = screening.attributes(table, everything, everything)
    dataset = Dataset(attributes, _classes(y, len(attributes)), name)
    for note in table.notes:
        warn(note)
    return dataset


def _classes(y: Any, rows: int) -> pd.Series:
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    name = getattr(y, "name", None)
    declared = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
    if declared:
        labels = y.array if isinstance(y, pd.Series) else pd.Categorical(y)
    else:
        values = np.asarray(y) if hasattr(y, "dtype") else np.asarray(y, dtype=object)
        if values.ndim == 0 or values.shape[1:] not in ((), (1,)):
            raise DatascapeError(f"y must hold one class for each row, but has shape {values.shape}")
        try:
            labels = sorted_categorical(values.ravel())
        except TypeError:
            raise DatascapeError("y must hold one class for each row, not lists") from None
    if len(labels) != rows:
        raise DatascapeError(f"X has {rows:,} rows, but y has {len(labels):,} labels")
    missing = labels.codes < 0
    if not declared and labels.categories.dtype.kind == "O":
        missing |= np.array([value in ("", "?") for value in labels.categories.tolist()] + [True])[
            labels.codes
        ]
    if missing.any():
        raise DatascapeError(
            f"y has a missing label at position {missing.argmax()} ({missing.sum():,} in all)"
        )
    if not declared:
        for doubt in check_classes(labels.categories, rows, "the target y"):
            warn(f"{doubt}; if they are classes, pass y as a pandas Categorical")
    return pd.Series(labels, name="class" if name is None else name, copy=False)
