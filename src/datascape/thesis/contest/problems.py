"""The contest's problems under their public names. All of it follows from a run's sets and its seed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.streams import stream
from datascape.evaluation.protocols import Protocol
from datascape.generation.sampling.collections import RESERVED_COLLECTIONS
from datascape.io.dataset import Dataset
from datascape.io.raw_table import assemble
from datascape.learners.table import unit_range
from datascape.run.folder import Run

COLLECTIONS = ("S1", *RESERVED_COLLECTIONS)


@dataclass(frozen=True)
class Contest:
    """`collections` is the run's table of that name, and `time_limit` the seconds allowed for S3."""

    run: Run
    collections: pd.DataFrame
    seed: int
    time_limit: float

    def ids(self, collection: str) -> dict[str, str]:
        """The id behind each public name, such as S2-001."""
        members = sorted(self.collections.loc[self.collections["collection"] == collection, "id"])
        order = stream(self.seed, "contest names", collection).permutation(len(members))
        digits = max(3, len(str(len(members))))
        return {f"{collection}-{number:0{digits}}": members[at] for number, at in enumerate(order, start=1)}

    def _deal(self, set_id: str) -> tuple[Dataset, np.ndarray, np.ndarray]:
        """The set in disguise, and its training and test rows in their published order."""
        dataset, random = self.run.dataset(set_id), stream(self.seed, "contest rows", set_id)
        train, test = next(Protocol("reserved", by_name=True).splits(dataset, self.seed))[2:]
        X = _masked(dataset.X, stream(self.seed, "contest attributes", set_id))
        disguised = Dataset(X, pd.Series(_renamed(dataset.y, random, ""), name="class"))
        return disguised, random.permutation(train), random.permutation(test)

    def whole(self, set_id: str, name: str) -> Dataset:
        """A set of S1, as published."""
        dataset = self._deal(set_id)[0]
        return dataset.take(stream(self.seed, "contest S1", set_id).permutation(len(dataset)), name)

    def parts(self, set_id: str, name: str) -> tuple[Dataset, Dataset]:
        """The labelled and the reserved part of a set, as published but for the classes of the second."""
        dataset, train, test = self._deal(set_id)
        return dataset.take(train, f"{name}-train"), dataset.take(test, f"{name}-test")


def _renamed(column: pd.Series, random: np.random.Generator, prefix: str) -> pd.Categorical:
    """The categories that occur, numbered at random.

    They count from 1, so that the header "0" that pandas gives an unnamed column is never a class.
    """
    values = column.array.remove_unused_categories()
    count = max(len(values.categories), 1)
    codes = np.append(random.permutation(count), -1)[values.codes]
    return pd.Categorical.from_codes(codes, [f"{prefix}{number + 1}" for number in range(count)])


def _masked(X: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """The attributes in random order, as x1, x2, …, each with a random origin and unit. Gaps stay."""
    numbers, nominal = np.zeros(X.shape), {}
    for position, original in enumerate(random.permutation(X.shape[1])):
        column = X.iloc[:, original]
        if isinstance(column.dtype, pd.CategoricalDtype):
            nominal[position] = _renamed(column, random, "v")
        else:
            numbers[:, position] = column
    low, span = unit_range(numbers.T)
    origin, length = random.uniform(-10, 10, X.shape[1]), random.uniform(1, 10, X.shape[1])
    names = [f"x{number + 1}" for number in range(X.shape[1])]
    return assemble(names, origin + length * (numbers - low.T) / span.T, nominal)


def parse_collections(names: str | Iterable[str] | None, known: Sequence[str]) -> list[str]:
    """The collections named, as in "S2,S3" or ["S2"], in their usual order. None means all of `known`."""
    if names is None:
        return list(known)
    words = " ".join([names] if isinstance(names, str) else map(str, names)).replace(",", " ").split()
    for word in words or [""]:
        if word.upper() not in known:
            raise DatascapeError(f"{word!r} is not among the collections {', '.join(known)}")
    return [name for name in known if name in map(str.upper, words)]


def open_contest(folder: str | Path) -> Contest:
    """The contest of a run's folder, whether or not its files were ever written."""
    run = Run(folder)
    if "seed" not in run.config:
        raise DatascapeError(f"{run.folder / 'provenance.json'} is missing or lacks the run's seed")
    time_limit = run.config.get("contest", {}).get("time_limit", 3600)
    return Contest(run, run.table("collections.csv"), run.config["seed"], float(time_limit))
