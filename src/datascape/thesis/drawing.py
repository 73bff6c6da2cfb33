"""Drawing a figure, or typesetting a table, from nothing but its own stored CSV file."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd
from joblib import Parallel, delayed
from matplotlib.figure import Figure

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.plots.panels import notice
from datascape.plots.style import save
from datascape.thesis.layouts import competence, contest, illustrations, landscape, proteins
from datascape.thesis.storage import load

_LAYOUTS = (competence, contest, illustrations, landscape, proteins)
PLOTS: dict[str, Callable[[pd.DataFrame], Figure]] = {
    name: plot for layout in _LAYOUTS for name, plot in layout.PLOTS.items()
}
TABLES: dict[str, Callable[[pd.DataFrame], str]] = {
    name: latex for layout in _LAYOUTS for name, latex in layout.TABLES.items()
}


def draw(source: str | Path) -> Figure:
    """The figure of a stored table, such as figures/fig-7-1.csv."""
    name = Path(source).stem
    if name not in PLOTS:
        raise DatascapeError(f"{source}: no figure is named {name!r}; there are {', '.join(PLOTS)}")
    table = load(source)
    if table.empty or ("pc1_variance" in table and table["pc1_variance"].notna().all()):
        return notice(f"{name}: this run's settings leave nothing to draw.")
    return PLOTS[name](table)


def typeset(source: str | Path, target: str | Path) -> None:
    """Write the LaTeX of a stored table, such as tables/table-7-1.csv."""
    write_text(TABLES[Path(source).stem](load(source)), target)


def _draw_file(source: str | Path, targets: Iterable[str | Path]) -> None:
    if Path(source).stem in TABLES:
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
