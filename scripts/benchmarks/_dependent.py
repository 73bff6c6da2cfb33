"""Made tables for `leakage.py`. Each comes with fresh units or later rows, on which the truth is scored."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.signal import lfilter

FRESH = 3000
# The later rows go on for this share of the table's own span.
LATER = 0.2


class Made(NamedTuple):
    X: pd.DataFrame
    y: np.ndarray
    fresh_X: pd.DataFrame
    fresh_y: np.ndarray


@dataclass
class Maker:
    """Draws one problem. `wide` gives the wider ranges of settings on which the checks are judged."""

    random: np.random.Generator
    wide: bool

    def __post_init__(self) -> None:
        self.rows = int(self.between((500, 900), (300, 1500)))
        self.columns = int(self.between((6, 12), (4, 25)))
        self.noise = self.between((0.3, 0.8), (0.1, 1.2))
        self.cut = self.between((0, 0.3), (0, 0.8))
        self.bend = self.between((0, 0.6), (0, 1.2))
        self.weights = self.normal(self.columns)
        self.weights /= np.linalg.norm(self.weights)

    def between(self, narrow: tuple[float, float], wide: tuple[float, float]) -> float:
        return self.random.uniform(*(wide if self.wide else narrow))

    def normal(self, *shape: int) -> np.ndarray:
        return self.random.normal(size=shape)

    def classes(self, X: np.ndarray, extra: np.ndarray | float = 0) -> np.ndarray:
        score = X @ self.weights + self.bend * X[:, 0] * X[:, 1] + extra
        return (score + self.noise * self.normal(len(X)) > self.cut).astype(int)

    def made(self, X: np.ndarray, y: np.ndarray, order: np.ndarray | None = None, **columns: object) -> Made:
        """The first `rows` rows, in this order, are the table, and the others are fresh."""
        frame = pd.DataFrame(X).add_prefix("x").assign(**columns)
        order = np.arange(self.rows) if order is None else order
        return Made(frame.iloc[order].reset_index(drop=True), y[order], frame[self.rows :], y[self.rows :])

    def plain(self) -> tuple[np.ndarray, np.ndarray]:
        X = self.normal(self.rows + FRESH, self.columns)
        return X, self.classes(X)

    def slow(self, count: int, columns: int, memory: float) -> np.ndarray:
        """A stationary series with unit variance."""
        steps = self.normal(count, columns) * (1 - memory**2) ** 0.5
        return lfilter([1], [1, -memory], steps, axis=0, zi=memory * self.normal(1, columns))[0]

    def dated(self, X: np.ndarray, y: np.ndarray, dated: bool) -> Made:
        """In the order of time, or shuffled with a date that several rows share."""
        if not dated:
            return self.made(X, y)
        date = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(len(y)) // 3, "D")
        return self.made(X, y, self.random.permutation(self.rows), date=date)


def patients(m: Maker, column: str | None, text: bool = False, by_class: bool = False) -> Made:
    """With no column to name them, a patient's rows follow each other."""
    visits, spread = m.between((4, 10), (2, 20)), m.between((0.2, 0.5), (0.1, 0.7))
    units = np.repeat(np.arange(m.rows), 1 + m.random.poisson(visits - 1, m.rows))[: m.rows]
    units = np.concatenate([units, m.rows + np.arange(FRESH)])
    centres = m.normal(units.max() + 1, m.columns)
    X = centres[units] + spread * m.normal(len(units), m.columns)
    own = m.classes(centres)[units]
    y = own if by_class or m.random.random() < 0.5 else m.classes(X, m.normal(len(centres))[units])
    if column is None:
        return m.made(X, y, np.argsort(y[: m.rows], kind="stable") if by_class else None)
    ids = m.random.permutation(len(centres))[units]
    return m.made(X, y, m.random.permutation(m.rows), **{column: [f"P{id}" for id in ids] if text else ids})


def copied(m: Maker, rounded: bool = False, adjacent: bool = False) -> Made:
    X, y = m.plain()
    originals = int(m.rows * m.between((0.5, 0.8), (0.25, 0.95)))
    order = np.concatenate([np.arange(originals), m.random.integers(originals, size=m.rows - originals)])
    return m.made(
        np.round(3 * X) if rounded else X, y, np.sort(order) if adjacent else m.random.permutation(order)
    )


def drifting(m: Maker, how: str, dated: bool) -> Made:
    count = int(m.rows * (1 + LATER))
    X, time = m.normal(count, m.columns), np.arange(count) / m.rows
    if how == "turning rule":
        across = m.normal(m.columns)
        across -= (across @ m.weights) * m.weights
        angle = time * m.between((0.8, 1.8), (0.4, 2.4))
        extra = (np.cos(angle) - 1) * (X @ m.weights) + np.sin(angle) * (X @ across) / np.linalg.norm(across)
        return m.dated(X, m.classes(X, extra), dated)
    if how == "wandering rule":
        walk = m.normal(count, m.columns).cumsum(axis=0) / (m.rows * m.columns) ** 0.5
        return m.dated(X, m.classes(X, m.between((1, 2), (0.5, 2.5)) * (X * walk).sum(axis=1)), dated)
    if how == "wandering sensors":
        walk = m.normal(count, m.columns).cumsum(axis=0) / m.rows**0.5
        return m.dated(X + m.between((1, 2), (0.5, 3)) * walk, m.classes(X), dated)
    memory = m.between((0.9, 0.97), (0.8, 0.98))
    X = m.slow(count, m.columns, memory)
    return m.dated(X + 0.2 * m.normal(*X.shape), m.classes(X, m.slow(count, 1, memory)[:, 0]), dated)


