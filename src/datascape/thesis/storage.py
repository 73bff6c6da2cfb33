"""Reading a run's tables, and storing the small ones made from them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from datascape._utils.files import write_text
from datascape.io.spreadsheet import csv_table
from datascape.io.tables import TEXT_COLUMNS, load_table


def load(path: str | Path) -> pd.DataFrame:
    table = load_table(path)
    if Path(path).suffix == ".parquet":
        return table
    for column in table.columns.intersection(TEXT_COLUMNS):
        # Undo the apostrophe that keeps a spreadsheet from running a name as a formula.
        table[column] = table[column].str.replace(r"^'(\s*[=+\-@])", r"\1", regex=True)
    return table


def store(tables: Mapping[str, pd.DataFrame], paths: Iterable[str | Path]) -> None:
    """Write to each path the table that bears its stem: "fig-7-1" to figures/fig-7-1.csv."""
    for path in paths:
        write_text(csv_table(tables[Path(path).stem]), path)
