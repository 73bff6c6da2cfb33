"""A classification problem in memory."""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import shown, warn
from datascape.io import _roles, screening
from datascape.io._class_column import given_classes
from datascape.io.columns import type_frame
from datascape.io.frames import bunch_attributes, check_order, is_bunch
from datascape.io.raw_table import Finding, RawTable, locate_all, several

TRAIN, TEST = 1, 2
# The attributes of screened data sets, by id, so that `measure(data.X, data.y)` is `measure(data)`.
_screened: WeakValueDictionary[int, pd.DataFrame] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Dataset:
    """Attributes `X` and classes `y`, both indexed 0, 1, ….

    A numeric attribute is a float64 column, and a nominal one a `Categorical` whose categories
    stand in their declared order. A missing value is NaN. `y` is categorical and is never missing.

    lines: from a file, the line on which each row starts; in a workbook or Parquet, its row from 1.
    groups: each row's unit, such as its patient, whose rows a split keeps together.
    family: the name that it shares with data sets of which it is not independent.
    source: the collection that it came from.
    sampled_from: how many rows it had, if it was cut to a sample.
    recipe: the `Recipe` that it was drawn from, if any.
    time: each row's place in time, as a number; a date counts in seconds.
    independent: whether the user asserts that the rows are independent, so that no tool looks.
    spare: the columns that are no attributes, such as ids and dates, on the same rows; or None.
    findings: what was found in the table and done about it.
    kept: the names of the columns that the user keeps as attributes, whatever they look like.
    given: every column but the class, in the user's order, with its dtype if it came in a frame. It may
        be empty if those are the columns of `X`.
    formats: how its values were spelled, for `read_like`.
    splits: those that it was published with, by row, repeat and fold: `TRAIN`, `TEST` or 0 for neither.
    """

    X: pd.DataFrame
    y: pd.Series
    name: str = "data"
    lines: np.ndarray | None = field(default=None, repr=False)
    groups: np.ndarray | None = field(default=None, repr=False)
    family: str | None = None
    source: str = "own"
    sampled_from: int | None = None
    recipe: Any = field(default=None, repr=False)
    time: np.ndarray | None = field(default=None, repr=False)
    independent: bool = False
    spare: pd.DataFrame | None = field(default=None, repr=False)
    findings: tuple[Finding, ...] = field(default=(), repr=False)
    kept: tuple[Any, ...] = field(default=(), repr=False)
    given: Mapping[Any, Any] = field(default_factory=dict, repr=False)
    formats: Mapping[str, Any] = field(default_factory=dict, repr=False)
    splits: np.ndarray | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for name in ("lines", "spare", "splits"):  # `replace` may have given it other rows
            if (rows := getattr(self, name)) is not None and len(rows) != len(self.y):
                object.__setattr__(self, name, None)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def nominal(self) -> np.ndarray:
        """For each attribute, whether it is nominal."""
        return np.array([isinstance(dtype, pd.CategoricalDtype) for dtype in self.X.dtypes], dtype=bool)

    @cached_property
    def digest(self) -> str:
        """Of the values and labels, whatever the names of the data set and its columns.

        Stored scores are matched by it, so it avoids pandas' hashes, which differ between versions.
        """
        digest = hashlib.sha256(str(self.X.shape).encode())
        for column in (*(column for _, column in self.X.items()), self.y.astype("category")):
            values, names = column, []
            if isinstance(column.dtype, pd.CategoricalDtype):
                values, found = pd.factorize(column)
                names = list(map(str, found))
            numbers = np.asarray(values, dtype=float)
            # Zero and NaN each have several patterns of bits.
            numbers = np.where(np.isnan(numbers), np.inf, numbers + 0.0)
            digest.update(json.dumps(names).encode() + numbers.astype("<f8").tobytes())
        return digest.hexdigest()

    def take(self, rows: np.ndarray, name: str | None = None) -> "Dataset":
        """The rows picked by positions or a boolean mask. Categories stay as declared."""
        part = replace(
            self,
            X=self.X.iloc[rows].reset_index(drop=True),
            y=self.y.iloc[rows].reset_index(drop=True),
            name=name or self.name,
            lines=None if self.lines is None else self.lines[rows],
            groups=None if self.groups is None else self.groups[rows],
            time=None if self.time is None else self.time[rows],
            splits=None if self.splits is None else self.splits[rows],
            spare=None if self.spare is None else self.spare.iloc[rows].reset_index(drop=True),
        )
        _screened[id(part.X)] = part.X
        return part


