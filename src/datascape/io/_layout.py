"""Finding the table among the rows of a sheet: titles and a header above it, totals and notes below."""

import re
from dataclasses import replace

import numpy as np

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import shown
from datascape.io.cells import EMPTY, Cells
from datascape.io.numbers import matching, plain_numbers
from datascape.io.spellings import CLASS_NAME, SUM, SUMMARY

# How many rows of titles or notes there may be, and how many rows tell the kind of a column.
_MARGIN = 100
_SAMPLE = 2000

# The names if there is a header, the rows of data, and what was left out.
Layout = tuple[list[str] | None, Cells, list[str]]


def find_table(
    cells: Cells, number: np.ndarray, missing: np.ndarray, header: bool | None, exact: bool = False
) -> Layout:
    """Cut the table out of a sheet.

    `number` and `missing` say what each of the sheet's words is, and `header` whether the table has
    one, if that is known. If the rows are `exact`ly the table's, none is left out.
    """
    cells = cells.rows((cells.codes != EMPTY).any(axis=1)) if exact else _without_comments(cells)
    if not len(cells.codes):
        raise DatascapeError("has no rows")
    sheet = _Sheet(cells, number, missing)
    top = 0 if exact else sheet.first_row()
    if header is None:
        header, sure = sheet.judge_header(top)
        if not sure:
            taken, option = ("the header", "--no-header") if header else ("a row of data", "--header")
            sheet.notes.append(f"line {cells.lines[top]} is taken as {taken}; if it is not, give {option}")
    if exact:
        body = cells.rows(slice(int(header), None))
    else:
        start = sheet.below_header(top) if header else top
        body = cells.rows(slice(start, sheet.end(top, start)))
    if header and not exact and sheet.is_wordy(top):
        # Files that were joined repeat their header.
        repeated = (body.codes == cells.codes[top]).all(axis=1)
        body = body.rows(~repeated) if repeated.any() else body
    if not len(body.codes):
        raise DatascapeError("has no rows below its header; if it has no header, give --no-header")
    return _trimmed(_names(cells, top, body) if header else None, body, sheet.notes)


def _without_comments(cells: Cells) -> Cells:
    """Drop blank rows, and comments and rules that cannot be rows of the table."""
    filled = (cells.codes != EMPTY).sum(axis=1)
    keep = filled > 0
    if keep.any():
        usual = np.median(filled[keep])
        leads = cells.words.take(cells.codes[:, 0])
        marked = matching(leads, r"^(?:(?:#+|%|//)(?: |$)|[-=_+]{3,}$)")
        alone = matching(leads, r"^(?:#|%|//)") & (filled == 1)
        for row in np.flatnonzero(keep[:_MARGIN] & (filled[:_MARGIN] >= usual))[:3]:
            keep[row] = not re.fullmatch(r"(?::?[-=]{3,}+:?)++", "".join(cells.spell(cells.codes[row])))
        keep &= ~((marked & (filled < usual)) | (alone & (filled.max() > 1)))
    return cells if keep.all() else cells.rows(keep)


