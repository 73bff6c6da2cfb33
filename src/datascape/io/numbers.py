"""The one grammar of numbers and missing values, for data files, score tables and predictions."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MISSING = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "<null>", "\\N")
# These mean a missing value only among numbers: in a column of text, "none" and "-" are ordinary values.
MISSING_AMONG_NUMBERS = (
    r"^\x00?(?i:\?+|[-–—]+|\.|#?n[./]?a\.?|[+-]?nan|null|nil|none|missing|n\.?d\.?|<na>|<null>|\\N|#NV"
    r"|#(?:DIV/0|VALUE|NUM|REF|NULL)!|#NAME\?)$"
)
NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
BLANKS = " \t\n\xa0\u200b\u202f\u3000"
# Words are handled this many at a time, which bounds the memory that their copies take.
BATCH = 100_000
_SPACE = "[ \xa0\u202f\u2009]"
_CURRENCY = "[$€£¥₹]"
_UNDRESS = (
    (r"""^(?:="(.*)"|['\x00](.*))$""", r"\1\2"),
    ("[−–]", "-"),
    (r"^\((.*)\)$", r"-\1"),
    (r"^([\d.,]+)-$", r"-\1"),
    (rf"^([+-]?){_CURRENCY}{_SPACE}*|{_SPACE}*{_CURRENCY}$", r"\1"),
    (rf"{_SPACE}*%$", "e-2"),
)


def read_numbers(texts: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each text of a column as a number, else NaN; and whether it spells a missing value.

    1,234 and 1.234 follow the decimal mark that the other texts show. Where they show none, 1.234 has a
    decimal point, and 1,234 is no number.
    """
    words = pc.utf8_trim(pa.array(list(texts), pa.large_string()), BLANKS)
    point, comma = readings(words)
    shows_point = (np.isnan(comma) & ~np.isnan(point)).any()
    shows_comma = (np.isnan(point) & ~np.isnan(comma)).any()
    first, second = (comma, point) if shows_comma and not shows_point else (point, comma)
    numbers = np.where(np.isnan(first), second, first)
    if shows_point == shows_comma:
        numbers[~np.isnan(point) & ~np.isnan(comma) & (point != comma) & matching(words, ",")] = np.nan
    return numbers, matching(words, f"^$|{MISSING_AMONG_NUMBERS}")


def matching(words: pa.Array, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(words, pattern))


def plain_numbers(words: pa.Array) -> np.ndarray:
    """The nearest float64 to each word that is a number as programs write them, else NaN."""
    valid = matching(words, rf"^(?:{NUMBER}|[+-]?(?i:inf|infinity))$")
    numbers = np.full(len(words), np.nan)
    for part in _batches(words):
        numbers[part][valid[part]] = pc.cast(words[part].filter(valid[part]), pa.float64()).to_numpy()
    return numbers


def readings(words: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Each word as a number with a decimal point, and with a decimal comma; NaN where it is none.

    Thousands separators, currency signs, percentages and accountants' brackets are understood.
    """
    point, comma = np.empty((2, len(words)))
    for part in _batches(words):
        point[part], comma[part] = _readings(words[part])
    return point, comma


def _batches(words: pa.Array) -> list[slice]:
    return [slice(start, start + BATCH) for start in range(0, len(words), BATCH)]


def _readings(words: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    point = plain_numbers(words)
    comma = np.where(np.asarray(pc.match_substring(words, ".")), np.nan, point)
    with_comma = np.asarray(pc.match_substring(words, ","))
    comma[with_comma] = plain_numbers(pc.replace_substring(words.filter(with_comma), ",", "."))
    dressed = (np.isnan(point) & np.isnan(comma)) | matching(words, r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$")
    dressed[dressed] = matching(words.filter(dressed), r"[\d０-９]")
    if not dressed.any():
        return point, comma
    bare = words.filter(dressed)
    # Full-width digits only: in other words, this would turn 10² into 102.
    bare = pc.if_else(matching(bare, "[０-９]"), pc.utf8_normalize(bare, "NFKC"), bare)
    for pattern, replacement in _UNDRESS:
        bare = pc.replace_substring_regex(bare, pattern, replacement)
    for numbers, mark, other in ((point, r"\.", ","), (comma, ",", r"\.")):
        group = rf"(?:{other}|{_SPACE}|['’])"
        whole = rf"(?:\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{other}\d\d)+{other}\d{{3}})"
        valid = matching(bare, rf"^[+-]?{whole}(?:{mark}\d*)?(?:[eE][+-]?\d+)?$")
        ungrouped = pc.replace_substring_regex(bare.filter(valid), group, "")
        values = np.full(len(bare), np.nan)
        values[valid] = plain_numbers(pc.replace_substring(ungrouped, ",", "."))
        numbers[dressed] = values
    return point, comma
