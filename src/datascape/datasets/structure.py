"""What ties a table's rows to each other: units, copies, and order. Splits keep to what is found here."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.messages import shown
from datascape.datasets.copies import copies, equal_rows
from datascape.datasets.order import Order, blocks, is_sorted_by_class
from datascape.datasets.predictors import strong_predictors
from datascape.datasets.units import unit_columns
from datascape.io.dataset import Dataset, Finding

__all__ = ["as_recorded", "strong_predictors", "with_structure"]

_FEWEST_ROWS = 20
_NO_EVENT = re.compile(r"(?i).*(birth|born|dob).*")


def with_structure(dataset: Dataset) -> Dataset:
    """The data set with the groups and time that its rows show, and a finding for each.

    One that has groups or time, or is said to be independent, is returned as it is.
    """
    if dataset.independent or dataset.groups is not None or dataset.time is not None:
        return dataset
    if len(dataset) < _FEWEST_ROWS:
        return dataset
    copy_of = copies(dataset.X)
    # Copies would pass for units, or for runs, so the other checks see each row once.
    distinct = np.arange(len(dataset)) if copy_of is None else np.unique(copy_of, return_index=True)[1]
    units = _unit_columns(dataset, distinct)
    if units:
        dataset = _in_units(dataset, units)
        copy_of = copies(dataset.X)
    if copy_of is not None:
        dataset = _with_copies(dataset, copy_of)
    return _with_order(dataset, distinct, runs=not units)


def as_recorded(dataset: Dataset, structure: str) -> Dataset:
    """With the structure that the catalogue names, so that no tool looks again."""
    parts = structure.split("+")
    if "copies" in parts:
        dataset = _with_copies(dataset, equal_rows(dataset.X))
    if "blocks" in parts:
        dataset = _in_blocks(dataset)
    if "time" in parts:
        dataset = _in_time(dataset, np.arange(len(dataset), dtype=float))
    return replace(dataset, independent=True) if structure == "independent" else dataset


def _in_units(dataset: Dataset, columns: list[pd.Series]) -> Dataset:
    """Grouped by the first of the columns. None of them stays an attribute."""
    codes, values = pd.factorize(columns[0])
    groups = np.where(codes < 0, len(values) + np.arange(len(codes)), codes)
    names = [column.name for column in columns]
    leaving = dataset.X.columns.isin(names)
    spare = pd.concat([_spare(dataset), dataset.X.loc[:, leaving]], axis=1)
    message = (
        f"column {shown(names[0])} names {len(values):,} units whose rows are alike, "
        "so it is no attribute and each unit's rows stay in one fold"
    )
    if len(names) > 1:
        message += f"; nor is {' or '.join(map(shown, names[1:]))} an attribute"
    dataset = replace(dataset, X=dataset.X.loc[:, ~leaving], spare=spare)
    return _found(dataset, Finding("groups", tuple(map(str, names)), message), groups=groups)


def _with_copies(dataset: Dataset, copy_of: np.ndarray) -> Dataset:
    """Grouped so that rows with one code stay together, and with them the units that they belong to."""
    groups = copy_of
    if dataset.groups is not None:
        from scipy.sparse import coo_array, csgraph

        size = 3 * len(dataset)
        links = coo_array((np.ones(len(dataset)), (copy_of, len(dataset) + dataset.groups)), (size, size))
        groups = pd.factorize(csgraph.connected_components(links)[1][copy_of])[0]
        # Copies may add nothing to the units, or chain so many that no folds could be cut.
        if groups.max() + 1 == len(np.unique(dataset.groups)) or np.bincount(groups).max() > len(dataset) / 4:
            return dataset
    count = len(dataset) - copy_of.max() - 1
    message = f"{count:,} of {len(dataset):,} rows are copies of another, so copies stay in one fold"
    return _found(dataset, Finding("duplicates", (), message), groups=groups)


def _in_blocks(dataset: Dataset, rows: np.ndarray | None = None, date: str | None = None) -> Dataset:
    """Grouped into blocks along `rows`, by default the file's order. A copy joins its original's block."""
    copy_of = np.arange(len(dataset)) if dataset.groups is None else dataset.groups
    rows = np.unique(copy_of, return_index=True)[1] if rows is None else rows
    block_of = np.empty(len(dataset), dtype=np.int64)
    block_of[copy_of[rows]] = blocks(dataset.X, _classes(dataset), rows)
    message = f"neighbours {_along(date)} are alike, so whole blocks of consecutive rows are held out"
    return _found(dataset, Finding("time", (date,) if date else (), message), groups=block_of[copy_of])


def _in_time(dataset: Dataset, time: np.ndarray, date: str | None = None) -> Dataset:
    message = f"the rows depend on their place {_along(date)}, so each fold trains on earlier rows alone"
    return _found(dataset, Finding("time", (date,) if date else (), message), time=time)


def _unit_columns(dataset: Dataset, distinct: np.ndarray) -> list[pd.Series]:
    spare, whole = _spare(dataset), len(distinct) == len(dataset)
    sample = dataset if whole else dataset.take(distinct)
    found = unit_columns(sample.X, _spare(sample), _classes(sample), dataset.kept)
    if len(found) >= dataset.X.shape[1]:
        found = [column for column in found if column.name in spare]
    return [
        (spare if column.name in spare else dataset.X).loc[:, [column.name]].iloc[:, 0] for column in found
    ]


def _with_order(dataset: Dataset, distinct: np.ndarray, runs: bool) -> Dataset:
    """Along each date, then along the file. Where there are units, they explain any `runs`."""
    classes = _classes(dataset)
    for name, time in _dates(dataset).items():
        rows = np.random.default_rng(0).permutation(distinct)  # or a day's rows would keep the file's order
        rows = rows[np.argsort(time[rows], kind="stable")]
        order = Order(dataset.X, classes, rows, dated=True)
        if order.drifts:
            return _in_time(dataset, time, name)
        if runs and order.has_runs:
            # The past of a class that came last holds nothing to learn it from.
            return (
                _in_blocks(dataset, rows, name)
                if is_sorted_by_class(classes[rows])
                else _in_time(dataset, time, name)
            )
    if runs:
        order = Order(dataset.X, classes, distinct, dated=False)
        if order.drifts:
            return _in_time(dataset, np.arange(len(dataset), dtype=float))
        if order.has_runs:
            return _in_blocks(dataset)
    return dataset


def _dates(dataset: Dataset) -> dict[str, np.ndarray]:
    """In seconds, the columns that may say when a row came about. A missing date counts as the earliest."""
    spare = _spare(dataset).select_dtypes(["datetime", "datetimetz"])
    dates = {name: (column - column.min()).dt.total_seconds() for name, column in spare.items()}
    for name in dataset.X.columns.intersection(dataset.kept):
        if name in dataset.formats.get("dates", ()) or getattr(dataset.given.get(name), "kind", "") == "M":
            dates[name] = dataset.X[name] - dataset.X[name].min()
    return {
        str(name): column.fillna(0).to_numpy()
        for name, column in dates.items()
        if column.notna().mean() >= 0.9 and column.nunique() > 2 and not _NO_EVENT.fullmatch(str(name))
    }


def _found(dataset: Dataset, finding: Finding, **structure: Any) -> Dataset:
    return replace(dataset, findings=(*dataset.findings, finding), **structure)


def _along(date: str | None) -> str:
    return f"along {shown(date)}" if date else "in the table's order"


def _classes(dataset: Dataset) -> np.ndarray:
    return pd.factorize(dataset.y.array.codes)[0]


def _spare(dataset: Dataset) -> pd.DataFrame:
    return dataset.X.iloc[:, :0] if dataset.spare is None else dataset.spare
