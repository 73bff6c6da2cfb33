"""Writing a data set so that `read` gives it back."""

import gzip
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import atomic_write
from datascape.io.arff import MISSING
from datascape.io.dataset import Dataset
from datascape.io.dialect import needs_quotes
from datascape.io.numbers import MISSING_AMONG_NUMBERS
from datascape.io.raw_table import distinct_names
from datascape.io.stored import write_parquet

FORMATS = ("csv", "arff", "parquet")
_BATCH = 200_000
_ARFF_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def write(dataset: Dataset, path: str | Path) -> None:
    """Write `dataset`, class last, as .csv, .arff (either may end in .gz) or .parquet.

    Numbers come back bit for bit. CSV cannot declare a nominal attribute: its categories come back in
    sorted order, and as numbers if they all spell one. A file already at `path` is replaced.
    """
    name = Path(path).name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix.lstrip(".")
    if suffix not in FORMATS or name.endswith(".parquet.gz"):
        raise DatascapeError(f"{path}: a data set's name must end in .{', .'.join(FORMATS)}")
    frame = pd.concat([dataset.X, dataset.y], axis=1)
    label = "class" if dataset.y.name is None else dataset.y.name
    frame.columns = distinct_names([str(column) for column in (*dataset.X.columns, label)])
    with atomic_write(path) as scratch:
        if suffix == "parquet":
            write_parquet(frame, scratch)
            return
        texts = _csv(frame) if suffix == "csv" else _arff(frame, dataset.name)
        with scratch.open("wb") as plain:
            # No name and no date in the gzip header, so that equal data give equal files.
            file = gzip.GzipFile("", "wb", 6, plain, mtime=0) if name.endswith(".gz") else plain
            with file:
                file.writelines(text.encode(errors="replace") for text in texts)


def _rows(frame: pd.DataFrame, word: Callable[[str], str]) -> Iterator[str]:
    spellers = [_speller(column, word) for _, column in frame.items()]
    step = max(_BATCH // frame.shape[1], 1)
    for start in range(0, len(frame), step):
        columns = [spell(slice(start, start + step)) for spell in spellers]
        yield "".join(",".join(row) + "\n" for row in zip(*columns, strict=True))


def _speller(column: pd.Series, word: Callable[[str], str]) -> Callable[[slice], list[str]]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        words = np.array([*(word(str(category)) for category in column.cat.categories), "?"], object)
        codes = column.cat.codes.to_numpy()
        return lambda rows: words[codes[rows]].tolist()
    values = column.to_numpy(np.float64)
    return lambda rows: [
        repr(value).removesuffix(".0") if value == value else "?" for value in values[rows].tolist()
    ]


def _in_double_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _csv_word(text: str) -> str:
    return _in_double_quotes(text) if needs_quotes(text) or re.search(r'[",\n\r]', text) else text


def _is_plain_name(name: str) -> bool:
    """Whether a column's name is a word that cannot pass for a number or a missing value."""
    special = re.match(MISSING_AMONG_NUMBERS, name) or name.lower() in ("inf", "infinity")
    return bool(re.fullmatch(r"[^\W\d][\w.-]*", name)) and not special


def _csv(frame: pd.DataFrame) -> Iterator[str]:
    # Quotes tell a header from a row where the names alone might not.
    nominal = [dtype for dtype in frame.dtypes if isinstance(dtype, pd.CategoricalDtype)]
    categories = {str(category) for dtype in nominal for category in dtype.categories}
    plain = all(map(_is_plain_name, frame.columns)) and categories.isdisjoint(frame.columns)
    plain = plain and frame.select_dtypes("number").notna().to_numpy().any()
    yield ",".join(frame.columns if plain else map(_in_double_quotes, frame.columns)) + "\n"
    yield from _rows(frame, _csv_word)


def _arff_word(text: str) -> str:
    if text not in MISSING and re.fullmatch(r"[\w.+<>=/:-]+", text):
        return text
    return f"'{text.translate(_ARFF_ESCAPES)}'"


def _arff(frame: pd.DataFrame, relation: str) -> Iterator[str]:
    yield f"@relation {_arff_word(relation)}\n\n"
    for name, dtype in frame.dtypes.items():
        kind = "numeric"
        if isinstance(dtype, pd.CategoricalDtype):
            kind = "{" + ",".join(_arff_word(str(category)) for category in dtype.categories) + "}"
        yield f"@attribute {_arff_word(name)} {kind}\n"
    yield "\n@data\n"
    yield from _rows(frame, _arff_word)
