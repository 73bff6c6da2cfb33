"""Recognising a table of scores, long or wide, and bringing it to one shape."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from datascape._utils.checks import name_list
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, listing, warn
from datascape.io.frames import as_pandas
from datascape.io.scores import headers
from datascape.io.scores.cells import has_fractions, is_numeric, read_names, read_scores
from datascape.io.scores.headers import headed
from datascape.io.scores.metrics import (
    choose_metric,
    columns_of_folds,
    folds_as_rows,
    one_metric_of_headers,
    one_stacked_metric,
)
from datascape.io.scores.rows import (
    fold_columns,
    held_out_rows,
    named_column,
    one_protocol,
    rows_where,
    settle_repeats,
    shared_folds,
)
from datascape.io.scores.summaries import without_summaries

Names = str | Sequence[str] | None
_RUN_COLUMNS = {"dataset", "learner", "protocol", "repeat", "fold"}
_ONE_DATASET = (
    "no column names the data sets, so these look like the {} of one data set; the tests need at least two "
    "data sets. If a column does name them, give it to --dataset-column"
)


@dataclass(frozen=True)
class Choices:
    """What the user says of a table, as `compare` describes it."""

    metric: str | None = None
    protocol: str | None = None
    learners: Names = None
    dataset_column: Names = None
    learner_column: Names = None
    fold_column: Names = None
    where: Mapping[str, object] | None = None
    include: Names = None
    exclude: Names = None


@dataclass(eq=False)
class LongScores:
    """`rows` has dataset, learner, repetition, score, fault and reason; `taken` says where names stood."""

    rows: pd.DataFrame
    metric: str | None
    protocol: str | None = None
    taken: dict[str, str] = field(default_factory=dict)


def _tidied(scores: pd.DataFrame) -> pd.DataFrame:
    """The table with text headers and without blank rows, and its index as columns if that holds names."""
    if isinstance(scores.columns, pd.MultiIndex):
        raise DatascapeError("the scores have more than one row of headers; pick one metric first")
    table = scores.rename(columns=lambda header: str(header).strip())
    if any(name is not None for name in table.index.names) or not pd.api.types.is_integer_dtype(table.index):
        levels = [str(name or "Unnamed: " + str(level)) for level, name in enumerate(table.index.names)]
        if not set(levels) & set(table.columns):
            table = table.rename_axis(levels).reset_index()
    if table.columns.has_duplicates:
        raise DatascapeError(f"two columns are named {table.columns[table.columns.duplicated()][0]!r}")
    if list(table.columns[:1]) == ["x1"] and "x2" not in table:
        table = table.rename(columns={"x1": "Unnamed: 0"})  # the file readers' name for a blank corner
    table = table.dropna(how="all").reset_index(drop=True)
    if table.empty:
        raise DatascapeError("the table holds no scores")
    for column in table.columns[table.dtypes == np.dtype(object)]:
        table[column] = table[column].map(lambda cell: cell if pd.api.types.is_scalar(cell) else str(cell))
    if headed(table.columns[:1], headers.LEARNERS) and table.iloc[:, 0].isna().all():
        raise DatascapeError(f"column {table.columns[0]!r} is empty, but should name the learners")
    empty = [c for c in headed(table, f"{headers.ROWS} {headers.DATASETS}") if table[c].isna().all()]
    if named := headed(empty, headers.DATASETS):
        warn(f"column {named[0]!r} is empty, so it names no data set")
    return table.drop(columns=empty)


def _without_features(table: pd.DataFrame) -> pd.DataFrame:
    """The metadata of instance space analysis marks its learners with algo_, and has features beside them."""
    learners = {c: c[len("algo_") :] for c in table if c.lower().startswith("algo_") and is_numeric(table[c])}
    if len(learners) < 2 or not headed(table, "instance"):
        return table
    return table[[*headed(table, "instance")[:1], *learners]].rename(columns=learners)


def _without_fractions(table: pd.DataFrame, kinds: str) -> list[str]:
    """The columns headed so, but for those that plainly hold a learner's scores."""
    return [column for column in headed(table, kinds) if not has_fractions(table[column])]


def _row_names(column: pd.Series) -> bool:
    if _without_fractions(column.to_frame(), headers.ROWS):
        return True
    counts = len(column) > 2 and list(column) in (list(range(len(column))), list(range(1, len(column) + 1)))
    if counts:
        warn(f"column {column.name!r} only counts the rows; --include {column.name!r} makes it a learner")
    return counts


