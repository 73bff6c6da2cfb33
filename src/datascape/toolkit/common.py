"""What the tools share: checking arguments, measuring a user's problem, and laying out a report."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.io.dataset import Dataset
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.reference import Reference

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 100


def name_list(names: str | Iterable[str]) -> list[str]:
    """The names of a list or of "a,b", once each."""
    words = [str(name).strip() for name in (names.split(",") if isinstance(names, str) else names)]
    if not any(words):
        raise DatascapeError(f"expected one or more names, not {names!r}")
    return list(dict.fromkeys(filter(None, words)))


def locate(datasets: Iterable[Dataset], reference: Reference) -> pd.DataFrame:
    """By name: size, classes, the measures as the reference took them, and the place on its map."""
    from datascape.measures.collection import measure_collection

    parts = []
    for dataset in datasets:
        try:
            measured = measure_collection([dataset], **reference.about["measures"])
        except DatascapeError as error:
            raise DatascapeError(f"{dataset.name}: {error}") from None
        measured.insert(3, "classes", dataset.y.nunique())
        parts.append(measured)
    if not parts:
        raise DatascapeError("no data set was given")
    table = pd.concat(parts).set_index("dataset")
    return table.join(reference.place(table))


def undefined_measures(problem: pd.Series) -> list[str]:
    return [name for name in THESIS_MEASURES if not np.isfinite(problem[name])]


def paragraph(*sentences: str) -> str:
    text = " ".join(filter(None, sentences))
    return textwrap.fill(text, WIDTH, break_long_words=False, break_on_hyphens=False)


def section(heading: str, *parts: str) -> str:
    return "\n".join([heading.upper(), *filter(None, parts)])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figures(number: float) -> str:
    """Three significant figures, without an exponent."""
    return np.format_float_positional(number, 3, unique=False, fractional=False, trim="-")


def saved(figure: "Figure", path: str | Path | None) -> "Figure":
    from datascape.plots.style import save

    if path is not None:
        save(figure, path)
    return figure
