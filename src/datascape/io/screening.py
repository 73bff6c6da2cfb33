"""What speaks against a column being an attribute or the class, in a file or in a DataFrame."""

import re
import unicodedata

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import shown
from datascape.io.columns import FEW_VALUES
from datascape.io.spellings import DATE, IDENTIFIER

HOLDS_DATES = "holds dates"
_NEARLY_ALL = 0.8


def holds_dates(column: pd.Categorical) -> bool:
    return len(column.categories) > 0 and all(re.match(DATE, str(value)) for value in column.categories)


def is_free_text(column: pd.Categorical) -> bool:
    """Whether the values differ in nearly every row that has one, as ids, names and remarks do."""
    counts = np.bincount(column.codes + 1)[1:]
    return bool(
        np.count_nonzero(counts) > FEW_VALUES and np.count_nonzero(counts) >= _NEARLY_ALL * counts.sum()
    )


def signs_of_identifiers(
    names: list[str], numbers: np.ndarray, nominal: dict[int, pd.Categorical]
) -> dict[int, str]:
    """By position, why a column may only name the rows."""
    rows, signs = len(numbers), {}
    for position, column in nominal.items():
        count = np.count_nonzero(np.bincount(column.codes + 1)[1:])
        if is_free_text(column) or count >= min(max(rows / 2, FEW_VALUES), max(rows, 4)):
            signs[position] = f"is text with {count:,} different values in {rows:,} rows"
    with np.errstate(invalid="ignore", over="ignore"):
        spread = np.ptp(numbers, axis=0)
    # Whole numbers that differ in most rows must span as many.
    for position in set(np.flatnonzero((spread > rows / 2 - 1) & np.isfinite(spread)).tolist()) - set(
        nominal
    ):
        values = numbers[:, position]
        if spread[position] == rows - 1 > 3 and not values[0] % 1 and (np.diff(np.sort(values)) == 1).all():
            signs[position] = "may only number the rows"
        elif (
            IDENTIFIER.fullmatch(names[position])
            and not (values % 1).any()
            and len(np.unique(values)) > rows / 2
        ):
            signs[position] = "looks like an identifier"
    return dict(sorted(signs.items()))


def near_copies(name: object, column: pd.Categorical) -> list[str]:
    """A warning, if two values differ only in case or spacing."""
    seen: dict[str, object] = {}
    for category in column.categories.tolist():
        key = "".join(unicodedata.normalize("NFKC", str(category)).casefold().split()).removesuffix(".")
        if (twin := seen.setdefault(key, category)) != category:
            return [
                f"{shown(twin)} and {shown(category)} in column {shown(name)} look alike, "
                "but count as two values"
            ]
    return []


def check_classes(labels: pd.Categorical, what: str) -> list[str]:
    """Refuse a target that is a quantity or a name for each row. Give a warning if it may be a quantity."""
    count, rows = len(labels.categories), len(labels)
    values = labels.categories.to_numpy()
    numeric = values.dtype.kind in "fiu"
    if numeric and not np.isfinite(values).all():
        raise DatascapeError(f"{what} holds an infinite value")
    fractional = numeric and bool((values % 1 != 0).any())
    if (fractional and count > min(FEW_VALUES, max(2, rows / 2))) or count > max(2 * FEW_VALUES, rows / 2):
        kind = "is continuous" if numeric else "is nearly unique to each row"
        raise DatascapeError(
            f"{what} {kind} ({count:,} distinct values in {rows:,} rows), but classes are needed"
        )
    if fractional or (numeric and count > FEW_VALUES):
        return [f"{what} holds {count} different numbers, and may be a quantity"]
    return []
