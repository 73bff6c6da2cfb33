"""A column of dates as seconds since 1970."""

import re

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from datascape._utils.errors import DatascapeError
from datascape.io.raw_table import RawTable
from datascape.io.spellings import DATE

_YEAR_LAST = re.compile(r"^(\d\d?)([-/.])(\d\d?)[-/.](?=\d)")
_JAVA_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "EEEE": "%A", "E": "%a"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "X": "%z", "Z": "%z"},
}


def from_java_pattern(pattern: str) -> str:
    """ARFF's yyyy-MM-dd'T'HH as %Y-%m-%dT%H."""
    return re.sub(
        r"'([^']*)'|([A-Za-z])\2*",
        lambda found: found[1] or _JAVA_FIELDS.get(found[0]) or _JAVA_FIELDS.get(found[2], found[0]),
        pattern,
    )


def holds_dates(column: pd.Categorical) -> bool:
    return len(column.categories) > 0 and all(re.match(DATE, str(value)) for value in column.categories)


def seconds(table: RawTable, position: int, date_format: str | None) -> np.ndarray:
    """NaN where there is no clear date. A format that does not fit may be meant for another column."""
    if (column := table.nominal.get(position)) is None:
        return table.numbers[:, position]
    words = [str(word) for word in column.categories]
    for form in filter(None, (date_format, table.date_formats.get(position))):
        if not np.isnan(counted := _seconds(words, form)).any():
            break
    else:
        counted, form = _unaided_seconds(words)
    table.date_formats[position] = form
    return np.append(counted, np.nan)[column.codes]


def checked_seconds(table: RawTable, position: int, date_format: str | None) -> np.ndarray:
    counted, column = seconds(table, position, date_format), table.column(position)
    if (unread := np.isnan(counted) & pd.notna(column)).any():
        row = int(unread.argmax())
        raise DatascapeError(
            f"{table.cell(row, position, column[row])} is no date, or may have the day or the month first; "
            + table.advice("give its form with --date-format, such as %d/%m/%Y", "use pandas.to_datetime")
        )
    return counted


def _unaided_seconds(words: list[str]) -> tuple[np.ndarray, str]:
    """The seconds, and the format if they have one. 01/02/2024 is NaN unless other dates show the order."""
    leads = [_YEAR_LAST.match(word) for word in words]
    days_lead, months_lead = (any(int(lead[part]) > 12 for lead in leads if lead) for part in (1, 3))
    days_lead |= not months_lead and all(lead[2] == "." for lead in leads if lead)
    if words and days_lead != months_lead:
        form = guess_datetime_format(words[0], dayfirst=days_lead and bool(leads[0]))
        if form and not np.isnan(counted := _seconds(words, form)).any():
            return counted, form
    counted = _seconds([_YEAR_LAST.sub(r"\3\2\1\2", word) for word in words] if days_lead else words, "mixed")
    unclear = [lead is not None and int(lead[1]) != int(lead[3]) for lead in leads]
    return np.where(unclear, np.nan, counted) if days_lead == months_lead else counted, ""


def _seconds(words: list[str], form: str) -> np.ndarray:
    try:
        times = pd.to_datetime(words, format=form, utc=True, errors="coerce")
    except (ValueError, re.error):
        return np.full(len(words), np.nan)
    return np.asarray((times - pd.Timestamp(0, tz="UTC").as_unit("s")).total_seconds(), np.float64)
