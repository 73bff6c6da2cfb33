"""A file of predictions: a class for each row of a test file, as people and their tools save it."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape._utils.messages import shown
from datascape.io import dialect, source
from datascape.io.cells import QUOTED
from datascape.io.numbers import MISSING, read_numbers
from datascape.io.spellings import CLASS_NAME, IDENTIFIER

# Around a class there may be Weka's 1:1, or the b'1' that SciPy's ARFF reader leads to.
_WRAPPING = re.compile(r"^(?:\d+:|b?')|'$")
_PREDICTED = re.compile(r"(?i)\.?(y[ _.]?)?(pred(icted|ictions?|s)?|hat)([ _.]?(class|label))?")
_FAULTS_SPELLED_OUT = 5

Row = tuple[int, list[str]]


class Fault(NamedTuple):
    """Something missing or malformed in a submission. `line` is None where the cause is the whole file's."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.file}: {f'line {self.line}: ' if self.line else ''}{self.cause}"


def write_predictions(classes: Iterable[object], path: Path) -> None:
    write_text("".join(f"{line}\n" for line in ("class", *classes)), path)


def _numbers(cells: Iterable[str]) -> np.ndarray:
    """NaN where a cell is no number. A comma in a class or a row number can only be a decimal one."""
    numbers = read_numbers(_WRAPPING.sub("", cell).replace(",", ".") for cell in cells)[0]
    return np.where(np.isinf(numbers), np.nan, numbers)


def _are_classes(cells: Iterable[str], n_classes: int) -> np.ndarray:
    return np.isin(_numbers(cells), np.arange(1, n_classes + 1))


