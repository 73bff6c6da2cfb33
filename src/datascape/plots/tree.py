"""C4.5 trees, drawn."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, cycle
from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from datascape._utils.errors import DatascapeError
from datascape.plots.panels import letter
from datascape.plots.style import COLOURS, COLUMN_WIDTH, PAGE_HEIGHT, page_width, styled

if TYPE_CHECKING:
    from datascape.learners.c45 import C45

# Lengths are in points.
_FONT_SIZE = 7.0
_LINE = 1.2 * _FONT_SIZE
_TITLE = 20.0
_MOST_NODES = 400
_LONGEST_SIDE = 100 * 72.0


@dataclass
class _Box:
    text: str
    edge: str  # the outcome that leads here
    depth: int
    colour: str | None  # a leaf's; None for a test
    folded: bool
    children: list["_Box"] = field(default_factory=list)
    across: float = 0.0  # its place among the nodes of its depth: relative to the parent, until `_place` ends
    outline: list[tuple[float, float]] = field(default_factory=list)  # the subtree's reach at each depth


class _Drawing:
    """A tree laid out from the top down, or sideways from the left."""

    def __init__(self, table: pd.DataFrame, colours: Mapping[str, str], sideways: bool) -> None:
        self.sideways = sideways
        self.boxes = _boxes(table, colours, " " if sideways else "\n")
        _place(self.boxes, sideways)
        outline = self.boxes[0].outline
        along = _width if sideways else _height
        levels = [[box for box in self.boxes if box.depth == depth] for depth in range(len(outline))]
        self.depths = [max(along(box.text) for box in level) + 4 for level in levels]
        self.edges = [max(along(box.edge) for box in level) + 11 for level in levels[1:]]
        steps = (box + edge for box, edge in zip(self.depths, self.edges, strict=False))
        self.starts = list(accumulate(steps, initial=2.0))
        self.first = min(low for low, _ in outline)
        sides = max(high for _, high in outline) - self.first, self.starts[-1] + self.depths[-1] + 3
        self.width, self.height = sides[::-1] if sideways else sides

    def draw(self, axes: Axes, left: float, top: float, scale: float = 1.0) -> None:
        def at(across: float, along: float) -> tuple[float, float]:
            x, y = (along, across - self.first) if self.sideways else (across - self.first, along)
            return left + x, top + y

        size = _FONT_SIZE * scale
        blank = {"boxstyle": "square,pad=0.1", "facecolor": "white", "edgecolor": "none"}
        for box in self.boxes:
            start = self.starts[box.depth]
            bar = start + self.depths[box.depth] + 2
            for child in box.children:
                end = self.starts[child.depth]
                corners = (
                    (box.across, start + 4),
                    (box.across, bar),
                    (child.across, bar),
                    (child.across, end + 4),
                )
                axes.plot(*zip(*(at(*corner) for corner in corners), strict=True), color="0.4", lw=0.6)
                middle = at(child.across, (bar + end) / 2)
                axes.text(*middle, child.edge, size=size, ha="center", va="center", bbox=blank)
            frame = {
                "boxstyle": "square,pad=0.3" if box.colour else "round,pad=0.3",
                "facecolor": [0.72 + 0.28 * part for part in to_rgb(box.colour or "white")],
                "edgecolor": box.colour or "0.2",
                "linewidth": 0.7,
                "linestyle": "--" if box.folded else "-",
            }
            ha, va = ("left", "center") if self.sideways else ("center", "top")
            axes.text(*at(box.across, start + 2), box.text, size=size, ha=ha, va=va, bbox=frame)


@styled
def draw_tree(
    model: "C45", max_depth: int | None = None, colours: Mapping[object, str] | None = None
) -> Figure:
    """The tree, on a figure just large enough for no label to touch another.

    A leaf shows its class and (training rows/errors). A subtree below `max_depth` is folded into a
    dashed box that shows the same for its commonest class. `colours` maps classes to colours.
    """
    # The learners take seconds to load, and drawing a stored table does not need them.
    from datascape.learners.tree_table import tree_table

    table = tree_table(model, max_depth)
    if len(table) > _MOST_NODES:
        raise DatascapeError(
            f"{len(table)} nodes are too many to draw (at most {_MOST_NODES}): set max_depth"
        )
    palette = {
        str(label): (colours or {}).get(label, colour)
        for label, colour in zip(model.classes_, cycle(COLOURS))
    }
    drawing = _Drawing(table, palette, sideways=False)
    if max(drawing.width, drawing.height) > _LONGEST_SIDE:
        raise DatascapeError(f"the drawing would exceed {_LONGEST_SIDE / 72:.0f} inches: set max_depth")
    figure, axes = _canvas(drawing.width, drawing.height)
    drawing.draw(axes, 0, 0)
    return figure


@styled
def tree_panels(table: pd.DataFrame, colours: Mapping[str, str] | None = None) -> Figure:
    """The trees of a `tree_table`, one below another on a page, each titled by its `panel` if there is one.

    Trees that do not fit upright are drawn sideways, and as a last resort smaller.
    """
    palette = dict(zip(sorted(table["class"].dropna().unique()), cycle(COLOURS))) | dict(colours or {})
    trees = dict(list(table.groupby("panel", sort=False))) if "panel" in table else {"": table}
    titles = [f"({letter(at)}) {name}" if len(trees) > 1 else str(name) for at, name in enumerate(trees)]
    heading = _TITLE if "panel" in table else 0.0
    # Titles are a point larger than labels.
    least = max(min(COLUMN_WIDTH, page_width()) * 72, *(_width(text) * 8 / _FONT_SIZE + 4 for text in titles))

    def extent(drawings: list[_Drawing]) -> tuple[float, float, float]:
        width = max(least, *(drawing.width for drawing in drawings))
        height = sum(drawing.height + heading for drawing in drawings)
        return width, height, min(1.0, page_width() * 72 / width, PAGE_HEIGHT * 72 / height)

    drawings = max(
        ([_Drawing(tree, palette, sideways) for tree in trees.values()] for sideways in (False, True)),
        key=lambda drawings: extent(drawings)[2],
    )
    width, height, scale = extent(drawings)
    figure, axes = _canvas(width, height, scale)
    top = 0.0
    for text, drawing in zip(titles, drawings, strict=True):
        if heading:
            axes.text(2, top + heading / 2, text, size=8 * scale, va="center")
        drawing.draw(axes, 0 if drawing.sideways else (width - drawing.width) / 2, top + heading, scale)
        top += heading + drawing.height
    return figure


def _canvas(width: float, height: float, scale: float = 1.0) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width * scale / 72, height * scale / 72))
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return figure, axes


def _boxes(table: pd.DataFrame, colours: Mapping[str, str], joint: str) -> list[_Box]:
    """A box per node, parents before their children. `joint` stands between a leaf's class and coverage."""
    boxes: dict[int, _Box] = {}
    for row in table.to_dict("records"):
        if pd.isna(row["coverage"]):
            text, colour = _wrapped(str(row["test"])), None
        else:
            text, colour = _wrapped(row["class"]) + joint + row["coverage"], colours[row["class"]]
        box = boxes[row["node"]] = _Box(text, "", 0, colour, bool(row["folded"]))
        if row["node"] != row["parent"]:
            parent = boxes[row["parent"]]
            box.edge, box.depth = _wrapped(row["branch"]), parent.depth + 1
            parent.children.append(box)
    return list(boxes.values())


