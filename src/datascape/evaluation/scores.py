"""The tidy table of fits, and the one way to average its folds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.evaluation.metrics import LOWER_IS_BETTER, NOISE

SCORE_KEYS = ["dataset", "learner", "protocol", "repeat", "fold"]
TIMING = ["seconds", "reused", "tuned"]


@dataclass(frozen=True, eq=False)
class Scores:
    """What learners scored on data sets. Two of them add up.

    fits: a row a fit, with `SCORE_KEYS`, a column a metric, `error`, and perhaps `TIMING`.
    losses: the metrics for which lower is better.
    families: by data set, the name that it shares with those of which it is not independent.
    """

    fits: pd.DataFrame
    losses: frozenset[str] = LOWER_IS_BETTER
    families: Mapping[str, str] = field(default_factory=dict)

    def __add__(self, other: "Scores") -> "Scores":
        """The fits of both. Of a fit that both have, the first stands."""
        fits = pd.concat([self.fits, other.fits]).drop_duplicates(SCORE_KEYS, ignore_index=True)
        return Scores(fits, self.losses | other.losses, {**other.families, **self.families})

    @property
    def scores(self) -> pd.DataFrame:
        """The fits without their timing: the same on every machine."""
        return self.fits.drop(columns=TIMING, errors="ignore")

    @property
    def times(self) -> pd.DataFrame:
        """The `seconds` of each fit, whether it was `reused`, and the parameters that were `tuned`."""
        return self.fits[SCORE_KEYS + TIMING]

    @property
    def failures(self) -> pd.DataFrame:
        failed = self.fits.dropna(subset="error")
        return failed[["dataset", "learner", "repeat", "fold", "error"]].reset_index(drop=True)

    def averaged(self, metric: str) -> pd.DataFrame:
        """A row per data set and learner: `metric`, the mean over the folds, its `sd`, and any `error`."""
        if metric not in self.fits:
            raise DatascapeError(
                f"no column {metric!r} for the metric; the columns are {listing(self.scores, 20)}"
            )
        rows = self.fits[self.fits["protocol"].isin(usual_protocols(self.fits["protocol"]))]
        long = rows[["dataset", "learner"]].astype(str)
        long["repetition"] = rows.groupby(["repeat", "fold"]).ngroup()
        means = fold_means(long.assign(score=rows[metric].astype(float), reason=rows["error"]))
        means = means[["dataset", "learner", "score", "sd", "reason"]]
        return means.rename(columns={"score": metric, "reason": "error"})

    def means(self, metric: str) -> pd.DataFrame:
        """Data sets × learners, each in order of appearance, with NaN where a fit failed."""
        return _wide(self.averaged(metric), metric)

    def spreads(self, metric: str) -> pd.DataFrame:
        """The standard deviations over the folds that go with `means`."""
        table = self.averaged(metric)
        return _wide(table.assign(sd=table["sd"].where(table[metric].notna())), "sd")


def _wide(table: pd.DataFrame, column: str) -> pd.DataFrame:
    wide = table.pivot(index="dataset", columns="learner", values=column)
    return wide.loc[table["dataset"].unique(), table["learner"].unique()]


def usual_protocols(protocols: pd.Series) -> list[str]:
    """A run scores the reserved test parts besides the protocol that its config asks for."""
    present = list(protocols.unique())
    return [name for name in present if name != "reserved"] or present


def fold_means(long: pd.DataFrame) -> pd.DataFrame:
    """A row per data set and learner: `score` and `sd` over its folds, or NaN and the `reason`.

    A mean over only the folds that worked would flatter a learner, so one gap spoils it. The
    exception is a fold on which the metric is undefined for all, such as AUC with one class.
    """
    fold = [long["dataset"], long["repetition"]]
    informative = long["score"].notna() | long["reason"].notna()
    learners = pd.Series(pd.factorize(long["learner"])[0], long.index)
    everyone = learners.groupby(fold).transform("nunique") == learners.groupby(fold[0]).transform("nunique")
    undefined = everyone & ~informative.groupby(fold).transform("any")
    skipped = undefined & ~undefined.groupby(long["dataset"]).transform("all")
    if skipped.any():
        datasets = listing(long.loc[skipped, "dataset"].unique())
        warn(f"folds on which no learner has a score are left out of the means of {datasets}")
    long = long[~skipped]

    cells = long.assign(size=long["score"].abs()).groupby(["dataset", "learner"], sort=False)
    means = cells.agg(
        score=("score", "mean"),
        sd=("score", "std"),
        size=("size", "mean"),
        scored=("score", "count"),
        rows=("score", "size"),
        reason=("reason", "first"),
    ).reset_index()
    # Scores that cancel, as kappa's can, leave noise in place of zero.
    score = means["score"].mask(means["score"].abs() <= NOISE * means["size"], 0.0)
    failed = means["scored"] < means["rows"]
    partly = (
        "no score in " + (means["rows"] - means["scored"]).astype(str) + " of " + means["rows"].astype(str)
    )
    gap = (partly + " folds").where(means["scored"] > 0, "no score")
    reason = means["reason"].astype(object).where(means["reason"].notna(), gap)
    return means[["dataset", "learner", "rows", "sd"]].assign(
        score=score.mask(failed), reason=reason.where(failed)
    )
