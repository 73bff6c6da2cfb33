"""Pieces of the numbered tables in LaTeX, which need only booktabs, and fit the page of a plain article."""

from collections.abc import Sequence
from math import ceil

import pandas as pd

from datascape.reports.latex import latex_text

ROWS_PER_PAGE = 50
GAP = "--"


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


def measure_rows(table: pd.DataFrame) -> tuple[str, list[str], list[list[str]]]:
    """The alignment, header and rows of a table that has a data set's name and then its measures."""
    rows = [[latex_text(name), *map(five_wide, values)] for name, *values in table.itertuples(index=False)]
    return "l" + "r" * (table.shape[1] - 1), [header_line("Data set", *table.columns[1:])], rows


def floats(
    name: str,
    caption: str,
    alignment: str,
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    points: int = 7,
) -> str:
    """One `table` for each page's worth of rows. A row with no cells is a little space."""
    pages = max(1, ceil(len(rows) / ROWS_PER_PAGE))
    length = max(1, ceil(len(rows) / pages))
    lines = [r"% Needs \usepackage{booktabs}."]
    for page in range(pages):
        title = rf"\caption{{{caption}}}\label{{{name}}}"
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
