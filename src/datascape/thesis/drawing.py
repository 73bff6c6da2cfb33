"""Drawing a figure, or typesetting a table, from nothing but its own stored CSV file."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Parallel, delayed
from matplotlib.figure import Figure
from matplotlib.text import Text

from datascape._utils.errors import DatascapeError
from datascape._utils.importing import import_object
from datascape._utils.messages import warn
from datascape.io.run_format import is_run, read_record
from datascape.plots.fitting import fit
from datascape.plots.names import real_name, with_real_name
from datascape.plots.panels import notice
from datascape.plots.style import FORMATS, figure_format, journal, save_each, style
from datascape.thesis.entry import Exhibit, function
from datascape.thesis.exhibits import EXHIBITS
from datascape.thesis.storage import load
from datascape.thesis.tabulating import typeset

FIGURES = [name for name, exhibit in EXHIBITS.items() if not exhibit.is_table]


def _figure(exhibit: Exhibit, table: pd.DataFrame) -> Figure:
    if table.empty or ("pc1_variance" in table and table["pc1_variance"].notna().all()):
        return notice(f"{exhibit.id}: this run's settings leave nothing to draw.")
    if exhibit.unpack:
        table = function(exhibit.unpack)(table)
    return function(exhibit.drawing)(table, **exhibit.look)


def draw(
    source: str | Path,
    *,
    width: float | None = None,
    font: str | None = None,
    formats: str | Sequence[str] = (),
    out: str | Path = ".",
    edit: str | Callable[[Figure], object] | None = None,
    real: str | None = None,
) -> Figure:
    """The figure of a CSV file in a run's figures/, also saved into the folder `out` in each of `formats`.

    It is laid out for `width` inches if that is given, and warns if it cannot fit them. `edit` is a function,
    or FILE.py:NAME, that gets the figure before it is saved. `real` names the real problems, by default
    as the run does.
    """
    name = Path(source).stem
    if name not in FIGURES:
        raise DatascapeError(f"{source}: no figure is named {name!r}; there are {', '.join(FIGURES)}")
    suffixes = [formats] if isinstance(formats, str) else formats
    targets = [Path(out, f"{name}.{figure_format(f'{name}.{suffix}')}") for suffix in suffixes]
    with journal(width, font):
        figure = _figure(EXHIBITS[name], load(source))
    run = Path(source).absolute().parent.parent
    real = real or real_name(read_record(run).get("config", {}) if is_run(run) else {})
    for text in figure.findobj(Text) if real != "UCI" else ():
        text.set_text(with_real_name(text.get_text(), real))
    if edit:
        with journal(width, font), style():
            (import_object(edit) if isinstance(edit, str) else edit)(figure)
    if (width or font) and (fault := fit(figure, width or figure.get_figwidth())):
        warn(f"{name} does not fit {figure.get_figwidth():.3g} inches: {fault}")
    save_each(figure, targets)
    return figure


def _draw_file(source: Path, targets: list[Path], **look: Any) -> list[warnings.WarningMessage]:
    with warnings.catch_warnings(record=True) as caught:
        if EXHIBITS[Path(source).stem].is_table:
            typeset(source, targets[0])
        else:
            save_each(draw(source, **look), targets)
    return caught


def draw_files(
    sources: Iterable[str | Path],
    targets: Iterable[str | Path],
    processes: int = 1,
    each: Mapping[str, Mapping[str, Any]] = {},
    **look: Any,
) -> None:
    """Draw or typeset each stored table to the targets that share its stem, if any do.

    A figure with a look of its own in `each` is renewed in all the formats that it has, so that they agree.
    """
    paths, jobs = list(map(Path, targets)), []
    for source in map(Path, sources):
        own = {path for path in paths if path.stem == source.stem}
        if source.stem in each:
            own |= set(filter(Path.exists, (path.with_suffix(f".{end}") for path in own for end in FORMATS)))
        if own:
            jobs.append(delayed(_draw_file)(source, sorted(own), **look | dict(each.get(source.stem, {}))))
    drawn = Parallel(processes, batch_size=1)(jobs)
    # Those of other processes would not reach the caller.
    for warning in chain.from_iterable(drawn):
        warn(str(warning.message))
