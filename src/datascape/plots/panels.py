"""Pieces that figures with several panels share."""

import re
from math import ceil, sqrt
from string import ascii_lowercase
from typing import Any

from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from datascape.plots.style import (
    COLOURS,
    COLUMN_WIDTH,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    asked_width,
    narrow,
    page_width,
    styled,
)

MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
_LEAST_SCALE = 0.68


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


def new_figure(width: float, height: float) -> Figure:
    """Of this size in inches, unless a width is asked for. Its height then follows a part of the way."""
    asked = asked_width.get() or width
    return Figure(figsize=(asked, min(height * sqrt(asked / width), PAGE_HEIGHT)))


def panel_grid(count: int, columns: int, height: float, **sharing: Any) -> tuple[Figure, list[Axes]]:
    """`count` panels in rows of `columns`, which together span a page. `height` is a row's, in inches.

    On a narrow page the panels shrink a little, and then fewer stand in a row.
    """
    panel = PAGE_WIDTH / columns
    used = min(columns, count, max(1, int(page_width() / (_LEAST_SCALE * panel))))
    rows = ceil(count / used)
    size = max(COLUMN_WIDTH, panel * used), height * rows
    if width := asked_width.get():
        size = width, min(PAGE_HEIGHT, size[1] * min(max(width / used / panel, 0.8), 1.5))
    figure = Figure(figsize=size)
    panels = list(figure.subplots(rows, used, squeeze=False, **sharing).flat)
    for spare in panels[count:]:
        spare.remove()
    for lowest in panels[count - used : count]:
        lowest.tick_params(labelbottom=True)
    return figure, panels[:count]


def _columns(panels: list[Axes]) -> int:
    return next(filter(None, map(Axes.get_gridspec, panels))).ncols


def label_edges(panels: list[Axes], x: str | None = None, y: str | None = None) -> None:
    """Label the lowest panels' x axes, and the y axes of those on the left."""
    for axes in panels[-_columns(panels) :] if x else []:
        axes.set_xlabel(str(x))
    for axes in panels[:: _columns(panels)] if y else []:
        axes.set_ylabel(str(y))


def legend(
    figure: Figure, *keys: Any, ncols: int = 1, loc: Any = "outside lower center", **look: Any
) -> Legend:
    """In `ncols` columns, or in as many as fit an asked width."""
    made = figure.legend(*keys, ncols=ncols, loc=loc, **look)
    if asked_width.get() and ncols > 1 and made.get_window_extent().width > 0.97 * figure.bbox.width:
        made.remove()
        return legend(figure, *keys, ncols=ncols - 1, loc=loc, **look)
    return made


def legend_at(figure: Figure, centre: tuple[float, float], keys: list[Any], names: list[str]) -> None:
    """A legend in the room that missing panels leave. On a narrow page, it goes above them."""
    if page_width() < PAGE_WIDTH:
        legend(figure, keys, names, ncols=len(keys), loc="outside upper center")
    else:
        figure.legend(keys, names, loc="center", bbox_to_anchor=centre).set_in_layout(False)


def colour_bar(figure: Figure, scale: ScalarMappable, **look: Any) -> None:
    """On the right, or on a narrow page at the top."""
    if narrow():
        look |= {"location": "top", "aspect": 30, "pad": 0.02}
    figure.colorbar(scale, **look)


@styled
def notice(text: str) -> Figure:
    """Stands in for a figure that a run's settings leave with nothing to show."""
    figure = new_figure(COLUMN_WIDTH, 0.6)
    figure.text(0.5, 0.5, text, ha="center", va="center", wrap=True)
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
