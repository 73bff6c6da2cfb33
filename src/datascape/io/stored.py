"""Parquet files: anyone's, and those in which datascape stores its own data sets."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from datascape._utils.errors import DatascapeError
from datascape._utils.files import atomic_write
from datascape.io._limits import check_bytes, check_shape
from datascape.io.dataset import Dataset, as_dataset
from datascape.io.frames import from_arrow
from datascape.io.tables import reading_whole

# Parquet keeps neither unused categories nor any but text ones, so they go in the file's metadata.
_CATEGORIES = b"datascape.categories"


def write_parquet(frame: pd.DataFrame, path: Path) -> None:
    import pyarrow.parquet as pq  # here, as reading a text file imports this module too

    arrays, declared = [], {}
    for name, column in frame.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            categories = column.cat.categories.tolist()
            declared[name] = [value if isinstance(value, int | float) else str(value) for value in categories]
            codes = column.cat.codes.to_numpy(np.int32)
            texts = pa.array([str(value) for value in categories], pa.string())
            arrays.append(pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), texts))
        else:
            arrays.append(pa.array(column.to_numpy(np.float64), from_pandas=True))
    pq.write_table(pa.table(arrays, list(frame.columns), metadata={_CATEGORIES: json.dumps(declared)}), path)


def is_parquet(content: bytes) -> bool:
    return content.startswith(b"PAR1") and (content.endswith(b"PAR1") or b"\0" in content[:4096])


def read_parquet(content: bytes) -> tuple[pd.DataFrame, bool]:
    """The table, and whether `write_parquet` wrote it, with the class last."""
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        facts = file.metadata
        check_shape(facts.num_rows, facts.num_columns)
        check_bytes(sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups)))
        stored = file.read(use_threads=False)
        stored.validate(full=True)
        return _with_categories(stored)
    except DatascapeError:
        raise
    except Exception as error:  # Arrow and pandas raise a dozen kinds on damaged metadata.
        raise DatascapeError(f"is a damaged Parquet file: {' '.join(str(error).split())[:120]}") from None


def _with_categories(stored: pa.Table) -> tuple[pd.DataFrame, bool]:
    frame = from_arrow(stored)
    declared = json.loads((stored.schema.metadata or {}).get(_CATEGORIES, "{}"))
    for name in frame.columns.intersection(list(declared)):
        texts = pd.Index([str(category) for category in declared[name]])
        codes = texts.get_indexer(frame[name].astype(object))
        # Another program may have added values and kept the metadata.
        if ((codes >= 0) | frame[name].isna()).all():
            frame[name] = pd.Categorical.from_codes(codes, declared[name])
    return frame, len(frame.columns) > 0 and frame.columns[-1] in declared


def save_dataset(dataset: Dataset, path: str | Path) -> None:
    with atomic_write(path) as scratch:
        write_parquet(pd.concat([dataset.X, dataset.y], axis=1), scratch)


def load_dataset(path: str | Path) -> Dataset:
    """A run's own data set, named after its file."""
    import pyarrow.parquet as pq

    with reading_whole(path), Path(path).open("rb") as file:
        frame, _ = _with_categories(pq.ParquetFile(file).read(use_threads=False))
    return as_dataset(frame.iloc[:, :-1], frame.iloc[:, -1], Path(path).stem, screen=False)
