"""Recognising a table of scores, long or wide, and bringing it to one shape."""

import re
from collections.abc import Collection, Iterable
from itertools import product

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.stats._score_cells import has_fractions, is_numeric, read_names, read_scores
from datascape.stats.folds import usual_protocols

# Headers as `_word` spells them, the likeliest first.
_DATASET_HEADERS = ("dataset", "datasets", "data", "problem", "task", "benchmark", "instance", "file", "set")
_LEARNER_HEADERS = ("learner", "classifier", "algorithm", "model", "method", "estimator", "algo", "clf")
_ROW_HEADERS = ("", "id", "name", "index", "no")
_REPETITION_HEADERS = (
    "fold",
    "repeat",
    "repetition",
    "rep",
    "run",
    "seed",
    "split",
    "trial",
    "iteration",
    "resample",
)
_DEFAULT_METRICS = ("accuracy", "score", "acc", "value")
_METRIC_HEADERS = (*_DEFAULT_METRICS, "auc", "f1", "kappa", "precision", "recall", "logloss", "error")
_SIZE = re.compile(
    r"(n|no|num|numberof)?(rows|inst(ances)?|samples|examples|size|features|att(r|rs|ributes)?|cl(asses)?)|n"
)
_SPREAD = re.compile(r".[\W_](std|sd|stdev|stderr)\W*$", re.IGNORECASE)
_SUMMARY = re.compile(r"(mean|average|avg|median|total|overall|std|sd)(rank|score|accuracy)?s?|ranks?")


def _word(header: object) -> str:
    word = re.sub(r"[\W_]+", "", str(header).lower())
    return "" if re.fullmatch(r"unnamed\d+", word) else re.sub(r"(?<=...)(name|id)$", "", word)


def _find(table: pd.DataFrame, words: Iterable[str]) -> str | None:
    return next((column for word, column in product(words, table.columns) if _word(column) == word), None)


def _headed(table: pd.DataFrame, words: Collection[str]) -> list[str]:
    """The columns with one of these headers, but for those that plainly hold a learner's scores."""
    return [column for column in table if _word(column) in words and not has_fractions(table[column])]


def _named(table: pd.DataFrame, name: str, role: str) -> str:
    matches = [column for column in table.columns if column.lower() == str(name).strip().lower()]
    if not matches:
        raise DatascapeError(
            f"no column {name!r} for the {role}; the columns are {listing(table.columns, 20)}"
        )
    return name if name in matches else matches[0]


def _tidied(scores: pd.DataFrame) -> pd.DataFrame:
    """The table with text headers and without blank rows, and its index as columns if that holds names."""
    if not isinstance(scores, pd.DataFrame):
        raise DatascapeError(f"scores must be a pandas DataFrame, not {type(scores).__name__}")
    if isinstance(scores.columns, pd.MultiIndex):
        raise DatascapeError("the scores have more than one row of headers; pick one metric first")
    table = scores.rename(columns=lambda header: str(header).strip())
    if any(name is not None for name in table.index.names) or not pd.api.types.is_integer_dtype(table.index):
        levels = [str(name or "Unnamed: " + str(level)) for level, name in enumerate(table.index.names)]
        if not set(levels) & set(table.columns):
            table = table.rename_axis(levels).reset_index()
    if table.columns.has_duplicates:
        raise DatascapeError(f"two columns are named {table.columns[table.columns.duplicated()][0]!r}")
    table = table.dropna(how="all").reset_index(drop=True)
    if table.empty:
        raise DatascapeError("the table holds no scores")
    return table[[column for column in table if _word(column) or table[column].notna().any()]]


def _one_protocol(table: pd.DataFrame, protocol: str | None) -> tuple[pd.DataFrame, str | None]:
    column = _find(table, ["protocol"])
    if column is None:
        if protocol is not None:
            raise DatascapeError(f"there is no column 'protocol' in which to look for {protocol!r}")
        return table, None
    names = read_names(table[column], "protocol")
    present = list(names.unique())
    if protocol is None:
        usual = usual_protocols(names)
        if len(usual) > 1:
            raise DatascapeError(f"the scores come from several protocols; pick one of {listing(present)}")
        protocol = usual[0]
    if protocol not in present:
        raise DatascapeError(f"no score has the protocol {protocol!r}; there are {listing(present)}")
    return table[names == protocol].drop(columns=column), protocol


def _one_stacked_metric(table: pd.DataFrame, metric: str | None) -> tuple[pd.DataFrame, str | None]:
    """Where a column says which metric each row holds, the rows of one metric and its name."""
    column = _find(table, ["metric", "measure"])
    if column is None or is_numeric(table[column]):
        return table, None
    names = read_names(table[column], "metric")
    name = _choose_metric(list(names.unique()), metric)
    return table[names == name].drop(columns=column), name


def _one_metric(
    table: pd.DataFrame, keys: Collection[str], metric: str | None
) -> tuple[pd.DataFrame, str, str]:
    """The rows of one metric, the column that holds its scores, and its name."""
    table, name = _one_stacked_metric(table, metric)
    if name is not None or metric is None:
        numeric = [
            c for c in table if c not in keys and _word(c) not in _ROW_HEADERS and is_numeric(table[c])
        ]
        column = _choose_metric([c for c in numeric if table[c].notna().any()], None)
    else:
        column = _named(table, metric, "metric")
    return table, column, name or column


def _choose_metric(present: list[str], wanted: str | None) -> str:
    if not present:
        raise DatascapeError("no column holds scores")
    if wanted is None and len(present) == 1:
        return present[0]
    for word, name in product(_DEFAULT_METRICS if wanted is None else [_word(wanted)], present):
        if _word(name) == word:
            return name
    problem = "there are several metrics" if wanted is None else f"there is no metric {wanted!r}"
    raise DatascapeError(f"{problem}; pick one of {listing(present, 20)}")


