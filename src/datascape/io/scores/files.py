"""The scores in a file, or in a run's folder."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape.io import source
from datascape.io._formats import Format, parse
from datascape.io.stored import is_parquet, read_parquet
from datascape.io.tables import reading_whole


def read_table(path: str | Path, header: bool | None = None, **options: Any) -> pd.DataFrame:
    """Any supported file as a table with a header. A column with a word among its numbers is text.

    `options` are `read`'s read_as, sheet, lines, separator, decimal, encoding and na.
    """
    with source.naming(path):
        if is_parquet(content := source.load(Path(path))) and not options.get("read_as"):
            return read_parquet(content)[0]
        table = parse(content, path, Format(header=header is not False, **options))
        for position in table.faults.keys() - table.nominal.keys():
            raise DatascapeError(table.faults[position].partition("; correct it")[0])
    for note in (*table.notes, *(table.doubts[at] for at in table.doubts.keys() - table.nominal.keys())):
        warn(f"{path}: {note}")
    frame = table.frame(range(len(table.names)))
    return frame.astype({table.names[position]: object for position in table.nominal}).infer_objects()


def read_score_file(path: Path, **options: Any) -> tuple[pd.DataFrame, str | None]:
    """The table, and for a run the metric that its statistics are on."""
    if not path.is_dir():
        return read_table(path, **options), None
    record, metric = path / "provenance.json", None
    if record.is_file():
        with reading_whole(record), suppress(KeyError, TypeError):
            metric = json.loads(record.read_text(encoding="utf-8"))["config"]["statistics"]["metric"]
    return read_table(path / "scores.parquet"), metric
