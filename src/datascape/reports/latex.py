"""Tables as LaTeX, in which users' text stays text."""

import re
from collections.abc import Collection, Mapping
from unicodedata import lookup

import pandas as pd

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
    **{
        lookup(f"GREEK SMALL LETTER {name.replace('mb', 'm')}"): rf"\ensuremath{{\{name}}}"
        for name in _GREEK.split()
    },
}
_TOLERANCE = r"""% pdfLaTeX prints ? for letters that its fonts lack; LuaLaTeX can print them all.
\begingroup\def\TextSymbolUnavailable#1{?}\expandafter\def\csname UTFviii@undefined@err\endcsname#1{?}
"""


def latex_text(text: object) -> str:
    line = " ".join(str(text).split())
    escaped = "".join(_LATEX.get(character, character) for character in line if character.isprintable())
    # These pairs would print as a dash, or as Spanish punctuation.
    return re.sub(r"(?<=-)(?=-)|(?<=[!?])(?=`)", "{}", escaped)


def tolerant(latex: str) -> str:
    """The same LaTeX, such that no letter in a user's name stops pdfLaTeX."""
    return latex if latex.isascii() else f"{_TOLERANCE}{latex}\\endgroup\n"


def latex_table(
    table: pd.DataFrame,
    formats: Mapping[str, str] | None = None,
    bold: Collection[tuple[int, str]] = (),
) -> str:
    """A booktabs `tabular`, without the index.

    `formats` gives format specs by column (floats default to ".3f"), and `bold` the
    (row position, column) pairs to embolden.
    """

    def cell(value: object, row: int, column: str) -> str:
        if pd.isna(value):
            return "--"
        spec = (formats or {}).get(column, ".3f" if isinstance(value, float) else "")
        text = latex_text(value if isinstance(value, str) else format(value, spec))
        if not isinstance(value, str):
            text = text.replace("-", "$-$")
        return rf"\textbf{{{text}}}" if (row, column) in bold else text

    alignment = "".join("r" if pd.api.types.is_numeric_dtype(dtype) else "l" for dtype in table.dtypes)
    cells = {
        latex_text(column): [cell(value, row, column) for row, value in enumerate(values)]
        for column, values in table.items()
    }
    return pd.DataFrame(cells).to_latex(index=False, escape=False, column_format=alignment)
