"""Which column of a table is the class, and whether it can be one."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, shown, warn
from datascape.io._values import one_spelling
from datascape.io.columns import FEW_VALUES, as_nominal, sorted_categorical
from datascape.io.frames import as_pandas
from datascape.io.raw_table import Finding, RawTable
from datascape.io.spellings import CLASS_NAME, REMARKS

_CHOOSE = "; choose the class with --label"


def default_label(table: RawTable, ignored: set[int]) -> int:
    if table.unclear_label:
        raise DatascapeError(table.unclear_label + _CHOOSE)
    if table.label is not None and table.label not in ignored:
        return table.label
    left = [position for position in range(len(table.names)) if position not in ignored]
    if not left:
        raise DatascapeError("has no column left for the class")
    named = [position for position in left if CLASS_NAME.fullmatch(table.names[position])]
    usable = [position for position in left if position not in table.spare or position in named]
    # One column cannot be both the class and its attributes.
    last = usable[-1] if len(usable) > 1 else left[-1]
    if not named and REMARKS.fullmatch(table.names[last]):
        table.notes.append(f"the class is the last column, {shown(table.names[last])}{_advice(table, last)}")
    if not named or last in named:
        return last
    quantity = last not in table.nominal and not _are_codes(table.numbers[:, last])
    if quantity or pd.Series(table.column(last)).nunique() < 2:
        return named[0]
    table.notes.append(
        f"the class is the last column, {shown(table.names[last])}, although another is named "
        f"{shown(table.names[named[0]])}{_CHOOSE}"
    )
    return last


def _are_codes(numbers: np.ndarray) -> bool:
    values = pd.unique(numbers[~np.isnan(numbers)])
    return len(values) <= FEW_VALUES and not np.modf(values)[0].any()


def _advice(table: RawTable, taken: int) -> str:
    """How to choose another class, and among which columns."""

    def can_be_class(position: int) -> bool:
        column = pd.Series(table.column(position))
        few = position in table.nominal or _are_codes(column.to_numpy())
        return few and 1 < column.nunique() <= max(2 * FEW_VALUES, len(column) / 2)

    others = sorted(set(range(len(table.names))) - {taken, *table.spare})
    names = [table.names[position] for position in others if can_be_class(position)]
    return f"{_CHOOSE}, which can be {listed(names)}" if names else _CHOOSE


def classes(table: RawTable, position: int, skip_unlabelled: bool) -> pd.Series:
    if len(table.names) == 1:
        raise DatascapeError("has one column, but attributes and a class are needed; is --separator right?")
    name = table.names[position]
    what = f"the class column {shown(name)}"
    if fault := table.faults.get(position):
        if position not in table.nominal or position in table.declared:
            raise DatascapeError(fault)
        table.notes.append(f"{fault.partition(';')[0]}, and counts as a class")
    labels = as_nominal(table, position)
    if position not in table.declared:
        try:
            doubts = check_classes(pd.Series(table.column(position)).dropna().unique(), len(labels), what)
        except DatascapeError as error:
            raise DatascapeError(f"{error}{_advice(table, position)}; or insist with --categorical") from None
        table.notes += [doubt + _advice(table, position) for doubt in doubts]
    missing = labels.codes < 0
    if missing.all():
        raise DatascapeError(f"{what} is empty{_advice(table, position)}")
    if missing.any():
        place = table.place(int(missing.argmax()))
        found = f"{place}: the class {shown(name)} is missing ({missing.sum():,} in all)"
        if not skip_unlabelled:
            raise DatascapeError(f"{found}; fill it in, give --skip-unlabelled, or choose another --label")
        table.notes.append(f"{found}; such rows are left out")
    return pd.Series(labels, name=name)


def given_classes(y: Any, rows: int) -> tuple[pd.Series, list[Finding]]:
    """The labels that come beside a frame or an array, with the values that the user gave them."""
    y = as_pandas(y)
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    name = "class" if getattr(y, "name", None) is None else y.name
    if declared := isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        labels = y.array if isinstance(y, pd.Series) else pd.Categorical(y)
    else:
        values = np.asarray(y) if hasattr(y, "dtype") else np.asarray(y, dtype=object)
        if values.ndim == 0 or values.shape[1:] not in ((), (1,)):
            raise DatascapeError(f"y must hold one class for each row, but has shape {values.shape}")
        try:
            labels = sorted_categorical(values.ravel())
        except TypeError:
            raise DatascapeError("y must hold one class for each row, not lists") from None
    if len(labels) != rows:
        raise DatascapeError(f"X has {rows:,} rows, but y has {len(labels):,} labels")
    missing = labels.codes < 0
    if not declared and labels.categories.dtype.kind == "O":
        blank = [str(value).strip() in ("", "?") for value in labels.categories.tolist()]
        missing |= np.array([*blank, True])[labels.codes]
    if missing.any():
        raise DatascapeError(
            f"y has a missing label at position {missing.argmax()} ({missing.sum():,} in all)"
        )
    findings: list[Finding] = []
    if not declared:
        for doubt in check_classes(labels.categories, rows, "the target y"):
            warn(f"{doubt}; if they are classes, pass y as a pandas Categorical")
        labels, findings = one_spelling(labels, name, "pass y as a pandas Categorical")
    return pd.Series(labels, name=name, copy=False), findings


def check_classes(distinct: ArrayLike, rows: int, what: str) -> list[str]:
    """Refuse a target that is a quantity or a name for each row. Give a warning if it may be a quantity."""
    values = np.asarray(distinct)
    count, numeric = len(values), values.dtype.kind in "fiu"
    if numeric and not np.isfinite(values).all():
        raise DatascapeError(f"{what} holds an infinite value")
    fractional = numeric and bool((values % 1 != 0).any())
    if (fractional and count > min(FEW_VALUES, max(2, rows / 2))) or count > max(2 * FEW_VALUES, rows / 2):
        kind = "is continuous" if numeric else "is nearly unique to each row"
        raise DatascapeError(
            f"{what} {kind} ({count:,} distinct values in {rows:,} rows), but classes are needed"
        )
    if fractional or (numeric and count > FEW_VALUES):
        return [f"{what} holds {count} different numbers, and may be a quantity"]
    return []
