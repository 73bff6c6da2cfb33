"""New rows in the form of the data set that a learner was trained on."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed
from datascape.io import _roles
from datascape.io._values import blank_out, spelling_key
from datascape.io.columns import as_nominal
from datascape.io.dataset import Dataset
from datascape.io.numbers import NUMBER, read_numbers
from datascape.io.raw_table import HOLDS_DATES, RawTable


def conform(table: RawTable, like: Dataset, na: Sequence[str] = ()) -> pd.DataFrame:
    if na:
        blank_out(table, list(na))
    positions = _positions(table, like)
    codes = {finding.columns[0]: finding.values for finding in like.findings if finding.kind == "missing"}
    dates = like.formats.get("dates", {})
    table.numbers, table.doubts = table.numbers.copy(), {}
    for position, (name, dtype) in zip(positions, like.X.dtypes.items(), strict=True):
        if isinstance(dtype, pd.CategoricalDtype):
            table.nominal[position] = _among(as_nominal(table, position), dtype.categories)
            table.faults.pop(position, None)
            table.spare.pop(position, None)
        elif name in dates or table.spare.get(position) == HOLDS_DATES:
            table.spare[position] = HOLDS_DATES
            table.date_formats.setdefault(position, dates.get(name, ""))
        else:
            if position in table.nominal:
                _as_numbers(table, position)
            table.numbers[np.isin(table.numbers[:, position], codes.get(name, ())), position] = np.nan
    return _roles.attributes(table, positions).set_axis(like.X.columns, axis=1)


def extra_columns(table: RawTable, like: Dataset, names: Sequence[Any]) -> dict[Any, pd.Categorical]:
    """The class, spelled as `like` spells it, and these other columns, as far as the table has them."""
    given = list(map(str, table.names))
    if table.header is None:
        given = [str(name) for name in like.given or like.X.columns]
        if table.from_file and len(table.names) == len(given) + 1:
            given.insert(like.formats.get("label", len(given)), str(like.y.name))
    wanted = [name for name in (like.y.name, *names) if str(name) in given and name not in like.X]
    if len(given) != len(table.names):
        return {}
    known = {like.y.name: like.y.cat.categories}
    columns = {name: as_nominal(table, given.index(str(name))) for name in wanted}
    return {name: _among(each, known[name]) if name in known else each for name, each in columns.items()}


def _positions(table: RawTable, like: Dataset) -> list[int]:
    places = {str(name): position for position, name in enumerate(table.names)}
    wanted = [str(name) for name in like.X.columns]
    if table.header is None:
        given = [str(name) for name in like.given] or wanted
        labelled = given.copy()
        labelled.insert(like.formats.get("label", len(given)), "")
        for names in (given, wanted, labelled if table.from_file else []):
            if len(names) == len(places) and set(wanted) <= set(names):
                return pd.Index(names).get_indexer(wanted).tolist()
        raise DatascapeError(
            f"the rows have {len(places)} columns, but {len(like.given or wanted)} are needed"
        )
    if absent := [name for name in wanted if name not in places]:
        raise DatascapeError(f"the rows lack the columns {listed(absent)}")
    return [places[name] for name in wanted]


def _among(column: pd.Categorical, known: pd.Index) -> pd.Categorical:
    """The values as `known` spells them. Those that it lacks come after its own."""

    def loosely(value: object) -> object:
        key = spelling_key(value)
        return float(key) if re.fullmatch(NUMBER, key) else key

    exact, alike = ({key(value): value for value in known} for key in (str, loosely))
    values = [exact.get(str(value), alike.get(loosely(value), value)) for value in column.categories]
    unseen = list(dict.fromkeys(value for value in values if value not in known))
    categories = known.append(pd.Index(unseen)) if unseen else known
    return pd.Categorical.from_codes(np.append(categories.get_indexer(values), -1)[column.codes], categories)


def _as_numbers(table: RawTable, position: int) -> None:
    """In a few rows, a column may hold nothing but "none" or "-"."""
    column = table.nominal.pop(position)
    numbers, missing = read_numbers(map(str, column.categories))
    if (words := np.append(np.isnan(numbers) & ~missing, False)[column.codes]).any():
        row = int(words.argmax())
        raise DatascapeError(f"{table.cell(row, position, column[row])} is not a number")
    table.numbers[:, position] = np.append(numbers, np.nan)[column.codes]
