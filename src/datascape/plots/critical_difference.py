"""Demšar's critical-difference diagram."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from textwrap import wrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from datascape.plots.panels import wrapped
from datascape.plots.style import COLOURS, PAGE_WIDTH, narrow, styled
from datascape.stats.wording import TITLES, p_statement

# All lengths are in points, so that spacing follows the text whatever the number of learners.
_FONT = 8
_LINE = 10
_BAR_STEP = 5.5
_MARGIN = 5
_ELBOW = 24
_NAME_LETTERS = 24
_ABOVE_AXIS = 18
_RULER = 18
_NOTE_LINE = 9
_NOTE_LETTERS = 56
_POINTS_PER_INCH = 72


@dataclass(frozen=True)
class _Layout:
    """Where the parts of one diagram go. y runs downwards from the top of the diagram."""

    table: pd.DataFrame
    names: list[str]
    rows: list[float]
    bars: list[tuple[list[float], float]]
    note: list[str]
    height: float
    title: str


def _width(text: str) -> float:
    font = FontProperties(size=_FONT, weight="bold")
    lines = text.splitlines() or [""]
    return max(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in lines)


def _note(table: pd.DataFrame) -> list[str]:
    first, joined = table.iloc[0], table["bar_end"].notna().any()
    families = first.get("families", first["datasets"])
    sets = f"{first['datasets']} data sets" + (
        f", {families} families" if families < first["datasets"] else ""
    )
    facts = f"{sets}; α = {first['alpha']:g}"
    if "on_bar" in table:
        return [facts, "* differs from the control (bold) by Wilcoxon-Holm"]
    if "also_alike" in table:
        alike = "; ".join(
            f"{row.learner} from {row.also_alike}" for row in table.itertuples() if row.also_alike
        )
        rule = "Wilcoxon-Holm: " + (
            "no two on a bar differ significantly" if joined else "the pairs differ significantly"
        )
        exceptions = (
            wrap(f"{'Nor does' if joined else 'But not'} {alike}", _NOTE_LETTERS, max_lines=6)
            if alike
            else []
        )
        return [facts, rule, *exceptions]
    evidence = f"{'Wilcoxon' if len(table) == 2 else 'Friedman'} {p_statement(first['p'], first['alpha'])}"
    facts = f"{sets}; {evidence}; α = {first['alpha']:g}"
    if first["p"] >= first["alpha"]:
        return [facts, "No significant difference"]
    if first["test"] == "wilcoxon":
        return [facts, "The difference is significant"]
    if first["test"] == "nemenyi":
        return [facts, f"{'Learners that no bar joins' if joined else 'All pairs'} differ significantly"]
    by = " by Holm's test" if first["test"] == "holm" else ""
    return [facts, f"{'Learners off the bar' if joined else 'All'} differ from the control (bold){by}"]


def _axis(table: pd.DataFrame, title: str) -> float:
    """How far down the axis of ranks lies."""
    return _ABOVE_AXIS + _RULER * bool(table["critical_difference"].notna().any()) + (_LINE + 2) * bool(title)


def _lay_out(table: pd.DataFrame, title: str) -> _Layout:
    table = table.sort_values("rank", kind="stable").reset_index(drop=True)
    names = [wrapped(str(name), _NAME_LETTERS) for name in table["learner"]]
    if "on_bar" in table:
        alike = table["on_bar"] | table["control"]
        names = [name if same else f"{name} *" for name, same in zip(names, alike, strict=True)]
    y = _axis(table, title) + 2.0
    bars = []
    for row in table.dropna(subset="bar_end").itertuples():
        y += _BAR_STEP
        members = table["rank"][table["rank"].between(row.rank, row.bar_end)]
        if "bar_members" in table:
            members = table["rank"].iloc[row.Index : row.Index + row.bar_members]
        if "on_bar" in table:
            members = table["rank"][table["on_bar"]]
        bars.append((list(members), y))

    # The best learner hangs highest on the left and the worst highest on the right, so no lines cross.
    half = ceil(len(table) / 2)
    rows = [0.0] * len(table)
    bottom = y = y + 4
    for side in (range(half), range(len(table) - 1, half - 1, -1)):
        top = y
        for position in side:
            height = _LINE * (names[position].count("\n") + 1) + 2
            rows[position] = top + height / 2
            top += height
        bottom = max(bottom, top)
    note = _note(table)
    return _Layout(table, names, rows, bars, note, bottom + 4 + _NOTE_LINE * len(note) + _MARGIN, title)


def _draw(axes: Axes, layout: _Layout, left: float, length: float) -> None:
    table, k = layout.table, len(layout.table)
    axis = _axis(table, layout.title)

    def x(rank: float) -> float:
        return left + (rank - 1) / (k - 1) * length

    def line(xs: list[float], ys: list[float], width: float = 0.6, colour: str = "black") -> None:
        axes.plot(xs, ys, color=colour, linewidth=width, solid_capstyle="butt")

    if layout.title:
        axes.text(left + length / 2, _MARGIN, layout.title, ha="center", va="top", weight="bold")
    line([x(1), x(k)], [axis, axis], 0.8)
    labelled = next((step for step in (1, 5, 10) if step * length / (k - 1) >= 12), 20)
    for rank in range(1, k + 1):
        major = rank == 1 or rank % labelled == 0
        line([x(rank)] * 2, [axis, axis - (4 if major else 2)])
        if major:
            axes.text(x(rank), axis - 5, str(rank), ha="center", va="bottom", size=7)
    axes.text(x(1) - 7, axis - 5, "Mean rank", ha="right", va="bottom", size=7)
    _draw_ruler(axes, table.iloc[0], k, x, axis - 20)

    for position, (name, y, row) in enumerate(
        zip(layout.names, layout.rows, table.itertuples(), strict=True)
    ):
        best_half = position < ceil(k / 2)
        edge, away = (x(1) - _ELBOW, -1) if best_half else (x(k) + _ELBOW, 1)
        inner, outer = ("left", "right") if best_half else ("right", "left")
        line([x(row.rank), x(row.rank), edge], [axis, y, y], colour="0.25")
        axes.text(edge - away, y - 0.8, f"{row.rank:.2f}", ha=inner, va="bottom", size=6.5, color="0.25")
        weight = "bold" if row.control else "normal"
        axes.text(edge + 3 * away, y, name, ha=outer, va="center", weight=weight, gid="learner")
    for ranks, y in layout.bars:
        # A dot marks each member, since a bar's end may lie a hair from a learner that it leaves out.
        members = [x(rank) for rank in ranks]
        passes = "on_bar" in table and table["rank"].between(ranks[0], ranks[-1]).sum() > len(ranks)
        axes.plot(
            members,
            [y] * len(members),
            "o:" if passes else "o-",
            color=COLOURS[0],
            linewidth=0.9 if passes else 1.8,
            markersize=3.4,
            markeredgewidth=0,
            zorder=3,
            gid="bar",
        )
    note = "\n".join(layout.note)
    axes.text(
        left + length / 2, layout.height - _MARGIN, note, ha="center", va="bottom", size=6.5, color="0.25"
    )


def _draw_ruler(axes: Axes, first: pd.Series, k: int, x: Callable[[float], float], y: float) -> None:
    difference = first["critical_difference"]
    if np.isnan(difference):
        return
    label = f"{TITLES[first['test']]} CD = {difference:.2f}"
    end = x(min(1 + difference, k))
    axes.plot(
        [x(1), end], [y, y], color="black", linewidth=0.8, marker="|", markersize=4, markeredgewidth=0.8
    )
    beyond = " (longer than the axis)" if difference > k - 1 else ""
    axes.text(x(1), y - 3, label + beyond, ha="left", va="bottom", size=7)


@styled
def critical_difference(table: pd.DataFrame) -> Figure:
    """Draw `Comparison.diagram()`. With a column `panel`, each value gets a titled diagram of its own."""
    panels = table.groupby("panel", sort=False) if "panel" in table else [("", table)]
    layouts = [_lay_out(rows, str(title)) for title, rows in panels]
    halves = [
        (layout.names[: ceil(len(layout.names) / 2)], layout.names[ceil(len(layout.names) / 2) :])
        for layout in layouts
    ]
    left, right = (
        _MARGIN + _ELBOW + 3 + max(18, *(_width(name) for half in halves for name in half[side]))
        for side in (0, 1)
    )
    most = max(len(layout.table) for layout in layouts)
    length = max(140, min(18 * most, PAGE_WIDTH * _POINTS_PER_INCH - left - right))
    width = left + length + right

    columns = 2 if len(layouts) > 2 and width <= 270 and not narrow() else 1
    height = max(layout.height for layout in layouts)
    rows = ceil(len(layouts) / columns)
    size = (columns * width / _POINTS_PER_INCH, rows * height / _POINTS_PER_INCH)
    figure = Figure(figsize=size)
    figure.set_layout_engine("none")
    for position, layout in enumerate(layouts):
        row, column = divmod(position, columns)
        axes = figure.add_axes((column / columns, 1 - (row + 1) / rows, 1 / columns, 1 / rows))
        axes.set(xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        _draw(axes, layout, left, length)
    return figure
