"""A file of predictions: a class for each row of a test file, as people and their tools save it."""

import re
from collections.abc import Iterable
from pathlib import Path
from statistics import mode
from typing import NamedTuple

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape._utils.messages import listing, shown
from datascape.io import dialect, source
from datascape.io.cells import QUOTED
from datascape.io.numbers import MISSING
from datascape.io.spellings import CLASS_NAME, IDENTIFIER

# Around a class there may be Weka's 1:1, or the b'1' that SciPy's ARFF reader leads to.
_WRAPPING = r"^(?:\d+:|b?')|'$"
_PREDICTED = re.compile(r"(?i)\.?(y[ _.]?)?(pred(icted|ictions?|s)?|hat)([ _.]?(class|label))?")
_MOST_FAULTS = 5


class Fault(NamedTuple):
    """Something missing or malformed in a submission. `line` is None where the cause is the whole file's."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.file}: {f'line {self.line}: ' if self.line else ''}{self.cause}"


def write_predictions(classes: Iterable[object], path: Path) -> None:
    write_text("".join(f"{line}\n" for line in ("class", *classes)), path)


def _numbers(cells: Iterable[str]) -> pd.Series:
    """NaN where a cell is no number. A comma in a class or a row number can only be a decimal one."""
    text = pd.Series(list(cells), dtype=object).replace([_WRAPPING, ","], ["", "."], regex=True)
    return pd.to_numeric(text, errors="coerce")


def _is_header(cells: list[str]) -> bool:
    named = [cell for cell in cells if cell]
    # pandas calls unnamed columns 0, 1, …, and leaves the cell above its index empty.
    if named == [str(number) for number in range(len(named))] and (not cells[0] or len(cells) == 1):
        return True
    return _numbers(cells).isna().all() or any(map(_PREDICTED.fullmatch, cells))


def _table(path: Path, count: int) -> tuple[pd.DataFrame, dict[int, str]]:
    """The cells by line and position, and the names of the columns."""
    text = source.as_text(source.load(path))
    # A column of 1,0 and 2,0 has decimal commas: no class is 0.
    decimal_commas = re.fullmatch(rb"(?:[^\n,]*+\n)?(?:\s*+\d++,0++)++\s*+", text)
    split = dialect.split(text, ";" if decimal_commas else None)[0]
    rows = {line: [cell.replace(QUOTED, "").strip() for cell in row] for line, row in split}
    header: list[str] = []
    # With no row to spare, a first "0" or "NA" is a wrong prediction, and not a header.
    while rows and _is_header(first := rows[line := next(iter(rows))]):
        if len(rows) <= count and (header or "".join(first) in (*MISSING, "0")):
            break
        header = rows.pop(line)
    if not rows:
        raise DatascapeError("holds no prediction; the classes are the numbers from 1")
    width = mode(map(len, rows.values()))
    for line, row in rows.items():
        if any(row[max(width, len(header)) :]):
            raise DatascapeError(f"line {line}: has {len(row)} cells, where most have {width}")
    table = pd.DataFrame(rows.values(), index=list(rows)).iloc[:, :width].fillna("")
    # R's write.table has no name above the row numbers.
    return table, dict(enumerate(header, start=int(len(header) == width - 1)))


def _in_test_order(table: pd.DataFrame, names: dict[int, str]) -> pd.DataFrame:
    """Without its columns of row numbers, and sorted by them."""
    for at in list(table):
        numbers, named = _numbers(table[at]).set_axis(table.index), IDENTIFIER.fullmatch(names.get(at, "x"))
        if table.shape[1] == 1 or not (named or at == 0) or not (numbers % 1 == 0).all():
            continue
        if (named or at not in names) and len(table) / 2 < numbers.nunique() < len(table):
            line = numbers.duplicated().idxmax()
            raise DatascapeError(f"line {line}: the row number {numbers[line]:.0f} comes twice")
        if numbers.is_unique and np.ptp(numbers) == len(table) - 1:
            table = table.loc[numbers.sort_values().index].drop(columns=at)
    return table


def _class_column(table: pd.DataFrame, names: dict[int, str], classes: range) -> int:
    """The column that is named as the prediction, else as the class, else the one that holds classes."""
    fitting = [at for at in table if _numbers(table[at]).isin(classes).mean() > 0.5]
    predicted, labelled = (
        [at for at in table if pattern.fullmatch(names.get(at, ""))] for pattern in (_PREDICTED, CLASS_NAME)
    )
    if predicted:
        return next((at for at in predicted if at in fitting), predicted[0])
    # A copy of the test file may keep its class column of question marks.
    if len(labelled) == 1 and (labelled[0] in fitting or not fitting):
        return labelled[0]
    if len(fitting) > 1:
        numbers = " and ".join(str(at + 1) for at in fitting[:5])
        raise DatascapeError(f"columns {numbers} each hold classes; keep one, or name it 'prediction'")
    return fitting[0] if fitting else max(table)


def read_predictions(path: Path, count: int, n_classes: int) -> tuple[np.ndarray | None, list[Fault]]:
    """The `count` classes in the order of the test file, or else None and all that is wrong."""
    file, classes = str(path), range(1, n_classes + 1)
    try:
        table, names = _table(path, count)
        table = _in_test_order(table, names)
        cells = table[_class_column(table, names, classes)]
    except DatascapeError as error:
        placed = re.fullmatch(r"line (\d+): (.*)", str(error))
        return None, [Fault(file, int(placed[1]), placed[2]) if placed else Fault(file, None, str(error))]
    faults, wrong = [], cells[~_numbers(cells).isin(classes).to_numpy()].sort_index()
    if len(cells) != count:
        faults.append(
            Fault(file, None, f"has {len(cells):,} predictions, but the test file has {count:,} rows")
        )
    for line, cell in wrong.head(_MOST_FAULTS).items():
        cause = f"{shown(cell)} is not a class (1 to {n_classes})" if cell else "the prediction is missing"
        faults.append(Fault(file, line, cause))
    if rest := list(wrong.index[_MOST_FAULTS:]):
        faults.append(Fault(file, None, f"there is no class on these lines either: {listing(rest)}"))
    return None if faults else _numbers(cells).to_numpy(int), faults
