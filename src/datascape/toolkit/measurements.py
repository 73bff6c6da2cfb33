"""What `datascape measure` reports: the measures of some data sets, with or without intervals."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from typing import TYPE_CHECKING

import pandas as pd

from datascape._utils.messages import listing, shown
from datascape.io.dataset import Dataset
from datascape.io.spreadsheet import csv_table
from datascape.measures._kernels.preparation import Settings
from datascape.measures.inputs import check_settings
from datascape.measures.registry import CREDITS, FAMILIES
from datascape.reports.blocks import Picture, Section, Table, Verbatim
from datascape.reports.latex import latex_table
from datascape.reports.report import Report, plain
from datascape.reports.text import aligned, counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Up to this many problems stand side by side, with each measure's meaning on its own line.
_SIDE_BY_SIDE = 3
_ESTIMATES = "A value with ± is an estimate, with its standard error; see --exact."
_LEGEND = {"harder": ("harder if", ""), "meaning": ("meaning", "")}


def summary(dataset: Dataset, notes: Iterable[str]) -> list[str]:
    """How a file was understood, so that a wrong class or type of column shows at a glance."""
    count, nominal, sizes = dataset.X.shape[1], dataset.nominal.sum(), dataset.y.value_counts()
    attributes = counted(count, "attribute") + (f" ({nominal:,} nominal)" if nominal else "")
    classes = listing((f"{size:,} of {shown(name)}" for name, size in sizes[sizes > 0].items()), 5)
    return [
        f"{len(dataset):,} rows, {attributes}, {dataset.y.nunique()} classes in {shown(dataset.y.name)}",
        f"{classes}; the majority rule has an error of {1 - sizes.max() / len(dataset):.3f}",
        *notes,
    ]


def real_problems(settings: Settings) -> pd.DataFrame:
    """Their measures under the same settings, if any. Importing the atlas would load scikit-learn."""
    for preset, name in (
        (None, "atlas_tables/datasets.csv"),
        ("thesis", "reference_tables/measures/uci.csv"),
    ):
        if settings._replace(seed=0) == check_settings(preset=preset):
            with files("datascape.run").joinpath(name).open("rb") as file:
                real = pd.read_csv(file)
            # The atlas measures a sample of a large problem.
            return real if preset else real.assign(T2=real["all_rows"] / real["columns"])
    return pd.DataFrame()


def heading(summaries: Mapping[str, Sequence[str]]) -> str:
    return aligned(
        [f"{name}:" * (at == 0), line] for name in summaries for at, line in enumerate(summaries[name])
    )


def _cell(value: float, error: float = math.nan, real: pd.Series | None = None) -> str:
    if math.isnan(value):
        return "undefined"
    text = f"{value:.3f}" if value == 0 or 0.0005 <= abs(value) < 1e6 else f"{value:.0e}"
    text += "" if math.isnan(error) else f" ± {max(error, 0.001):.3f}"
    if real is None:
        return text
    below, up_to = (real < value * (1 - 1e-9)).sum(), (real <= value * (1 + 1e-9)).sum()
    percentile = 50 * (below + up_to) / real.count()  # a tie counts half
    return f"{text} {f'({percentile:.0f})':>5}"


@dataclass(frozen=True, repr=False)
class Measurements(Report):
    """`table` has `dataset`, perhaps `class`, and either a column a measure or the columns of `intervals`.

    real: the same measures of real problems, among which each value gets its percentile.
    errors: the standard errors of the values that are estimates. Intervals have their own column for them.
    """

    table: pd.DataFrame
    summaries: Mapping[str, Sequence[str]]
    family: str
    real: pd.DataFrame
    errors: pd.DataFrame = field(default_factory=pd.DataFrame)

    def sections(self) -> list[Section]:
        body = self._intervals() if "reason" in self.table else self._values()
        credit, picture = (
            f"These are {CREDITS[self.family]}.",
            Picture("profile", self.figure, "The measures."),
        )
        blocks = [
            Verbatim(heading(self.summaries)),
            *body,
            _ESTIMATES * ("standard_error" in self.table or not self.errors.empty),
            credit,
            picture,
        ]
        return [
            Section(
                "", *blocks, values={"measures": self.table.join(self.errors.add_suffix("_standard_error"))}
            )
        ]

    def exported(self, style: str) -> str:
        """CSV, LaTeX or JSON. The family and errors come last, as programs read the others by their place."""
        table = self.table.assign(family=self.family).join(self.errors.add_suffix("_standard_error"))
        table = table[sorted(table, key="standard_error".__eq__)]
        if style == "json":
            return json.dumps(plain(table), indent=2) + "\n"
        return csv_table(table) if style == "csv" else latex_table(table)

    def figure(self) -> "Figure":
        from datascape.plots.profile import error_bars, profile

        return (error_bars if "reason" in self.table else profile)(self.table, self.family)

    def _legend(self, names: Iterable[str]) -> pd.DataFrame:
        return pd.DataFrame([{"measure": name, **FAMILIES[self.family][name]._asdict()} for name in names])

    def _values(self) -> list[Table | str]:
        labels = self.table.filter(["dataset", "class"])
        values = self.table.drop(columns=labels.columns)
        errors = self.errors.reindex_like(values)
        cells = values.apply(
            lambda column: column.combine(
                errors[column.name], partial(_cell, real=self.real.get(column.name))
            )
        )
        legend, first = self._legend(values), {"measure": ("measure", "")}
        if len(values) <= _SIDE_BY_SIDE:
            columns = {f"value {at}": (": ".join(row), "s") for at, row in enumerate(labels.to_numpy())}
            legend[list(columns)] = cells.to_numpy().T
            tables = [Table(legend, first | columns | _LEGEND)]
        else:
            columns = {name: (name, "") for name in labels} | {name: (name, "s") for name in values}
            tables = [Table(labels.join(cells), columns), Table(legend, first | _LEGEND)]
        ranks = f"In brackets: the percentile among {len(self.real)} real problems, from low to high values."
        ranks += " Skewed classes alone lower N1, N3 and L2; `datascape profile` allows for that."
        return [*tables, ranks * any(name in self.real for name in values)]

    def _intervals(self) -> list[Table | str]:
        table = self.table
        ends = table["low"].map(_cell) + " to " + table["high"].map(_cell)
        values = table["value"].combine(table.get("standard_error", math.nan), _cell)
        rows = table.assign(value=values, ends=ends.where(table["reason"] == "", "none"))
        columns = {
            name: (name, "") for name in ("dataset", "class") if name in rows and rows[name].nunique() > 1
        }
        columns |= {"measure": ("measure", ""), "value": ("value", "s"), "ends": ("95% interval", "")}
        lacking = table[table["reason"] != ""].groupby("reason", sort=False)["measure"].unique()
        why = [f"No interval for {', '.join(names)}: {reason}." for reason, names in lacking.items()]
        scope = (
            "An interval is for the mean over samples of as many rows; more rows would move most measures."
        )
        legend = self._legend(rows["measure"])[list(_LEGEND)]
        return [Table(rows.join(legend), columns | _LEGEND), " ".join([scope, *why])]
