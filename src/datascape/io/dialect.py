"""Splitting delimited text into cells, once its separator is known or found."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from datascape._utils.errors import DatascapeError
from datascape.io import source
from datascape.io._limits import check_shape
from datascape.io.cells import QUOTED
from datascape.io.numbers import MISSING
from datascape.io.spellings import DATE, SUMMARY

# In order of preference: a comma or a space is more often part of a value than the others.
SEPARATORS = "\t;|, "
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_SEP_LINE = re.compile(rb'(?i)"?sep=([ -~\t])"?[,;\t ]*\n')
_IN_QUOTES = r'(?<![^\s;|,])"(?:[^"]|"")*+"'
_SPACED = re.compile(r'"((?:[^"]|"")*+)"(?!\S)|(\S+)')
_WRAPPED = re.compile(r'(?=.*[,;\t])"(?:[^"]|"")*+"\n?')
_SAMPLE_LINES, _SAMPLE_BYTES = 1000, 500_000

Rows = Iterator[tuple[int, list[str]]]


def needs_quotes(word: str) -> bool:
    """Whether a category would pass for a missing value, a date or a row of totals, unless it is quoted."""
    return word in MISSING or bool(re.match(SUMMARY, word) or re.match(DATE, word))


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
    separator = _SEPARATOR_NAMES.get(separator or "", separator) or _sniff(sample)
    if len(separator) != 1 or separator in '"\n\r\0' or not separator.isascii():
        raise DatascapeError(f"the separator must be one character, 'tab' or 'space', not {separator!r}")
    if separator != " ":
        check_shape(1, text.count(separator.encode()) // (text.count(b"\n") + 1))
    return _rows(source.lines(_mark_quoted(text, sample, separator)), separator), separator


def has_quoted_header(text: bytes, separator: str) -> bool:
    """Whether the first row is all in quotes and the second has no needless ones, as `write` does it."""
    first, second = [*islice(source.lines(text), 2), "", ""][:2]
    all_quoted = re.fullmatch(rf"{_IN_QUOTES}(?:{re.escape(separator)}{_IN_QUOTES})++\s*", first)
    return bool(all_quoted) and _quotes_matter(second, separator)


def _quoted_word(separator: str) -> str:
    """A pattern for a whole cell in quotes that the CSV format does not call for."""
    edge = re.escape(separator) + r"\n"
    return rf'(?<![^{edge}])"([^"{edge}]+)"(?![^{edge}])'


def _quotes_matter(rows: str, separator: str) -> bool:
    return all(map(needs_quotes, re.findall(_quoted_word(separator), rows)))


def _sample(text: bytes) -> list[str]:
    """The first lines that are neither blank nor comments."""
    lines = (line for line in source.lines(text) if line.strip() and not line.startswith(("# ", "% ", "//")))
    width = len(text) // (text.count(b"\n") + 1) + 1
    return list(islice(lines, min(max(_SAMPLE_BYTES // width, 4), _SAMPLE_LINES)))


def _sniff(sample: list[str]) -> str:
    # Quotes and aligned columns mislead the sniffer, and so do the titles and notes around a short table.
    bare = re.sub(_IN_QUOTES, "x", "".join(sample)).replace('"', "").replace("'", "")
    lines = [re.sub(" +", " ", line.strip(" ")) + "\n" for line in bare.splitlines()]
    if (count := len(lines)) < _SAMPLE_LINES / 2:
        lines = lines[count * 3 // 7 : count - count // 4]
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    try:
        return sniffer.sniff("".join(lines), SEPARATORS).delimiter
    except csv.Error:  # one column, or rows of several lengths, which are reported with their lines
        return ","


def _mark_quoted(text: bytes, sample: list[str], separator: str) -> bytes:
    """Where words are quoted only for a reason, a quoted "?" or "Total" is a category."""
    if b'"' not in text or not _quotes_matter("".join(sample[1:]), separator):
        return text
    return re.sub(
        _quoted_word(separator).encode(),
        lambda found: b'"' + QUOTED.encode() + found[0][1:] if needs_quotes(found[1].decode()) else found[0],
        text,
    )


def _rows(lines: Iterator[str], separator: str) -> Rows:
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