def _key_columns(
    table: pd.DataFrame, dataset: str | None, learner: str | None
) -> tuple[str | None, str | None]:
    """The columns that name data sets and learners. A wide table lacks one of them, or both."""
    dataset = None if dataset is None else _named(table, dataset, "data sets")
    learner = None if learner is None else _named(table, learner, "learners")
    free = table.drop(columns=[column for column in (dataset, learner) if column])
    dataset = dataset or _find(free[_headed(free, _DATASET_HEADERS)], _DATASET_HEADERS)
    text = [column for column in free if column != dataset and not is_numeric(free[column])]
    # A learner may itself be called "model": then the column holds scores and not names.
    learner = learner or _find(free[text], _LEARNER_HEADERS)
    text = [c for c in text if c != learner and _word(c) not in (*_REPETITION_HEADERS, "metric", "measure")]
    if dataset is None:
        unnamed = [
            column for column in free.columns[:1] if learner is None and _holds_row_names(free[column])
        ]
        dataset = next(iter(text + unnamed), None)
    if dataset is not None and learner is None:
        learner = next((c for c in text if c != dataset and _crossed(table[dataset], table[c])), None)
        if learner is not None:
            warn(f"taking column {dataset!r} for the data sets and column {learner!r} for the learners")
    return dataset, learner


def _holds_row_names(column: pd.Series) -> bool:
    if _word(column.name) in _ROW_HEADERS and not has_fractions(column):
        return True
    counts = len(column) > 2 and list(column) in (list(range(len(column))), list(range(1, len(column) + 1)))
    if counts:
        warn(f"column {column.name!r} only counts the rows, so it is not taken for a learner")
    return counts


def _crossed(first: pd.Series, second: pd.Series) -> bool:
    return bool(second.groupby(first).nunique().median() > 1)


def _without_summaries(long: pd.DataFrame) -> pd.DataFrame:
    """Spreadsheets often end in a row or a column of means. In the middle, "mean" may be a baseline."""
    for role, kind in (("dataset", "data set"), ("learner", "learner")):
        names = list(long[role].unique())
        while names and _SUMMARY.fullmatch(_word(names[-1])):
            warn(f"{names[-1]!r} looks like a summary and is left out; rename it if it is a {kind}")
            long = long[long[role] != names.pop()]
    return long


def long_scores(
    scores: pd.DataFrame,
    metric: str | None,
    protocol: str | None,
    dataset_column: str | None,
    learner_column: str | None,
) -> tuple[pd.DataFrame, str | None, str | None]:
    """A table of dataset, learner, repetition, score and reason, and the metric and protocol it is for."""
    table, protocol = _one_protocol(_tidied(scores), protocol)
    dataset, learner = _key_columns(table, dataset_column, learner_column)
    repetitions = [c for c in _headed(table, _REPETITION_HEADERS) if c not in (dataset, learner)]
    keys = [column for column in (dataset, learner, *repetitions) if column]
    if dataset is None and repetitions:
        raise DatascapeError(
            "no column names the data sets, so these look like the folds of one data set; "
            "the tests need at least two data sets"
        )
    if dataset is not None and learner is not None:
        table, column, metric = _one_metric(table, keys, metric)
        long = pd.DataFrame(
            {
                "dataset": read_names(table[dataset], "data set"),
                "learner": read_names(table[learner], "learner"),
            }
        )
        long["score"] = read_scores(table[column], long["dataset"] + ", " + long["learner"])
        failure = _find(table, ["error"])
        long["reason"] = table[failure] if failure and not is_numeric(table[failure]) else None
        long["repetition"] = _repetition(table, repetitions)
        return long, metric, protocol

    table, stacked = _one_stacked_metric(table, metric)
    metric = stacked or metric
    return _without_summaries(_melted(table, dataset, learner, repetitions)), metric, protocol


def _repetition(table: pd.DataFrame, columns: list[str]) -> pd.Series | int:
    return table.groupby(columns, dropna=False, sort=False).ngroup() if columns else 0


def _melted(
    table: pd.DataFrame, dataset: str | None, learner: str | None, repetitions: list[str]
) -> pd.DataFrame:
    """A wide table as a long one. Its rows are learners if a column says so, and else data sets."""
    key = learner or dataset
    numbered = pd.Series([f"row {row + 1}" for row in range(len(table))], index=table.index)
    rows = read_names(table[key], "learner" if learner else "data set") if key else numbered
    columns = [c for c in table if c not in (key, *repetitions, *_headed(table, _ROW_HEADERS))]
    if words := [column for column in columns if not is_numeric(table[column])]:
        warn(f"left out, as they hold text and not scores: the columns {listing(words)}")
    asides = [
        c for c in columns if _SPREAD.search(c) or (_SIZE.fullmatch(_word(c)) and not has_fractions(table[c]))
    ]
    if asides:
        warn(f"left out, as they look like sizes or spreads and not scores: the columns {listing(asides)}")
    columns = [column for column in columns if column not in (*words, *asides)]
    if not columns:
        raise DatascapeError("no column holds scores")
    if learner and any(_word(column) in _METRIC_HEADERS for column in columns):
        raise DatascapeError(
            "no column names the data sets, so these look like the scores of one data set; "
            "the tests need at least two data sets"
        )
    across, down = ("dataset", "learner") if learner else ("learner", "dataset")
    repetition = _repetition(table, repetitions)
    parts = [
        pd.DataFrame({down: rows, across: c, "score": read_scores(table[c], rows), "repetition": repetition})
        for c in columns
    ]
    return pd.concat(parts, ignore_index=True).assign(reason=None)
