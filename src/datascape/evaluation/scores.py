"""The tidy table of fits, and the one way to average its folds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from datascape._utils.checks import name_list
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.evaluation.metrics import LOWER_IS_BETTER, NOISE
from datascape.io.scores.rows import usual_protocols

SCORE_KEYS = ["dataset", "learner", "protocol", "repeat", "fold"]
TIMING = ["seconds", "reused", "tuned", "given", "calibrated"]


@dataclass(frozen=True, eq=False)
class Scores:
    """What learners scored on data sets. Two of them add up. `as_scores` makes one of a table or a path.

    fits: a row a fit, with `SCORE_KEYS`, a column a metric, `error`, and perhaps `TIMING`.
    losses: the metrics for which lower is better.
    families: by data set, the name that it shares with those of which it is not independent.
    metric, control: what `compare` takes by default.
    majority: by metric and data set, the majority rule's mean score, where that is known.
    taken: of a user's table, what was taken as `datasets`, `learners`, `metric` and `direction`, in words.
    """

    fits: pd.DataFrame
    losses: frozenset[str] = LOWER_IS_BETTER
    families: Mapping[str, str] = field(default_factory=dict)
    metric: str = "accuracy"
    control: str | None = None
    taken: Mapping[str, str] = field(default_factory=dict)
    majority: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    @classmethod
    def from_means(cls, means: pd.DataFrame, metric: str, **fields: Any) -> "Scores":
        """Of a table of data sets × learners."""
        long = means.rename_axis("dataset").melt(var_name="learner", value_name=metric, ignore_index=False)
        return cls(
            long.reset_index().assign(protocol="", repeat=0, fold=0, error=None), metric=metric, **fields
        )

    def __add__(self, other: "Scores") -> "Scores":
        """The fits of both. Of a fit that both have, the first stands."""
        fits = pd.concat([self.fits, other.fits]).drop_duplicates(SCORE_KEYS, ignore_index=True)
        families = {**other.families, **self.families}
        majority = {
            metric: {**other.majority.get(metric, {}), **self.majority.get(metric, {})}
            for metric in {**other.majority, **self.majority}
        }
        return replace(
            self, fits=fits, losses=self.losses | other.losses, families=families, majority=majority
        )

    @property
    def scores(self) -> pd.DataFrame:
        """The fits without their timing: the same on every machine."""
        return self.fits.drop(columns=TIMING, errors="ignore")

    @property
    def times(self) -> pd.DataFrame:
        """The `seconds` of each fit, whether it was `reused`, and the parameters that were `tuned`."""
        return self.fits.filter(SCORE_KEYS + TIMING)

    @property
    def failures(self) -> pd.DataFrame:
        failed = self.fits.dropna(subset="error")
        return failed[["dataset", "learner", "repeat", "fold", "error"]].reset_index(drop=True)

    @property
    def name(self) -> str:
        """What `metric` is called. It is empty if a user's table does not say."""
        return self.taken.get("metric", self.metric)

    @property
    def protocol(self) -> str:
        """That of the means: in a run, the config's, unless only reserved test parts were scored."""
        return next(iter(usual_protocols(self.fits["protocol"])), "")

    def select(self, learners: Any = None, exclude: Any = None, protocol: str | None = None) -> "Scores":
        """The fits of these learners and this protocol, without the data sets and learners to `exclude`."""
        fits = self.fits
        for role, names in (("protocol", protocol), ("learner", learners)):
            present = list(fits[role].unique())
            wanted = present if names is None else name_list(names, present)
            if unknown := [name for name in wanted if name not in present]:
                raise DatascapeError(f"no {role} is named {unknown[0]!r}; there are {listing(present, 20)}")
            fits = fits[fits[role].isin(wanted)]
        present = [*self.fits["dataset"].unique(), *self.fits["learner"].unique()]
        excluded = name_list(exclude, present)
        if unknown := [name for name in excluded if name not in present]:
            raise DatascapeError(f"there is no data set or learner {unknown[0]!r} to exclude")
        return replace(self, fits=fits[~fits[["dataset", "learner"]].isin(excluded).any(axis=1)])

    def on_all(self, count: int) -> "Scores":
        """The fits of the learners that were run on as many data sets."""
        counts = self.fits.groupby("learner")["dataset"].transform("nunique")
        return replace(self, fits=self.fits[counts == count])

    def averaged(self, metric: str) -> pd.DataFrame:
        """A row per data set and learner: `metric`, the mean over the `folds`, its `sd`, and any `error`.

        A mean over only the folds that worked would flatter a learner, so one missing score spoils it.
        """
        if metric not in self.fits:
            raise DatascapeError(
                f"no column {metric!r} for the metric; the columns are {listing(self.scores, 20)}"
            )
        fits = self.fits[self.fits["protocol"].isin(usual_protocols(self.fits["protocol"]))]
        fits = fits[["dataset", "learner", "repeat", "fold", "error"]].assign(
            score=fits[metric].astype(float)
        )
        fits = _defined(fits.astype({"dataset": str, "learner": str}).reset_index(drop=True))
        cells = fits.assign(size=fits["score"].abs()).groupby(["dataset", "learner"], sort=False)
        means = cells["score"].agg(score="mean", sd="std", scored="count", folds="size")
        # Scores that cancel, as kappa's can, leave noise in place of zero.
        score = means["score"].mask(means["score"].abs() <= NOISE * cells["size"].mean(), 0.0)
        missing = means["folds"] - means["scored"]
        partly = "no score in " + missing.astype(str) + " of " + means["folds"].astype(str) + " folds"
        error = cells["error"].first().astype(object)
        error = error.where(error.notna(), partly.where(means["scored"] > 0, "no score"))
        columns = {metric: score.mask(missing > 0), "sd": means["sd"], "error": error.where(missing > 0)}
        return pd.DataFrame(columns | {"folds": means["folds"]}).reset_index()

    def means(self, metric: str) -> pd.DataFrame:
        """Data sets × learners, each in order of appearance, with NaN where a fit failed."""
        return wide(self.averaged(metric), metric)

    def filled(self, metric: str, averaged: pd.DataFrame | None = None) -> pd.DataFrame:
        """`means` in which a failure takes the worst score that any learner or the majority rule has there.

        NaN remains where a learner was not run, and where none has a score. `averaged` saves averaging again.
        """
        averaged = self.averaged(metric) if averaged is None else averaged
        worst = "max" if metric in self.losses else "min"
        others = averaged.groupby("dataset")[metric].transform(worst)
        majority = averaged["dataset"].map(dict(self.majority.get(metric, {}))).astype(float)
        floor = pd.concat([others, majority], axis=1).agg(worst, axis=1).where(others.notna())
        return wide(averaged.assign(**{metric: averaged[metric].fillna(floor)}), metric)

    def spreads(self, metric: str) -> pd.DataFrame:
        """The standard deviations over the folds that go with `means`."""
        table = self.averaged(metric)
        return wide(table.assign(sd=table["sd"].where(table[metric].notna())), "sd")

    def by_family(self, metric: str) -> "Scores":
        """Each family as one data set, with the mean of its members. A failure on one is a failure on all."""
        means = self.means(metric).loc[self.filled(metric).dropna().index]
        family = means.index.map(lambda name: self.families.get(name, name))
        means = means.groupby(family, sort=False).mean().mask(means.isna().groupby(family).any())
        fits = Scores.from_means(means, metric).fits.assign(protocol=self.protocol)
        return replace(self, fits=fits, families={}, metric=metric, majority={})


