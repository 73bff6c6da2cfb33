"""Making the exhibits' tables, and typesetting them.

A table's function gets its arguments by name, as a test gets its fixtures: each is one of the exhibit's
sources, or else what the function of that name in the same module returns, which is then made but once.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any

import pandas as pd

from datascape._utils.files import write_text
from datascape.plots.names import with_real_name
from datascape.reports.latex import latex_text
from datascape.thesis.entry import function
from datascape.thesis.exhibits import EXHIBITS
from datascape.thesis.storage import load, store
from datascape.thesis.typesetting import latex


def tabulate(ids: Iterable[str], **sources: Any) -> dict[str, pd.DataFrame]:
    @cache
    def call(make: Callable[..., Any], **given: Any) -> Any:
        known, arguments = sources | given, {}
        for name, parameter in signature(make).parameters.items():
            if name in known:
                arguments[name] = known[name]
            elif parameter.default is parameter.empty:
                arguments[name] = call(make.__globals__[name])
        return make(**arguments)

    return {name: call(function(EXHIBITS[name].table), **EXHIBITS[name].given) for name in ids}


def typeset(source: str | Path, target: str | Path, real: str = "UCI") -> None:
    """Write the LaTeX of a stored table."""
    exhibit = EXHIBITS[Path(source).stem]
    text = latex(exhibit.id, function(exhibit.drawing)(load(source)))
    write_text(with_real_name(text, latex_text(real)), target)


def _source(name: str, paths: Sequence[str]) -> Any:
    if name.endswith(("_files", "_kernels")):
        return paths
    return paths[0] if name.endswith("_file") else load(*paths) if paths else None


def tabulate_files(
    files: Mapping[str, Sequence[str]],
    settings: Mapping[str, Any],
    targets: list[Path],
    seeds: Mapping[str, str],
    real: str,
) -> None:
    """Write the CSV and LaTeX `targets`, each of which is named after its exhibit.

    `seeds` and `real` are the run's `own_seed_titles` and `real_name`.
    """
    stored = [path for path in targets if path.suffix == ".csv"]
    sources = {name: _source(name, paths) for name, paths in files.items()}
    tables = tabulate([path.stem for path in stored], **sources, **settings)
    if seeds:
        tables = {name: table.replace({"seed": seeds, "panel": seeds}) for name, table in tables.items()}
    store(tables, stored)
    for path in set(targets) - set(stored):
        typeset(path.with_suffix(".csv"), path, real)
