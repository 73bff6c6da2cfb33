"""What the user should know about the data before trusting its measures."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from datascape.io.dataset import Dataset
from datascape.measures._kernels.preparation import Settings
from datascape.measures.inputs import MANY_VALUES

_LEAST_CODE, _TIMES_THE_REST = 999, 1000


def named(names: pd.Index, columns: Sequence[int] | np.ndarray) -> str:
    listed = ", ".join(repr(str(names[column])) for column in columns[:3])
    return listed if len(columns) <= 3 else f"{listed} and {len(columns) - 3:,} more"


def remarks_on(dataset: Dataset, table: np.ndarray, nominal: np.ndarray, settings: Settings) -> list[str]:
    """`table` and `nominal` are the data set's `attribute_table`."""
    names = dataset.X.columns
    remarks = [*_extreme_cells(table, names), *_values_filled(table, names, settings)]
    many = [j for j in np.flatnonzero(nominal).tolist() if dataset.X.iloc[:, j].nunique() > MANY_VALUES]
    if many and settings.pool:
        remarks.append(
            f"{named(names, many)}: of over {MANY_VALUES} values, the rare ones are measured as one"
        )
    return remarks


def _extreme_cells(table: np.ndarray, names: pd.Index) -> Iterator[str]:
    sizes = np.abs(table)
    largest = np.fmax.reduce(sizes, axis=1)
    large = np.flatnonzero(largest >= _LEAST_CODE)
    if not len(large):
        return
    sizes, largest = sizes[large], largest[large]
    rest = sizes.max(axis=1, where=sizes < largest[:, None] / 2, initial=0)
    if len(odd := large[(rest > 0) & (largest > _TIMES_THE_REST * rest)]):
        value = table[odd[0], np.nanargmax(np.abs(table[odd[0]]))]
        yield (
            f"a value in {named(names, odd)} looks like a code for a missing one ({value:g}, over "
            f"{_TIMES_THE_REST:,} times the rest), but is measured as a number; if it is one, use NaN or --na"
        )


def _values_filled(table: np.ndarray, names: pd.Index, settings: Settings) -> Iterator[str]:
    missing = np.isnan(table)
    if not missing.any():
        return
    counts = missing.sum(axis=1)
    empty = counts == table.shape[1]
    if empty.any():
        yield f"no value at all in {named(names, np.flatnonzero(empty))}: measured as constant"
    if count := int(counts[~empty].sum()):
        where = named(names, np.flatnonzero((counts > 0) & ~empty))
        source = "the class" if settings.fill_by_class else "the column"
        values = "value" if count == 1 else "values"
        yield f"filled {count:,} missing {values} in {where} with the mean or mode of {source}"