def in_order(fits: pd.DataFrame, datasets: Iterable[str], learners: Iterable[str]) -> pd.DataFrame:
    """By data set and then by learner, as one call would have fitted them. Other names go last."""
    names = {"dataset": datasets, "learner": learners}
    places = {role: {name: at for at, name in enumerate(some)} for role, some in names.items()}
    return fits.sort_values(
        list(places), key=lambda column: column.map(places[column.name]), kind="stable", ignore_index=True
    )


def wide(averaged: pd.DataFrame, column: str) -> pd.DataFrame:
    """A column of `Scores.averaged` as data sets × learners."""
    table = averaged.pivot(index="dataset", columns="learner", values=column)
    return table.loc[averaged["dataset"].unique(), averaged["learner"].unique()]


def _defined(fits: pd.DataFrame) -> pd.DataFrame:
    """Without the folds on which the metric is undefined for all, such as AUC with one class."""
    fold = fits.groupby(["dataset", "repeat", "fold"]).ngroup()
    informative = fits["score"].notna() | fits["error"].notna()
    learners = pd.Series(pd.factorize(fits["learner"])[0], fits.index)
    everyone = learners.groupby(fold).transform("nunique") == learners.groupby(fits["dataset"]).transform(
        "nunique"
    )
    undefined = everyone & ~informative.groupby(fold).transform("any")
    skipped = undefined & ~undefined.groupby(fits["dataset"]).transform("all")
    if skipped.any():
        datasets = listing(fits.loc[skipped, "dataset"].unique())
        warn(f"folds on which no learner has a score are left out of the means of {datasets}")
    return fits[~skipped]
