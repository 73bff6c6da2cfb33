"""Splitting delimited text into cells, once its separator is known or found."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from datascape._utils.errors import DatascapeError
from datascape.io import source
from datascape.io._limits import check_shape
from datascape.io.cells import QUOTED
from datascape.io.numbers import GAPS
from datascape.io.spellings import DATE, SUMMARY

# In order of preference: a comma or a space is more often part of a value than the others.
SEPARATORS = ("\t", ";", "|", ",", " ")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_SEP_LINE = re.compile(rb'(?i)"?sep=([ -~\t])"?[,;\t ]*\n')
_NUMBER_LIKE = re.compile(r"[+-]?[\d.,]*\d(?:[eE][+-]?\d+)?")
_SPACED = re.compile(r'"((?:[^"]|"")*+)"(?!\S)|(\S+)')
_WRAPPED = re.compile(r'(?=.*[,;\t])"(?:[^"]|"")*+"\n?')
_SAMPLE_LINES = 200
_LONGEST_SAMPLE_LINE = 5_000_000
_SAMPLE_CHARACTERS = 500_000

Rows = Iterator[tuple[int, list[str]]]


def needs_quotes(word: str) -> bool:
    """Whether a category would pass for a gap, a date or a row of totals, unless it is quoted."""
    return word in GAPS or bool(re.match(SUMMARY, word) or re.match(DATE, word))


def split(text: bytes, separator: str | None = None) -> tuple[Rows, str]:
    """The (line, cells) of each row that is not blank, and the separator."""
    if stated := _SEP_LINE.match(text):
        text = text[stated.end() - 1 :]
        separator = separator or stated[1].decode()
    check_shape(text.count(b"\n"), 1)
    sample = _sample(text)
    if len(sample) > 1 and all(map(_WRAPPED.fullmatch, sample)):
        # A spreadsheet that expected another separator saved each row as one cell.
        text = re.sub(rb'(?m)^"|"$', b"", text).replace(b'""', b'"')
        sample = _sample(text)
    separator = _SEPARATOR_NAMES.get(separator or "", separator) or max(
        SEPARATORS, key=lambda candidate: _fitness(sample, candidate)
    )
    if len(separator) != 1 or separator in '"\n\r\0' or not separator.isascii():
        raise DatascapeError(f"the separator must be one character, 'tab' or 'space', not {separator!r}")
    if separator != " ":
        check_shape(1, text.count(separator.encode()) // (text.count(b"\n") + 1))
        widths = sorted(map(len, _sampled_rows(sample, separator))) or [0]
        if not any(line.count('"') % 2 for line in sample):
            check_shape(text.count(separator.encode()) // max(widths[-1] - 1, 1), widths[-1])
    return _rows(source.lines(_mark_quoted(text, sample, separator)), separator), separator


def has_quoted_header(text: bytes, separator: str) -> bool:
    """Whether the first row is all in quotes and the second has no needless ones, as `write` does it."""
    first, second = [*islice(source.lines(text), 2), "", ""][:2]
    quoted = r'"(?:[^"]|"")*+"'
    all_quoted = re.fullmatch(rf"{quoted}(?:{re.escape(separator)}{quoted})++\s*", first)
    return bool(all_quoted) and _quotes_matter(second, separator)


def _quoted_word(separator: str) -> str:
    """A pattern for a whole cell in quotes that the CSV format does not call for."""
    edge = re.escape(separator) + r"\n"
    return rf'(?<![^{edge}])"([^"{edge}]+)"(?![^{edge}])'


def _quotes_matter(rows: str, separator: str) -> bool:
    return all(map(needs_quotes, re.findall(_quoted_word(separator), rows)))


def _sample(text: bytes) -> list[str]:
    sample: list[str] = []
    size = 0
    for line in source.lines(text):
        if line.strip() and not (line.startswith(("# ", "% ", "//")) and size < len(text) / 2):
            sample.append(line[:_LONGEST_SAMPLE_LINE])
            size += len(line)
        if len(sample) == _SAMPLE_LINES or (size > _SAMPLE_CHARACTERS and len(sample) > 3):
            break
    return sample


def _sampled_rows(sample: list[str], separator: str) -> list[list[str]]:
    rows = []
    try:
        for _, row in _rows(sample, separator):
            rows.append(row)
    except DatascapeError:
        pass  # The sample may end inside quotes. A real fault comes up again in the full pass.
    return rows


def _fitness(sample: list[str], separator: str) -> float:
    """High where `separator` gives rows of one width, and cells that are numbers."""
    rows = [row for row in _sampled_rows(sample, separator) if len(row) > 1]
    if not rows:
        return 0.0
    width, count = Counter(map(len, rows)).most_common(1)[0]
    cells = [cell.strip() for row in rows if len(row) == width for cell in row[:50] if cell.strip()]
    numbers = sum(bool(_NUMBER_LIKE.fullmatch(cell[:40])) for cell in cells) / max(len(cells), 1)
    if separator == ",":
        # The halves of 2,5 are numbers too, but say nothing where another separator stands between them.
        numbers *= 1 - sum(map(_has_decimal_commas, sample)) / len(sample)
    return count / len(sample) * (1 + numbers) * (0.7 if separator == " " else 1)


def _has_decimal_commas(line: str) -> bool:
    """Whether the line has another separator, and no comma but in numbers or before a space."""
    return bool(re.search(r"[\t;|]", line)) and not re.search(r"(?<!\d),\S|,[^\d ]", line)


def _mark_quoted(text: bytes, sample: list[str], separator: str) -> bytes:
    """Where words are quoted only for a reason, a quoted "?" or "Total" is a category."""
    if b'"' not in text or not _quotes_matter("".join(sample[1:]), separator):
        return text
    return re.sub(
        _quoted_word(separator).encode(),
        lambda found: b'"' + QUOTED.encode() + found[0][1:] if needs_quotes(found[1].decode()) else found[0],
        text,
    )


def _rows(lines: Iterable[str], separator: str) -> Rows:
    if separator == " ":
        for number, line in enumerate(lines, start=1):
            if '"' in line:
                yield number, [bare or quoted.replace('""', '"') for quoted, bare in _SPACED.findall(line)]
            elif row := line.split():
                yield number, row
        return
    ended = False

    def watched() -> Iterator[str]:
        nonlocal ended
        yield from lines
        ended = True

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            if ended:
                raise DatascapeError(f"line {start}: a quote is not closed")
            if any(row):
                yield start, row
            start = reader.line_num + 1
    except csv.Error:
        limit = csv.field_size_limit()
        raise DatascapeError(
            f"line {start}: a quote is not closed, or a cell is past the limit of {limit:,} characters"
        ) from None
