"""The thesis's three markers: blue squares, red points and green triangles."""

from typing import Any

from datascape.plots.style import COLOURS

_MARKERS = ("s", "o", "^")


def series(position: int, size: float = 4) -> dict[str, Any]:
    """Keywords of `plot` for unjoined markers. Only the points are filled, so none hides another."""
    filled = position == 1
    return {
        "linestyle": "",
        "marker": _MARKERS[position],
        "color": COLOURS[position],
        "markerfacecolor": COLOURS[position] if filled else "none",
        "markersize": size * (0.7 if filled else 1),
        "markeredgewidth": size / 5,
    }
