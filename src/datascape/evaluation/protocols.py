"""Ways to divide a data set into training and test rows. All but leave-one-out are stratified."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from datascape._utils.checks import require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.streams import shuffled_by_class, stream

_DEFAULTS: dict[str, dict[str, Any]] = {
    "kfold": {"folds": 10},
    "repeated_kfold": {"folds": 10, "repeats": 10},
    "holdout": {"test_share": 1 / 3},
    "leave_one_out": {},
}
PROTOCOLS = tuple(_DEFAULTS)


class Split(NamedTuple):
    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Protocol:
    """How performance is estimated."""

    name: str = "kfold"
    folds: int = 10
    repeats: int = 1
    test_share: float = 1 / 3

    def __post_init__(self) -> None:
        _require_name(self.name)
        require_count("protocol: folds", self.folds, least=2)
        require_count("protocol: repeats", self.repeats)
        if not isinstance(self.test_share, Real) or not 0 < self.test_share < 1:
            raise DatascapeError(f"protocol: test_share must lie between 0 and 1, not {self.test_share!r}")

    @classmethod
    def from_config(cls, settings: Mapping[str, Any]) -> "Protocol":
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
        return cls(name, **{key: settings.get(key, default) for key, default in _DEFAULTS[name].items()})

    @property
    def pooled(self) -> bool:
        """Whether the predictions of all splits are scored together."""
        return self.name == "leave_one_out"

    def count(self, n_rows: int) -> int:
        """The number of splits of so many rows."""
        return self.repeats * {"leave_one_out": n_rows, "holdout": 1}.get(self.name, min(self.folds, n_rows))

    def splits(self, classes: np.ndarray, seed: int, dataset: str) -> Iterator[Split]:
        """The splits of rows with these class codes. They depend on nothing but the arguments."""
        n_rows = len(classes)
        if n_rows < 2:
            raise DatascapeError(f"{dataset}: at least two rows are needed, one to train on and one to test")
        for repeat in range(self.repeats):
            random = stream(seed, "folds", dataset, repeat)
            if self.name == "leave_one_out":
                fold_of = np.arange(n_rows)
            elif self.name == "holdout":
                fold_of = _hold_out(shuffled_by_class(classes, random), self.test_share)
            else:
                # Dealt like cards, class after class: a rare class reaches as many folds as it has rows.
                fold_of = np.empty(n_rows, dtype=np.int64)
                fold_of[shuffled_by_class(classes, random)] = np.arange(n_rows) % self.folds
            for fold in range(fold_of.max() + 1):
                yield Split(repeat, fold, np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold))


class Scoring(NamedTuple):
    """The last three arguments of `evaluate`."""

    protocol: Protocol
    metrics: Sequence[str]
    seed: int

    @classmethod
    def from_config(cls, settings: Mapping[str, Any]) -> "Scoring":
        return cls(Protocol.from_config(settings["protocol"]), settings["metrics"], settings["seed"])


def _require_name(name: object) -> None:
    if name not in PROTOCOLS:
        raise DatascapeError(f"protocol: unknown name {name!r}; choose from {', '.join(PROTOCOLS)}")


def _hold_out(rows: np.ndarray, share: float) -> np.ndarray:
    """Fold 0 for evenly spaced rows, which gives each class its share to within a row; -1 for the rest."""
    n_test = min(max(round(share * len(rows)), 1), len(rows) - 1)
    fold_of = np.full(len(rows), -1)
    fold_of[rows[(2 * np.arange(n_test) + 1) * len(rows) // (2 * n_test)]] = 0
    return fold_of
