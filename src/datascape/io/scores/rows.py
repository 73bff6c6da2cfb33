"""Which rows of a table of scores are compared, and which of them may be averaged."""

import re
from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, listing, warn
from datascape.io.scores import headers
from datascape.io.scores.cells import as_names, has_fractions, is_numeric, read_names

# The parts of a data set, from the one that says most about a learner.
_PARTS = ("test(ing)?|holdout", "val|valid|validation|dev|eval|cv|oof", "train(ing)?")


def named_column(table: pd.DataFrame, name: str, role: str) -> str:
    """The column of this name, or else of this number from 1, after which the readers name a blank one."""
    wanted = str(name).strip()
    matches = [column for column in table.columns if column.lower() == wanted.lower()]
    matches += [
        column for number, column in enumerate(table.columns, 1) if wanted in (str(number), f"x{number}")
    ]
    if not matches:
        raise DatascapeError(f"no column {name!r} for the {role}; the columns are {listing(table, 20)}")
    return wanted if wanted in matches else matches[0]


def rows_where(table: pd.DataFrame, conditions: Mapping[str, object]) -> pd.DataFrame:
    for name, value in conditions.items():
        column = named_column(table, name, f"value {value!r}")
        names = as_names(table[column])
        rows = (names == str(value).strip()) | (table[column] == pd.to_numeric(str(value), errors="coerce"))
        if not rows.any():
            raise DatascapeError(f"no score has the {column} {value!r}; there are {listing(names.unique())}")
        table = table[rows].drop(columns=column)
    return table


def usual_protocols(protocols: pd.Series) -> list[str]:
    """A run scores the reserved test parts besides the protocol that its config asks for."""
    present = list(protocols.unique())
    return [name for name in present if name != "reserved"] or present


def one_protocol(table: pd.DataFrame, protocol: str | None) -> tuple[pd.DataFrame, str | None]:
    column = next(iter(headers.headed(table, "protocol")), "protocol")
    if protocol is None and column in table:
        present = read_names(table, [column], "protocol")
        protocol, *others = usual_protocols(present)
        if others:
            raise DatascapeError(
                "the scores come from several protocols; "
                f"pick one of {listing(present.unique())} with --protocol"
            )
    return (table, None) if protocol is None else (rows_where(table, {column: protocol}), protocol)


def held_out_rows(table: pd.DataFrame, taken: Collection[str]) -> pd.DataFrame:
    """Where a column tells scores in training from scores in testing, the latter."""
    for column in table.columns.difference(list(taken), sort=False):
        values = table[column].dropna().unique()[: len(_PARTS) + 1]
        parts = [
            value
            for part in _PARTS
            for value in values
            if re.fullmatch(f"({part})(set|data)?", headers.plain(value))
        ]
        if len(parts) == len(values) > 1:
            warn(
                f"only the rows whose {column!r} is {parts[0]!r} are compared; "
                f"--where {column}={parts[-1]} picks others"
            )
            table = rows_where(table, {column: parts[0]})
    return table


def fold_columns(table: pd.DataFrame) -> list[str]:
    """The columns that number folds, repeats or seeds, as 3 or Fold03.Rep1 does."""

    def numbers_them(column: pd.Series) -> bool:
        stems = {re.sub(r"[\d-]+", "", name) for name in as_names(column.dropna()).unique()}
        return len(stems) < 2 and not has_fractions(column)

    return [column for column in headers.headed(table, headers.FOLDS) if numbers_them(table[column])]


def shared_folds(table: pd.DataFrame, names: pd.DataFrame, folds: Sequence[str]) -> list[str]:
    """Of those columns, the ones whose values the learners share: not a seed that each fit has to itself."""
    if "learner" not in names or "dataset" not in names:
        return [column for column in folds if not table[column].is_unique]
    sharing = {c: names["learner"].groupby([names["dataset"], table[c]], observed=True) for c in folds}
    return [column for column in folds if sharing[column].nunique().median() > 1]


def _is_designed(values: pd.Series, names: pd.DataFrame) -> bool:
    """Whether the same values recur on other data sets, as a setting's do and an outcome's do not."""
    cells = values.groupby([names[key] for key in names]).agg(lambda cell: tuple(sorted(set(cell))))
    cells = cells[cells.map(len) > 1].reset_index(name="values")
    return (cells.groupby("values")[names.columns[0]].transform("nunique") > 1).mean() > 0.8


def _is_measured(column: pd.Series) -> bool:
    header = str(column.name)
    named = headers.lower_is_better(header) is not None or re.search("(?i)score", header)
    return bool(named or headers.SPREAD.search(header)) and is_numeric(column)


def settle_repeats(table: pd.DataFrame, names: pd.DataFrame, folds: Sequence[str]) -> pd.DataFrame:
    """`names`, the data set or learner or both of each row, such that rows named alike may be averaged.

    `table` has the other columns. Where one holds a learner's settings, they join its name.
    """
    shared = shared_folds(table, names, folds)
    keys = pd.concat([names, table[shared]], axis=1, ignore_index=True)
    repeated = keys.duplicated(keep=False)
    if not repeated.any():
        return names
    groups = keys.groupby(list(keys), dropna=False, observed=True).ngroup()
    spare = [*folds, *headers.headed(table, f"error {headers.ROWS}")]
    others = {column: as_names(table[column]) for column in table if column not in spare}
    varying = [column for column, values in others.items() if values.groupby(groups).nunique().max() > 1]
    # Of `params` and `param_C`, the one with more values says all.
    for column in sorted(headers.headed(varying, headers.SETTINGS), key=lambda c: -others[c].nunique()):
        if "learner" in names and _is_designed(others[column], names):
            several = others[column].groupby(names["learner"]).transform("nunique") > 1
            parts = names[["learner"]].join(table[column].where(several).rename("setting"))
            names = names.assign(learner=read_names(parts, ["learner", "setting"], "learner"))
            return settle_repeats(table.drop(columns=column), names, folds)
    measured = [column for column in varying if _is_measured(table[column])]
    for column in varying:
        # "cost" may be a setting too, but then it tells all the repeated rows apart.
        if column in measured and keys.assign(value=others[column]).duplicated().any():
            continue
        if _is_designed(others[column], names) or headers.headed([column], headers.SETTINGS):
            values = others[column].unique()
            raise DatascapeError(
                f"rows of one data set and learner differ in {column!r} ({listed(values, 3)}); "
                f"pick some with --where {column}=VALUE, average them with --fold-column {column}, "
                f"or add it to --learner-column or --dataset-column after a comma"
            )
    # In a wide table, the numbers that vary are the scores.
    varying = [c for c in varying if c not in measured and (names.shape[1] > 1 or not is_numeric(table[c]))]
    if len(shared) == len(folds) and (varying or repeated.mean() < 0.5):
        which = listing(names.loc[repeated].drop_duplicates().agg(", ".join, axis=1).map("({})".format), 3)
        differ = f", though they differ in {listed(varying)}" if varying else ""
        warn(
            f"the repeated rows of {which} are averaged{differ}; --fold-column or --where says what they are"
        )
    return names
