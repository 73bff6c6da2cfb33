"""Tables as LaTeX, in which users' text stays text."""

import re
from collections.abc import Sequence
from itertools import product, zip_longest
from math import ceil
from unicodedata import lookup

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.reports.blocks import Table

_GREEK = "alpha beta gamma delta epsilon eta theta kappa lambda mu nu pi rho sigma tau phi chi psi omega"
# pandas' own escapes leave < > | [ and * as they are.
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a row's `\\`, a bare bracket or star would be read as its argument.
    "[": "{[}",
    "*": "{*}",
    "±": r"\ensuremath{\pm}",
    "−": r"\ensuremath{-}",
    **{
        lookup(f"GREEK SMALL LETTER {name.replace('mb', 'm')}"): rf"\ensuremath{{\{name}}}"
        for name in _GREEK.split()
    },
}
_TOLERANCE = r"""% pdfLaTeX prints ? for letters that its fonts lack; LuaLaTeX can print them all.
\begingroup\def\TextSymbolUnavailable#1{?}\expandafter\def\csname UTFviii@undefined@err\endcsname#1{?}
"""
# TeX takes the largest type in which a sample of the widest cells fits the line, and shares out what is left.
_FIT = r"""\def\fit#1{\fontsize{#1}{\dimexpr#1pt+1.5pt}\selectfont\setlength{\tabcolsep}{0pt}\sbox0{\widest}}
\def\shrink#1#2{\ifdim\dimexpr\wd0+#2pt*\columns>\linewidth\fit{#1}\fi}% type size, least space
\fit9\shrink87\shrink76\shrink64\shrink52
\setlength{\tabcolsep}{\dimexpr(\linewidth-\wd0)/\columns/2}\ifdim\tabcolsep>6pt\setlength{\tabcolsep}{6pt}\fi"""
# The letters on a line of a name, a heading and a number with its spread, from roomy to narrow.
_WRAPS = ((26, 14, 26), (18, 10, 26), (18, 8, 0), (12, 6, 0))
# So many letters fill the article class's 345 pt, in type of about 7 points and of about 6.
_ROOMY, _FULL = 84, 99


def latex_text(text: object) -> str:
    line = " ".join(str(text).split())
    escaped = "".join(_LATEX.get(character, character) for character in line if character.isprintable())
    # These pairs would print as a dash, or as Spanish punctuation.
    return re.sub(r"(?<=-)(?=-)|(?<=[!?])(?=`)", "{}", escaped)


def with_minus(text: str) -> str:
    """TeX would break a line after a hyphen, and part a number from its sign."""
    return re.sub(r"(?<![^\s(])-(?=\d)", "−", text)


def tolerant(latex: str) -> str:
    """The same LaTeX, such that no letter in a user's name stops pdfLaTeX."""
    return latex if latex.isascii() else f"{_TOLERANCE}{latex}\\endgroup\n"


def latex_table(table: pd.DataFrame) -> str:
    """A bare booktabs `tabular`, without the index, and with floats to three decimals."""

    def cell(value: object) -> str:
        if pd.isna(value):
            return "--"
        text = latex_text(f"{value:.3f}" if isinstance(value, float) else value)
        return text if isinstance(value, str) else text.replace("-", "$-$")

    alignment = "".join("r" if pd.api.types.is_numeric_dtype(dtype) else "l" for dtype in table.dtypes)
    cells = {latex_text(column): list(map(cell, values)) for column, values in table.items()}
    return pd.DataFrame(cells).to_latex(index=False, escape=False, column_format=alignment)


def _lines(text: str, letters: int, breaks: str = r"[\s_/,-]") -> list[str]:
    """Broken between words, never inside one."""
    lines = [""]
    for word in re.split(f"(?<={breaks})", " ".join(text.split())):
        if len(lines[-1] + word.rstrip()) > letters and lines[-1]:
            lines.append("")
        lines[-1] += word
    return [line.strip().replace(" ±", "±") for line in lines]


def _columns(table: Table, wrap: tuple[int, int, int]) -> list[list[list[str]]]:
    """The lines of each cell of each column, with the heading first."""
    columns = []
    for (heading, *cells), numeric in zip(zip(*table.rows(), strict=True), table.numeric, strict=True):
        if numeric:
            body = [_lines(with_minus(cell), wrap[2], " (?=±)") for cell in cells]
        else:
            body = [_lines(cell, wrap[0]) for cell in cells]
        columns.append([_lines(heading, max(wrap[1], _width(body))), *body])
    return columns