def sorted_by(m: Maker, *keys: str) -> Made:
    X, y = m.plain()
    X[:, 1:] += m.between((0, 1), (0, 2)) * X[:, :1]
    columns = {"x": X[:, 0], "class": y, "region": np.digitize(X[:, 0], [-1, 0, 1])}
    order = np.lexsort([columns[key][: m.rows] for key in reversed(keys)])
    region = {"region": np.array(list("NESW"))[columns["region"]]} if "region" in keys else {}
    return m.made(X, y, order, **region)


def grid(m: Maker) -> Made:
    """The truth is scored on a tenth of the cells, which the table lacks."""
    levels = [
        m.random.permutation(np.linspace(-1.5, 1.5, m.random.integers(3, 5))) for _ in range(5 + m.wide)
    ]
    X = np.array(list(product(*levels)))
    m.weights, m.rows = np.resize(m.weights, X.shape[1]), len(X) * 9 // 10
    cells = m.random.permutation(len(X))
    X = X[np.concatenate([np.sort(cells[: m.rows]), cells[m.rows :]])]
    return m.made(X, m.classes(X))


def independent(m: Maker) -> Made:
    return m.made(*m.plain())


def strong_predictor(m: Maker) -> Made:
    X, y = m.plain()
    return m.made(X, y, length=y + m.between((0.2, 0.3), (0.15, 0.4)) * m.normal(len(y)))


def category(m: Maker, column: str, text: bool, lookups: int = 0) -> Made:
    """It shifts the class and some attributes, and fixes others outright, as a postcode does its latitude."""
    X, _ = m.plain()
    count = int(m.between((15, 60), (10, 150)))
    codes = m.random.integers(count, size=len(X))
    X[:, :3] += m.between((0.3, 0.8), (0, 1.2)) * m.normal(count, 3)[codes]
    y = m.classes(X, m.normal(count)[codes])
    X = np.column_stack([X, m.normal(count, lookups)[codes]])
    return m.made(X, y, **{column: [f"C{code}" for code in codes] if text else codes})


def yes_no(m: Maker, dummies: bool = False) -> Made:
    X, _ = m.plain()
    X += m.between((0, 0.7), (0, 1.5)) * m.normal(len(X), 1)
    answers = (X[:, : m.random.integers(3, 10)] > m.cut).astype(float)
    if dummies:
        answers = np.column_stack([np.eye(4)[np.digitize(column, [-1, 0, 1])] for column in X.T[:3]])
    return m.made(answers, m.classes(X))


def counts(m: Maker) -> Made:
    """Whole numbers that all measure one size, and are zero for the smallest."""
    X, y = m.plain()
    size = X[:, :1] + m.between((0.2, 0.6), (0.1, 1)) * X
    return m.made(np.maximum(np.round(m.between((3, 10), (2, 20)) * (size + 1)), 0), y)


def idle_date(m: Maker) -> Made:
    X, y = m.plain()
    return m.dated(X, y, True)


Variants = dict[str, Callable[[Maker], Made]]
KINDS: dict[str, Variants] = {
    "repeated patients": {
        "patient_id": lambda m: patients(m, "patient_id"),
        "unnamed text": lambda m: patients(m, "code", text=True),
        "unnamed number": lambda m: patients(m, "V1"),
        "in runs": lambda m: patients(m, None),
        "in runs, by class": lambda m: patients(m, None, by_class=True),
    },
    "copies": {
        "scattered": copied,
        "rounded": lambda m: copied(m, rounded=True),
        "adjacent": lambda m: copied(m, adjacent=True),
    },
    "a drifting series": {
        f"{how}, {'dated' if dated else 'in order'}": lambda m, how=how, dated=dated: drifting(m, how, dated)
        for how in ("turning rule", "wandering rule", "wandering sensors", "slow signals")
        for dated in (False, True)
    },
    "a sorted file": {
        "by class": lambda m: sorted_by(m, "class"),
        "by a number": lambda m: sorted_by(m, "x"),
        "by a category": lambda m: sorted_by(m, "region"),
        "by class and a number": lambda m: sorted_by(m, "class", "x"),
        "grid": grid,
    },
    "independent rows": {
        "plain": independent,
        "strong predictor": strong_predictor,
        "carrier": lambda m: category(m, "carrier", text=True),
        "postcode": lambda m: category(m, "postcode", text=False, lookups=3),
        "store_id": lambda m: category(m, "store_id", text=False),
        "yes/no": yes_no,
        "dummies": lambda m: yes_no(m, dummies=True),
        "counts": counts,
        "idle date": idle_date,
    },
}
INNOCENT = ("a sorted file", "independent rows")
