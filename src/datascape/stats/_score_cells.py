"""The cells of a table of scores: numbers as people print them, and names."""

import re
from unicodedata import normalize

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError

_MISSING = {"", "?", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"}
# A score as papers print it: 85.3%, 0.85 ± 0.02, 0.85 (0.02), 0.85*.
_PRINTED = re.compile(
    r"(?P<score>[^\s%±(*]+?)\s*(?P<percent>%?)\s*((±|\+/?-)\s*[\d.,e+-]+\s*%?|\([\d.,]+%?\))?\s*\**"
)


def _number(cell: object) -> float | None:
    """NaN for a gap, and None for what is no number."""
    if pd.isna(cell):
        return np.nan
    text = str(cell).strip().replace("−", "-")
    if text.lower() in _MISSING:
        return np.nan
    printed = _PRINTED.fullmatch(text)
    if not printed or "_" in text:
        return None
    score = printed["score"]
    # A comma before exactly three digits may separate thousands, unless a lone zero leads.
    if not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", score):
        score = score.replace(",", ".")
    try:
        return float(score) / (100 if printed["percent"] else 1)
    except ValueError:
        return None


def is_numeric(column: pd.Series) -> bool:
    """Whether the column is meant to hold numbers, though a cell or two may not."""
    if pd.api.types.is_numeric_dtype(column):
        return not pd.api.types.is_bool_dtype(column)
    numbers = [_number(cell) for cell in column.dropna().unique()[:1000]]
    return sum(number is not None and number == number for number in numbers) >= numbers.count(None)


def read_scores(column: pd.Series, rows: pd.Series) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column) and column.dtype != np.float32:
        values = column.to_numpy(dtype=float, na_value=np.nan)
    else:
        # By way of text, a float32 0.7 becomes 0.7 and not 0.699999988.
        numbers = [_number(cell) for cell in column.to_numpy()]
        if None in numbers:
            row = numbers.index(None)
            raise DatascapeError(
                f"column {column.name!r}, row {rows.iloc[row]!r}: {column.iloc[row]!r} is not a number; "
                "leave the cell empty if there is no score"
            )
        values = np.array(numbers, dtype=float)
    if np.isinf(values).any():
        row = int(np.isinf(values).argmax())
        raise DatascapeError(f"column {column.name!r}, row {rows.iloc[row]!r}: the score is infinite")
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
