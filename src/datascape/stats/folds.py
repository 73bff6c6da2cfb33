"""From the scores of folds to one score for each data set and learner."""

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.evaluation.metrics import NOISE


def usual_protocols(protocols: pd.Series) -> list[str]:
    """A run scores the reserved test parts besides the protocol that its config asks for."""
    present = list(protocols.unique())
    return [name for name in present if name != "reserved"] or present


def mean_scores(scores: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Scores in a run's columns as dataset, learner, `metric` (the mean over folds) and error."""
    if metric not in scores:
        raise DatascapeError(f"no column {metric!r} for the metric; the columns are {listing(scores, 20)}")
    rows = scores[scores["protocol"].isin(usual_protocols(scores["protocol"]))]
    long = rows[["dataset", "learner"]].astype(str)
    long["repetition"] = rows.groupby(["repeat", "fold"]).ngroup()
    means = fold_means(long.assign(score=rows[metric].astype(float), reason=rows["error"]))
    return means[["dataset", "learner", "score", "reason"]].rename(
        columns={"score": metric, "reason": "error"}
    )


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
