"""Making a figure's text fit the width that a journal asks for, and saying where it cannot."""

import re
import textwrap
import warnings
from collections.abc import Iterator
from itertools import chain, combinations, pairwise, starmap

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox

from datascape._utils.messages import shown
from datascape.plots.style import PAGE_HEIGHT, style

LEAST_POINTS = 5


def _titles(axes: Axes) -> list[Text]:
    words = {axes.get_title("left"), axes.get_title(), axes.get_title("right")} - {""}
    return [
        text
        for text in axes.get_children()
        if isinstance(text, Text) and text.get_text() in words and text not in axes.texts
    ]


def _wrap(text: Text, room: float) -> None:
    """Break each line that is over `room` pixels long: after a comma or colon if that is enough."""

    def fits(lines: str) -> bool:
        text.set_text(lines)
        return text.get_window_extent().size[int(text.get_rotation() == 90)] <= room

    def broken(line: str) -> str:
        filled = (textwrap.fill(line, letters, break_long_words=False) for letters in range(len(line), 0, -1))
        return next(filter(fits, chain([line, re.sub("([,:]) ", r"\1\n", line, count=1)], filled)), line)

    text.set_text("\n".join(map(broken, text.get_text().split("\n"))))


def _ticks(axis: Axis) -> list[Text]:
    (low, high), along = sorted(axis.get_view_interval()), int(axis is axis.axes.yaxis)
    return [tick for tick in axis.get_ticklabels() if low <= tick.get_position()[along] <= high]


def _thin_ticks(axes: Axes) -> None:
    """Drop every other number along the x axis if they crowd. Ticks that were set by hand stay."""
    ticks = _ticks(axes.xaxis)
    boxes = [tick.get_window_extent().padded(axes.figure.dpi / 72) for tick in ticks]
    if not isinstance(axes.xaxis.get_major_locator(), FixedLocator) and any(
        starmap(Bbox.overlaps, pairwise(boxes))
    ):
        places = [tick.get_position()[0] for tick in ticks]
        axes.set_xticks(places[places.index(0) % 2 if 0 in places else 0 :: 2])


def _make_room(figure: Figure) -> None:
    gap = figure.dpi / 24
    for axes in figure.axes:
        _thin_ticks(axes)
        box = axes.bbox
        beside = [
            each.bbox.x0
            for each in figure.axes
            if each.bbox.x0 > box.x1 and each.bbox.y0 < box.y1 and each.bbox.y1 > box.y0
        ]
        right = min(beside, default=figure.bbox.x1) - gap
        for text in _titles(axes):
            _wrap(
                text, right - box.x0 if text.get_horizontalalignment() == "left" else figure.bbox.width - gap
            )
        margin = min((right - box.x1) / (2 if beside else 1), box.x0)
        _wrap(axes.xaxis.label, box.width + 2 * margin)
        _wrap(axes.yaxis.label, box.height + 8 * gap)
    for text in figure.texts:
        _wrap(text, figure.bbox.size[int(text.get_rotation() == 90)] - gap)


def _scale_to(figure: Figure, width: float) -> None:
    """Centre a drawing of fixed proportions, and shrink it with its text if it is too wide."""
    scale = min(1, width / figure.get_figwidth())
    share = scale * figure.get_figwidth() / width
    for axes in figure.axes:
        left, bottom, across, up = axes.get_position().bounds
        axes.set_position(((1 - share) / 2 + left * share, bottom, across * share, up))
        for text in axes.texts:
            text.set_fontsize(scale * float(text.get_fontsize()))
    figure.set_size_inches(width, scale * figure.get_figheight())


def _texts(figure: Figure) -> Iterator[Text]:
    yield from (*figure.texts, *(text for legend in figure.legends for text in legend.findobj(Text)))
    for axes in figure.axes:
        yield from (*axes.texts, *_titles(axes))
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            yield from (axis.label, *_ticks(axis))


def _misfit(figure: Figure) -> str | None:
    """What spoils the figure for print, if anything."""
    figure.draw_without_rendering()
    # Boxes are taller than most letters, so they may touch. An annotation's own box would include its line.
    point = figure.dpi / 72
    texts = [text for text in _texts(figure) if text.get_visible() and text.get_text()]
    boxes = {text: Text.get_window_extent(text).padded(-0.1 * point, -0.7 * point) for text in texts}
    for text, box in boxes.items():
        if figure.bbox.count_contains(box.corners()) < 4:
            return f"{shown(text.get_text())} is cut off"
        if float(text.get_fontsize()) < LEAST_POINTS:
            return f"its text shrinks below {LEAST_POINTS} points"
    for first, second in combinations([text for text in boxes if text.get_rotation() % 90 == 0], 2):
        if boxes[first].overlaps(boxes[second]):
            return f"{shown(first.get_text())} runs into {shown(second.get_text())}"
    return f"it is {figure.get_figheight():.1f} inches high" if figure.get_figheight() > PAGE_HEIGHT else None


def fit(figure: Figure, width: float) -> str | None:
    """Wrap or shrink the text of a figure that was drawn for this width. Returns what is still wrong."""
    with style():
        # The misfit that follows is named in place of matplotlib's advice.
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        if isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine):
            # Wrapping moves the panels, which may leave less room for the rest.
            for _ in range(2):
                figure.draw_without_rendering()
                _make_room(figure)
        else:
            _scale_to(figure, width)
        return _misfit(figure)