def _key_columns(
    table: pd.DataFrame, free: pd.DataFrame, dataset: list[str], learner: list[str], metric: str | None
) -> tuple[list[str], list[str]]:
    """The columns that name data sets and learners. A wide table lacks one of them, or both."""
    text = [column for column in free if not is_numeric(free[column])]
    # Beside a column of names, a numeric "instances" is a size.
    sizes = [column for column in headed(free, headers.SIZES) if text and column not in text]
    dataset = dataset or _without_fractions(free.drop(columns=sizes), headers.DATASETS)[:1]
    text = [c for c in text if c not in (*dataset, *headed(text, "metric measure error"))]
    # A learner may itself be called "model": then the column holds scores and not names.
    learner = learner or (headed(text, headers.LEARNERS) or headed(text, "param"))[:1]
    text = [c for c in text if c not in (*learner, *headed(text, headers.SETTINGS))]
    names = {*dataset, *headed(free, headers.ROWS)}
    numeric = [column for column in free if column not in names and is_numeric(free[column])]
    metrics = metric in numeric or any(headers.lower_is_better(c) is not None for c in numeric)
    may_be_long = metrics or sum(has_fractions(free[c]) for c in numeric) < 2 or len(numeric) < 2
    if not dataset and not learner:
        dataset = text[:1] or [column for column in free.columns[:1] if _row_names(free[column])]
    elif not dataset and may_be_long:
        dataset = text[:1]
    if dataset and not learner and may_be_long:
        crossed = (
            c for c in text if free[c].groupby(table[dataset[0]], observed=True).nunique().median() > 1
        )
        if column := next(crossed, None):
            learner = [column]
            warn(
                f"taking column {dataset[0]!r} for the data sets and column {column!r} for the learners; "
                "--dataset-column and --learner-column name others"
            )
    return dataset, learner


