"""The output of `datascape measure`, from a table of `dataset`, perhaps `class`, and the measures."""

import json
import math
import unicodedata
from collections.abc import Container, Mapping, Sequence

import pandas as pd

from datascape._utils.messages import shown
from datascape.io.dataset import Dataset
from datascape.io.spreadsheet import csv_table
from datascape.measures.registry import MEASURES
from datascape.reports.latex import latex_table

# Up to this many problems stand side by side, with each measure's meaning on its own line.
_SIDE_BY_SIDE = 3


def summary(dataset: Dataset) -> str:
    """How a file was understood, so that a wrong class or type of column shows at a glance."""
    count, nominal = dataset.X.shape[1], dataset.nominal.sum()
    attributes = f"{count:,} attribute{'s' * (count > 1)}" + (f" ({nominal:,} nominal)" if nominal else "")
    return f"{len(dataset):,} rows, {attributes}, {dataset.y.nunique()} classes in {shown(dataset.y.name)}"


def render(table: pd.DataFrame, style: str, summaries: Mapping[str, str]) -> str:
    if style == "csv":
        return csv_table(table)
    if style == "latex":
        return latex_table(table)
    if style == "json":
        records = table.astype(object).where(table.notna(), None).to_dict("records")
        return json.dumps(records, indent=2) + "\n"
    return _aligned([[f"{name}:", text] for name, text in summaries.items()]) + "\n" + _text(table)


def _number(value: float) -> str:
    if math.isnan(value):
        return "undefined"
    return f"{value:.3f}" if value == 0 or 0.0005 <= abs(value) < 1e6 else f"{value:.0e}"


def _text(table: pd.DataFrame) -> str:
    measures = [column for column in table.columns if column in MEASURES]
    labels = [column for column in table.columns if column not in MEASURES]
    names, values = table[labels].to_numpy().tolist(), table[measures].map(_number)
    legend = [["measure", "harder if", "meaning"]]
    legend += [[name, MEASURES[name].harder, MEASURES[name].meaning] for name in measures]
    if len(table) <= _SIDE_BY_SIDE:
        columns = [[": ".join(parts) for parts in names], *values.T.to_numpy().tolist()]
        rows = [[line[0], *cells, *line[1:]] for line, cells in zip(legend, columns, strict=True)]
        return _aligned(rows, right=range(1, len(table) + 1))
    rows = [[*parts, *cells] for parts, cells in zip(names, values.to_numpy().tolist(), strict=True)]
    return (
        _aligned([labels + measures, *rows], right=range(len(labels), table.shape[1]))
        + "\n"
        + _aligned(legend)
    )


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
    )


def _aligned(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> str:
    # A name must not move the terminal's cursor.
    rows = [
        ["".join(letter if letter.isprintable() else " " for letter in cell) for cell in row] for row in rows
    ]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(position: int, cell: str) -> str:
        space = " " * (widths[position] - _width(cell))
        return space + cell if position in right else cell + space

    return "".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() + "\n" for row in rows)
