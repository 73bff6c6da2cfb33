"""The one splitter: outer splits, inner splits and capped samples of a data set's rows."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import shown
from datascape._utils.streams import shuffled_by_class, stream
from datascape.evaluation import dealing
from datascape.io.dataset import TEST, TRAIN, Dataset

# The settings that each protocol reads, with their defaults.
_DEFAULTS: dict[str, dict[str, Any]] = {
    "kfold": {"folds": 10},
    "repeated_kfold": {"folds": 10, "repeats": 10},
    "holdout": {"test_share": 1 / 3},
    "leave_one_out": {},
    "reserved": {},
}
# By default `benchmark` and `split` take a sample of a larger data set.
MAX_ROWS = 2000
_FEWEST_OF_A_CLASS = 2
# Folds in time test only the latest rows: a rule learnt from a short past has had little time to go stale.
_LATEST = 1 / 3
# A sample takes whole groups if that leaves it this many, and otherwise some rows of every group.
_ENOUGH_GROUPS = 100


class Split(NamedTuple):
    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Protocol:
    """How a data set's rows are divided into training and test rows, stratified by class.

    A class with fewer rows than folds is tested in as many folds as it has rows.
    A data set's groups each stay on one side, and with fewer groups than folds each is a fold.
    With its time, the latest rows are cut into periods, and each is tested after its own past.
    Splits that it was published with, as an OpenML task is, take the place of k-fold ones.

    name: "kfold", "repeated_kfold", "holdout", "leave_one_out", or "reserved" for the contest's third.
    splitter: a scikit-learn splitter, or pairs of training and test rows, to use instead.
    by_name: whether a data set's name seeds its splits and fits, as in the thesis's runs.
    forward: if False, time is cut into whole blocks, so that every row is tested once.
    """

    name: str = "kfold"
    folds: int = 10
    repeats: int = 1
    test_share: float = 1 / 3
    splitter: Any = field(default=None, hash=False)
    by_name: bool = False
    forward: bool = True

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
        """They follow the rows' classes, groups and time and the seed, so dropping a column keeps them."""
        if lacking := _lacking(dataset):
            raise DatascapeError(
                f"{dataset.name}: at least two {lacking} are needed, one to train on and one to test"
            )
        for repeat in range(self._repeats(dataset)):
            for fold, (train, test) in enumerate(self._pairs(dataset, seed, repeat)):
                yield Split(repeat, fold, train, test)

    def inner(self, dataset: Dataset, rows: np.ndarray, seed: int, folds: int = 3) -> list[Split]:
        """Splits of the training `rows` alone, for choices that must not see the test rows."""
        part = replace(dataset.take(rows), splits=None)
        # A choice within one group, or one time, can do no better than to split it.
        if _lacking(part) == "groups":
            part = replace(part, groups=None)
        if _lacking(part) == "different times":
            part = replace(part, time=None)
        splits = Protocol(folds=folds, forward=self.forward).splits(part, seed)
        return [split._replace(train=rows[split.train], test=rows[split.test]) for split in splits]

    def describe(self, dataset: Dataset | None = None) -> str:
        """A phrase for a report or a methods section. Without a data set, it is of independent rows."""
        if self.splitter is not None:
            named = hasattr(self.splitter, "split")
            return f"the splits of {type(self.splitter).__name__}" if named else "the given splits"
        if dataset is not None and self._published(dataset) is not None:
            return "the splits that the data were published with"
        groups, time = (None, None) if dataset is None else (dataset.groups, dataset.time)
        count, repeats = self.folds, self.repeats
        if dataset is not None and time is not None:
            count, repeats = sum(1 for _ in self._pairs(dataset, 0, 0)), 1
        elif dataset is not None and groups is not None:
            count, repeats = min(count, len(pd.unique(groups))), self._repeats(dataset)
        kind = {"holdout": "holdout validation", "reserved": "holdout validation"}.get(
            self.name, "leave-one-out cross-validation" if self.pooled else f"{count}-fold cross-validation"
        )
        times = f"{repeats} times " if repeats > 1 else ""
        if dataset is None or (groups is None and time is None):
            return f"{times}{'' if self.pooled else 'stratified '}{kind}"
        kept = []
        if time is not None:
            kept.append(
                "trains on earlier rows and tests on later ones"
                if self.forward
                else "holds out whole periods"
            )
        if groups is not None:
            kept.append(_grouping(dataset))
        return f"{times}{kind} that {' and '.join(kept)}"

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
        random = stream(seed, "sample", self.stream_name(dataset))
        order = shuffled_by_class(classes, random)
        if dataset.groups is not None:
            groups = pd.factorize(dataset.groups[rows])[0]
            if (groups.max() + 1) * size >= _ENOUGH_GROUPS * len(rows):
                order = np.lexsort((random.permutation(groups.max() + 1)[groups], classes))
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

    @property
    def _share(self) -> float | None:
        """Of the rows that are tested, if there is a single split."""
        return {"holdout": self.test_share, "reserved": 1 / 3}.get(self.name)

    def _published(self, dataset: Dataset) -> np.ndarray | None:
        """The data set's own splits, unless something else was asked for. They need not test every row."""
        plain = self.name.endswith("kfold") and self.splitter is None and self.forward
        return dataset.splits if plain and dataset.groups is None and dataset.time is None else None

    def _repeats(self, dataset: Dataset) -> int:
        """One, where chance has no say in the splits."""
        if (published := self._published(dataset)) is not None:
            return published.shape[1]
        if self.splitter is not None or dataset.time is not None:
            return 1
        few = dataset.groups is not None and not self._share and len(pd.unique(dataset.groups)) <= self.folds
        return 1 if few else self.repeats

    def _pairs(self, dataset: Dataset, seed: int, repeat: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        if self.splitter is not None:
            yield from _given_pairs(self.splitter, dataset)
            return
        if (published := self._published(dataset)) is not None:
            for roles in published[:, repeat].T:
                if TRAIN in roles and TEST in roles:  # a sample may have lost a fold's rows
                    yield np.flatnonzero(roles == TRAIN), np.flatnonzero(roles == TEST)
            return
        groups = None if dataset.groups is None else pd.factorize(dataset.groups)[0]
        count = 1 if self._share else len(dataset) if self.pooled else self.folds
        if dataset.time is not None and self.forward:
            period = dealing.periods(dataset.time, count, self._share or _LATEST)
            if not (pairs := list(dealing.forward(dataset.time, period, groups, stream(seed, "periods")))):
                raise DatascapeError(
                    f"{dataset.name}: no other group has rows before those of the latest groups"
                )
            yield from pairs
            return
        if dataset.time is not None:
            time = dataset.time if groups is None else dealing.group_times(dataset.time, groups)
            fold_of = dealing.periods(time, count, self._share or 1)
        elif groups is not None:
            fold_of = self._fold_of_groups(groups, self._classes(dataset), seed, repeat)
        else:
            fold_of = self._fold_of_rows(dataset, seed, repeat)
        for fold in range(fold_of.max() + 1):
            yield np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)

    def _fold_of_groups(self, groups: np.ndarray, classes: np.ndarray, seed: int, repeat: int) -> np.ndarray:
        if self.pooled:
            return groups
        if self.by_name:
            return dealing.even_groups(groups, self.folds, stream(seed, "grouped folds"))
        random = stream(seed, "grouped folds", repeat)
        if not self._share:
            return dealing.stratified_groups(groups, classes, self.folds, random)
        # A share of two fifths is two of five folds.
        parts = (
            Fraction(self._share)
            .limit_denominator(round(2 / min(self._share, 1 - self._share)) + 4)
            .denominator
        )
        parts = min(parts, groups.max() + 1)
        tested = random.permutation(parts)[: np.clip(round(self._share * parts), 1, parts - 1)]
        return np.where(np.isin(dealing.stratified_groups(groups, classes, parts, random), tested), 0, -1)

    def _fold_of_rows(self, dataset: Dataset, seed: int, repeat: int) -> np.ndarray:
        """The fold in which each row is tested, or -1."""
        classes, name, places = self._classes(dataset), self.stream_name(dataset), np.arange(len(dataset))
        if self.pooled:
            return places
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


