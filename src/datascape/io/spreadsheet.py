"""CSV for spreadsheets, in which users' text stays text."""

import re

import pandas as pd


def spreadsheet_text(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula. A class such as -1 is none."""
    if not isinstance(value, str) or re.fullmatch(r"[+-]\d+(\.\d+)?", value):
        return value
    return f"'{value}" if re.match(r"\s*[=+\-@]|[\t\r]", value) else value


def csv_table(table: pd.DataFrame) -> str:
    """The table at full precision, without its index."""
    safe = table.astype(object).map(spreadsheet_text).rename(columns=spreadsheet_text)
    return safe.to_csv(index=False, lineterminator="\n")
