"""Drawing a figure, or typesetting a table, from nothing but its own stored CSV file."""

from collections.abc import Iterable
from pathlib import Path

from joblib import Parallel, delayed
from matplotlib.figure import Figure

from datascape._utils.errors import DatascapeError
from datascape.plots.panels import notice
from datascape.plots.style import save
from datascape.thesis.entry import function
from datascape.thesis.exhibits import EXHIBITS
from datascape.thesis.storage import load
from datascape.thesis.tabulating import typeset

FIGURES = [name for name, exhibit in EXHIBITS.items() if not exhibit.is_table]


def draw(source: str | Path) -> Figure:
    """The figure of a CSV file in a run's figures/."""
    name = Path(source).stem
    if name not in FIGURES:
        raise DatascapeError(f"{source}: no figure is named {name!r}; there are {', '.join(FIGURES)}")
    exhibit, table = EXHIBITS[name], load(source)
    if table.empty or ("pc1_variance" in table and table["pc1_variance"].notna().all()):
        return notice(f"{name}: this run's settings leave nothing to draw.")
    if exhibit.unpack:
        table = function(exhibit.unpack)(table)
    return function(exhibit.drawing)(table, **exhibit.look)


def _draw_file(source: str | Path, targets: Iterable[str | Path]) -> None:
    if EXHIBITS[Path(source).stem].is_table:
        for target in targets:
            typeset(source, target)
        return
    figure = draw(source)
    for target in targets:
        save(figure, target)
        # The layout is settled now, and working it out takes longer than drawing.
        figure.set_layout_engine("none")


def draw_files(sources: Iterable[str | Path], targets: Iterable[str | Path], processes: int = 1) -> None:
    """Draw or typeset each stored table to the targets that share its stem."""
    targets = list(targets)
    Parallel(processes, batch_size=1)(
        delayed(_draw_file)(
            str(source), [str(path) for path in targets if Path(path).stem == Path(source).stem]
        )
        for source in sources
    )
