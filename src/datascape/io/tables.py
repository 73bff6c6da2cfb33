"""The tidy tables through which the stages of a run talk."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import atomic_write
from datascape._utils.integrity import check_whole

# These hold names, though a name may look like a number ("010") or a missing value ("NA").
TEXT_COLUMNS = (
    "id",
    "dataset",
    "family",
    "seed",
    "objectives",
    "directions",
    "learner",
    "other",
    "subset",
    "panel",
    "class",
)


def save_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write Parquet or CSV, by the suffix, whole or not at all."""
    with atomic_write(path) as scratch:
        if scratch.suffix == ".parquet":
            table.to_parquet(scratch, index=False, compression="zstd")
        else:
            table.to_csv(scratch, index=False, lineterminator="\n")


@contextmanager
def reading_whole(path: str | Path) -> Iterator[None]:
    """Refuse a file that was cut short, and name one that the block cannot read."""
    try:
        check_whole(path)
        yield
    except DatascapeError:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise DatascapeError(f"{path}: cannot be read: {reason}") from error


def load_table(path: str | Path) -> pd.DataFrame:
    with reading_whole(path):
        if Path(path).suffix == ".parquet":
            return pd.read_parquet(path)
        text = dict.fromkeys(TEXT_COLUMNS, "str")
        return pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])


def load_tables(paths: Iterable[str | Path]) -> pd.DataFrame:
    """Several tables with the same columns, one below the other."""
    tables = [load_table(path) for path in paths]
    return pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)