def as_dataset(
    X: Any,
    y: Any = None,
    name: str = "data",
    *,
    groups: Any = None,
    time: Any = None,
    independent: bool = False,
    keep: Any = (),
    screen: bool = True,
) -> Dataset:
    """A table and a class for each row, under the rules of a file. Rows are paired with classes by position.

    `X` is an array, a list of rows, a sparse matrix, or a pandas, polars or Arrow frame; if it is flat, one
    attribute. Without `y`, it is a `Dataset`, an `(X, y)` pair or what `fetch_openml` returns.

    groups, time: a column of `X`, which is then no attribute, or a value for each row.
    independent: assert that the rows are independent.
    keep: columns that stay attributes, as they are, although they look like ids, dates, codes or leaks.
    screen: if false, all of them stay so. A `Dataset` is never screened again.
    """
    keep = several("keep", keep)
    if isinstance(X, Dataset):
        if y is not None:
            raise DatascapeError("a Dataset has its own classes: leave y out, and name other arguments")
        return _again(X, keep, {"groups": groups, "time": time}, independent)
    if y is None and is_bunch(X):
        X, y, name = bunch_attributes(X), X["target"], (X.get("details") or {}).get("name", name)
        if y is None:
            raise DatascapeError(f"{name} has no class; fetch it with target_column")
    elif y is None and isinstance(X, tuple) and len(X) == 2:
        X, y = X
    if y is None:
        raise DatascapeError("y is missing: give the class of each row, or a Dataset or a path alone")
    for argument, column in (("y", y), ("groups", groups), ("time", time)):
        check_order(X, column, argument)
    table = type_frame(X)
    labels, found = given_classes(y, len(table.numbers))
    kept = locate_all(keep, table.names)
    if screen := screen and id(X) not in _screened:
        screening.set_names_aside(table, kept)
    else:
        table.spare.clear()
    structure = {"groups": groups, "time": time}
    dataset = from_table(table, labels, found, kept, structure, independent, screen=screen, name=name)
    for note in table.notes:
        warn(note)
    return dataset


def from_table(
    table: RawTable,
    y: pd.Series,
    found: list[Finding],
    kept: set[int],
    structure: Mapping[str, Any],
    independent: bool,
    *,
    screen: bool,
    name: str,
    ignored: Collection[int] = (),
    date_format: str | None = None,
) -> Dataset:
    """Give each column of a file or frame its part. What the user should be told is added to `table.notes`.

    `structure` has the groups and the time, each None, a column or values; `found` is known of `y`.
    """
    arrays, stated, taken = _roles.groups_and_time(table, structure, y.array.codes >= 0, date_format)
    spare = taken - kept | set(ignored)
    if not isinstance(independent, bool | np.bool_):
        raise DatascapeError(f"independent must be True or False, not {independent!r}")
    if independent and arrays:
        raise DatascapeError(f"the rows cannot both be independent and have {' and '.join(arrays)}")

    label = set() if table.label is None else {table.label}
    if screen:
        free = np.ones(len(table.names), bool)
        free[[*label, *spare, *kept, *table.spare, *table.faults]] = False
        for position in sorted(filter(free.item, table.nominal)):
            found = found + _roles.respell(table, position)
        found = found + screening.screen_values(table, free, y.array)
    dropped = sorted(table.spare.keys() - label - spare - kept)
    positions = np.delete(np.arange(len(table.names)), [*label, *spare, *dropped]).tolist()
    if not positions:
        advice = "".join(
            f"; {table.keep_option(at)} keeps one that {table.spare[at].text}" for at in dropped[:1]
        )
        raise DatascapeError(f"{table.advice('', 'the data set ')}has no attribute beside the class{advice}")
    was_last = table.label is not None and table.label < len(table.names) - 1
    found = _roles.left_out(table, dropped, f", and the class is {shown(y.name)}" * was_last) + found
    table.notes += [finding.message for finding in found]
    names = table.names
    dataset = Dataset(
        spare=_roles.spare_columns(table, sorted(spare.union(dropped) - label), date_format),
        X=_roles.attributes(table, positions, date_format),
        y=y,
        name=name,
        lines=table.lines,
        groups=arrays.get("groups"),
        time=arrays.get("time"),
        independent=bool(independent),
        findings=(*found, *stated),
        kept=tuple(names[position] for position in sorted(kept)),
        given={} if table.borrowed and not table.spare and not spare else _given_types(table),
        formats={"dates": {names[position]: form for position, form in table.date_formats.items()}},
    )
    _screened[id(dataset.X)] = dataset.X
    return dataset


def _given_types(table: RawTable) -> dict[Any, Any]:
    if table.given is not None and not table.from_file:
        return dict(zip(list(table.names), table.given.dtypes.tolist(), strict=True))
    return dict.fromkeys(name for position, name in enumerate(table.names) if position != table.label)


def _again(dataset: Dataset, keep: list[Any], structure: Mapping[str, Any], independent: bool) -> Dataset:
    """A data set, checked, with what else the user says of it."""
    if not keep and not independent and all(given is None for given in structure.values()):
        checked = as_dataset(dataset.X, dataset.y, screen=False)
        return replace(dataset, X=checked.X, y=checked.y)
    frame = pd.concat([dataset.X.reset_index(drop=True), dataset.spare], axis=1)
    table = type_frame(frame[list(dataset.given)] if set(dataset.given) == set(frame) else frame)
    kept = locate_all(keep, table.names)
    ignored = {position for position, name in enumerate(table.names) if name not in dataset.X} - kept
    y = given_classes(dataset.y, len(frame))[0]
    new = from_table(
        table, y, [], kept, structure, independent, screen=False, name=dataset.name, ignored=ignored
    )
    restated = set(structure) if independent else {finding.kind for finding in new.findings}
    findings = [
        finding
        for finding in dataset.findings
        if finding.kind not in restated and (finding.values or set(new.kept).isdisjoint(finding.columns))
    ]
    return replace(
        dataset,
        X=new.X,
        spare=new.spare,
        groups=(new if "groups" in restated else dataset).groups,
        time=(new if "time" in restated else dataset).time,
        independent=(new if restated else dataset).independent,
        findings=(*findings, *new.findings),
        kept=(*dataset.kept, *new.kept),
    )
