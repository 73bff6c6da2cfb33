"""The output of `datascape measure`, from a table of `dataset`, perhaps `class`, and the measures."""

import json
import math
from collections.abc import Mapping

import pandas as pd

from datascape._utils.messages import shown
from datascape.io.dataset import Dataset
from datascape.io.spreadsheet import csv_table
from datascape.measures.registry import MEASURES
from datascape.reports.latex import latex_table
from datascape.reports.text import aligned, json_records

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
        return json.dumps(json_records(table), indent=2) + "\n"
    return aligned([f"{name}:", text] for name, text in summaries.items()) + f"\n\n{_text(table)}\n"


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
        return aligned(rows, right=range(1, len(table) + 1))
    rows = [[*parts, *cells] for parts, cells in zip(names, values.to_numpy().tolist(), strict=True)]
    values = aligned([labels + measures, *rows], right=range(len(labels), table.shape[1]))
    return f"{values}\n\n{aligned(legend)}"
