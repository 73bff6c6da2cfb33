"""The version of a run's format, and reading a run of an earlier one.

In format 1 the thesis's forest was called RF, which is the name of scikit-learn's default forest.
"""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datascape._utils.errors import DatascapeError

if TYPE_CHECKING:  # the Snakefile imports this
    import pandas as pd

FORMAT_VERSION = 2
RECORD = "provenance.json"
OLD_FOREST = r"(?<![\w.+-])RF(?![\w.+-])"
# The sections of a config in which format 1 meant the thesis's forest.
FOREST_SECTIONS = ("learners", "evaluation", "sampling", "contest", "competence", "statistics")


def read_record(folder: Path) -> dict[str, Any]:
    """How the run was made, with today's names. A run still under way may have no record yet."""
    path = folder / RECORD
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        version = record["format_version"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DatascapeError(
            f"{path} is damaged: it gives no format version. "
            "If this datascape made the run, delete that file and run the workflow again"
        ) from error
    if version not in (1, FORMAT_VERSION):
        raise DatascapeError(
            f"{path}: format version {version!r} is unknown; this datascape reads 1 to {FORMAT_VERSION}. "
            "Open the run with the datascape that made it, or make a new one under another name"
        )
    if _has_old_forest(record):
        config = record.get("config", {})
        for section in config.keys() & FOREST_SECTIONS:
            config[section] = json.loads(json.dumps(config[section]).replace('"RF"', '"WekaRF"'))
    return record


def _has_old_forest(record: dict[str, Any]) -> bool:
    own = record.get("config", {}).get("learners", {}).get("RF") or {}
    return record.get("format_version") == 1 and "class" not in own


def migrated(table: "pd.DataFrame", path: str | Path) -> "pd.DataFrame":
    """The table that was read from `path`, with today's names if that lies in a run."""
    folder = Path(path).absolute().parent
    # In a run's study/ and transfer/, RF was always the baseline.
    run = folder.parent if folder.name in ("competence", "statistics", "figures", "tables") else folder
    if not (is_run(run) and _has_old_forest(read_record(run))):
        return table
    columns = table.columns.intersection(["learner", "other", "class", "panel"])
    return table.assign(**{name: table[name].replace(OLD_FOREST, "WekaRF", regex=True) for name in columns})


def renamed_forest(config: bytes) -> bytes:
    """The text of a config of format 1, with today's names."""
    if re.search(rb"\bRF\W+class\b", config):
        return config
    sections = f"(?ms)^({'|'.join(FOREST_SECTIONS)}):.*?(?=^\\w|\\Z)".encode()
    return re.sub(sections, lambda section: re.sub(OLD_FOREST.encode(), b"WekaRF", section[0]), config)


def is_run(folder: Path) -> bool:
    return (folder / "masks.parquet").is_file()
