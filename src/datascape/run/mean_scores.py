"""A run's scores with the folds averaged. They lie apart from `Run`, which imports no statistics."""

import warnings
from collections.abc import Sequence
from functools import lru_cache

import pandas as pd

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape.evaluation.metrics import METRICS
from datascape.evaluation.scores import Scores
from datascape.learners.registry import THESIS_LEARNERS
from datascape.run.folder import Run


def run_metrics(run: Run) -> list[str]:
    return [name for name in METRICS if name in run.scores]


@lru_cache(maxsize=16)
def fold_means(run: Run, metric: str) -> pd.Series:
    """By data set and learner."""
    if metric not in run_metrics(run):
        raise DatascapeError(f"there are no scores by {metric!r}; choose from {', '.join(run_metrics(run))}")
    means = run.scores
    # The packaged run holds the means alone. Any other has said on which folds a metric is undefined.
    if "fold" in means:
        with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
            means = Scores(means).averaged(metric)
    return means.set_index(["dataset", "learner"])[metric].sort_index()


def score_table(run: Run, datasets: pd.Index, learners: Sequence[str] | None, metric: str) -> pd.DataFrame:
    """Data sets × learners, with NaN where there is no score. By default, all learners."""
    table = fold_means(run, metric).unstack()
    if unknown := [name for name in learners or () if name not in table]:
        raise DatascapeError(f"there are no scores of {unknown[0]!r}; choose from {', '.join(table)}")
    return table.reindex(index=datasets, columns=list(learners or table))


def learners_on(run: Run, *collections: str) -> list[str]:
    """Those with a score on any of these collections, the thesis's first."""
    scored = score_table(run, run.collection(*collections).index, None, "accuracy").dropna(axis=1, how="all")
    return [name for name in dict.fromkeys([*THESIS_LEARNERS, *scored]) if name in scored]