def _place(boxes: list[_Box], sideways: bool) -> None:
    """Push sibling subtrees as close as their outlines allow, and centre each parent over them."""
    breadth, gap = (_height, 6.0) if sideways else (_width, 9.0)
    for box in reversed(boxes):
        below: list[tuple[float, float]] = []
        for child in box.children:
            clearances = [high - low for (_, high), (low, _) in zip(below, child.outline, strict=False)]
            child.across = max(clearances, default=0.0)
            for depth, (low, high) in enumerate(child.outline):
                below[depth : depth + 1] = [
                    (below[depth][0] if depth < len(below) else low + child.across, high + child.across)
                ]
        centre = box.children[-1].across / 2 if box.children else 0.0
        for child in box.children:
            child.across -= centre
        reach = (max(breadth(box.text), breadth(box.edge)) + gap) / 2
        box.outline = [(-reach, reach), *((low - centre, high - centre) for low, high in below)]
    for box in boxes:
        for child in box.children:
            child.across += box.across


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 20)


def _height(text: str) -> float:
    return _LINE * (text.count("\n") + 1)


def _width(text: str) -> float:
    return _width_in(FontProperties(size=_FONT_SIZE), text)


@lru_cache(maxsize=4096)
def _width_in(font: FontProperties, text: str) -> float:
    return max(
        text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in text.split("\n")
    )
