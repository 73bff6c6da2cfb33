"""Reading a run's tables, and storing the small ones made from them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from datascape._utils.files import write_text
from datascape.io.run_format import migrated
from datascape.io.spreadsheet import csv_table, plain_table
from datascape.io.tables import load_tables


def load(*paths: str | Path) -> pd.DataFrame:
    table = migrated(load_tables(paths), paths[0])
    return plain_table(table) if Path(paths[0]).suffix == ".csv" else table


def store(tables: Mapping[str, pd.DataFrame], paths: Iterable[str | Path]) -> None:
    """Write to each path the table that bears its stem."""
    for path in paths:
        write_text(csv_table(tables[Path(path).stem]), path)
