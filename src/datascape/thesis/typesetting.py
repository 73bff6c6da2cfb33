"""Pieces of the numbered tables in LaTeX, which need only booktabs, and fit the page of a plain article."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, NamedTuple

import pandas as pd

from datascape.reports.latex import latex_text

ROWS_PER_PAGE = 50
GAP = "--"
DASHES = "A dash marks an undefined value."


class Float(NamedTuple):
    """A row with no cells is a little space. `points` is the size of the type."""

    caption: str
    alignment: str
    header: Sequence[str]
    rows: Sequence[list[str]]
    points: int = 7


TOO_FEW = Float("This run has too few problems for this table.", "l", [], [])


def bold(text: str, wanted: bool = True) -> str:
    return rf"\textbf{{{text}}}" if wanted else text


def percent(share: float, places: int = 1, sign: str = "") -> str:
    return GAP if pd.isna(share) else f"{100 * share:{sign}.{places}f}".replace("-", "$-$")


def cut(text: str, letters: int = 30) -> str:
    """A name cut to what its column has room for."""
    if pd.isna(text):
        return GAP
    return latex_text(text) if len(text) <= letters else latex_text(text[: letters - 1]) + r"\dots"


def five_wide(value: float) -> str:
    """Three decimals, or else what shows its size, so that fourteen columns fit a line."""
    if pd.isna(value):
        return GAP
    if value >= 1e5 or 0 < value < 5e-4:
        mantissa, exponent = f"{value:.0e}".split("e")
        return f"{mantissa}e{int(exponent)}"
    return next(text for places in (3, 2, 1, 0) if len(text := f"{value:.{places}f}") <= 5 or not places)


def header_line(*cells: str) -> str:
    return " & ".join(cells) + r" \\"


def cells(table: pd.DataFrame, *formats: str | Callable[[Any], str]) -> list[list[str]]:
    """Each column by its format: a function, or a spec such as ".2f". The last serves all further columns."""
    makers = [how if callable(how) else f"{{:{how}}}".format for how in formats]
    makers += makers[-1:] * (table.shape[1] - len(makers))
    return [[make(cell) for make, cell in zip(makers, row, strict=True)] for row in table.itertuples(False)]


def measure_table(table: pd.DataFrame, collection: str, note: str, points: int = 7) -> Float:
    """Of a table that has a data set's name and then its measures."""
    header, rows = [header_line("Data set", *table.columns[1:])], cells(table, latex_text, five_wide)
    caption = f"Complexity measures of the {collection}. {note}"
    return Float(caption, "l" + "r" * (table.shape[1] - 1), header, rows, points)


def nothing(columns: int, reason: str) -> list[list[str]]:
    return [[rf"\multicolumn{{{columns}}}{{@{{}}l}}{{{reason}}}"]]


def spaced(rows: Sequence[list[str]], groups: pd.Series) -> list[list[str]]:
    """The rows, with a little space wherever the group changes."""
    starts = groups.ne(groups.shift()) & groups.shift().notna()
    return [line for row, start in zip(rows, starts, strict=True) for line in ([[], row] if start else [row])]


def _pages(label: str, table: Float) -> str:
    """One `table` for each page's worth of rows."""
    caption, alignment, header, rows, points = table
    pages = max(1, ceil(len(rows) / ROWS_PER_PAGE))
    length = max(1, ceil(len(rows) / pages))
    lines = [r"% Needs \usepackage{booktabs}."]
    for page in range(pages):
        title = rf"\caption{{{caption}}}\label{{{label}}}"
        if page:
            title = rf"\addtocounter{{table}}{{-1}}\caption[]{{Continued ({page + 1} of {pages}).}}"
        body = rows[page * length : (page + 1) * length]
        lines += [
            r"\begin{table}[htbp]",
            title,
            rf"\smallskip\fontsize{{{points}}}{{8.5}}\selectfont\setlength{{\tabcolsep}}{{1pt}}",
            rf"\begin{{tabular*}}{{\linewidth}}{{@{{\extracolsep{{\fill}}}}{alignment}@{{}}}}",
            r"\toprule",
            *header,
            r"\midrule",
            *(" & ".join(row) + r" \\" if row else r"\addlinespace[2pt]" for row in body),
            r"\bottomrule",
            r"\end{tabular*}",
            r"\end{table}",
        ]
    return "\n".join([*lines, ""])


def latex(label: str, floats: Float | list[Float]) -> str:
    """A table that is two floats labels the second as continued."""
    parts = [floats] if isinstance(floats, Float) else floats
    return "".join(_pages(label + "-continued" * at, part) for at, part in enumerate(parts))
