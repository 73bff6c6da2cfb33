"""The distribution that a recipe describes, from the numbers that `_layout.py` drew for it.

The attributes come first, from clusters of correlated normal values. The class is then drawn with chances
that depend only on the cells as they are shown or missing, so those chances are the exact posterior.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.streams import derive_seed
from datascape.generation.recipes._boundaries import BOUNDARIES
from datascape.generation.recipes._columns import Number, Steps

PILOT_ROWS = 2000
Scores = Callable[[np.ndarray], np.ndarray]


def frozen_stream(seed: int, *names: object) -> np.random.RandomState:
    """NumPy promises never to change RandomState's streams (NEP 19), as it may a Generator's."""
    return np.random.RandomState(derive_seed(seed, *names))


class Distribution:
    def __init__(self, recipe: Any, drawn: Mapping[str, Any]) -> None:
        self.recipe, self.shares = recipe, np.array(recipe.class_shares) / sum(recipe.class_shares)
        self.columns = [Steps(**each) if "shares" in each else Number(**each) for each in drawn["columns"]]
        self.missing_rates, self.weights = np.array(drawn["missing_rates"]), np.array(drawn["weights"])

        # Relevant and irrelevant attributes load on factors of their own, and so are independent.
        own, m = np.array(drawn["loadings"]), recipe.relevant
        factors = own.shape[1]
        self.loadings = np.zeros((2 * factors, recipe.attributes))
        self.loadings[:factors, :m], self.loadings[factors:, m:] = own[:m].T, own[m:].T

        self.centres = np.array(drawn["centres"])
        each = len(self.centres) // len(self.shares)
        self.cluster_shares = np.tile(self.shares, each) / each
        self.spreads = np.sqrt(1 + self.cluster_shares @ self.centres**2)
        self.terms = {name: _boundary(name, **numbers) for name, numbers in drawn["boundaries"].items()}
        if "blur" in drawn:
            self.terms["clustered"] = self._nearness(covariance(recipe, own), np.array(drawn["blur"]))

    def _nearness(self, within: np.ndarray, blur: np.ndarray) -> Scores:
        """The log of each class's density. `blur` is the variance that steps and missing values hide."""
        slopes = np.linalg.solve(within + np.diag(blur * self.spreads**2), self.centres.T)
        offsets = np.log(self.cluster_shares) - (self.centres.T * slopes).sum(axis=0) / 2

        def scores(values: np.ndarray) -> np.ndarray:
            logs = (values * self.spreads) @ slopes + offsets
            return np.logaddexp.reduce(logs.reshape(len(values), -1, len(self.shares)), axis=1)

        return scores

    def attributes(self, rows: int, random: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
        """The hidden values, and what the cells show of them."""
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

    def relevant(self, seen: np.ndarray) -> np.ndarray:
        values = seen[:, : self.recipe.relevant]
        return np.where(np.isnan(values), 0, values)

    def odds(self, seen: np.ndarray, without: str | None = None) -> np.ndarray:
        values, terms = self.relevant(seen), [term for name, term in self.terms.items() if name != without]
        scores = sum((term(values) for term in terms), np.zeros((len(seen), len(self.shares))))
        return np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -200))

    def draw(self, rows: int, random: np.random.RandomState) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The attributes on their hidden scale, each row's chance of each class, and its class."""
        seen = self.attributes(rows, random)[1]
        odds, noise = self.odds(seen) * self.weights, self.recipe.noise
        chances = (1 - noise) * odds / odds.sum(axis=1, keepdims=True) + noise * self.shares
        return seen, chances, _pick(chances, random.random_sample(rows))

    def influences(self) -> dict[str, float]:
        seen = self.attributes(PILOT_ROWS, frozen_stream(self.recipe.structure, "influences"))[1]

        def likeliest(without: str | None) -> np.ndarray:
            odds = self.odds(seen, without)
            return (odds * self.weights_for(odds)).argmax(axis=1)

        return {name: float((likeliest(name) != likeliest(None)).mean()) for name in self.terms}

    def weights_for(self, odds: np.ndarray) -> np.ndarray:
        """The factor on each class's odds that gives it its share, by iterative scaling."""
        weights = np.ones(len(self.shares))
        for _ in range(500):
            lack = self.shares * len(odds) / (weights * ((1 / (odds @ weights)) @ odds))
            if np.abs(lack - 1).max() < 0.005:
                break
            weights *= lack
        return weights

    def table(self, seen: np.ndarray) -> pd.DataFrame:
        pairs = enumerate(zip(self.columns, seen.T, strict=True), 1)
        return pd.DataFrame({f"x{number}": column.shown(values) for number, (column, values) in pairs})


def covariance(recipe: Any, loadings: np.ndarray) -> np.ndarray:
    """Of the relevant attributes within a cluster."""
    own = loadings[: recipe.relevant]
    return own @ own.T + (1 - recipe.correlation) * np.eye(len(own))


def _pick(chances: np.ndarray, uniform: np.ndarray) -> np.ndarray:
    return (np.cumsum(chances, axis=-1)[..., :-1] < uniform[:, None]).sum(axis=1)


def _boundary(name: str, centre: Any, factor: float, **arrays: Any) -> Scores:
    boundary = BOUNDARIES[name](**{key: np.array(array) for key, array in arrays.items()})
    return lambda values: (boundary.scores(values) - centre) * factor
