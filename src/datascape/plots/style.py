"""The one look of every figure, and how figures are saved."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from datascape._utils.errors import DatascapeError
from datascape._utils.files import replacing

# Inches: one column and the full text width of a two-column journal.
COLUMN_WIDTH = 3.4
PAGE_WIDTH = 7.0

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000", "#F0E442")

FORMATS = ("png", "pdf", "svg")

_SETTINGS: Any = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=COLOURS),
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.major.pad": 2.5,
    "ytick.major.pad": 2.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "figure.labelsize": 8,
    **{f"boxplot.{part}props.linewidth": 0.6 for part in ("box", "whisker", "cap")},
    "boxplot.medianprops.linewidth": 1.2,
    "boxplot.medianprops.color": "black",
    "legend.fontsize": 7,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,
    # Users' names may hold dollar signs.
    "text.parse_math": False,
}

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def styled(draw: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Run `draw` in the project's style, leaving the caller's matplotlib settings alone."""

    @wraps(draw)
    def draw_in_style(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with mpl.rc_context(_SETTINGS):
            return draw(*args, **kwargs)

    return draw_in_style


def figure_format(path: str | Path) -> str:
    """The format that the name asks for. Call it before long work to fail early."""
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in FORMATS:
        raise DatascapeError(f"{path}: a figure's name must end in .{', .'.join(FORMATS)}")
    return suffix


@styled
def save(figure: Figure, path: str | Path) -> None:
    suffix = figure_format(path)
    undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(suffix)
    with replacing(path) as scratch:
        figure.savefig(scratch, format=suffix, metadata=undated)
