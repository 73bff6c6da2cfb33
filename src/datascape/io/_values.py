"""Values that are not what they seem: codes for a missing value, and several spellings of one value."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, shown
from datascape.io.columns import FEW_VALUES
from datascape.io.numbers import NUMBER, plain_numbers
from datascape.io.raw_table import Finding, RawTable

# With fewer rows than this, a pattern may be chance.
ENOUGH_ROWS = 20
_NINES = [float("9" * digits + tail) for digits in range(2, 11) for tail in ("", ".9", ".99")]
CODES = frozenset([*_NINES, *(-value for value in _NINES), -999.25, -9.0, -1.0])
_ANSWERS = {"y", "n", "t", "f", "m", "yes", "no", "ok", "ja", "si", "sí"}


def blank_out(table: RawTable, na: list[str]) -> None:
    """Make the user's own spellings missing in any format, and -999.0 with -999."""
    table.numbers = np.where(np.isin(table.numbers, plain_numbers(pa.array(na))), np.nan, table.numbers)
    for position, column in table.nominal.items():
        table.nominal[position] = column.remove_categories(column.categories.intersection(na))


def missing_codes(column: np.ndarray) -> Iterator[float]:
    """The values at either end of a column that are usual codes, and lie apart from its real values."""
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    real = ~np.isin(values, [code for code in CODES if abs(code) >= 999])
    for end in (0, -1):
        while len(values) > 2 and values[end] in CODES:
            rest = slice(1, None) if end == 0 else slice(-1)
            others = values[rest][real[rest]]
            if len(others) < 2 or not _lies_apart(values[end], counts[end], others, len(column)):
                break
            yield float(values[end])
            values, counts, real = values[rest], counts[rest], real[rest]


def _lies_apart(code: float, count: int, others: np.ndarray, rows: int) -> bool:
    if (rows < ENOUGH_ROWS and code > -999) or others[0] < code < others[-1]:
        return False
    nearest = others[0] if code < others[0] else others[-1]
    distance, only_negative = abs(code - nearest), code < 0 <= others[0]
    if abs(code) < 99:
        # -1 is often a real value, as in -1, 0, 1.
        usual = code != -1 or (count > 2 and len(others) > FEW_VALUES)
        return bool(only_negative and usual and distance > 5 * np.median(np.diff(others)))
    prices = (np.floor(others) % 10 == 9).mean() > 0.5
    far = distance > 4 * abs(nearest - np.median(others)) and abs(code) > 2 * abs(nearest)
    return bool(only_negative or (far and not prices))


def spelling_key(value: object) -> str:
    """What is left of a value without its case, its spacing and a last full stop."""
    text = " ".join(unicodedata.normalize("NFKC", str(value)).casefold().split())
    return re.sub(r"(?<!\d) | (?!\d)|(?<=\w)\.$", "", text)


def one_spelling(column: pd.Categorical, name: object, advice: str) -> tuple[pd.Categorical, list[Finding]]:
    """Values that are spelled alike as the commonest of them. Short codes, such as Aa and aa, may differ."""
    if column.categories.dtype.kind in "fiub":
        return column, []
    values = column.categories.tolist()
    keys: list = [spelling_key(value) for value in values]
    if all(re.fullmatch(NUMBER, key) for key in keys):
        keys = [int(key) if key.isdecimal() else float(key) for key in keys]
    if len(set(keys)) == len(keys):
        return column, []
    usual: dict[object, int] = {}
    for code in np.argsort(-np.bincount(column.codes + 1, minlength=len(keys) + 1)[1:], kind="stable"):
        usual.setdefault(keys[code], code)
    pairs = [
        (value, values[usual[key]])
        for code, (value, key) in enumerate(zip(values, keys, strict=True))
        if usual[key] != code
    ]
    for pair in () if set(keys) <= _ANSWERS else pairs:
        one, other = (unicodedata.normalize("NFKC", str(value)).strip(" .") for value in pair)
        if one != other and len(one) < 3 and one.isalpha() and one.casefold() not in ("no", "ok"):
            raise DatascapeError(
                f"{listed(pair)} in column {shown(name)} may be one value or two; "
                f"spell them alike, or {advice}"
            )
    staying = sorted(usual.values())
    codes = np.append(np.searchsorted(staying, [usual[key] for key in keys]), -1)[column.codes]
    message = f"in column {shown(name)}, {shown(pairs[0][0])} is read as {shown(pairs[0][1])}"
    message += f", and {len(pairs) - 1:,} more alike" * (len(pairs) > 1) + f"; if they differ, {advice}"
    return pd.Categorical.from_codes(codes, column.categories[staying]), [
        Finding("spelling", (name,), message)
    ]
