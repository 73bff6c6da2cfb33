"""What every reader gives: typed columns, before one of them is chosen as the class."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.checks import name_list
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, shown
from datascape.io.cells import Cells

Column = str | int
HOLDS_DATES = "holds dates"


@dataclass
class RawTable:
    """Column `j` is `nominal[j]` if that exists, else `numbers[:, j]`.

    What is said of a column in `faults`, `doubts` and `spare` counts only if it is to be an
    attribute: a fault is an error, a doubt a warning, and a spare column is left out.
    A table from a file has `lines`, and one from text has its `cells` and its `header` as written.
    """

    names: Sequence[Any]
    numbers: np.ndarray
    nominal: dict[int, pd.Categorical] = field(default_factory=dict)
    lines: np.ndarray | None = None
    cells: Cells | None = None
    header: list[str] | None = None
    label: int | None = None
    unclear_label: str | None = None
    declared: set[int] = field(default_factory=set)
    faults: dict[int, str] = field(default_factory=dict)
    doubts: dict[int, str] = field(default_factory=dict)
    spare: dict[int, str] = field(default_factory=dict)
    date_formats: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def place(self, row: int) -> str:
        return f"position {row}" if self.lines is None else f"line {self.lines[row]}"

    def cell(self, row: int, position: int, value: object) -> str:
        """A cell as a message names it."""
        return f"{self.place(row)}: {shown(value)} in column {shown(self.names[position])}"

    def column(self, position: int) -> pd.Categorical | np.ndarray:
        return self.nominal.get(position, self.numbers[:, position])

    def frame(self, positions: Sequence[int]) -> pd.DataFrame:
        if len(positions) == len(self.names):
            return assemble(self.names, self.numbers, self.nominal)
        nominal = {index: self.nominal[at] for index, at in enumerate(positions) if at in self.nominal}
        return assemble([self.names[at] for at in positions], self.numbers[:, positions], nominal)


def assemble(
    names: Sequence[Any], numbers: np.ndarray, nominal: Mapping[int, pd.Categorical]
) -> pd.DataFrame:
    """A frame of the columns of `numbers`, with those in `nominal` replaced."""
    if not nominal:
        return pd.DataFrame(numbers, columns=names, copy=False)
    parts = [pd.DataFrame(numbers, copy=False).drop(columns=list(nominal)), pd.DataFrame(dict(nominal))]
    return pd.concat(parts, axis=1).sort_index(axis=1).set_axis(names, axis=1)


def locate(column: Column, names: Sequence[str], what: str = "column") -> int:
    """The position of a column: an int is a Python index; text is a name, a number from 1, first or last."""
    if not isinstance(column, str):
        if not -len(names) <= column < len(names):
            raise DatascapeError(f"has no {what} at index {column}: there are {len(names)}")
        return column % len(names)
    if column in names:
        return names.index(column)
    wanted = column.strip().casefold()
    alike = [position for position, name in enumerate(names) if name.strip().casefold() == wanted]
    if len(alike) == 1:
        return alike[0]
    wanted = {"first": "1", "last": "-1"}.get(wanted, wanted)
    if wanted.removeprefix("-").isdecimal() and len(wanted) < 10:
        number = int(wanted)
        if not 0 < abs(number) <= len(names):
            raise DatascapeError(f"has no {what} {number}: its {what}s count from 1 to {len(names)}")
        return number - 1 if number > 0 else len(names) + number
    raise DatascapeError(f"has no {what} {shown(column)}; its {what}s are {listed(names, 12)}")


def locate_all(columns: Iterable[Column], names: Sequence[str]) -> set[int]:
    """The positions of several columns. Text that is no column's name may list some, as in "a,b"."""
    return {
        locate(part, names)
        for column in columns
        for part in (name_list(column, names) if isinstance(column, str) else [int(column)])
    }


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with x1, x2, … for blank ones and .1, .2, … after repeats."""
    taken, repeats, result = set(names), dict[str, int](), []
    for position, given in enumerate(names, start=1):
        name = base = given or f"x{position}"
        if not given or given in repeats:
            while name in taken:
                repeats[base] = repeats.get(base, 0) + 1
                name = f"{base}.{repeats[base]}"
        repeats.setdefault(name, 0)
        taken.add(name)
        result.append(name)
    return result
