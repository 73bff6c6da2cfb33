"""CSV for spreadsheets, in which users' text stays text."""

import re

import pandas as pd

_FORMULA = r"\s*[=+\-@]|[\t\r]"
_RUNS = re.compile(rf"(?![+-]\d+(\.\d+)?\Z)({_FORMULA})")


def spreadsheet_text(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula. A class such as -1 is none."""
    return f"'{value}" if isinstance(value, str) and _RUNS.match(value) else value


def csv_table(table: pd.DataFrame) -> str:
    """The table at full precision, without its index."""
    safe = table.astype(object).map(spreadsheet_text).rename(columns=spreadsheet_text)
    return safe.to_csv(index=False, lineterminator="\n")


def plain_table(table: pd.DataFrame) -> pd.DataFrame:
    """A table read from `csv_table`'s text, without the apostrophes that it put in."""
    apostrophe = re.compile(f"^'(?={_FORMULA})")
    table = table.rename(columns=lambda name: apostrophe.sub("", name))
    texts = [name for name in table if pd.api.types.infer_dtype(table[name]) == "string"]
    return table.assign(**{name: table[name].str.replace(apostrophe, "", regex=True) for name in texts})