def _lacking(dataset: Dataset) -> str | None:
    """What the data set has only one of, so that it cannot be split."""
    if len(dataset) < 2:
        return "rows"
    for what, values in (("groups", dataset.groups), ("different times", dataset.time)):
        if values is not None and (values == values[0]).all():
            return what
    return None


def _grouping(dataset: Dataset) -> str:
    found = {finding.kind: finding.columns for finding in dataset.findings}
    if found.get("groups"):
        return f"keeps the rows of each {shown(found['groups'][0])} on one side"
    if "groups" not in found and "time" in found and dataset.time is None:
        return "holds out blocks of consecutive rows"
    if "groups" not in found and "duplicates" in found:
        return "keeps the copies of a row on one side"
    return "keeps each group's rows on one side"


def _given_pairs(splitter: Any, dataset: Dataset) -> list[tuple[np.ndarray, np.ndarray]]:
    from sklearn.model_selection import TimeSeriesSplit, check_cv  # here, as it takes two seconds

    rows = np.arange(len(dataset))
    if dataset.time is not None and isinstance(splitter, TimeSeriesSplit):
        rows = np.argsort(dataset.time, kind="stable")
        dataset = dataset.take(rows)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            pairs = list(check_cv(splitter).split(dataset.X, dataset.y.to_numpy(), dataset.groups))
        if dataset.time is not None and isinstance(splitter, TimeSeriesSplit):
            pairs = [(train[dataset.time[train] < dataset.time[test[0]]], test) for train, test in pairs]
        return [(rows[train], rows[test]) for train, test in pairs]
    except (ValueError, IndexError) as error:
        advice = "; name the groups" if dataset.groups is None and "groups" in str(error) else ""
        raise DatascapeError(
            f"{dataset.name}: the splitter failed: {str(error).rstrip('.')}{advice}"
        ) from None
