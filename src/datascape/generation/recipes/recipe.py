"""A recipe: the few numbers that describe a classification problem, and their JSON file."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, MISSING, dataclass, field, fields
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from datascape._utils.checks import is_whole, require_count
from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape._utils.messages import shown
from datascape._utils.streams import derive_seed
from datascape.generation.recipes._distribution import Distribution, frozen_stream
from datascape.generation.recipes._layout import lay_out
from datascape.io.dataset import Dataset

FORMAT = "datascape recipe"
# Version 2 adds `drawn`.
FORMAT_VERSIONS = (1, 2)
MOST_ATTRIBUTES, MOST_CLASSES, MOST_LEVELS = 500, 50, 26
MOST_CELLS = 100_000_000
_BLOCK_ROWS = 10_000
# The standard error of the Bayes error is then at most 0.0015, and mostly under 0.001.
_BAYES_ROWS = 100_000


def _between(least: float, most: float, default: Any = MISSING) -> Any:
    return field(default=default, metadata={"range": (least, most)})


@dataclass(frozen=True)
class Recipe:
    """A problem from which any number of independent rows can be drawn. Its file has the same fields.

    rows: the size at which it was designed, and the default of `sample`.
    attributes, relevant: how many there are, and how many of the first matter.
    class_shares: 2 to 50 shares that add up to 1. Draws keep them to within about 2 points.
    linear, rules, smooth, interacting: the strength of a plane, a decision tree, a sum of waves, and
        exclusive ors, as the standard deviation of the log odds that each adds.
    clustered: the mean distance from a cluster to the nearest of another class, in standard deviations.
    detail: from 0 to 1, more clusters (1 to 16 a class), a deeper tree, shorter waves, more exclusive ors.
    focus: the weight of the j-th relevant attribute falls as j to the power of -focus.
    noise: the share of rows whose class is drawn at random, by the class shares.
    nominal, levels, counts: how many attributes are nominal, with up to `levels` values, and how many counts.
    skew: the most that any attribute has, as the sigma of a log-normal.
    correlation: the share of each attribute's variance that comes from common factors.
    redundancy: from 0 to 1, how far clusters lie along those factors, so that attributes repeat one signal.
    gaps: the share of cells that are missing, at random.
    structure: the seed of all that is left: centres, slopes, the tree, and which column is of which kind.
    drawn: those numbers, as a file stored them. They are drawn anew if a field behind them has changed.
    """

    rows: int = _between(2, MOST_CELLS)
    attributes: int = _between(1, MOST_ATTRIBUTES)
    relevant: int = _between(1, MOST_ATTRIBUTES)
    class_shares: tuple[float, ...]  # type: ignore[misc]  # mypy takes `_between` for a default
    _: KW_ONLY
    linear: float = _between(0, 100, 0)
    clustered: float = _between(0, 100, 0)
    rules: float = _between(0, 100, 0)
    smooth: float = _between(0, 100, 0)
    interacting: float = _between(0, 100, 0)
    detail: float = _between(0, 1, 0)
    focus: float = _between(0, 4, 0)
    noise: float = _between(0, 1, 0)
    nominal: int = _between(0, MOST_ATTRIBUTES, 0)
    levels: int = _between(2, MOST_LEVELS, 2)
    counts: int = _between(0, MOST_ATTRIBUTES, 0)
    skew: float = _between(0, 2.5, 0)
    correlation: float = _between(0, 0.99, 0)
    redundancy: float = _between(0, 1, 0)
    gaps: float = _between(0, 0.9, 0)
    structure: int = _between(0, 2**32 - 1, 0)
    name: str = field(default="recipe", compare=False)
    drawn: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        for each in fields(self):
            if limits := each.metadata.get("range"):
                value = _checked(each.name, getattr(self, each.name), each.type, *limits)
                object.__setattr__(self, each.name, value)
        if not isinstance(self.name, str):
            raise DatascapeError(f"name must be text, not {shown(self.name)}")
        shares = self.class_shares
        if not isinstance(shares, list | tuple | np.ndarray) or not 2 <= len(shares) <= MOST_CLASSES:
            raise DatascapeError(f"class_shares must list 2 to {MOST_CLASSES} shares, not {shown(shares)}")
        shares = tuple(_checked("each of class_shares", share, float, 1e-6, 1) for share in shares)
        object.__setattr__(self, "class_shares", shares)
        if abs(sum(shares) - 1) > 0.02:
            raise DatascapeError(f"class_shares must add up to 1, not {sum(shares):g}")
        for part, count in (("relevant", self.relevant), ("nominal + counts", self.nominal + self.counts)):
            if count > self.attributes:
                raise DatascapeError(f"{part} is {count}, but there are only {self.attributes} attributes")

    def __getstate__(self) -> dict[str, Any]:
        """The distribution holds closures, and is rebuilt in milliseconds."""
        return {key: value for key, value in vars(self).items() if key not in ("_distribution", "_numbers")}

    def _fields(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return values | {"class_shares": list(self.class_shares)}

    @cached_property
    def _numbers(self) -> Mapping[str, Any]:
        checksum = derive_seed(
            0, *(item for item in self._fields().items() if item[0] not in ("rows", "noise"))
        )
        if self.drawn is not None and self.drawn["fields_checksum"] == checksum:
            return self.drawn
        return {"fields_checksum": checksum} | lay_out(self)

    @cached_property
    def _distribution(self) -> Distribution:
        return Distribution(self, self._numbers)

    def _blocks(self, rows: int, seed: int, purpose: str) -> Iterator[tuple[np.ndarray, ...]]:
        # Recipes of one collection must not share their random numbers.
        random = frozen_stream(seed, purpose, self.structure)
        for start in range(0, rows, _BLOCK_ROWS):
            yield self._distribution.draw(min(_BLOCK_ROWS, rows - start), random)

    def _rows(self, rows: int | None, random_state: int) -> Iterator[np.ndarray]:
        rows = self.rows if rows is None else rows
        require_count("rows", rows)
        require_count("random_state", random_state, 0)
        if rows * max(self.attributes, len(self.class_shares)) > MOST_CELLS:
            raise DatascapeError(
                f"{rows:,} rows of this recipe are more than the limit of {MOST_CELLS:,} cells"
            )
        return map(np.concatenate, zip(*self._blocks(rows, random_state, "rows"), strict=True))

    @property
    def classes(self) -> list[str]:
        return [f"c{number}" for number in range(1, len(self.class_shares) + 1)]

    def sample(self, rows: int | None = None, random_state: int = 0) -> Dataset:
        """Independent rows, by default as many as it was designed at. A seed always gives the same ones."""
        seen, _, codes = self._rows(rows, random_state)
        y = pd.Series(pd.Categorical.from_codes(codes, self.classes), name="class")
        X = self._distribution.table(seen)
        return Dataset(X, y, self.name, source="recipes", recipe=self, independent=True)

    def posterior(self, rows: int | None = None, random_state: int = 0) -> pd.DataFrame:
        """The true chance of each class, for each row that `sample` gives with the same arguments."""
        _, chances, _ = self._rows(rows, random_state)
        return pd.DataFrame(chances, columns=self.classes)

    @cached_property
    def bayes_error(self) -> float:
        """The least error that any classifier can have on fresh rows, with a standard error under 0.002."""
        right = sum(chances.max(axis=1).sum() for _, chances, _ in self._blocks(_BAYES_ROWS, 0, "Bayes"))
        return round(float(1 - right / _BAYES_ROWS), 4)

    @cached_property
    def boundaries(self) -> pd.Series:
        """For each kind that it has, the share of rows whose likeliest class would change without it."""
        return pd.Series(self._distribution.influences(), dtype=float).sort_values(ascending=False)

    def to_dict(self, drawn: bool = True) -> dict[str, Any]:
        """Without the numbers that were `drawn` it is short, and of version 1."""
        record: dict[str, Any] = {"format": FORMAT, "format_version": 2 if drawn else 1, "name": self.name}
        record |= self._fields() | {"bayes_error": self.bayes_error}
        if drawn:
            record["drawn"] = json.loads(json.dumps(self._numbers, default=np.ndarray.tolist))
        return record

    def to_json(self, drawn: bool = True) -> str:
        return json.dumps(self.to_dict(drawn))

    def save(self, path: str | Path) -> None:
        """A line a field, so that it is easy to edit."""
        lines = (f'  "{key}": {json.dumps(value)}' for key, value in self.to_dict().items())
        write_text("{\n" + ",\n".join(lines) + "\n}\n", path)

    @classmethod
    def from_dict(cls, record: Any) -> Self:
        """Its `bayes_error` is worked out anew, so that an edited recipe states a true one."""
        if not isinstance(record, dict) or record.get("format") != FORMAT:
            raise DatascapeError(f'this is no recipe: it lacks "format": "{FORMAT}"')
        values = {key: value for key, value in record.items() if key != "format"}
        if not is_whole(version := values.pop("format_version", None)) or version not in FORMAT_VERSIONS:
            raise DatascapeError(
                f"recipe format version {shown(version)} is unknown; this datascape reads 1 and 2"
            )
        _checked("bayes_error", values.pop("bayes_error", 0), float, 0, 1)
        known = {each.name: each.default for each in fields(cls)}
        if unknown := [key for key in values if key not in known]:
            raise DatascapeError(f"unknown field {shown(unknown[0])}; a recipe has {', '.join(known)}")
        if missing := [key for key, default in known.items() if default is MISSING and key not in values]:
            raise DatascapeError(f"the recipe lacks {', '.join(missing)}")
        recipe = cls(**values)
        if recipe.drawn is not None:
            recipe._check_drawn()
        return recipe

    def _check_drawn(self) -> None:
        try:
            with np.errstate(invalid="raise", divide="raise"):
                self.sample(100)
                sound = (self.posterior(100) >= 0).all(axis=None)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            sound = False
        if not sound:
            raise DatascapeError('"drawn" is damaged; delete it, and the problem is drawn from its structure')

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            return cls.from_dict(json.loads(Path(path).expanduser().read_bytes()))
        except DatascapeError as error:
            raise DatascapeError(f"{path}: {error}") from None
        except OSError as error:
            raise DatascapeError(f"{path}: cannot be read: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise DatascapeError(f"{path}: this is no recipe, since it is not JSON: {error}") from None


def _checked(name: str, value: Any, kind: Any, least: float, most: float) -> Any:
    fits = is_whole(value) if kind is int else isinstance(value, Real) and not isinstance(value, bool)
    if not (fits and least <= value <= most):
        number = "a whole number" if kind is int else "a number"
        raise DatascapeError(f"{name} must be {number} from {least:,} to {most:,}, not {shown(value)}")
    return kind(value)
