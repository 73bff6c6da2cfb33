"""The distribution that a recipe describes.

The attributes come first, from clusters of correlated normal values. The class is then drawn with chances
that depend only on the cells as they are shown or missing, so those chances are the exact posterior.

Stored recipes are rebuilt by this code: a change to any draw or constant needs a new format version. It
draws from RandomState, whose streams NumPy promises never to change.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from datascape._utils.streams import derive_seed
from datascape.generation.recipes import _columns
from datascape.generation.recipes._boundaries import BOUNDARIES, Ground, Scores

_PILOT_ROWS = 2000
_MOST_CLUSTERS_A_CLASS = 16


def frozen_stream(seed: int, *names: object) -> np.random.RandomState:
    return np.random.RandomState(derive_seed(seed, *names))


def clusters_a_class(detail: float) -> int:
    return round(_MOST_CLUSTERS_A_CLASS ** (detail**2))


class Distribution:
    def __init__(self, recipe: Any) -> None:
        self.recipe, self.shares = recipe, np.array(recipe.class_shares) / sum(recipe.class_shares)
        importance = np.arange(1.0, recipe.relevant + 1) ** -recipe.focus
        self.importance = importance / np.linalg.norm(importance)
        self._lay_columns()
        self._lay_clusters()

        hidden, seen = self._attributes(_PILOT_ROWS, self._stream("pilot"))
        hidden, pilot = hidden[:, : recipe.relevant], self._relevant(seen)
        ground = Ground(pilot, self.importance, self.shares, recipe.detail)
        self.terms = {
            name: _scaled(make(ground, self._stream(name)), pilot, strength)
            for name, make in BOUNDARIES.items()
            if (strength := getattr(recipe, name))
        }
        if recipe.clustered:
            self.terms["clustered"] = self._nearness((hidden - pilot).var(axis=0))
        self.weights = _weights_for(self.shares, self._odds(seen))

    def _stream(self, *names: object) -> np.random.RandomState:
        return frozen_stream(self.recipe.structure, *names)

    def _lay_columns(self) -> None:
        recipe, random = self.recipe, self._stream("columns")
        order, skews, missing = random.random_sample((recipe.attributes, 3)).T
        self.columns: list[_columns.Number | _columns.Steps] = []
        for place, skew in zip(order.argsort().argsort(), recipe.skew * skews, strict=True):
            if place < recipe.nominal:
                self.columns.append(_columns.nominal(recipe.levels, skew, random))
            elif place < recipe.nominal + recipe.counts:
                self.columns.append(_columns.count(skew, random))
            else:
                self.columns.append(_columns.Number(skew))
        # As in real tables, a few attributes have most of the missing values.
        self.missing_rates = np.minimum(recipe.gaps * missing**3 / (missing**3).mean(), 0.9)

    def _lay_clusters(self) -> None:
        """Relevant and irrelevant attributes load on factors of their own, and so are independent."""
        recipe, m = self.recipe, self.recipe.relevant
        factors = int(np.sqrt(recipe.attributes))
        own = self._stream("factors").standard_normal((recipe.attributes, factors)) / np.arange(
            1, factors + 1
        )
        own[:, 0] = np.abs(own[:, 0])
        own *= np.sqrt(recipe.correlation) / np.linalg.norm(own, axis=1, keepdims=True)
        self.loadings = np.zeros((2 * factors, recipe.attributes))
        self.loadings[:factors, :m], self.loadings[factors:, m:] = own[:m].T, own[m:].T
        self.covariance = own[:m] @ own[:m].T + (1 - recipe.correlation) * np.eye(m)

        classes, each = len(self.shares), clusters_a_class(recipe.detail)
        self.cluster_shares = np.tile(self.shares, each) / each
        centres = self._stream("centres").standard_normal((each * classes, m)) * self.importance
        centres += recipe.redundancy * (centres @ self.covariance - centres)
        whitened = np.linalg.solve(np.linalg.cholesky(self.covariance), centres.T).T
        apart = cdist(whitened, whitened)
        owner = np.arange(len(centres)) % classes
        centres *= recipe.clustered / np.where(owner[:, None] == owner, np.inf, apart).min(axis=1).mean()
        self.centres = centres - self.cluster_shares @ centres
        self.spreads = np.sqrt(1 + self.cluster_shares @ self.centres**2)

    def _nearness(self, blur: np.ndarray) -> Scores:
        """The log of each class's density. `blur` is the variance that steps and missing values hide."""
        slopes = np.linalg.solve(self.covariance + np.diag(blur * self.spreads**2), self.centres.T)
        offsets = np.log(self.cluster_shares) - (self.centres.T * slopes).sum(axis=0) / 2

        def scores(values: np.ndarray) -> np.ndarray:
            logs = (values * self.spreads) @ slopes + offsets
            return np.logaddexp.reduce(logs.reshape(len(values), -1, len(self.shares)), axis=1)

        return scores

    def _attributes(self, rows: int, random: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
        recipe, m = self.recipe, self.recipe.relevant
        clusters = _pick(self.cluster_shares, random.random_sample(rows))
        hidden = random.standard_normal((recipe.attributes, rows)).T * np.sqrt(1 - recipe.correlation)
        hidden += random.standard_normal((rows, len(self.loadings))) @ self.loadings
        hidden[:, :m] = (hidden[:, :m] + self.centres[clusters]) / self.spreads
        seen = np.array(
            [column.seen(values) for column, values in zip(self.columns, hidden.T, strict=True)]
        ).T
        if recipe.gaps:
            seen[random.random_sample(seen.shape) < self.missing_rates] = np.nan
        return hidden, seen

    def _relevant(self, seen: np.ndarray) -> np.ndarray:
        values = seen[:, : self.recipe.relevant]
        return np.where(np.isnan(values), 0, values)

    def _odds(self, seen: np.ndarray, without: str | None = None) -> np.ndarray:
        values, terms = self._relevant(seen), [term for name, term in self.terms.items() if name != without]
        scores = sum((term(values) for term in terms), np.zeros((len(seen), len(self.shares))))
        return np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -200))

    def draw(self, rows: int, random: np.random.RandomState) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The attributes on their hidden scale, each row's chance of each class, and its class."""
        seen = self._attributes(rows, random)[1]
        odds, noise = self._odds(seen) * self.weights, self.recipe.noise
        chances = (1 - noise) * odds / odds.sum(axis=1, keepdims=True) + noise * self.shares
        return seen, chances, _pick(chances, random.random_sample(rows))

    def influences(self) -> dict[str, float]:
        seen = self._attributes(_PILOT_ROWS, self._stream("influences"))[1]

        def likeliest(without: str | None) -> np.ndarray:
            odds = self._odds(seen, without)
            return (odds * _weights_for(self.shares, odds)).argmax(axis=1)

        return {name: float((likeliest(name) != likeliest(None)).mean()) for name in self.terms}

    def table(self, seen: np.ndarray) -> pd.DataFrame:
        pairs = enumerate(zip(self.columns, seen.T, strict=True), 1)
        return pd.DataFrame({f"x{number}": column.shown(values) for number, (column, values) in pairs})


def _pick(chances: np.ndarray, uniform: np.ndarray) -> np.ndarray:
    return (np.cumsum(chances, axis=-1)[..., :-1] < uniform[:, None]).sum(axis=1)


def _scaled(scores: Scores, pilot: np.ndarray, strength: float) -> Scores:
    """The log odds between two classes get a standard deviation of `strength`."""
    first = scores(pilot)
    variance = 2 * (first - first.mean(axis=1, keepdims=True)).var(axis=0).sum() / (first.shape[1] - 1)
    centre, factor = first.mean(axis=0), strength / max(np.sqrt(variance), 1e-6)
    return lambda values: (scores(values) - centre) * factor


def _weights_for(shares: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """The factor on each class's odds that gives it its share, by iterative scaling."""
    weights = np.ones(len(shares))
    for _ in range(500):
        lack = shares * len(odds) / (weights * ((1 / (odds @ weights)) @ odds))
        if np.abs(lack - 1).max() < 0.005:
            break
        weights *= lack
    return weights
