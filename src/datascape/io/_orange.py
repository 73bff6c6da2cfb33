"""Orange's ways of declaring columns: rows of types and of flags under the names, or names like cD#iris."""

import re
from dataclasses import dataclass

import numpy as np

from datascape._utils.messages import listed
from datascape.io.cells import EMPTY, Cells
from datascape.io.columns import as_nominal
from datascape.io.numbers import matching
from datascape.io.raw_table import HOLDS_DATES, RawTable, Reason

MISSING = ("~", ".", "NA", "nan")
_TYPE = r"(?i:c(ontinuous)?|d(iscrete)?|s(tring)?|t(ime)?|text|numeric|categorical)"
_FLAG = r"(?i:c(lass)?|m(eta)?|i(gnore)?|w(eight)?|\S+=\S*)"
_PREFIX = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(?=.)")
_KINDS = {"numeric": "c", "categorical": "d", "text": "s"}
_LEFT_OUT = {"m": "is marked as meta", "i": "is marked to be ignored", "w": "holds weights"}
# Titles may come before the names.
_MARGIN = 10


@dataclass(frozen=True)
class Declaration:
    """`kind` and each of `flags` is the first letter of Orange's word. Nominal `values` may be listed."""

    kind: str
    flags: str
    values: tuple[str, ...] = ()


def take_header_rows(cells: Cells, certain: bool) -> tuple[Cells, dict[str, Declaration]]:
    """The sheet without Orange's rows, and what they say of each name. Either row may be blank."""
    if (
        not certain
        and not matching(
            cells.words.take(cells.codes[1 : _MARGIN + 2].ravel()), f"^(?:{_TYPE}|{_FLAG})$"
        ).any()
    ):
        return cells, {}
    for names in range(min(_MARGIN, len(cells.codes) - 2)):
        types, flags = (_line(cells, cells.lines[names] + below) for below in (1, 2))
        flagged = bool(matching(cells.words.take(flags), rf"^(?:{_FLAG} *)*$").all())
        flags = flags if flagged else np.full_like(flags, EMPTY)
        if certain or _declare_columns(cells, cells.codes[names], types, flags, flagged):
            declared = map(_declaration, cells.spell(types), cells.spell(flags))
            rest = cells.rows(~np.isin(cells.lines - cells.lines[names], [1, 2] if flagged else [1]))
            return rest, dict(zip(cells.spell(cells.codes[names]), declared, strict=True))
    return cells, {}


def _declare_columns(
    cells: Cells, names: np.ndarray, types: np.ndarray, flags: np.ndarray, flagged: bool
) -> bool:
    typed, lists = (matching(cells.words.take(types), pattern) for pattern in (f"^{_TYPE}$", r"\S \S"))
    untyped, unnamed = types == EMPTY, names == EMPTY
    if not (typed | lists | untyped).all() or (unnamed & ~(untyped & (flags == EMPTY))).any():
        return False
    # A row of data may hold the letters c and d too, but then other rows do.
    if ((cells.codes[:, typed] == types[typed]).sum(axis=0) > 1).any():
        return False
    if matching(cells.words.take(flags), r"(?i)\b(class|meta|ignore)\b").any():
        return True
    return bool(typed.sum() > lists.sum() and (flagged or (unnamed | ~untyped).all()))


def _line(cells: Cells, line: int) -> np.ndarray:
    return cells.codes[cells.lines == line].max(axis=0, initial=EMPTY)


def _declaration(kind: str, flags: str) -> Declaration:
    letters = "".join(flag[0] for flag in flags.lower().split() if "=" not in flag)
    if " " in kind:
        values = (value.replace("\\ ", " ") for value in re.split(r"(?<!\\) +", kind))
        return Declaration("d", letters, tuple(dict.fromkeys(values)))
    return Declaration(_KINDS.get(kind.lower(), kind[:1].lower()), letters)


def take_prefixes(names: list[str]) -> tuple[list[str], dict[str, Declaration]]:
    """The names without prefixes such as cD#, and what those say. One name like D#4 is no prefix."""
    found = [prefix for prefix in map(_PREFIX.match, names) if prefix]
    if len(found) < len(names) and all(prefix[1].isupper() for prefix in found):
        return names, {}
    bare = {prefix.string: prefix.string[prefix.end() :] for prefix in found}
    return [bare.get(name, name) for name in names], {
        bare[prefix.string]: Declaration(prefix[1].strip("cmi").lower(), prefix[1].strip("CDST"))
        for prefix in found
    }


def apply(table: RawTable, declarations: dict[int, Declaration]) -> None:
    classes = [position for position, declared in declarations.items() if "c" in declared.flags]
    if len(classes) > 1:
        table.unclear_label = (
            f"several columns are marked as the class ({listed(table.names[at] for at in classes)})"
        )
    table.label = classes[0] if classes else None
    for position, declared in declarations.items():
        if declared.kind == "d":
            table.nominal[position] = column = as_nominal(table, position)
            if set(column.categories) <= set(declared.values):
                table.nominal[position] = column.set_categories(declared.values)
                table.declared.add(position)
        reasons = [_LEFT_OUT[flag] for flag in declared.flags if flag in _LEFT_OUT]
        if declared.kind == "t" or table.spare.get(position) == HOLDS_DATES:
            table.spare[position] = HOLDS_DATES
        elif reasons or declared.kind == "s":
            table.spare[position] = Reason("marked", reasons[0] if reasons else "is marked as text")