class _Sheet:
    """Rows, and the shape of the table that most of them share."""

    def __init__(self, cells: Cells, number: np.ndarray, missing: np.ndarray) -> None:
        self.cells, self._number, self._text = cells, number, ~number & ~missing
        self.notes: list[str] = []
        sample = cells.rows(slice(None, None, -(-len(cells.codes) // _SAMPLE)))
        filled = (sample.codes != EMPTY).sum(axis=1)
        sample = sample.rows(filled >= min(2, filled.max()))
        # In a short file, notes can outnumber the rows; rows with numbers then say more.
        with_numbers = number[sample.codes].any(axis=1)
        if with_numbers.sum() > 1 and len(with_numbers) < _MARGIN:
            sample = sample.rows(with_numbers)
        self.width = _usual(sample.widths)
        self.used = (sample.codes != EMPTY).mean(axis=0) > 0.5
        numbers, words = number[sample.codes].sum(axis=0), self._text[sample.codes].sum(axis=0)
        self.numeric = (numbers > 0) & (numbers >= words)

    def filled(self, row: int) -> np.ndarray:
        return self.cells.codes[row] != EMPTY

    def text(self, row: int) -> np.ndarray:
        return self._text[self.cells.codes[row]]

    def numbers(self, row: int) -> int:
        """How many of the row's cells are numbers where numbers belong."""
        return int((self._number[self.cells.codes[row]] & self.numeric).sum())

    def familiar(self, row: int) -> np.ndarray:
        """For each cell, whether it is text that another row has in the same column."""
        same = self.cells.codes == self.cells.codes[row]
        others = ~same.all(axis=1) if self.is_wordy(row) else np.arange(len(same)) != row
        return same[others].any(axis=0) & self.text(row)

    def is_full(self, row: int) -> bool:
        """Whether the row is as wide as the table. A header may leave the corner empty."""
        filled = self.filled(row)
        return bool(filled[self.used][1:].all() and not filled[self.width :].any())

    def is_wordy(self, row: int) -> bool:
        """Whether the row has text, and no number, where numbers belong."""
        return bool((self.text(row) & self.numeric).any()) and not self.numbers(row)

    def follows_blank(self, row: int) -> bool:
        return bool(row and self.cells.lines[row] > self.cells.lines[row - 1] + 1)

    def is_remark(self, row: int) -> bool:
        """Whether the row is a title or a note: no row of the table, and led by text of its own."""
        filled = self.filled(row)
        lead = int(filled.argmax())
        if not self.text(row)[lead]:
            return False
        if self.is_full(row):
            apart = self.follows_blank(row) or (self.text(row) & self.numeric).sum() > 1
            return self.is_wordy(row) and apart and not self.familiar(row).any()
        if self.familiar(row).any():
            return False
        if not self.numeric.any():
            return bool(filled.sum() <= max(2, self.used.sum() / 2) or self.follows_blank(row))
        return not self.numbers(row) or bool(
            self.numeric[lead] and filled.sum() <= max(2, self.used.sum() / 2)
        )

    def first_row(self) -> int:
        """The header, or else the first row of data."""
        rows = range(min(_MARGIN, len(self.cells.codes)))
        first = next((row for row in rows if self.is_full(row)), 0)
        if self.judge_header(first)[0] and all(
            self.numbers(row) <= max(2, self.numeric.sum() / 2) for row in range(first)
        ):
            return self._past_wide_titles(first)
        while first and not self.is_remark(first - 1):
            first -= 1
        # A header may lack a name or two.
        if first and max(1, self.used.sum() / 2) < self.filled(first - 1).sum() <= self.width:
            return first - 1
        return first

    def _past_wide_titles(self, header: int) -> int:
        """A title may happen to be as wide as the table. The header is then the last row before the data."""
        for row in range(header + 1, min(header + _MARGIN, len(self.cells.codes) - 1)):
            if not self.is_remark(row) and not self.is_wordy(row):
                break
            if (
                self.is_full(row)
                and self.is_wordy(row)
                and (self.follows_blank(row) or self._names_class(row))
            ):
                header = row
        return header

    def _names_class(self, row: int) -> bool:
        words = self.cells.spell(self.cells.codes[row][self.text(row) & ~self.familiar(row)])
        return any(CLASS_NAME.fullmatch(word) for word in words)

    def judge_header(self, row: int) -> tuple[bool, bool]:
        """Whether the row is a header, and whether that is beyond doubt."""
        text, familiar, numbers = self.text(row), self.familiar(row), self.numbers(row)
        strange = text & ~familiar
        out_of_place = int((strange & self.numeric).sum())
        if self._names_class(row) or out_of_place > max(numbers, 1):
            return True, True
        codes = self.cells.codes[row]
        last = self.cells.codes[:, np.flatnonzero(self.used).max(initial=0)]
        known_class = familiar.any() or (last == last[row]).sum() > 1
        if out_of_place and numbers:
            # Names such as 2019, 2020, Outcome; or else a slip in the first row, which is reported later.
            return not known_class, bool(known_class)
        if out_of_place:
            return bool(strange.sum() > familiar.sum() or not familiar.any()), True
        if numbers:
            # Names such as 0, 1, 2 or wavelengths rise, and the class above them is no class.
            values = plain_numbers(self.cells.words.take(codes[self._number[codes]]))
            rising = (np.diff(values) > 0).all() and (len(values) > 4 or list(values[:3]) == [0, 1, 2])
            return bool(rising and not known_class), bool(known_class)
        if not familiar.any():
            return bool(strange.any()), len(self.cells.codes) == 1 or len(self.cells.codes) > 5
        class_is_familiar = bool(familiar[np.flatnonzero(text)[-1]])
        return not class_is_familiar and bool(strange.sum() >= familiar.sum()), class_is_familiar

    def below_header(self, header: int) -> int:
        """The first row of data: a row of units may come between."""
        row = header + 1
        if row + 1 >= len(self.cells.codes) or self.numbers(row) or not self.numbers(row + 1):
            return row
        filled = self.filled(row)
        dashes = (filled & self.numeric).any() and not filled[self.used].all() and not self.text(row).any()
        if not dashes and not (self.is_wordy(row) and self.is_remark(row)):
            return row
        self.notes.append(
            f"line {self.cells.lines[row]} is left out: it reads as units or a second header; "
            f"--lines {self.cells.lines[header]}- keeps it"
        )
        return row + 1

    def is_summary(self, row: int) -> bool:
        """Whether the row is one of totals or means, and not a row whose value happens to be "average"."""
        for column in np.flatnonzero(self.text(row))[:2]:
            word = self.cells.words[int(self.cells.codes[row, column])].as_py()
            if re.match(SUMMARY, word) and not self.familiar(row)[column]:
                names_rows = len(np.unique(self.cells.codes[:, column])) > 0.9 * len(self.cells.codes)
                plain = self.numeric[column] or not self.is_full(row) or re.match(rf"(?i){SUM}\b", word)
                return bool(plain or names_rows)
        return False

    def is_footer(self, row: int) -> bool:
        lead = int(self.filled(row).argmax())
        # In a table of scores, "iris,,," is a row of missing values.
        in_line = self.cells.widths[row] == self.width and not self.follows_blank(row)
        if in_line and not self.numeric[lead] and self.filled(row).sum() == 1:
            return " " in self.cells.word(self.cells.codes[row, lead]) or self.is_summary(row)
        return self.is_summary(row) or self.is_remark(row)

    def end(self, top: int, start: int) -> int:
        """One past the last row of data."""
        end = count = len(self.cells.codes)
        while end > max(start + 1, count - _MARGIN) and self.is_footer(end - 1):
            end -= 1
        if end < count:
            first, last = self.cells.lines[[end, -1]]
            lead = shown(self.cells.word(self.cells.codes[end, self.filled(end).argmax()]))
            which = f"line {first} ({lead}) is" if first == last else f"lines {first} ({lead}) to {last} are"
            lines = "".join(f"{line}," for line in self.cells.lines[top : top + (start > top + 1)])
            lines += f"{self.cells.lines[start if lines else top]}-"
            self.notes.append(f"{which} left out as totals or notes; --lines {lines} reads to the end")
        return end


def _usual(widths: np.ndarray) -> int:
    """The commonest width, and of equally common ones the largest."""
    counts = np.bincount(widths)
    return int(np.flatnonzero(counts == counts.max())[-1])


def _names(cells: Cells, header: int, body: Cells) -> list[str]:
    names, width = cells.spell(cells.codes[header]), int(cells.widths[header])
    # R leaves out the corner above its row names.
    one_short = (body.widths == width + 1).all() and (body.codes[:, width] != EMPTY).all()
    if one_short and len(np.unique(body.codes[:, 0])) == len(body.codes):
        return ["", *names[:-1]]
    # NumPy writes its header as a comment.
    names[0] = re.sub(r"^# +(?!of\b)", "", names[0])
    return names


def _trimmed(names: list[str] | None, body: Cells, notes: list[str]) -> Layout:
    """Drop the columns with neither name nor value, and refuse rows that are too short or too long."""
    filled = body.codes != EMPTY
    # pandas calls a blank header cell "Unnamed: 7".
    named = np.array([not re.fullmatch(r"|Unnamed: \d+", name) for name in names or [""] * filled.shape[1]])
    width = int(np.flatnonzero(named).max(initial=-1)) + 1
    if not width or filled[:, width:].any(axis=1).mean() > 0.5:
        width = max(width, _usual(body.widths))
    if names and np.ptp(body.widths) == 0 and filled[:, width:].any() and not filled[:, width].any():
        line = body.lines[filled[:, width:].any(axis=1).argmax()]
        notes.append(f"what stands apart to the right of the table, from line {line}, is left out")
        filled = filled[:, :width]
        named = named[:width]
    kept = np.flatnonzero((named | filled.any(axis=0))[:width])
    wrong = (body.widths <= kept.max(initial=0)) | filled[:, width:].any(axis=1)
    if wrong.any():
        row = int(wrong.argmax())
        line, count = body.lines[row], int(body.widths[row])
        if count > width:
            raise DatascapeError(
                f"line {line}: a value lies beyond the table's {width} columns; "
                "put quotes around a value that holds the separator, or pick the table's --lines"
            )
        raise DatascapeError(
            f"line {line}: {count} values, but the table has {width} columns; "
            "correct it, or pick the table's --lines"
        )
    names = names and [names[column] for column in kept]
    return names, replace(body, codes=np.asfortranarray(body.codes[:, kept])), notes
