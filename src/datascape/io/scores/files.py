"""The scores in a file, or in a run's folder."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from datascape.io.reading import read_table
from datascape.io.tables import reading_whole


def read_score_file(path: Path, **options: Any) -> tuple[pd.DataFrame, str | None]:
    """The table, and for a run the metric that its statistics are on."""
    if not path.is_dir():
        return read_table(path, **options), None
    record, metric = path / "provenance.json", None
    if record.is_file():
        with reading_whole(record), suppress(KeyError, TypeError):
            metric = json.loads(record.read_text(encoding="utf-8"))["config"]["statistics"]["metric"]
    return read_table(path / "scores.parquet"), metric
