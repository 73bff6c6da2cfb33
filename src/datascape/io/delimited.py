"""CSV, TSV and the like, as people and spreadsheets save them, and the sheets of workbooks."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from datascape._utils.messages import listed, shown
from datascape.io import _orange
from datascape.io._layout import find_table
from datascape.io._raw_table import Column, Table, distinct_names, locate_all
from datascape.io.cells import EMPTY, Cells
from datascape.io.columns import sorted_categorical, words_are_stray
from datascape.io.numbers import GAP_AMONG_NUMBERS, GAPS, matching, readings
from datascape.io.screening import HOLDS_DATES
from datascape.io.spellings import DATE, IDENTIFIER, REMARKS


def read_cells(
    cells: Cells,
    *,
    separator: str = ",",
    header: bool | None = None,
    decimal: str | None = None,
    na: Collection[str] = (),
    categorical: Collection[Column] = (),
    exact: bool = False,
    orange: bool | None = None,
) -> Table:
    """Find the table among the cells, unless they are `exact`ly its own, and the type of each column."""
    declarations: dict[str, _orange.Declaration] = {}
    if orange is not False and header is not False:
        cells, declarations = _orange.take_header_rows(cells, certain=bool(orange))
    if declarations:
        header, na = True, [*na, *_orange.GAPS]
    point, comma = readings(cells.words)
    stated = cells.among(["", "?", *na])
    number = ~(np.isnan(point) & np.isnan(comma)) & ~stated
    gap = stated.copy()
    gap[~number] |= matching(cells.words.filter(~number), GAP_AMONG_NUMBERS)
    layout = find_table(cells, number, gap, header, exact)

    body = layout.body
    given = layout.names or [""] * body.codes.shape[1]
    if orange is not False and not declarations:
        given, declarations = _orange.take_prefixes(given)
    declared = {position: declarations[name] for position, name in enumerate(given) if name in declarations}
    names = distinct_names(given)
    table = Table(names, np.empty(0), {}, body.lines, cells=body, notes=layout.notes)
    literal = locate_all(categorical, names)
    numbers, words = number[body.codes], (~number & ~gap)[body.codes]
    textual = words.any(axis=0) | (~numbers.any(axis=0) & ~cells.among(GAPS)[body.codes].all(axis=0))
    point[~number] = comma[~number] = np.nan
    _fill_numbers(table, body, point, comma, ~textual, decimal, separator)

    text_gap = stated | cells.among(GAPS)
    for position in np.flatnonzero(textual).tolist():
        column = _categories(body, position, stated if position in literal else text_gap)
        table.nominal[position] = column
        if position not in literal and not (position in declared and declared[position].kind in ("d", "s")):
            _question_text(table, body, position, numbers[:, position], words[:, position])
    for position, name in enumerate(given if layout.names else ()):
        if IDENTIFIER.fullmatch(name) and (name or not position) and _identifies_rows(body, position):
            table.spare[position] = "identifies the rows"
        elif (
            REMARKS.fullmatch(name)
            and not numbers[:, position].any()
            and (body.codes[:, position] == EMPTY).mean() > 0.5
        ):
            table.spare[position] = "holds only occasional notes"
    _orange.apply(table, declared)
    return table


def _fill_numbers(
    table: Table,
    body: Cells,
    point: np.ndarray,
    comma: np.ndarray,
    numeric: np.ndarray,
    decimal: str | None,
    separator: str,
) -> None:
    """Read each column with the decimal mark that it shows, or else that the rest of the file shows."""
    only = {".": ~np.isnan(point) & np.isnan(comma), ",": np.isnan(point) & ~np.isnan(comma)}
    either = (point != comma) & ~np.isnan(point) & ~np.isnan(comma)
    shows = {mark: words[body.codes].any(axis=0) & numeric for mark, words in only.items()}
    in_file = [mark for mark in shows if shows[mark].any()]
    unclear = either[body.codes].any(axis=0) & numeric
    table.numbers = (comma if decimal == "," else point)[body.codes]

    def first(words: np.ndarray, position: int) -> tuple[str, str]:
        row = int(words[body.codes[:, position]].argmax())
        word = body.word(body.codes[row, position])
        return word, f"{table.place(row)}: {shown(word)} in column {shown(table.names[position])}"

    for position in np.flatnonzero(shows["." if decimal == "," else ","] | unclear).tolist():
        marks = [mark for mark in shows if shows[mark][position]]
        mark = decimal or (marks[0] if marks else in_file[0] if len(in_file) == 1 else None)
        if mark is None:
            word, where = first(either, position)
            doubt = f"{where} may have a decimal mark or a thousands separator"
            mark = "," if "," in word and separator == ";" else "."
            if "," in word and separator not in ",;":
                table.faults[position] = f"{doubt}; say which with --decimal , or --decimal ."
            elif "," in word or separator == ";":
                table.doubts[position] = f"{doubt}; it is read as with --decimal {mark}"
        for other in set(marks) - {mark}:
            where = first(only[other], position)[1]
            table.faults[position] = f"{where} has the decimal mark {other!r}, where {mark!r} is expected"
        table.numbers[:, position] = (comma if mark == "," else point)[body.codes[:, position]]


def _categories(body: Cells, position: int, gap: np.ndarray) -> pd.Categorical:
    codes, found = pd.factorize(body.codes[:, position])
    words = np.array(body.spell(found), object)
    words[gap[found]] = None
    return sorted_categorical(words).take(codes)


def _question_text(table: Table, body: Cells, position: int, numbers: np.ndarray, words: np.ndarray) -> None:
    """Note what speaks against a column of text being nominal."""
    codes, name = body.codes[:, position], shown(table.names[position])
    if words_are_stray(codes[numbers], int(words.sum())):
        row = int(words.argmax())
        table.faults[position] = (
            f"{table.place(row)}: {shown(body.word(codes[row]))} in column {name} is not a number; "
            "correct it, call it missing with --na, or give the column to --categorical or --ignore"
        )
    elif words.any() and matching(body.words.take(np.unique(codes[words])), DATE).all():
        table.spare[position] = HOLDS_DATES
    elif numbers.any() and words.any():
        table.doubts[position] = (
            f"column {name} is read as nominal, since it holds words among its numbers "
            f"({listed(body.spell(np.unique(codes[words])), 3)}); if they stand for gaps, give them to --na"
        )


def _identifies_rows(body: Cells, position: int) -> bool:
    codes = body.codes[:, position]
    if len(codes) < 2 or len(np.unique(codes)) < len(codes):
        return False
    return not pc.any(pc.match_substring_regex(body.words.take(codes), r"^[+-]?\d*[.,]\d+([eE].*)?$")).as_py()
