"""What every reader gives: typed columns, before one of them is chosen as the class."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from datascape._utils.checks import is_whole, name_list
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, shown
from datascape.io.cells import Cells

Column = str | int


class Finding(NamedTuple):
    """Something found in a table, and what was done about it, in a line.

    Reading finds the kinds identifier, date, remarks, leak, marked (by the file), missing (with the
    codes as `values`), spelling, groups and time. `evaluation.checks` lists every kind.
    """

    kind: str
    columns: tuple[Any, ...]
    message: str
    values: tuple[Any, ...] = ()
    classes: tuple[Any, ...] = ()


class Reason(NamedTuple):
    """Why a column is no attribute: a finding's kind, and words that follow the column's name."""

    kind: str
    text: str


HOLDS_DATES = Reason("date", "holds dates")


@dataclass
class RawTable:
    """Column `j` is `nominal[j]` if that exists, else `numbers[:, j]`.

    What is said of a column in `faults`, `doubts` and `spare` counts only if it is to be an
    attribute: a fault is an error, a doubt a warning, and a spare column is left out.
    A table from a file has `lines`, one from text its `cells`, and one from a frame that frame as `given`.
    `header` has the names as written, if any were. `borrowed` numbers are the user's, and never changed.
    A Parquet file that datascape wrote is `ours`, and has been screened.
    """

    names: Sequence[Any]
    numbers: np.ndarray
    nominal: dict[int, pd.Categorical] = field(default_factory=dict)
    lines: np.ndarray | None = None
    cells: Cells | None = None
    given: pd.DataFrame | None = None
    borrowed: bool = False
    header: list[str] | None = None
    ours: bool = False
    label: int | None = None
    unclear_label: str | None = None
    declared: set[int] = field(default_factory=set)
    faults: dict[int, str] = field(default_factory=dict)
    doubts: dict[int, str] = field(default_factory=dict)
    spare: dict[int, Reason] = field(default_factory=dict)
    date_formats: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def from_file(self) -> bool:
        return self.lines is not None

    def advice(self, for_a_file: str, for_a_frame: str) -> str:
        return for_a_file if self.from_file else for_a_frame

    def keep_option(self, position: int) -> str:
        return self.advice(f"--keep {shown(self.names[position])}", f"keep={self.names[position]!r}")

    def place(self, row: int) -> str:
        return f"position {row}" if self.lines is None else f"line {self.lines[row]}"

    def cell(self, row: int, position: int, value: object) -> str:
        """A cell as a message names it."""
        return f"{self.place(row)}: {shown(value)} in column {shown(self.names[position])}"

    def column(self, position: int) -> pd.Categorical | np.ndarray:
        return self.nominal.get(position, self.numbers[:, position])

    def frame(self, positions: Sequence[int]) -> pd.DataFrame:
        if len(positions) == len(self.names) and list(positions) == sorted(positions):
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


def locate(column: Column, names: Sequence[Any], what: str = "column") -> int:
    """The position of a column: an int is a Python index; text is a name, a number from 1, first or last."""
    if column in names:
        return list(names).index(column)
    if not isinstance(column, str):
        if not -len(names) <= column < len(names):
            raise DatascapeError(f"has no {what} at index {column}: there are {len(names)}")
        return column % len(names)
    wanted = column.strip().casefold()
    alike = [position for position, name in enumerate(names) if str(name).strip().casefold() == wanted]
    if len(alike) == 1:
        return alike[0]
    wanted = {"first": "1", "last": "-1"}.get(wanted, wanted)
    if wanted.removeprefix("-").isdecimal() and len(wanted) < 10:
        number = int(wanted)
        if not 0 < abs(number) <= len(names):
            raise DatascapeError(f"has no {what} {number}: its {what}s count from 1 to {len(names)}")
        return number - 1 if number > 0 else len(names) + number
    raise DatascapeError(f"has no {what} {shown(column)}; its {what}s are {listed(names, 12)}")


def several(argument: str, given: Any) -> list[Column]:
    """An argument that is one column or several, as a list."""
    columns = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if wrong := [column for column in columns if not (isinstance(column, str) or is_whole(column))]:
        raise DatascapeError(f"{argument} takes the names or indices of columns, not {wrong[0]!r}")
    return columns


def locate_all(columns: Iterable[Column], names: Sequence[Any]) -> set[int]:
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
