"""Turning one column of Python values into numbers, categories or classes."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import shown

# With more distinct numbers than this, a column is a quantity and not a set of codes.
FEW_VALUES = 10


def words_are_stray(numbers: np.ndarray, words: int) -> bool:
    """Whether `words` cells of text are slips among `numbers`, and not values such as 2, 4, more."""
    if not 0 < words < len(numbers):
        return False
    return words <= max(1, len(numbers) // 20) or len(np.unique(numbers)) > FEW_VALUES


def sorted_categorical(values: Any) -> pd.Categorical:
    """`values` with their categories in sorted order, by their text where their types are mixed."""
    codes, found = pd.factorize(values)
    found = np.asarray(found)
    try:
        order = np.argsort(found, kind="stable")
    except TypeError:
        order = np.argsort(found.astype(str), kind="stable")
    ranks = np.append(np.argsort(order), -1)
    categories = found[order].tolist()
    if len(categories) <= FEW_VALUES:
        return pd.Categorical.from_codes(ranks[codes], dtype=_small_dtype(*categories), validate=False)
    return pd.Categorical.from_codes(ranks[codes], pd.Index(categories, tupleize_cols=False), validate=False)


# Building a dtype takes longer than all the rest of `as_dataset` on a small array.
@lru_cache(maxsize=64, typed=True)
def _small_dtype(*categories: Any) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(categories, tupleize_cols=False))


def _number(value: Any) -> float:
    try:
        return np.nan if isinstance(value, str) and "_" in value else float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def words_among_numbers(column: pd.Categorical) -> list[str]:
    """The values that are text, if others spell numbers."""
    words = [value for value in column.categories if isinstance(value, str) and np.isnan(_number(value))]
    return words if len(words) < len(column.categories) else []


def as_attribute(column: pd.Series) -> np.ndarray | pd.Categorical:
    """The column as float64 if it holds numbers or times, else as categories."""
    name = shown(column.name)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array
    if column.dtype == object:
        column = column.infer_objects()
    if types.is_complex_dtype(column.dtype):
        raise DatascapeError(f"column {name} holds complex numbers")
    if types.is_numeric_dtype(column.dtype) and not types.is_bool_dtype(column.dtype):
        return column.to_numpy(np.float64, na_value=np.nan)
    if column.dtype.kind in "mM":
        start = pd.Timedelta(0) if column.dtype.kind == "m" else pd.Timestamp(0, tz=column.dt.tz)
        return (column - start.as_unit("s")).dt.total_seconds().to_numpy(np.float64, na_value=np.nan)
    try:
        categorical = sorted_categorical(column.to_numpy(object))
    except TypeError:
        raise DatascapeError(f"column {name} holds lists or the like, not single values") from None
    gaps = [
        value for value in categorical.categories if isinstance(value, str) and value.strip() in ("", "?")
    ]
    categorical = categorical.remove_categories(gaps) if gaps else categorical
    if types.is_bool_dtype(categorical.categories):
        return categorical
    numbers = np.array([*map(_number, categorical.categories), np.nan])[categorical.codes]
    words = np.isnan(numbers) & (categorical.codes >= 0)
    if not words.any():
        return numbers
    if words_are_stray(numbers[~np.isnan(numbers)], int(words.sum())):
        row = int(words.argmax())
        raise DatascapeError(
            f"column {name} holds numbers, but {shown(categorical[row])} at position {row}; "
            "correct it, or make the column categorical"
        )
    return categorical