def _width(column: Sequence[list[str]]) -> int:
    """In letters, of which capitals count for more."""
    return max((len(line) + sum(map(str.isupper, line)) // 3 for cell in column for line in cell), default=0)


def _fitted(table: Table, most_parts: int) -> tuple[list[list[list[str]]], list[list[int]]]:
    """The columns, and their positions in the fewest tables that fit a page. Each has the first column."""
    wrapped, rest = [_columns(table, wrap) for wrap in _WRAPS], list(range(1, len(table.numeric)))
    widths = [[_width(column) + 1 for column in columns] for columns in wrapped]
    attempts = [*((at, _ROOMY) for at in range(len(_WRAPS))), (-1, _FULL)]
    for count, (at, room) in product(range(1, most_parts + 1), attempts):
        size = ceil(len(rest) / count) or 1
        parts = [[0, *rest[start : start + size]] for start in range(0, len(rest) or 1, size)]
        if all(sum(widths[at][position] for position in part) <= room for part in parts):
            break
    return wrapped[at], parts


def _typeset(
    table: Table, columns: list[list[list[str]]], part: list[int]
) -> tuple[str, list[str], list[str]]:
    """Some columns' alignment, the commands that fit them to the line, and their rows, the header first."""
    names, numeric = table.shown.columns, table.numeric
    sides = ["r" if numeric[position] else "l" for position in part]

    def cell(lines: list[str], side: str, row: int, name: str) -> str:
        texts = [latex_text(line) for line in lines]
        if (row, name) in table.bold:  # a mean, but not its spread
            mean, sign, spread = texts[0].partition(_LATEX["±"])
            texts[0] = rf"\textbf{{{mean}}}{sign}{spread}"
        stack, place = r"\\".join(texts), "b" if row < 0 else "t"
        return (
            rf"\begin{{tabular}}[{place}]{{@{{}}{side}@{{}}}}{stack}\end{{tabular}}" if lines[1:] else stack
        )

    cells, widest = [], []
    for position, side in zip(part, sides, strict=True):
        own = [cell(lines, side, row, names[position]) for row, lines in enumerate(columns[position], -1)]
        sizes = {
            text: (_width([lines]), len(text)) for text, lines in zip(own, columns[position], strict=True)
        }
        cells.append(own)
        widest.append([own[0], *sorted(sizes, key=sizes.__getitem__)[-3:]])
    spec = f"{{@{{}}{''.join(sides)}@{{}}}}"
    sample = r"\\".join(map("&".join, zip_longest(*widest, fillvalue="")))
    fit = rf"\def\columns{{{len(part)}}}\def\widest{{\begin{{tabular}}{spec}{sample}\end{{tabular}}}}"
    return spec, [fit, _FIT], [" & ".join(row) + r" \\" for row in zip(*cells, strict=True)]


def floating_table(table: Table) -> str:
    """A `table` float with its caption, in type that fits the line."""
    columns, (part,) = _fitted(table, 1)
    spec, fit, (header, *rows) = _typeset(table, columns, part)
    lines = [r"% Needs \usepackage{booktabs}.", r"\begin{table}", r"\centering"]
    lines += [rf"\caption{{{latex_text(table.caption)}}}\smallskip", *fit, rf"\begin{{tabular}}{spec}"]
    lines += [r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""]
    return tolerant("\n".join(lines))


def longtable(table: Table, label: str | None = None, footer: int = 0) -> str:
    """A table that runs over pages and fits their width. Columns beyond that go on under the same number.

    footer: how many of the last rows stand under a rule.
    """
    if label and not re.fullmatch(r"[\w:.-]+", label, re.ASCII):
        raise DatascapeError(f"a LaTeX label may hold letters, digits and : . - _, unlike {label!r}")
    caption = rf"\caption{{{latex_text(table.caption)}}}" + (rf"\label{{{label}}}" if label else "")
    lines = [r"% Needs \usepackage{booktabs,longtable}.", r"\begingroup\setlength{\LTcapwidth}{\linewidth}"]
    lines.append(
        r"\let\plainname\tablename\def\tablename{\normalsize\plainname}"
    )  # the caption keeps its size
    columns, parts = _fitted(table, len(table.numeric))
    space = r" \addlinespace[2pt]" if any(cell[1:] for column in columns for cell in column[1:]) else ""
    for number, part in enumerate(parts):
        spec, fit, (header, *rows) = _typeset(table, columns, part)
        head, end = [r"\toprule", header, r"\midrule"], len(rows) - footer
        if number:
            lines.append(r"\addtocounter{table}{-1}")
            caption = r"\caption[]{More columns.}"
        lines += [*fit, rf"\begin{{longtable}}{spec}", rf"{caption} \\", *head, r"\endfirsthead"]
        lines += [r"\caption[]{Continued.} \\", *head, r"\endhead", r"\bottomrule", r"\endfoot"]
        lines += [row + space for row in rows[:end]]
        lines += [r"\midrule", "*\n".join(rows[end:])] if footer else []
        lines.append(r"\end{longtable}")
    return tolerant("\n".join([*lines, r"\endgroup", ""]))
