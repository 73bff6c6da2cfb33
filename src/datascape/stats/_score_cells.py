"""The cells of a table of scores: numbers as people print them, and names."""

import re
from collections.abc import Iterable
from unicodedata import normalize

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.io.numbers import read_numbers

# What papers print after a score: 0.85 ± 0.02, 0.85 (0.02), 0.85*.
_AFTER_SCORE = re.compile(r"(?<=[\d%])\s*((±|\+/?-)\s*[\d.,e+-]+\s*%?|\([\d.,]+%?\))?\s*\**\s*$")


def _numbers(cells: Iterable[object]) -> tuple[np.ndarray, np.ndarray]:
    """The cells as numbers, and which of them are neither numbers nor gaps."""
    numbers, gaps = read_numbers("" if pd.isna(cell) else _AFTER_SCORE.sub("", str(cell)) for cell in cells)
    return numbers, np.isnan(numbers) & ~gaps


def is_numeric(column: pd.Series) -> bool:
    """Whether the column is meant to hold numbers, though a cell or two may not."""
    if pd.api.types.is_numeric_dtype(column):
        return not pd.api.types.is_bool_dtype(column)
    numbers, words = _numbers(column.dropna().unique()[:1000])
    return bool((~np.isnan(numbers)).sum() >= words.sum())


def read_scores(column: pd.Series, rows: pd.Series) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column) and column.dtype != np.float32:
        values, words = column.to_numpy(dtype=float, na_value=np.nan), np.zeros(len(column), bool)
    else:
        # By way of text, a float32 0.7 becomes 0.7 and not 0.699999988.
        values, words = _numbers(column.to_numpy())
    for row in np.flatnonzero(words | np.isinf(values)):
        fault = f"{column.iloc[row]!r} is not a number; leave the cell empty if there is no score"
        where = f"column {column.name!r}, row {rows.iloc[row]!r}"
        raise DatascapeError(f"{where}: {fault if words[row] else 'the score is infinite'}")
    return values


def read_names(column: pd.Series, role: str) -> pd.Series:
    if pd.api.types.is_float_dtype(column) and (column.dropna() % 1 == 0).all():
        column = column.astype("Int64")
    written = column.astype("string")
    names = written.map(
        {name: " ".join(normalize("NFC", name).split()) for name in written.dropna().unique()}
    )
    blank = (names.isna() | names.isin([""])).to_numpy()
    if blank.any():
        raise DatascapeError(
            f"column {column.name!r}: row {blank.argmax() + 1} of the scores names no {role}"
        )
    return names.astype(str)


def has_fractions(column: pd.Series) -> bool:
    """Such a column holds scores, and not ids, counts or fold numbers, whatever its header."""
    return pd.api.types.is_float_dtype(column) and bool((column.dropna() % 1 != 0).any())
