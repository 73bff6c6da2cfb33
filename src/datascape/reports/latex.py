"""Tables as LaTeX, in which users' text stays text."""

from collections.abc import Collection, Mapping

import pandas as pd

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
}


def latex_text(text: object) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(str(text).split()))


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
