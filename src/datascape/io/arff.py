"""Weka's ARFF, dense and sparse, and its KEEL dialect.

SciPy's reader takes neither sparse rows nor KEEL's ranges and `@outputs`, hence this one.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, shown
from datascape.io import source
from datascape.io._dates import from_java_pattern, holds_dates
from datascape.io._limits import check_shape
from datascape.io.cells import QUOTED, Cells, collect
from datascape.io.columns import sorted_categorical
from datascape.io.numbers import NUMBER, plain_numbers
from datascape.io.raw_table import HOLDS_DATES, RawTable, Reason, distinct_names

MISSING = ("?", "<null>")
_IN_QUOTES = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_VALUE = re.compile(rf"""\s*+(?:({_IN_QUOTES})\s*+|(?!['"])([^,]*+))(,|$)""")
_SIMPLE_VALUE = r""" *+(?:'[^',\\]*+' *+|[^',"]*+)"""
_SIMPLY_QUOTED = re.compile(rf"{_SIMPLE_VALUE}(?:,{_SIMPLE_VALUE})*+")
_SPACED_VALUE = re.compile(rf"{_IN_QUOTES}|[^\s,]+")
_SPARSE_VALUE = re.compile(rf"""\s*+(\d{{1,9}})\s++(?:({_IN_QUOTES})\s*+|(?!['"])([^,]++))(,|$)""")
_COMMENT = re.compile(rf"(?<![^\s,{{])(?:{_IN_QUOTES})|((?<![^\s}}'\"])%)")
_WEIGHT = re.compile(r",\s*\{\s*[\d.eE+-]+\s*\}$")
_KEYWORD = re.compile(r"@([A-Za-z]+)\s*(.*)", re.DOTALL)
_ATTRIBUTE = re.compile(rf"({_IN_QUOTES}|[^\s{{]++)\s*+(.*)", re.DOTALL)
_NUMERIC = re.compile(r"(?i)(numeric|real|integer)\s*+([\[(].*[\])])?")
_SETTLE = "correct it, or call it missing with --na"
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

Lines = Iterator[tuple[int, str]]


@dataclass
class _Header:
    names: list[str] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    categories: dict[int, list[str]] = field(default_factory=dict)
    date_formats: dict[int, str] = field(default_factory=dict)
    roles: dict[str, tuple[int, list[str]]] = field(default_factory=dict)
    weighted: bool = False


def is_arff(text: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:\s++|[%#][^\n]*+)*+@(relation|attribute)\s", text))


def read_arff(text: bytes, na: Collection[str] = ()) -> RawTable:
    lines = _content(text)
    header = _read_header(lines)
    check_shape(text.count(b"\n") - len(header.names), len(header.names))
    cells = collect(_rows(lines, header))
    if not len(cells.codes):
        raise DatascapeError("has no rows after @data")
    table = _typed(cells, header, na)
    _apply_roles(table, header)
    if header.weighted:
        table.notes.append("the weights of its rows are ignored")
    return table


def _content(text: bytes) -> Lines:
    for number, line in enumerate(source.lines(text), start=1):
        if "%" in line:
            line = line[: next((found.start() for found in _COMMENT.finditer(line) if found[1]), None)]
        if line := line.strip():
            yield number, line


def _unquote(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _cell(token: str) -> str:
    """Mark a quoted value at both ends, so that its spaces stay and '?' is not missing."""
    return QUOTED + _unquote(token) + QUOTED if token[0] in "'\"" else token


def _values(text: str, number: int) -> list[str]:
    if "'" not in text and '"' not in text:
        return text.split(",")
    if _SIMPLY_QUOTED.fullmatch(text):
        return text.replace("'", QUOTED).split(",")
    values, position = [], 0
    while found := _VALUE.match(text, position):
        values.append(_cell(found[1]) if found[1] else found[2])
        if not found[3]:
            return values
        position = found.end()
    spaced = _SPACED_VALUE.findall(text)
    if any(token[0] in "'\"" and not re.fullmatch(_IN_QUOTES, token) for token in spaced):
        raise DatascapeError(f"line {number}: a quote is not closed")
    return [_cell(token) for token in spaced]


def _names(text: str, number: int) -> list[str]:
    values = _values(text, number)
    if len(values) == 1 and not values[0].startswith(QUOTED):
        values = values[0].split()
    return [value.strip().strip(QUOTED) for value in values if value.strip()]


def _read_header(lines: Lines) -> _Header:
    header = _Header()
    for number, line in lines:
        if line.startswith("#"):
            continue
        found = _KEYWORD.match(line)
        keyword, rest = (found[1].lower(), found[2]) if found else ("", "")
        if keyword == "attribute":
            if "{" in rest and "}" not in rest:
                rest = _rest_of_list(rest, lines, number)
            _declare(header, rest, number)
        elif keyword in ("input", "inputs", "output", "outputs"):
            header.roles[keyword.removesuffix("s")] = number, _names(rest, number)
        elif keyword == "data":
            if not header.names:
                raise DatascapeError(f"line {number}: no @attribute comes before @data")
            if rest.strip(","):
                raise DatascapeError(f"line {number}: the rows must start on the line after @data")
            return header
        elif keyword != "relation":
            raise DatascapeError(f"line {number}: expected @attribute or @data, but found {shown(line)}")
    raise DatascapeError("has no @data line")


def _rest_of_list(start: str, lines: Lines, number: int) -> str:
    parts = [start]
    for _, line in lines:
        if line.startswith("@"):
            break
        parts.append(line)
        if "}" in line:
            return " ".join(parts)
    raise DatascapeError(f"line {number}: the list of values has no closing brace")


def _declare(header: _Header, text: str, number: int) -> None:
    found = _ATTRIBUTE.fullmatch(text)
    if not found or not found[2]:
        raise DatascapeError(f"line {number}: @attribute needs a name and a type")
    name, kind = _unquote(found[1]), found[2]
    if kind.startswith("{") and kind.endswith("}"):
        header.categories[len(header.names)] = list(dict.fromkeys(_names(kind[1:-1], number)))
        kind = "nominal"
    elif _NUMERIC.fullmatch(kind):
        kind = "numeric"
    elif found := re.fullmatch(r"(?i)string|date(\s.*)?", kind):
        if found[1]:
            header.date_formats[len(header.names)] = from_java_pattern(_unquote(found[1].strip()))
        kind = kind.split()[0].lower()
    else:
        raise DatascapeError(
            f"line {number}: attribute {shown(name)} has the type {shown(kind)}; "
            "it must be numeric, real, integer, string, date or a {list, of, values}"
        )
    header.names.append(name)
    header.kinds.append(kind)
    check_shape(0, len(header.names))


def _rows(lines: Lines, header: _Header) -> Iterator[tuple[int, list[str]]]:
    width = len(header.names)
    omitted = ["0" if kind == "numeric" else "?" for kind in header.kinds]
    for position, categories in header.categories.items():
        omitted[position] = QUOTED + categories[0] + QUOTED if categories else "?"
    for number, line in lines:
        if line[-1] == "}" and (weight := _WEIGHT.search(line)):
            line, header.weighted = line[: weight.start()].rstrip(), True
        if line.startswith("{"):
            yield number, _sparse_row(line, omitted, number)
            continue
        row = _values(line, number)
        if len(row) > width and not "".join(row[width:]).strip():
            row = row[:width]
        if len(row) != width:
            spaced = _SPACED_VALUE.findall(line)
            if len(spaced) != width or "," in line:
                raise DatascapeError(f"line {number}: {len(row)} values, but {width} attributes are declared")
            row = [_cell(token) for token in spaced]
        yield number, row


def _sparse_row(line: str, omitted: list[str], number: int) -> list[str]:
    if not line.endswith("}"):
        raise DatascapeError(f"line {number}: the sparse row has no closing brace")
    row, text, position, seen = omitted.copy(), line[1:-1].strip(), 0, set()
    while position < len(text):
        found = _SPARSE_VALUE.match(text, position)
        if not found:
            raise DatascapeError(f"line {number}: expected an index and a value at {shown(text[position:])}")
        index = int(found[1])
        if index >= len(row) or index in seen:
            cause = "comes twice" if index in seen else f"is past the last attribute, {len(row) - 1}"
            raise DatascapeError(f"line {number}: index {index} {cause}")
        seen.add(index)
        row[index] = _cell(found[2] or found[3])
        position = found.end()
    return row


def _typed(cells: Cells, header: _Header, na: Collection[str]) -> RawTable:
    values = plain_numbers(cells.words)
    missing = cells.among([*MISSING, "", *na])
    values[missing] = np.nan
    table = RawTable(distinct_names(header.names), values[cells.codes], {}, cells.lines, header=header.names)
    table.declared, table.date_formats = set(header.categories), header.date_formats
    unread = np.isnan(table.numbers) & ~missing[cells.codes]
    for position, kind in enumerate(header.kinds):
        if kind == "numeric" and not unread[:, position].any():
            continue
        codes, found = pd.factorize(cells.codes[:, position])
        words = [word.removesuffix(QUOTED) for word in cells.spell(found)]
        known = [None if absent else word for word, absent in zip(words, missing[found], strict=True)]
        if kind == "numeric":
            numbers = plain_numbers(pa.array([(word or "").strip() for word in known]))
            table.numbers[:, position] = numbers[codes]
            wrong = np.isnan(numbers) & [word not in (None, "?", "NaN", "nan") for word in known]
            cause = f"is not a number; {_SETTLE}"
        elif kind == "nominal":
            categories = header.categories[position]
            ranks = _ranks(known, categories)
            table.nominal[position] = pd.Categorical.from_codes(ranks[codes], categories)
            wrong = (ranks < 0) & ~missing[found]
            cause = f"is not among its declared values ({listed(categories)}); {_SETTLE}"
        else:
            table.nominal[position] = sorted_categorical(np.array(known, object)[codes])
            if kind == "date" or holds_dates(table.nominal[position]):
                table.spare[position] = HOLDS_DATES
            continue
        if wrong.any():
            row = int(wrong[codes].argmax())
            value, name = shown(words[codes[row]]), shown(table.names[position])
            table.faults[position] = f"{table.place(row)}: {value} in attribute {name} {cause}"
    return table


def _ranks(words: list[str | None], categories: list[str]) -> np.ndarray:
    """Each word's place among the categories, or -1. Failing an exact match, ' a' is a and 1.0 is 1."""

    def loose(word: str) -> str | float:
        return float(word) if re.fullmatch(NUMBER, word.strip()) else word.strip()

    exact = {category: rank for rank, category in enumerate(categories)}
    alike: dict[str | float, int] = {}
    for category, rank in exact.items():
        alike[loose(category)] = -1 if loose(category) in alike else rank
    return np.array([-1 if word is None else exact.get(word, alike.get(loose(word), -1)) for word in words])


def _apply_roles(table: RawTable, header: _Header) -> None:
    """KEEL names the class in @outputs, and the attributes in use in @inputs."""
    places = {name.casefold(): place for place, name in enumerate(header.names)}
    places |= {name: place for place, name in enumerate(header.names)}
    if "output" in header.roles:
        number, names = header.roles["output"]
        if len(names) == 1 and (label := places.get(names[0], places.get(names[0].casefold()))) is not None:
            table.label = label
        else:
            table.unclear_label = (
                f"line {number}: @outputs must name one attribute, but gives {listed(names) or 'none'}"
            )
    if "input" in header.roles:
        inputs = {places.get(name, places.get(name.casefold())) for name in header.roles["input"][1]}
        others = [place for place in range(len(header.names)) if place not in inputs]
        if "output" not in header.roles and len(others) == 1:
            table.label = others[0]
        # A list with a name that is not declared is out of date, and says nothing of the rest.
        if inputs and None not in inputs:
            unused = Reason("marked", "is not among the @inputs")
            table.spare |= {place: unused for place in others if place != table.label}
