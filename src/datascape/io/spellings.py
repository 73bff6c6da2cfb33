"""How people and spreadsheets spell gaps, totals, dates and numbers."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from datascape.io.cells import batches, matching, plain_numbers

GAPS = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "<null>", "\\N")
# These are gaps only among numbers: in a column of text, "none" and "-" are ordinary values.
GAP_AMONG_NUMBERS = (
    r"^\x00?(?i:\?+|[-–—]+|\.|#?n[./]?a\.?|[+-]?nan|null|nil|none|missing|n\.?d\.?|<na>|<null>|\\N|#NV)$"
)
SUM = r"(?:(?:grand |sub-?)?totals?|totale|sum|summe|suma|somme|gesamt)"
SUMMARY = rf"^(?i:(?:{SUM}|mean|average|avg|median|count|min|max|std|stdev|sd)\.?(?:[ :(].*)?)$"
CLASS_NAME = re.compile(r"(?i)(class|classes|labels?|target|class[ _]label)(\.\d+)?")
IDENTIFIER = re.compile(
    r"(?i:|#|(.*[ _.-])?(id|uuid)|id[ _.-].*|idx|index|no\.|nr\.?|row|row[ _.-]?(no\.?|num|number|names?)"
    r"|rowid|unnamed: \d+)|.*[a-z](Id|ID)"
)
REMARKS = re.compile(r"(?i)(note|remark|comment)s?|")
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = (
    rf"^(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{{4}})|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}})(?:,?[ T]\d\d?:\d\d.*)?$"
)

_SPACE = "[ \xa0\u202f\u2009]"
_CURRENCY = "[$€£¥₹]"


def is_plain_name(name: str) -> bool:
    """Whether a column's name is a word that cannot pass for a number or a gap."""
    special = re.match(GAP_AMONG_NUMBERS, name) or name.lower() in ("inf", "infinity")
    return bool(re.fullmatch(r"[^\W\d][\w.-]*", name)) and not special


def _replace(words: pa.Array, pattern: str, replacement: str) -> pa.Array:
    return pc.replace_substring_regex(words, pattern, replacement)


def readings(words: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Each word as a number with a decimal point, and with a decimal comma; NaN where it is none.

    Thousands separators, currency signs, percentages and accountants' brackets are understood.
    """
    point, comma = np.empty((2, len(words)))
    for part in batches(len(words)):
        point[part], comma[part] = _readings(words[part])
    return point, comma


def _readings(words: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    point = plain_numbers(words)
    comma = np.where(np.asarray(pc.match_substring(words, ".")), np.nan, point)
    with_comma = np.asarray(pc.match_substring(words, ","))
    comma[with_comma] = plain_numbers(pc.replace_substring(words.filter(with_comma), ",", "."))
    dressed = (np.isnan(point) & np.isnan(comma)) | matching(words, r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$")
    dressed[dressed] = matching(words.filter(dressed), r"\d")
    if not dressed.any():
        return point, comma
    bare = words.filter(dressed)
    for pattern, replacement in (
        (r"""^(?:="(.*)"|['\x00](.*))$""", r"\1\2"),
        ("[−–]", "-"),
        (r"^\((.*)\)$", r"-\1"),
        (r"^([\d.,]+)-$", r"-\1"),
        (rf"^([+-]?){_CURRENCY}{_SPACE}*|{_SPACE}*{_CURRENCY}$", r"\1"),
        (rf"{_SPACE}*%$", "e-2"),
    ):
        bare = _replace(bare, pattern, replacement)
    for numbers, mark, other in ((point, r"\.", ","), (comma, ",", r"\.")):
        group = rf"(?:{other}|{_SPACE}|['’])"
        whole = rf"(?:\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{other}\d\d)+{other}\d{{3}})"
        valid = matching(bare, rf"^[+-]?{whole}(?:{mark}\d*)?(?:[eE][+-]?\d+)?$")
        values = np.full(len(bare), np.nan)
        values[valid] = plain_numbers(pc.replace_substring(_replace(bare.filter(valid), group, ""), ",", "."))
        numbers[dressed] = values
    return point, comma
