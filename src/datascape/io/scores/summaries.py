"""Finding the rows and columns that sum a table of scores up: means, ranks, wins."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from datascape._utils.messages import warn
from datascape.io.scores.headers import plain

_STATISTIC = (
    "mean|average|avg|median|total|overall|summary|sum|stde?v|std|sd|deviation|min|max|count|rank(ing)?"
    "|wins|ties|losses|best|worst|first|w[td]l|wlt|win(tie|draw|loss|rate)|pval(ue)?|friedman|wilcoxon"
)
_QUALIFIER = (
    "s|of|no|num|number|times|1st|place|win|tie|draw|loss|standard|dev|geo(metric)?|macro|sub|grand|final"
    "|all|over|across|data|set|score|value|result|performance|acc(uracy)?|auc|f1|error|test|imum"
)
_NAME = re.compile(rf"({_QUALIFIER})*({_STATISTIC})({_STATISTIC}|{_QUALIFIER})*")
_QUARTILES = ["25%", "50%", "75%"]
_MOST_ROWS = 8
# A row counts as the means of those above only if chance would give so close a match more seldom than this.
_BY_CHANCE = 1e-3


def _is_named(name: str) -> bool:
    return len(name) < 60 and bool(_NAME.fullmatch(plain(re.split(r"(?<=.)[(\[]| (vs|against)\b", name)[0])))


def _sums_up(row: pd.Series, body: pd.DataFrame) -> bool:
    """Whether the row's numbers, whatever its name, are the means of the body, its ranks, or counts of it."""
    row, (n, k) = row.dropna(), body.shape
    if len(row) < max(2, k - 1) or n < 3:
        return False
    own = body[row.index]
    rounding = 0.75 * next((10.0**-d for d in range(1, 9) if np.allclose(row, row.round(d), 0, 1e-12)), 1e-9)

    def matches(statistic: pd.Series) -> bool:
        return bool(((row - statistic[row.index]).abs() <= rounding).all())

    if matches(own.mean()) and (rounding / own.std().clip(lower=rounding)).prod() < _BY_CHANCE:
        return True
    if row.between(own.min(axis=None), own.max(axis=None)).all():
        return False
    off_scale = own.max(axis=None) <= 1 or row.max() < own.min(axis=None)
    if off_scale and (row % 1 == 0).all() and 1 < row.max() <= max(n, k):
        return True
    for ascending in (False, True):
        ranks = body.rank(axis=1, ascending=ascending)
        firsts = ranks.eq(ranks.min(axis=1), axis=0)
        if any(
            map(matches, (ranks.mean(), ranks.sum(), ranks.mean().rank(), firsts.sum(), ranks.eq(1).sum()))
        ):
            return True
    return False


def _last_rows(long: pd.DataFrame) -> list[str]:
    """The last data sets, if each of them sums up those before."""
    if long.duplicated(["dataset", "learner"]).any():
        return []
    table = long.pivot(index="dataset", columns="learner", values="score").reindex(long["dataset"].unique())
    tallies = long["fault"].str.match(r"'\d+\W+\d+(\W+\d+)?'", na=False).groupby(long["dataset"]).sum() > 1
    for start in range(max(2, len(table) - _MOST_ROWS), len(table)):
        rows = table.iloc[start:]
        if all(tallies[name] or _sums_up(row, table.iloc[:start]) for name, row in rows.iterrows()):
            return list(rows.index)
    return []


def without_summaries(long: pd.DataFrame, include: Collection[str], wide: bool) -> pd.DataFrame:
    def without(role: str, found: list[str]) -> pd.DataFrame:
        found = [name for name in found if name not in include]
        for name in found:
            warn(f"{name!r} looks like a summary and is left out; --include {name!r} keeps it")
        return long[~long[role].isin(found)]

    # Among the learners, and in a long table, "mean" or "best" may be a baseline.
    learners = list(long["learner"].unique())
    while wide and learners and _is_named(learners[-1]):
        long = without("learner", [learners.pop()])
    datasets = list(long["dataset"].unique())
    named = list(filter(_is_named, datasets))
    long = without("dataset", named + (_QUARTILES if named and set(_QUARTILES) <= set(datasets) else []))
    return without("dataset", _last_rows(long)) if wide and len(long) else long
