"""The tables of a benchmark's report."""

from dataclasses import replace
from typing import Any

import pandas as pd

from datascape.evaluation.metrics import NOISE
from datascape.evaluation.scores import Scores
from datascape.learners.registry import LearnerSpec
from datascape.reports.blocks import Paragraph, Table
from datascape.toolkit.comparison import Comparison


def standings(summary: pd.DataFrame, metric: str, key: str | None = None) -> Table:
    """Every number in a row is that learner's own."""
    columns = {
        "learner": ("Learner", ""),
        "rank": ("Mean rank", ".2f"),
        "mean": (f"Mean {metric}", ".4f"),
        "above_bayes": ("Above Bayes", ".4f"),
        "sd": ("SD over folds", ".4f"),
        "seconds": ("Seconds", ",.1f"),
    } | ({"failed": ("Failed fits", "d")} if summary["failed"].any() else {})
    caption = Paragraph(
        f"The learners by {metric}.",
        "Above Bayes is the mean error less the least possible, on the recipes." * ("above_bayes" in summary),
        "Seconds are of all fits and predictions, each on one core.",
    )
    return Table(summary, columns, key, caption.text)


def verdicts(comparison: Comparison) -> Table:
    table = comparison.verdicts()
    return replace(
        table, caption=f"{comparison.control} against each rival by {comparison.metric}. {table.caption}"
    )


def scores(fits: Scores, metric: str, learners: list[str]) -> Table:
    means, spreads = fits.means(metric)[learners], fits.spreads(metric)[learners]
    best = means.min(axis=1) if metric in fits.losses else means.max(axis=1)
    spread = spreads.map(lambda sd: f" ±\N{NO-BREAK SPACE}{sd:.3f}" if sd >= 0 else "")
    # The columns go by position, since a learner may have any name.
    places = [str(at) for at in range(len(learners))]
    cells = (means.map("{:.3f}".format) + spread).where(means.notna(), "failed").set_axis(places, axis=1)
    rows, columns = (means.sub(best, axis=0).abs() < NOISE).to_numpy().nonzero()
    return Table(
        cells,
        {"dataset": ("Data set", "")} | {at: (name, "s") for at, name in zip(places, learners, strict=True)},
        caption=f"Mean {metric} ± its standard deviation over the folds, with the best in bold.",
        bold=set(zip(rows.tolist(), map(str, columns), strict=True)),
    )


def variants(table: pd.DataFrame, headlines: pd.Series, metric: str) -> Table:
    columns = {
        "dataset": ("Data set", ""),
        "headline": ("As reported", ".3f"),
        "score": ("Changed", ".3f"),
        "change": ("Change", ""),
    }
    caption = (
        f"What the {metric} of {headlines.name} rests on. Shuffling lets it train on rows that depend on the "
        "test rows; a column is left out where it alone predicts the class very well."
    )
    return Table(table.assign(headline=table["dataset"].map(headlines)), columns, "variants", caption)


def search_spaces(learners: list[LearnerSpec]) -> Table | None:
    def values(space: Any) -> str:
        if not hasattr(space, "dist"):
            return ", ".join(
                repr(float(f"{each:.3g}") if isinstance(each, float) else each) for each in space
            )
        arguments = [*map(str, space.args), *(f"{key}={value}" for key, value in space.kwds.items())]
        return f"{space.dist.name}({', '.join(arguments)})"

    columns = {"learner": ("Learner", ""), "parameter": ("Parameter", ""), "values": ("Values", "")}
    rows = [
        (spec.name * (not at), key, values(space))
        for spec in learners
        if spec.tune > 1
        for at, (key, space) in enumerate(spec.space.items())
    ]
    return (
        Table(pd.DataFrame(rows, columns=list(columns)), columns, caption="The search spaces.")
        if rows
        else None
    )


def datasets(table: pd.DataFrame) -> Table:
    columns = {
        "dataset": ("Data set", ""),
        "all_rows": ("Rows", ",d"),
        "rows": ("Used", ",d"),
        "attributes": ("Attributes", ",d"),
        "nominal": ("Nominal", ",d"),
        "classes": ("Classes", "d"),
        "minority": ("Smallest class", ".1%"),
        "N1": ("N1", ".3f"),
        "N3": ("N3", ".3f"),
        "bayes_error": ("Bayes error", ".3f"),
    }
    if table["rows"].equals(table["all_rows"]):
        del columns["rows"]
    caption = (
        "The data sets. N1 is the share of rows on the class boundary, and N3 the leave-one-out error of "
        "the nearest neighbour."
    )
    return Table(table, columns, "datasets", caption)
