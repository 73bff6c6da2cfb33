"""The cells of a table of scores: numbers as people print them, and names."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import shown
from datascape.io.numbers import read_numbers

# Control characters too, since a name must not move the terminal's cursor.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_EMPHASIS = re.compile(r"\\(text|math)?(bf|it)|\\underline|[{}$\\]|^[\s*_]+")
# What papers print after a score: a spread, something in brackets, marks of significance.
_AFTER_SCORE = re.compile(
    r"(?<=[\d%])[\s*_]*+(?:(?:±|\+/?-|pm)\s*+[\d.,e+-]++\s*+(?P<percent>%)?+)?"
    r"(?:\s*+[(\[][\d\s.,;%±+–=-]++[)\]])*+(?:[^\w.,%]|[_¹²³ᵃ-ᶻ]|\b[a-z]\b)*+$"
)


def _bare(cell: object) -> str:
    text = "" if pd.isna(cell) else _EMPHASIS.sub("", str(cell))
    if not (after := _AFTER_SCORE.search(text)):
        return text
    score = text[: after.start()]
    return score.removesuffix("%") + "%" if after["percent"] else score


def _numbers(cells: Iterable[object]) -> tuple[np.ndarray, np.ndarray]:
    """The cells as numbers, and which of them are neither numbers nor missing."""
    numbers, missing = read_numbers(map(_bare, cells))
    return numbers, np.isnan(numbers) & ~missing


def is_numeric(column: pd.Series) -> bool:
    """Whether the column is meant to hold numbers, though a cell or two may not."""
    if pd.api.types.is_numeric_dtype(column):
        return not pd.api.types.is_bool_dtype(column)
    numbers, words = _numbers(column.dropna().unique()[:1000])
    return bool((~np.isnan(numbers)).sum() >= words.sum())


def has_fractions(column: pd.Series) -> bool:
    """Such a column holds scores, and not ids, counts or fold numbers, whatever its header."""
    return is_numeric(column) and bool((read_scores(column)["score"].dropna() % 1 > 0).any())


def read_scores(column: pd.Series) -> pd.DataFrame:
    """Each cell's `score`, or else its `fault`, which counts only if its row is compared."""
    if pd.api.types.is_numeric_dtype(column) and column.dtype != np.float32:
        values, words = column.to_numpy(dtype=float, na_value=np.nan), np.zeros(len(column), bool)
    else:
        # By way of text, a float32 0.7 becomes 0.7 and not 0.699999988.
        values, words = _numbers(column.to_numpy())
    faults = np.full(len(column), None)
    faults[np.isinf(values)] = "the score is infinite"
    faults[words] = [
        f"{shown(cell)} is not a number; if there is no score, leave the cell empty or give the word to --na"
        for cell in column[words]
    ]
    return pd.DataFrame({"score": np.where(np.isinf(values), np.nan, values), "fault": faults}, column.index)


def as_names(column: pd.Series) -> pd.Series:
    """The cells as text, with "" where one is missing."""
    codes, cells = pd.factorize(column)
    texts = (str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell) for cell in cells)
    names = np.array([*(_BLANKS.sub(" ", normalize("NFC", text)).strip() for text in texts), ""], object)
    return pd.Series(names[codes], column.index, object)


def read_names(table: pd.DataFrame, columns: Sequence[str], role: str) -> pd.Series:
    """The names in the first column, each followed by what the other columns add to it."""
    names = as_names(table[columns[0]])
    if (blank := names == "").any():
        raise DatascapeError(f"column {columns[0]!r}: row {blank.idxmax() + 1} of the scores names no {role}")
    for column in columns[1:]:
        more, lead = as_names(table[column]), f" {column}=" if is_numeric(table[column]) else " "
        names = names.where(more == "", names + lead + more)
    return names
