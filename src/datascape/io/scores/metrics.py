"""Which metric of a table of scores is compared, and which way it points."""

import re
from itertools import product

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.io.scores import headers
from datascape.io.scores.cells import has_fractions, is_numeric, read_names
from datascape.io.scores.headers import plain

_DEFAULTS = ("accuracy", "score", "acc", "value", "percentcorrect", "result", "performance", "mean")
_QUALIFIED = ("{}", "test{}", "{}test", "meantest{}", "mean{}", "{}mean", "avg{}", "val{}", "valid{}")
_SAY = "; give --higher-is-better or --lower-is-better (in Python, lower_is_better=)"
_OF_ONE_FOLD = re.compile(r"(?i)(?P<fold>(fold|split|run|rep|seed|cv|trial)[\W_]*\d+)[\W_]*(?P<metric>.*)")
# Fewer words than `headers` knows, since "Tree (entropy)" and "Net, focal loss" are learners.
_PART = r"train|test|val"
_METRIC = rf"(({_PART})[\W_])?(acc(uracy)?|auc|f1|kappa|mcc|err(or)?|log_?loss|brier|r?mse|mae|time)|{_PART}"
_IN_HEADER = re.compile(rf"(?i).+?[\W_]+(?P<last>{_METRIC})\W*|(?P<first>{_METRIC})[\W_].+")


def choose_metric(present: list[str], wanted: str | None) -> str:
    if wanted in present:
        return str(wanted)
    if not present:
        raise DatascapeError("no column holds scores")
    if wanted is None:
        present = [name for name in present if not headers.is_aside(name)] or present
        if len(present) == 1:
            return present[0]
    for word, form, name in product(_DEFAULTS if wanted is None else [plain(wanted)], _QUALIFIED, present):
        if plain(name) == form.format(word):
            return name
    problem = "there are several metrics" if wanted is None else f"there is no metric {wanted!r}"
    raise DatascapeError(f"{problem}; pick one of {listing(present, 20)} with --metric")


def one_stacked_metric(table: pd.DataFrame, metric: str | None) -> tuple[pd.DataFrame, str | None]:
    """Where a column says which metric each row holds, the rows of one metric and its name."""
    for column in headers.headed(table, "metric measure"):
        if not is_numeric(table[column]):
            names = read_names(table, [column], "metric")
            name = choose_metric(list(names.unique()), metric)
            return table[names == name].drop(columns=column), name
    return table, None


def one_metric_of_headers(columns: list[str], metric: str | None) -> tuple[list[str], str | None]:
    """Where every header also names a metric, as RF_auc and RF_time do, the columns of one and its name."""
    found = [match["last"] or match["first"] for match in map(_IN_HEADER.fullmatch, columns) if match]
    if len(found) < len(columns) or (metric and len(set(found)) == 1):
        return columns, metric
    metric = choose_metric(list(dict.fromkeys(found)), metric)
    return [column for column, name in zip(columns, found, strict=True) if name == metric], metric


def columns_of_folds(table: pd.DataFrame) -> dict[str, dict[str, str]]:
    """By fold, the metric of each column such as fold3 or scikit-learn's split0_test_score."""
    folds: dict[str, dict[str, str]] = {}
    for match in filter(None, map(_OF_ONE_FOLD.fullmatch, table.columns)):
        folds.setdefault(match["fold"], {})[match.string] = match["metric"] or "score"
    return folds if len(folds) > 1 else {}


def folds_as_rows(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Such columns one below the other, without the means and spreads that were taken of them."""
    folds = columns_of_folds(table)
    keys = keys + headers.headed(table, headers.SETTINGS)
    spent = {name for own in folds.values() for pair in own.items() for name in pair}
    kept = [
        c for c in table if c in keys or not (c in spent or has_fractions(table[c]) or headers.is_aside(c))
    ]
    parts = [table[[*kept, *own]].rename(columns=own) for own in folds.values()]
    return (
        pd.concat(parts, keys=range(len(parts)), names=["fold number"]).reset_index(0).reset_index(drop=True)
    )


def direction(metric: str | None, scores: pd.DataFrame, file: str) -> tuple[bool, str]:
    """Whether lower is better when the user does not say, and on what grounds."""
    lower = headers.lower_is_better(metric or "")
    low, high = scores.min(axis=None), scores.max(axis=None)
    if metric and headers.is_loss(metric) and (low < 0 >= high if lower else 0 <= low < high):
        sign, better, other = ("negative", "higher", "lower") if lower else ("positive", "lower", "higher")
        warn(
            f"{metric!r} is {sign} throughout, so {better} is taken to be better; --{other}-is-better says no"
        )
        return not lower, "by the sign of the scores"
    if lower is not None:
        return lower, "by the metric's name"
    named = metric and all(
        plain(metric) != form.format(word) for word, form in product(_DEFAULTS, _QUALIFIED)
    )
    doubt = f"the metric {metric!r} is not known" if named else "nothing names the metric"
    if headers.is_loss(file):
        raise DatascapeError(f"{doubt}, and the name {file!r} suggests a loss{_SAY}")
    whole, values = 1 if high <= 1 else 100, scores.stack().dropna()
    if not (low >= 0 and high <= whole and (values > whole / 2).mean() > 0.5):
        raise DatascapeError(f"{doubt}, and the scores ({low:g} to {high:g}) are unlike accuracies{_SAY}")
    if named:
        warn(f"a higher {metric!r} is taken to be better; if lower is better, give --lower-is-better")
    return False, "as the scores look like accuracies"
