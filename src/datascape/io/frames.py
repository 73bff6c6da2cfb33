"""From whatever holds a user's table or column in memory to NumPy or pandas."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from datascape._utils.errors import DatascapeError
from datascape.io._limits import check_shape


def is_bunch(source: Any) -> bool:
    return isinstance(source, Mapping) and "data" in source and "target" in source


def bunch_attributes(bunch: Mapping[str, Any]) -> Any:
    """Without `as_frame`, scikit-learn keeps the columns' names and categories beside an array of codes."""
    X, names = bunch["data"], list(bunch.get("feature_names", ()))
    if isinstance(X, pd.DataFrame) or np.shape(X)[1:] != (len(names),):
        return X
    frame = pd.DataFrame(as_array(X), columns=list(map(str, names)))
    for name, categories in (bunch.get("categories") or {}).items():
        if name in frame:
            frame[name] = pd.Categorical.from_codes(frame[name].fillna(-1).astype(int), categories)
    return frame


def as_pandas(given: Any) -> Any:
    """A polars or Arrow table or column as pandas has it, and anything else as it is."""
    if isinstance(given, pd.DataFrame | pd.Series):
        return given
    if not (hasattr(given, "__arrow_c_stream__") or isinstance(given, pa.Array)):
        return given
    if hasattr(given, "schema"):
        return from_arrow(pa.table(given))
    name = getattr(given, "name", None) or None
    column = given if isinstance(given, pa.Array) else pa.chunked_array(given)
    return from_arrow(pa.table([column], [""])).iloc[:, 0].rename(name)


def from_arrow(table: pa.Table) -> pd.DataFrame:
    frame = table.to_pandas(use_threads=False, date_as_object=False)
    noted = (table.schema.pandas_metadata or {}).get("columns", ())
    # Parquet gives back categories that are numbers as plain numbers.
    declared = {column["name"] for column in noted if column["pandas_type"] == "categorical"}
    for position, (name, column) in enumerate(frame.items()):
        if str(name) in declared:
            frame.isetitem(position, column.astype("category"))
        elif column.dtype == "category" and not column.cat.ordered:  # in order of appearance, by accident
            frame.isetitem(position, column.cat.reorder_categories(column.cat.categories.sort_values()))
    return frame


def as_array(X: Any) -> np.ndarray:
    if hasattr(X, "toarray"):
        check_shape(X.shape[0], X.shape[-1])
        X = X.toarray()
    try:
        array = np.asarray(X)
        if array.dtype.kind in "US" and not isinstance(X, np.ndarray):
            array = np.asarray(X, dtype=object)  # or numpy would spell None and NaN as words
    except ValueError:
        raise DatascapeError("the rows of X are not all of one length") from None
    if np.ma.is_masked(X):
        array = np.where(X.mask, np.array(None), array)
    if array.ndim not in (1, 2):
        raise DatascapeError(f"X must be a table of rows and attributes, but has {array.ndim} dimensions")
    return array if array.ndim == 2 else array[:, None]


def check_order(X: Any, column: Any, name: str) -> None:
    """Rows are paired by position, which is wrong where pandas would pair them otherwise."""
    if not all(isinstance(part, pd.DataFrame | pd.Series) for part in (X, column)):
        return
    if len(X) == len(column) and not X.index.equals(column.index) and set(X.index) == set(column.index):
        raise DatascapeError(
            f"X and {name} have one index in two orders; pass {name}.loc[X.index] to pair their rows by the "
            f"index, or {name}.to_numpy() to pair them by position"
        )