def _spans(lines: Sequence[int]) -> str:
    runs = ([line for _, line in run] for _, run in groupby(enumerate(lines), lambda at: at[1] - at[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _rows(path: Path, count: int) -> list[Row]:
    """The rows that hold something. A file far longer than `count` rows is not read to its end."""
    text = source.as_text(source.load(path))
    # A column of 1,0 and 2,0 has decimal commas: no class is 0.
    decimal_commas = re.fullmatch(rb"(?:[^\n,]*+\n)?(?:\s*+\d++,0++)++\s*+", text)
    cells = islice(dialect.split(text, ";" if decimal_commas else None)[0], most := 10 * count + 1000)
    rows = [(line, [cell.replace(QUOTED, "").strip() for cell in row]) for line, row in cells]
    if len(rows) == most:
        raise DatascapeError(f"has {most:,} rows or more, but the test file has {count:,}")
    return [(line, row) for line, row in rows if any(row)]


def _is_data(cells: list[str]) -> bool:
    """Whether a row at the top or the foot is a prediction, and not a header, a title or a remark."""
    named = [cell for cell in cells if cell]
    # pandas calls unnamed columns 0, 1, …, and leaves the cell above its index empty.
    if named == [str(number) for number in range(len(named))] and (not cells[0] or len(cells) == 1):
        return False
    return not np.isnan(_numbers(cells)).all() and not any(map(_is_heading, cells))


def _is_heading(cell: str) -> bool:
    return bool(CLASS_NAME.fullmatch(cell) or _PREDICTED.fullmatch(cell))


def _header_and_body(rows: list[Row], count: int) -> tuple[list[str], list[Row]]:
    """Words above and below the predictions are passed over while there are rows to spare."""
    rows = [row for row in rows if not row[1][0].startswith(("# ", "% ", "//"))]
    header: list[str] = []
    while rows and not _is_data(first := rows[0][1]):
        # With none to spare, words are a header over too few rows, unless one has been seen.
        if len(rows) <= count and (header or "".join(first) in (*MISSING, "0")):
            break
        header = rows.pop(0)[1]
    while len(rows) > count and not _is_data(rows[-1][1]) and rows[-1][1][0] not in MISSING:
        rows.pop()
    if len(rows) == 1 and len(rows[0][1]) == count > 2:
        return [], [(rows[0][0], [cell]) for cell in rows[0][1]]
    return header, rows


def _row_numbers(column: list[str]) -> np.ndarray | None:
    """The place of each row, if the column holds consecutive numbers in any order."""
    numbers = _numbers(column)
    places = numbers - np.floor(numbers.min())
    return places if len(places) > 1 and np.array_equal(np.sort(places), np.arange(len(places))) else None


def _class_column(columns: dict[int, list[str]], names: dict[int, str], n_classes: int) -> int:
    """The column that is named as the prediction, else as the class, else the one that holds classes."""
    fitting = [at for at, cells in columns.items() if _are_classes(cells, n_classes).mean() > 0.5]
    predicted, labelled = (
        [at for at in columns if pattern.fullmatch(names.get(at, ""))] for pattern in (_PREDICTED, CLASS_NAME)
    )
    if predicted:
        return next((at for at in predicted if at in fitting), predicted[0])
    # A copy of the test file may keep its class column of question marks.
    if len(labelled) == 1 and (labelled[0] in fitting or not fitting):
        return labelled[0]
    if len(fitting) > 1:
        numbers = " and ".join(str(at + 1) for at in fitting[:5])
        raise DatascapeError(f"columns {numbers} each hold classes; keep one, or name it 'prediction'")
    return fitting[0] if fitting else max(columns)


def _cells(header: list[str], body: list[Row], n_classes: int) -> tuple[list[str], np.ndarray | None]:
    """Each row's prediction as written, and its place in the test file if the rows are numbered."""
    width = int(np.bincount([len(row) for _, row in body]).argmax())
    columns = {at: [row[at] if at < len(row) else "" for _, row in body] for at in range(width)}
    # R's write.table has no name above the row numbers.
    names = dict(enumerate(header, start=int(len(header) == width - 1)))
    columns = {at: cells for at, cells in columns.items() if any(cells) or names.get(at)}
    places = None
    for at in list(columns):
        numbers = _row_numbers(columns[at]) if len(columns) > 1 else None
        if numbers is not None and (at == min(columns) or IDENTIFIER.fullmatch(names.get(at, "x"))):
            # Of several, one that is out of order is the one that remembers where its rows were.
            places = numbers if places is None or (np.diff(numbers) != 1).any() else places
            del columns[at]
    if not columns:
        raise DatascapeError("holds no prediction")
    chosen = _class_column(columns, names, n_classes)
    # A row with a cell too many has no one prediction.
    cells = [" ".join(row) if any(row[max(width, len(header)) :]) else None for _, row in body]
    return [joined or cell for joined, cell in zip(cells, columns[chosen], strict=True)], places


def _check_numbering(header: list[str], body: list[Row]) -> None:
    """Row numbers that repeat mean that some row is predicted twice, and another never."""
    numbers = _numbers(row[0] for _, row in body)
    numbered = len(body[0][1]) > 1 and (len(header) < len(body[0][1]) or IDENTIFIER.fullmatch(header[0]))
    if numbered and (numbers % 1 == 0).all() and len(set(numbers)) > len(numbers) / 2:
        seen = set()
        for (line, _), number in zip(body, numbers, strict=True):
            if number in seen:
                raise DatascapeError(f"line {line}: the row number {number:.0f} comes twice")
            seen.add(number)


def read_predictions(path: Path, count: int, n_classes: int) -> tuple[np.ndarray | None, list[Fault]]:
    """The `count` classes in the order of the test file, or else None and all that is wrong."""
    try:
        header, body = _header_and_body(_rows(path, count), count)
        if not body:
            raise DatascapeError(f"holds no prediction; the classes are the numbers from 1 to {n_classes}")
        cells, places = _cells(header, body, n_classes)
        _check_numbering(header, body)
    except DatascapeError as error:
        placed = re.fullmatch(r"line (\d+): (.*)", str(error))
        return None, [
            Fault(str(path), int(placed[1]), placed[2]) if placed else Fault(str(path), None, str(error))
        ]

    faults = []
    if len(body) != count:
        cause = f"has {len(body):,} prediction{'s' * (len(body) != 1)}, but the test file has {count:,} rows"
        faults.append(Fault(str(path), None, cause))
    wrong = np.flatnonzero(~_are_classes(cells, n_classes))
    choice = "1 or 2" if n_classes == 2 else f"1 to {n_classes}"
    for at in wrong[:_FAULTS_SPELLED_OUT]:
        cause = f"{shown(cells[at])} is not a class ({choice})" if cells[at] else "the prediction is missing"
        faults.append(Fault(str(path), body[at][0], cause))
    if rest := [body[at][0] for at in wrong[_FAULTS_SPELLED_OUT:]]:
        faults.append(Fault(str(path), None, f"there is no class on these lines either: {_spans(rest)}"))
    if faults:
        return None, faults
    return _numbers(cells).astype(int)[slice(None) if places is None else np.argsort(places)], []
