"""The leaderboard of a benchmark or of the atlas."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from sklearn.metrics import get_scorer_names

from datascape.evaluation.metrics import METRICS
from datascape.evaluation.scores import Scores, wide
from datascape.learners.registry import TUNED
from datascape.reports.blocks import Picture, Table
from datascape.stats.ratings import RESAMPLES, ratings
from datascape.stats.significance import ranks, restore_ties

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ANCHOR = "RF"


def leaderboard(scores: Scores, metric: str, seed: int = 0) -> pd.DataFrame:
    """By learner, the best first: `ratings`, the `mean` score, and the median `seconds` of a fit.

    It takes the data sets that all were run on. A failure ranks last there.
    """
    averaged, sign = scores.averaged(metric), -1 if metric in scores.losses else 1
    means = scores.filled(metric, averaged).dropna()
    failed = wide(averaged, metric).reindex_like(means).isna()
    gains = restore_ties(sign * means.to_numpy())
    ranked = pd.DataFrame(ranks(np.where(failed, -np.inf, gains)), means.index, means.columns)
    errors = pd.DataFrame((sign > 0 and not metric.startswith("neg_")) - gains, means.index, means.columns)
    if metric not in (*METRICS, *get_scorer_names()):  # its best possible value is unknown
        errors *= np.nan
    families = means.index.map(lambda name: scores.families.get(name, name)).to_numpy()
    table = ratings(ranked, errors, families, seed)
    if ANCHOR in table.index:
        table[["elo", "elo_low", "elo_high"]] += 1000 - table.at[ANCHOR, "elo"]
    seconds = scores.fits.groupby(["learner", "dataset"])["seconds"].mean().groupby("learner").median()
    return table.assign(mean=means.groupby(families).mean().mean(), seconds=seconds)


def leaderboard_table(table: pd.DataFrame, metric: str) -> Table:
    columns, shown = {"learner": ("Learner", "")}, table.dropna(axis=1, how="all")
    for name, heading, spec in (
        ("elo", "Elo", ".0f"),
        ("rank", "Mean rank", ".1f"),
        ("improvability", "Improvability", ".1%"),
    ):
        columns[name] = (heading, spec)
        if f"{name}_low" in shown:
            low, high = (shown[f"{name}_{end}"].map(f"{{:{spec}}}".format) for end in ("low", "high"))
            shown = shown.assign(**{f"{name}_interval": low.str.rstrip("%") + "–" + high})
            columns[f"{name}_interval"] = ("95%", "s")
    columns |= {"mean": ("Mean", ".4f"), "seconds": ("Seconds", ".3g")}
    caption = (
        f"All learners by {metric}; a family counts once. "
        + "A lead of 400 Elo stands for winning on ten problems to one. " * ("elo" in shown)
        + "Improvability is the share of a learner's error that the best on a problem avoids. "
        * ("improvability" in shown)
        + f"The intervals are from {RESAMPLES:,} resamples of the families. " * ("rank_low" in shown)
        + "Seconds are the median for one fold on one core, with any tuning."
    )
    return Table(shown, columns, caption=caption)


def leaderboard_picture(table: pd.DataFrame, metric: str, own: str | None = None) -> Picture | None:
    def draw() -> "Figure":
        from datascape.plots.leaderboard import leaderboard_panels

        return leaderboard_panels(table, own)

    caption = (
        f"The leaderboard by {metric}. (a) Elo, with intervals from resampling families. (b) Improvability "
        "against the time of a fit, with the markers of (a)."
    ) + " A line joins a learner to its tuned form, which is filled." * bool(
        table.index.str.endswith(TUNED).any()
    )
    drawable = table[["elo", "improvability", "seconds"]].notna().any().all()
    return Picture("leaderboard", draw, caption) if drawable else None
