"""How large a data set may be. Past these, input is refused before it is parsed."""

from datascape._utils.errors import DatascapeError

MAX_BYTES = 2**30
MAX_CELLS = 100_000_000
MAX_COLUMNS = 200_000


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise DatascapeError(f"holds more than the limit of {MAX_BYTES / 2**30:g} GiB, uncompressed")


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise DatascapeError(f"{columns:,} columns are past the limit of {MAX_COLUMNS:,}")
    if rows * columns > MAX_CELLS:
        raise DatascapeError(
            f"{rows:,} rows of {columns:,} columns are past the limit of {MAX_CELLS:,} values; take a sample"
        )
