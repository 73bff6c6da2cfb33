"""How a result shows in a notebook."""

from html import escape

import pandas as pd

_MOST_ROWS = 60


def _table(table: pd.DataFrame) -> str:
    named = any(name is not None for name in table.index.names)
    cells = (table.reset_index() if named else table).astype(object).rename_axis(columns=None)
    cells = cells.map(lambda cell: f"{cell:.4g}" if isinstance(cell, float) else cell).where(
        cells.notna(), ""
    )
    return cells.to_html(index=False, border=0, max_rows=_MOST_ROWS)


def notebook_html(*parts: str | pd.DataFrame | None) -> str:
    """Paragraphs and tables, in which users' text stays text. A table's index is shown if it has a name."""
    shown = (f"<p>{escape(p)}</p>" if isinstance(p, str) else _table(p) for p in parts if p is not None)
    # The classes keep MathJax from reading a name with dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(shown)}</div>'
