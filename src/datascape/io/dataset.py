"""A classification problem in memory."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, shown, warn
from datascape.io import screening
from datascape.io._limits import check_shape
from datascape.io.columns import as_attribute, sorted_categorical, words_among_numbers


@dataclass(frozen=True, eq=False)
class Dataset:
    """Attributes `X` and classes `y`, both indexed 0, 1, ….

    A numeric attribute is a float64 column, and a nominal one a `Categorical` whose categories
    stand in their declared order. A missing value is NaN. `y` is categorical and has no gap.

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
    attributes = _attributes(X)
    dataset = Dataset(attributes, _classes(y, len(attributes)), name)
    if isinstance(X, pd.DataFrame):
        # The parts of a Dataset have had their warnings.
        if not (isinstance(y, pd.Series) and y.dtype == "category" and X.dtypes.equals(attributes.dtypes)):
            _warn_of_columns(attributes, list(X.dtypes))
    elif getattr(X, "dtype", np.dtype(object)).kind not in "fiub":
        _warn_of_columns(attributes, [np.dtype(object)] * attributes.shape[1])
    return dataset


def _warn_of_columns(X: pd.DataFrame, given_types: list[Any]) -> None:
    names = [str(name) for name in X.columns]
    numbers, nominal = _split_by_kind(X)
    signs = screening.signs_of_identifiers(names, numbers, nominal)
    for at, dtype in enumerate(given_types):
        if dtype.kind == "M" or (at in nominal and screening.holds_dates(nominal[at])):
            signs[at] = screening.HOLDS_DATES
    for at, sign in signs.items():
        warn(f"column {shown(names[at])} {sign}, but is used as an attribute; drop it from X if it is none")
    for at in sorted(nominal.keys() - signs.keys()):
        if given_types[at] != "category":
            for note in screening.near_copies(names[at], nominal[at]):
                warn(note)
            if words := words_among_numbers(nominal[at]):
                warn(
                    f"column {shown(names[at])} is nominal, since it holds words among its numbers "
                    f"({listed(words, 3)})"
                )


def assemble(
    names: Sequence[Any], numbers: np.ndarray, nominal: Mapping[int, pd.Categorical]
) -> pd.DataFrame:
    """A frame of the columns of `numbers`, with those in `nominal` replaced."""
    frame = pd.DataFrame(numbers, copy=False)
    if nominal:
        parts = [frame.drop(columns=list(nominal)), pd.DataFrame(dict(nominal))]
        frame = pd.concat(parts, axis=1).sort_index(axis=1)
    frame.columns = names
    return frame


@lru_cache(maxsize=8)
def _default_names(count: int) -> pd.Index:
    return pd.Index([f"x{number}" for number in range(1, count + 1)])


def _as_array(X: Any) -> np.ndarray:
    if hasattr(X, "toarray"):
        check_shape(X.shape[0], X.shape[-1])
        X = X.toarray()
    try:
        array = np.asarray(X)
        if array.dtype.kind in "US" and not isinstance(X, np.ndarray):
            array = np.asarray(X, dtype=object)  # or numpy would spell None and NaN as words
    except ValueError:
        raise DatascapeError("the rows of X are not all of one length") from None
    if np.ma.is_masked(X):
        array = np.where(X.mask, np.array(None), array)
    if array.ndim not in (1, 2):
        raise DatascapeError(f"X must be a table of rows and attributes, but has {array.ndim} dimensions")
    return array if array.ndim == 2 else array[:, None]


def _attributes(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.Series):
        X = X.to_frame()
    table = X if isinstance(X, pd.DataFrame) else _as_array(X)
    rows, count = table.shape
    if not rows:
        raise DatascapeError("the data set has no rows")
    if not count:
        raise DatascapeError("the data set has no attributes")
    names = table.columns if isinstance(table, pd.DataFrame) else _default_names(count).view()

    if isinstance(table, np.ndarray) and table.dtype.kind in "fiu":
        numbers = table.astype(np.float64, copy=False)
        frame = pd.DataFrame(numbers, columns=names, copy=False)
    else:
        numbers, nominal = _split_by_kind(pd.DataFrame(table).set_axis(names, axis=1))
        frame = assemble(names, numbers, nominal)
    if np.isinf(numbers).any():
        row, column = np.argwhere(np.isinf(numbers))[0]
        raise DatascapeError(f"column {shown(names[column])} has an infinite value at position {row}")
    return frame


def _split_by_kind(frame: pd.DataFrame) -> tuple[np.ndarray, dict[int, pd.Categorical]]:
    plain = np.array([isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in frame.dtypes])
    if plain.all():
        return frame.to_numpy(np.float64, copy=True), {}
    numbers = np.zeros(frame.shape, order="F")
    numbers[:, plain] = frame.iloc[:, plain].to_numpy(np.float64)
    nominal = {}
    for position in np.flatnonzero(~plain).tolist():
        values = as_attribute(frame.iloc[:, position])
        if isinstance(values, pd.Categorical):
            nominal[position] = values
        else:
            numbers[:, position] = values
    return numbers, nominal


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
        for doubt in screening.check_classes(labels, "the target y"):
            warn(f"{doubt}; if they are classes, pass y as a pandas Categorical")
        for note in screening.near_copies(name or "y", labels):
            warn(note)
    return pd.Series(labels, name="class" if name is None else name, copy=False)