def _unmerged(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """A spreadsheet's merged cells name only the first row of a block."""
    filled = table[keys].ffill()
    if filled.equals(table[keys]) or filled.duplicated().any():
        return table
    warn("a blank name is taken to repeat the one above it, as in merged cells")
    return table.assign(**filled)


def _repetition(table: pd.DataFrame, columns: list[str]) -> pd.Series | int:
    return table.groupby(columns, dropna=False, sort=False, observed=True).ngroup() if columns else 0


def _long(
    table: pd.DataFrame, dataset: list[str], learner: list[str], folds: list[str], metric: str | None
) -> LongScores:
    if metric not in table and columns_of_folds(table):
        table = folds_as_rows(table, [*dataset, *learner, *folds])
        folds = [*folds, "fold number"]
    table, stacked = one_stacked_metric(table, metric)
    table = _unmerged(table, [dataset[0], learner[0], *folds])
    names = pd.DataFrame({"dataset": read_names(table, dataset, "data set")})
    names["learner"] = read_names(table, learner, "learner")
    table = table.drop(columns=[*dataset, *learner])
    free = table.drop(columns=[*folds, *headed(table, headers.ROWS)])
    numeric = [c for c in free if c == metric or (is_numeric(free[c]) and free[c].notna().any())]
    column = choose_metric(numeric, None if stacked else metric)
    names = settle_repeats(table.drop(columns=column), names, folds)
    rows = names.join(read_scores(table[column]))
    rows["reason"] = next((table[c] for c in headed(table, "error") if not is_numeric(table[c])), None)
    rows["repetition"] = _repetition(table, shared_folds(table, names, folds))
    taken = {"datasets": f"column {listed(dataset)}", "learners": f"column {listed(learner)}"}
    return LongScores(rows, stacked or column, taken=taken)


def _score_columns(table: pd.DataFrame, include: list[str]) -> list[str]:
    """Of a wide table's other columns, those that hold scores."""
    ids = set(_without_fractions(table, headers.ROWS)) - set(include)
    columns = [column for column in table if column not in ids]
    if words := [column for column in columns if column not in include and not is_numeric(table[column])]:
        warn(f"left out, as they hold text and not scores: the columns {listing(words)}")
    largest = {c: read_scores(table[c])["score"].max() for c in columns if c not in words}
    whole = [column for column in largest if not has_fractions(table[column])]
    usual = max((largest[column] for column in largest if column not in whole), default=np.inf)
    sizes = [column for column in whole if headed([column], headers.SIZES) or largest[column] > 100 >= usual]
    if asides := [c for c in largest if c not in include and (c in sizes or headers.SPREAD.search(c))]:
        warn(
            f"left out, as they look like sizes or spreads and not scores: the columns {listing(asides)}; "
            "--include keeps one"
        )
    if len(asides) == len(largest):
        raise DatascapeError("no column holds scores")
    return [column for column in largest if column not in asides]


def _role_of_rows(key: str, role: str, rows: pd.Series, columns: list[str]) -> str:
    """The corner may head the columns, or say nothing. The names of well-known learners then tell."""
    down, across = (np.mean([*map(headers.sounds_like_a_learner, n)]) for n in (rows.unique(), columns))
    taken = f"the rows ({listing(rows.unique(), 3)}) are taken for"
    if role == "dataset" and down > 0.5 and across < 0.25:
        warn(f"{taken} learners; if they are data sets, give --dataset-column {key!r}")
        return "learner"
    if role == "learner":
        doubt = bool(across > 0.5 and down < 0.25)
    else:
        doubt = not across and len(columns) > rows.nunique() and not headed([key], headers.DATASETS)
    if doubt:
        warn(f"{taken} data sets; if they are learners, give --learner-column {key!r}")
        return "dataset"
    return role


def _wide(
    table: pd.DataFrame, dataset: list[str], learner: list[str], folds: list[str], choices: Choices
) -> LongScores:
    """A wide table as a long one. Its rows are learners if something says so, and else data sets."""
    key, down = (learner, "learner") if learner else (dataset, "dataset")
    of_folds = [header for header in table if re.match(r"(?i)(fold|split)[\W_]*\d|mean_test_", header)]
    if not dataset and (of_folds or (folds and not key)):
        raise DatascapeError(_ONE_DATASET.format("folds"))
    table, stacked = one_stacked_metric(table, choices.metric)
    numbered = pd.Series([f"row {row + 1}" for row in range(len(table))], table.index)
    rows = read_names(table, key, "learner" if learner else "data set") if key else numbered
    table = table.drop(columns=key)
    rows = settle_repeats(table, rows.to_frame(down), folds)[down]
    include = name_list(choices.include, list(table)) + name_list(choices.learners)
    columns = _score_columns(table.drop(columns=folds), include)
    columns, metric = one_metric_of_headers(columns, stacked or choices.metric)
    if metric is None and key and headers.is_loss(key[0]):
        metric = key[0]
    if key and not (choices.dataset_column or choices.learner_column):
        down = _role_of_rows(key[0], down, rows, columns)
    metrics = [c for c in columns if headers.lower_is_better(c) is not None or headed([c], "score value")]
    if metric is None and len(metrics) >= len(columns) / 2:
        if down == "learner":
            raise DatascapeError(_ONE_DATASET.format("folds" if folds else "scores"))
        warn(f"{listing(metrics, 3)} are taken for learners; if they are metrics, give --learner-column")
    if len(columns) > 1 and table[columns].iloc[0].notna().all() and not is_numeric(table[columns].iloc[0]):
        raise DatascapeError(
            "the scores have two rows of headers; pick one, and the scores, as --lines 2,4- does"
        )
    across = "dataset" if down == "learner" else "learner"
    shared = {down: rows, "repetition": _repetition(table, folds), "reason": None}
    parts = [read_scores(table[column]).assign(**shared, **{across: column}) for column in columns]
    taken = {f"{down}s": f"column {listed(key)}" if key else "the rows", f"{across}s": "the headers"}
    return LongScores(pd.concat(parts, ignore_index=True), metric, taken=taken)


def long_scores(scores: pd.DataFrame, choices: Choices) -> LongScores:
    table = _tidied(as_pandas(scores))
    from_a_run = set(table) >= _RUN_COLUMNS
    dataset, learner, folds = (
        [named_column(table, name, role) for name in name_list(names, list(table))]
        for names, role in (
            (choices.dataset_column, "data sets"),
            (choices.learner_column, "learners"),
            (choices.fold_column, "folds"),
        )
    )
    named = [*dataset, *learner, *folds]
    table = rows_where(table, choices.where or {})
    table, protocol = one_protocol(table, choices.protocol)
    if len(set(named) & set(table)) < len(named):
        raise DatascapeError(f"a column can play only one part, but one of {listed(named)} is given two")
    if not from_a_run:
        table = held_out_rows(table if named else _without_features(table), named)
    include = [name for name in name_list(choices.include, list(table)) if name in table]
    free = table.drop(columns=[*named, *include])
    numbering = fold_columns(free)
    dataset, learner = _key_columns(table, free.drop(columns=numbering), dataset, learner, choices.metric)
    is_long = bool(dataset and learner)
    if is_long:
        found = _long(table, dataset, learner, folds + numbering, choices.metric)
    else:
        found = _wide(table, dataset, learner, folds + numbering, choices)
    if not from_a_run:
        present = [*found.rows["dataset"].unique(), *found.rows["learner"].unique()]
        include = name_list(choices.include, present) + name_list(choices.learners, present)
        found.rows = without_summaries(found.rows, include, wide=not is_long)
    found.protocol = protocol
    return found
