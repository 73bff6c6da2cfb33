"""From a table of scores to one score for each data set and learner."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.evaluation.scores import fold_means
from datascape.io.scores.headers import lower_is_better
from datascape.io.scores.layout import Choices, long_scores, name_list

MOST_LEARNERS = 100


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """`table` and `spreads` are data sets × learners; `left_out` has dataset, learner and reason."""

    table: pd.DataFrame
    spreads: pd.DataFrame
    left_out: pd.DataFrame
    metric: str | None
    protocol: str | None
    taken: dict[str, str]


def _chosen(long: pd.DataFrame, choices: Choices) -> tuple[pd.Index, pd.Index]:
    """The data sets and the learners to compare."""
    datasets, learners = (list(long[role].unique()) for role in ("dataset", "learner"))
    excluded = name_list(choices.exclude, datasets + learners)
    if unknown := [name for name in excluded if name not in datasets + learners]:
        raise DatascapeError(f"there is no data set or learner {unknown[0]!r} to exclude")
    wanted = learners if choices.learners is None else name_list(choices.learners, learners)
    if unknown := [name for name in wanted if name not in learners]:
        raise DatascapeError(f"no learner is named {unknown[0]!r}; there are {listing(learners, 20)}")
    datasets, wanted = (
        [n for n in dict.fromkeys(names) if n not in excluded] for names in (datasets, wanted)
    )
    if len(wanted) > MOST_LEARNERS:
        raise DatascapeError(
            f"{len(wanted)} learners ({listing(wanted, 3)}) are more than the limit of {MOST_LEARNERS}; "
            "if these are data sets, give the column of learners to --learner-column"
        )
    _question_spellings(wanted)
    _question_spellings(datasets)
    return pd.Index(datasets, name="dataset"), pd.Index(wanted, name="learner")


def _check_size(table: pd.DataFrame, left_out: pd.DataFrame) -> None:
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


def tabulate_scores(scores: pd.DataFrame, **options: Any) -> ScoreTable:
    """`options` are the fields of `Choices`."""
    choices = Choices(**options)
    found = long_scores(scores, choices)
    datasets, learners = _chosen(found.rows, choices)
    long = found.rows[found.rows["dataset"].isin(datasets)]
    for row in long[long["learner"].isin(learners)].dropna(subset="fault").head(1).itertuples():
        raise DatascapeError(f"learner {row.learner!r} on data set {row.dataset!r}: {row.fault}")

    # Whether a fold failed or is undefined shows only among all the learners.
    means = fold_means(long)
    cells = means.set_index(["dataset", "learner"])
    table, spreads, counts = (cells[name].unstack() for name in ("score", "sd", "rows"))
    table = table.reindex(datasets, columns=learners)
    unscored = table.columns[table.isna().all()]
    table = table.drop(columns=unscored)
    left_out = _left_out(table, unscored, means)
    table = table.dropna()
    _check_size(table, left_out)

    if len(left_out):
        warn(f"left out: {describe_left_out(left_out)}")
    counts = counts.reindex_like(table).astype(int)
    fewest, most = counts.min(axis=1), counts.max(axis=1)
    if len(uneven := table.index[fewest < most]):
        warn(f"the learners' means are over different numbers of rows on {listing(uneven)}")
    shares, large = table.max() <= 1, table.median() > 10
    if shares.any() and large.any() and not lower_is_better(found.metric or ""):
        percent, share = listing(table.columns[large]), listing(table.columns[shares])
        warn(f"the scores of {percent} look like percentages, and those of {share} like shares of 1")
    rows = " to ".join(map(str, sorted({fewest.min(), most.max()})))
    metric = (found.metric or "not named") + (f", the mean of {rows} rows" if most.max() > 1 else "")
    taken = {role: found.taken[role] for role in ("datasets", "learners")} | {"metric": metric}
    return ScoreTable(table, spreads.reindex_like(table), left_out, found.metric, found.protocol, taken)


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
