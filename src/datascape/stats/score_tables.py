"""From a table of scores to one score for each data set and learner."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.evaluation.metrics import LOWER_IS_BETTER
from datascape.stats.folds import fold_means
from datascape.stats.score_layout import long_scores

MOST_LEARNERS = 100

_SOUNDS_LIKE_A_COST = re.compile(
    r"err|loss|cost|time|seconds|brier|rank|(\b|_)(r?mse|mae|mape)(\b|_)", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """`table` is data sets × learners with no gap; `left_out` has dataset, learner and reason."""

    table: pd.DataFrame
    left_out: pd.DataFrame
    metric: str | None
    protocol: str | None

    def lower_is_better(self) -> bool:
        """The direction to take when the user gives none."""
        if self.metric in LOWER_IS_BETTER:
            return True
        if _SOUNDS_LIKE_A_COST.search(self.metric or ""):
            warn(f"a higher {self.metric!r} is taken to be better; if lower is better, say so")
        return False


def tabulate_scores(
    scores: pd.DataFrame,
    metric: str | None = None,
    protocol: str | None = None,
    learners: Sequence[str] | None = None,
    dataset_column: str | None = None,
    learner_column: str | None = None,
) -> ScoreTable:
    long, metric, protocol = long_scores(scores, metric, protocol, dataset_column, learner_column)
    present = list(long["learner"].unique())
    _question_spellings(present)
    _question_spellings(long["dataset"].unique())
    if learners is not None:
        wanted = [
            str(name).strip() for name in (learners.split(",") if isinstance(learners, str) else learners)
        ]
        if unknown := [name for name in wanted if name not in present]:
            raise DatascapeError(f"no learner is named {unknown[0]!r}; there are {listing(present, 20)}")
        present = list(dict.fromkeys(wanted))
        long = long[long["learner"].isin(present)]
    if len(present) > MOST_LEARNERS:
        raise DatascapeError(
            f"{len(present)} learners ({listing(present, 3)}) are more than the limit of {MOST_LEARNERS}; "
            "if these are data sets, head the first column 'learner'"
        )

    means = fold_means(long)
    datasets = pd.Index(long["dataset"].unique(), name="dataset")
    table = means.pivot(index="dataset", columns="learner", values="score").reindex(datasets, columns=present)
    unscored = table.columns[table.isna().all()]
    table = table.drop(columns=unscored)
    left_out = _left_out(table, unscored, means)
    table = table.dropna()

    because = f" after leaving out {describe_left_out(left_out)}" if len(left_out) else ""
    if table.shape[1] < 2:
        found = f"only one learner ({table.columns[0]}) has" if table.shape[1] else "no learner has"
        raise DatascapeError(f"{found} scores{because}; a comparison needs at least two learners")
    if len(table) < 2:
        found = f"only one data set ({table.index[0]})" if len(table) else "no data set"
        raise DatascapeError(
            f"there is {found}{because}; the tests need at least two data sets, and the folds of one "
            "cannot stand in for them"
        )
    if len(left_out):
        warn(f"left out: {describe_left_out(left_out)}")
    counts = means[means["dataset"].isin(table.index) & means["learner"].isin(table.columns)]
    uneven = counts.groupby("dataset", sort=False)["rows"].nunique() > 1
    if uneven.any():
        warn(f"the learners' means are over different numbers of rows on {listing(uneven.index[uneven])}")
    shares, large = table.max() <= 1, table.median() > 10
    if shares.any() and large.any() and not _SOUNDS_LIKE_A_COST.search(metric or ""):
        percent, share = listing(table.columns[large]), listing(table.columns[shares])
        warn(f"the scores of {percent} look like percentages, and those of {share} like shares of 1")
    return ScoreTable(table, left_out, metric, protocol)


def _question_spellings(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        first = seen.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        if first != name:
            warn(f"{first!r} and {name!r} count as two names; if they are one, spell them alike")
            return


def _left_out(table: pd.DataFrame, unscored: pd.Index, means: pd.DataFrame) -> pd.DataFrame:
    """A row for each learner with no score at all (its dataset is null), and for each other gap."""
    failures = means.dropna(subset="reason")
    reasons = failures.set_index(["dataset", "learner"])["reason"].to_dict()
    first_reasons = failures.groupby("learner")["reason"].first()
    rows = [(None, learner, first_reasons.get(learner, "no score")) for learner in unscored]
    for row, column in np.argwhere(table.isna().to_numpy()):
        cell = (table.index[row], table.columns[column])
        rows.append((*cell, reasons.get(cell, "no score")))
    return pd.DataFrame(rows, columns=["dataset", "learner", "reason"], dtype=object)


def describe_left_out(left_out: pd.DataFrame, reasons: bool = True) -> str:
    """In one line, which learners and data sets are left out, and why."""

    def why(reason: str) -> str:
        return f" ({' '.join(str(reason).split())[:100]})" if reasons and reason != "no score" else ""

    whole = left_out["dataset"].isna()
    parts = [
        f"learner {row.learner}, which has no score{why(row.reason)}" for row in left_out[whole].itertuples()
    ]
    lacking: dict[str, list[str]] = {}
    first_reason: dict[str, str] = {}
    for row in left_out[~whole].itertuples():
        lacking.setdefault(row.dataset, []).append(row.learner)
        first_reason.setdefault(row.dataset, row.reason)
    alike: dict[tuple[str, str], list[str]] = {}
    for dataset, learners in lacking.items():
        alike.setdefault((listing(learners), why(first_reason[dataset])), []).append(dataset)
    for (names, reason), datasets in alike.items():
        kind = "data set" if len(datasets) == 1 else "data sets"
        parts.append(f"{kind} {listing(datasets)}, with no score for {names}{reason}")
    return "; ".join(parts[:8]) + (f"; and {len(parts) - 8} more such cases" if len(parts) > 8 else "")
