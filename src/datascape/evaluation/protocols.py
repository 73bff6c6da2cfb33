"""The one splitter: outer splits, inner splits and capped samples of a data set's rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.streams import shuffled_by_class, stream
from datascape.io.dataset import Dataset

# The settings that each protocol reads, with their defaults.
_DEFAULTS: dict[str, dict[str, Any]] = {
    "kfold": {"folds": 10},
    "repeated_kfold": {"folds": 10, "repeats": 10},
    "holdout": {"test_share": 1 / 3},
    "leave_one_out": {},
    "reserved": {},
}
_FEWEST_OF_A_CLASS = 2


class Split(NamedTuple):
    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Protocol:
    """How a data set's rows are divided into training and test rows, stratified by class.

    name: "kfold", "repeated_kfold", "holdout", "leave_one_out", or "reserved" for the contest's third.
    splitter: a scikit-learn splitter, or pairs of training and test rows, to use instead.
    by_name: whether a data set's name seeds its splits and fits, as in the thesis's runs.
    """

    name: str = "kfold"
    folds: int = 10
    repeats: int = 1
    test_share: float = 1 / 3
    splitter: Any = field(default=None, hash=False)
    by_name: bool = False

    def __post_init__(self) -> None:
        if self.name not in tuple(_DEFAULTS):
            raise DatascapeError(f"protocol: unknown name {self.name!r}; choose from {', '.join(_DEFAULTS)}")
        require_count("protocol: folds", self.folds, least=2)
        require_count("protocol: repeats", self.repeats)
        if not isinstance(self.test_share, Real) or not 0 < self.test_share < 1:
            raise DatascapeError(f"protocol: test_share must lie between 0 and 1, not {self.test_share!r}")

    @classmethod
    def from_config(cls, settings: Mapping[str, Any], by_name: bool = False) -> "Protocol":
        """A protocol from its `name` and settings.

        Another protocol's settings are checked but unused, so that one config can override another's name.
        """
        if not isinstance(settings, Mapping):
            raise DatascapeError(f"protocol: expected a mapping with a name, not {settings!r}")
        for key in settings:
            if key not in ("name", "folds", "repeats", "test_share"):
                raise DatascapeError(
                    f"protocol: unknown setting {key!r}; choose from folds, repeats, test_share"
                )
        name = cls(**settings).name
        chosen = {key: settings.get(key, default) for key, default in _DEFAULTS[name].items()}
        return cls(name, **chosen, by_name=by_name)

    @property
    def pooled(self) -> bool:
        """Whether the predictions of all splits are scored together."""
        return self.name == "leave_one_out"

    def stream_name(self, dataset: Dataset) -> str:
        """What the data set adds to the names of random streams. Renaming a file must change no result."""
        return dataset.name if self.by_name else ""

    def splits(self, dataset: Dataset, seed: int = 0) -> Iterator[Split]:
        """They follow the rows' classes and groups and the seed, so dropping a column keeps them."""
        if len(dataset) < 2:
            raise DatascapeError(
                f"{dataset.name}: at least two rows are needed, one to train on and one to test"
            )
        if self.splitter is not None:
            from sklearn.model_selection import check_cv  # here, as it takes two seconds

            pairs = check_cv(self.splitter).split(dataset.X, dataset.y.to_numpy(), dataset.groups)
            yield from (Split(0, fold, train, test) for fold, (train, test) in enumerate(pairs))
            return
        for repeat in range(self.repeats):
            fold_of = self._fold_of(dataset, seed, repeat)
            for fold in range(fold_of.max() + 1):
                yield Split(repeat, fold, np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold))

    def inner(self, dataset: Dataset, rows: np.ndarray, seed: int, folds: int = 3) -> list[Split]:
        """Splits of the training `rows` alone, for choices that must not see the test rows."""
        splits = Protocol(folds=folds).splits(dataset.take(rows), seed)
        return [split._replace(train=rows[split.train], test=rows[split.test]) for split in splits]

    def sample(self, dataset: Dataset, size: int, seed: int, rows: np.ndarray | None = None) -> np.ndarray:
        """At most `size` of the `rows`, in order. Each class keeps its share, and two rows if it has them."""
        rows = np.arange(len(dataset)) if rows is None else rows
        if len(rows) <= size:
            return rows
        classes = self._classes(dataset)[rows]
        sizes = np.bincount(classes)
        least = np.minimum(sizes, _FEWEST_OF_A_CLASS)
        if least.sum() > size:
            raise DatascapeError(f"{dataset.name}: {size:,} rows are too few for its classes; raise max_rows")
        # Rounding the running total, and not each class, makes the quotas add up.
        spare = np.cumsum(sizes - least) * (size - least.sum()) // (sizes - least).sum()
        quotas = least + np.diff(spare, prepend=0)
        order = shuffled_by_class(classes, stream(seed, "sample", self.stream_name(dataset)))
        place_in_class = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[classes[order]]
        return rows[np.sort(order[place_in_class < quotas[classes[order]]])]

    def capped(self, dataset: Dataset, size: int | None, seed: int) -> Dataset:
        """The data set, cut to a `sample` if it has more than `size` rows."""
        if size is None or len(dataset) <= size:
            return dataset
        return replace(dataset.take(self.sample(dataset, size, seed)), sampled_from=len(dataset))

    def _classes(self, dataset: Dataset) -> np.ndarray:
        """In order of appearance, since formats differ in the order that they declare."""
        codes = dataset.y.array.codes
        return codes if self.by_name else pd.factorize(codes)[0]

    def _fold_of(self, dataset: Dataset, seed: int, repeat: int) -> np.ndarray:
        """The fold in which each row is tested, or -1."""
        classes, name, places = self._classes(dataset), self.stream_name(dataset), np.arange(len(dataset))
        if self.name == "leave_one_out":
            return places
        if dataset.groups is not None:
            return _grouped(dataset.groups, self.folds, stream(seed, "grouped folds"))
        fold_of = np.full(len(dataset), -1)
        if self.name == "reserved":
            fold_of[shuffled_by_class(classes, stream(seed, "reserved", name))[1::3]] = 0
            return fold_of
        order = shuffled_by_class(classes, stream(seed, "folds", name, repeat))
        if self.name == "holdout":
            # Evenly spaced rows give each class its share to within a row.
            n_test = min(max(round(self.test_share * len(order)), 1), len(order) - 1)
            fold_of[order[(2 * places[:n_test] + 1) * len(order) // (2 * n_test)]] = 0
        else:
            # Dealt like cards. StratifiedKFold refuses a table whose classes all have fewer rows than folds.
            fold_of[order] = places % self.folds
        return fold_of


def _grouped(groups: np.ndarray, folds: int, random: np.random.Generator) -> np.ndarray:
    """The groups, in random order, each join the fold that has the fewest rows so far."""
    codes = pd.factorize(groups)[0]
    sizes = np.bincount(codes)
    if len(sizes) < 2:
        raise DatascapeError("two groups are needed, one to train on and one to test")
    fold_of, rows = np.empty(len(sizes), dtype=np.int64), np.zeros(folds, dtype=np.int64)
    for group in random.permutation(len(sizes)):
        fold_of[group] = rows.argmin()
        rows[fold_of[group]] += sizes[group]
    return fold_of[codes]
