"""The one look of every figure, and how figures are saved."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from numbers import Real
from pathlib import Path
from typing import Any, ParamSpec

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from datascape._utils.errors import DatascapeError
from datascape._utils.files import atomic_write
from datascape._utils.messages import listed, warn
from datascape.plots._fonts import families_with, installed, lacking

# Inches: one column and the full text width of a two-column journal.
COLUMN_WIDTH = 3.4
PAGE_WIDTH = 7.0
PAGE_HEIGHT = 9.0

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000", "#F0E442")

FORMATS = ("png", "pdf", "svg", "eps")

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
    # Publishers refuse the default, Type 3.
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    # Users' names may hold dollar signs.
    "text.parse_math": False,
}
# Or a figure without a layout engine would get one as it is saved.
_NO_LAYOUT: Any = {"figure.autolayout": False, "figure.constrained_layout.use": False}

# A font that supplies a few characters often has no bold, of which matplotlib would tell for each size.
logging.getLogger("matplotlib.font_manager").addFilter(
    lambda record: "find font weight" not in str(record.msg)
)

Arguments = ParamSpec("Arguments")

# The width in inches that a journal asks for. Without one, each figure takes what suits it.
asked_width: ContextVar[float | None] = ContextVar("asked_width", default=None)


def page_width() -> float:
    return asked_width.get() or PAGE_WIDTH


def narrow() -> bool:
    """Whether the page is one column of a journal, or little more."""
    return page_width() < 5


@contextmanager
def journal(width: float | None, font: str | None) -> Iterator[None]:
    """Draw at this width and in this font. The usual font supplies any sign that it lacks."""
    if width is not None and not (isinstance(width, Real) and 1 <= width <= 20):
        raise DatascapeError(f"a figure's width must be from 1 to 20 inches, not {width!r}")
    families = [*([installed(font)] if font else []), *mpl.rcParams["font.family"]]
    token = asked_width.set(width)
    try:
        with mpl.rc_context({"font.family": families}):
            yield
    finally:
        asked_width.reset(token)


@contextmanager
def style(*fallbacks: str) -> Iterator[None]:
    with mpl.rc_context(_SETTINGS), warnings.catch_warnings():
        mpl.rcParams["font.family"] = [*mpl.rcParams["font.family"], *fallbacks]
        # `styled` says so once, where matplotlib would for each character.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


def _translucent(artist: Artist) -> bool:
    opacities = to_rgba_array(getattr(artist, "get_facecolor", list)())[:, 3]
    return artist.get_alpha() not in (None, 1) or bool((opacities % 1).any())


def _savefig(figure: Figure, fname: Any, **options: Any) -> None:
    with style(), mpl.rc_context(_NO_LAYOUT), ExitStack() as restore:
        if str(options.get("format") or fname).lower().endswith("ps"):
            # PostScript has no transparency, so such marks become one image with all that lies below them.
            for axes in figure.axes:
                marks = (*axes.collections, *axes.patches, *axes.lines)
                if layers := [mark.zorder for mark in marks if mark.get_rasterized() or _translucent(mark)]:
                    restore.callback(axes.set_rasterization_zorder, axes.get_rasterization_zorder())
                    axes.set_rasterization_zorder(max(layers) + 0.01)
        Figure.savefig(figure, fname, **options)


def styled(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Draw in the project's style, leaving the caller's matplotlib settings alone. `savefig` keeps to it."""

    @wraps(draw)
    def draw_in_style(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        with style():
            figure = draw(*args, **kwargs)
            missing = lacking(figure)
        if missing and (fallbacks := families_with(missing)):
            # Afresh, since some layouts follow the width of their text.
            with style(*fallbacks):
                figure = draw(*args, **kwargs)
                missing = lacking(figure)
        if missing:
            warn(
                f"no installed font has {listed(sorted(missing), 4)}, so the figure shows boxes; "
                "install one that does, such as WenQuanYi Micro Hei for Chinese, Japanese and Korean"
            )
        figure.savefig = partial(_savefig, figure)  # type: ignore[method-assign]
        return figure

    return draw_in_style


def figure_format(path: str | Path) -> str:
    """The format that the name asks for. Call it before long work to fail early."""
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in FORMATS:
        raise DatascapeError(f"{path}: a figure's name must end in .{', .'.join(FORMATS)}")
    return suffix


def save(figure: Figure, path: str | Path) -> None:
    suffix = figure_format(path)
    undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(suffix)
    with atomic_write(path) as scratch:
        _savefig(figure, scratch, format=suffix, metadata=undated)


def laid_out(figure: Figure) -> Figure:
    """Once and for all. While it has any layout engine, matplotlib draws it twice for each file."""
    engine, dpi = figure.get_layout_engine(), figure.dpi
    if engine and figure.axes:
        with style():
            figure.set_dpi(_SETTINGS["savefig.dpi"])
            engine.execute(figure)
            figure.set_dpi(dpi)
    with mpl.rc_context(_NO_LAYOUT):
        figure.set_layout_engine(None)
    return figure


def save_each(figure: Figure, paths: Sequence[str | Path]) -> None:
    engine = figure.get_layout_engine()
    for path in paths:
        save(laid_out(figure), path)
    figure.set_layout_engine(engine or "none")
