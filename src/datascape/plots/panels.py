"""Pieces that figures with several panels share."""

import re
from math import ceil
from string import ascii_lowercase
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from datascape.plots.style import COLOURS, COLUMN_WIDTH, PAGE_WIDTH, styled

MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")


def letter(position: int) -> str:
    """a, b, … z, aa, bb, …"""
    return ascii_lowercase[position % 26] * (position // 26 + 1)


def wrapped(name: str, letters: int) -> str:
    """The name on lines of at most `letters`, broken between words, also those of camelCase or snake_case."""
    lines = [""]
    for word in re.split(r"(?<=[\s_+/,:-])|(?<=[a-z])(?=[A-Z(])", " ".join(name.split())):
        for start in range(0, len(word), letters):
            piece = word[start : start + letters]
            if len(lines[-1] + piece.rstrip()) > letters:
                lines.append("")
            lines[-1] += piece
    return "\n".join(filter(None, map(str.strip, lines)))


def title(axes: Axes, position: int, text: str) -> None:
    axes.set_title(f"({letter(position)}) {text}", loc="left")


def panel_grid(count: int, columns: int, height: float, **sharing: Any) -> tuple[Figure, list[Axes]]:
    """`count` panels in rows of `columns`, which together span a page. `height` is a row's, in inches."""
    used, rows = min(columns, count), ceil(count / columns)
    figure = Figure(figsize=(max(COLUMN_WIDTH, PAGE_WIDTH * used / columns), height * rows))
    panels = list(figure.subplots(rows, used, squeeze=False, **sharing).flat)
    for spare in panels[count:]:
        spare.remove()
    for lowest in panels[count - used : count]:
        lowest.tick_params(labelbottom=True)
    return figure, panels[:count]


def label_edges(panels: list[Axes], columns: int, x: str, y: str) -> None:
    for axes in panels[-columns:]:
        axes.set_xlabel(x)
    for axes in panels[::columns]:
        axes.set_ylabel(y)


def legend_at(figure: Figure, centre: tuple[float, float], keys: list[Any], names: list[str]) -> None:
    """A legend in the room that missing panels leave."""
    figure.legend(keys, names, loc="center", bbox_to_anchor=centre).set_in_layout(False)


@styled
def notice(text: str) -> Figure:
    """Stands in for a figure that a run's settings leave with nothing to show."""
    figure = Figure(figsize=(COLUMN_WIDTH, 0.6))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def series(position: int, size: float = 4) -> dict[str, Any]:
    """The thesis's blue squares, red points and green triangles. Only the points are filled, to hide none."""
    filled = position == 1
    return {
        "linestyle": "",
        "marker": "so^"[position],
        "color": COLOURS[position],
        "markerfacecolor": COLOURS[position] if filled else "none",
        "markersize": size * (0.7 if filled else 1),
        "markeredgewidth": size / 5,
    }
