"""The contest, the pool of classifiers and the favoured sets."""

from collections.abc import Callable

import pandas as pd
from matplotlib.figure import Figure

from datascape.plots import favoured
from datascape.plots.contest import submission_maps
from datascape.reports.latex import latex_text
from datascape.thesis.scatters import unpacked
from datascape.thesis.typesetting import GAP, floats, header_line


def _name(text: str, letters: int) -> str:
    """A name cut to what its column has room for."""
    if pd.isna(text):
        return GAP
    return latex_text(text) if len(text) <= letters else latex_text(text[: letters - 1]) + r"\dots"


def _result(row: pd.Series) -> str:
    if row["scored"] == row["sets"]:
        return f"{row['accuracy']:.3f}"
    return f"({row['scored']}/{row['sets']})" + (r"$^\mathrm{t}$" if row["timed_out"] > 0 else "")


def _entrants(table: pd.DataFrame) -> str:
    collections = list(table["collection"].unique())
    rows: list[list[str]] = []
    for ours, part in table.groupby(table["role"] == "learner"):
        rows += [[]] if rows else []
        for (name, role), results in part.groupby(["learner", "role"], sort=False):
            method = "" if ours else _name(results["method"].iloc[0], 32)
            cells = [_result(result) for _, result in results.iterrows()]
            rows.append([_name(name, 20), "Run's learner" if ours else role.capitalize(), method, *cells])
    caption = "The entrants and their mean accuracy on the reserved parts, above the run's own learners."
    if (table["role"] == "stand-in").any():
        caption += (
            " The stand-ins are ours: they are not the programs of the 2010 contest, "
            "and say nothing of how those did."
        )
    if (table["scored"] < table["sets"]).any():
        caption += r" ($m/n$): only $m$ of $n$ problems were answered, so there is no mean; t: time ran out."
    header = [header_line("Name", "Role", "Method", *collections)]
    return floats("table-7-2", caption, "lll" + "r" * len(collections), header, rows)


def _points(share: float, sign: str = "") -> str:
    return GAP if pd.isna(share) else f"{100 * share:{sign}.2f}".replace("-", "$-$")


def _favoured(table: pd.DataFrame) -> str:
    header = [r"Learner & Set & Rows & Accuracy (\%) & Lead & Fresh lead & Verdict \\"]
    rows = [
        [
            _name(row.learner, 14),
            _name(row.id, 30),
            GAP if pd.isna(row.rows) else f"{row.rows:.0f}",
            _points(row.accuracy),
            _points(row.lead, "+"),
            _points(row.fresh_lead, "+"),
            row.status,
        ]
        for row in table.itertuples()
    ]
    caption = (
        "The set of S1 that favours each learner of the pool most. Its lead is in points of accuracy over "
        "the best other learner, and is confirmed if it stays above zero on fresh folds. A learner that "
        "leads nowhere is given the set on which it is least behind."
    )
    return floats("table-7-3", caption, r"llrrrr@{\hspace{6pt}}l", header, rows)


TABLES: dict[str, Callable[[pd.DataFrame], str]] = {"table-7-2": _entrants, "table-7-3": _favoured}

PLOTS: dict[str, Callable[[pd.DataFrame], Figure]] = {
    "fig-7-6": submission_maps,
    "fig-7-7": favoured.likeness_tree,
    "fig-7-8": favoured.complexity_grid,
    "fig-7-9": lambda table: favoured.set_scatters(unpacked(table)),
    "fig-7-10": favoured.favoured_map,
}
