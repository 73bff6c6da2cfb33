"""Drawing the numbers that make a recipe one problem: its columns, clusters and boundaries.

A recipe that does not hold them is drawn again from its `structure`, so no draw or constant may change.
"""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from datascape.generation.recipes._boundaries import BOUNDARIES, Ground
from datascape.generation.recipes._distribution import PILOT_ROWS, Distribution, covariance, frozen_stream

_MOST_CLUSTERS_A_CLASS = 16
_COUNT_TAIL = 1e-4


def lay_out(recipe: Any) -> dict[str, Any]:
    shares = np.array(recipe.class_shares) / sum(recipe.class_shares)
    importance = np.arange(1.0, recipe.relevant + 1) ** -recipe.focus
    importance /= np.linalg.norm(importance)
    drawn: dict[str, Any] = {"loadings": _loadings(recipe), "boundaries": {}, "weights": ()}
    drawn |= _columns(recipe)
    drawn["centres"] = _centres(recipe, shares, importance, covariance(recipe, drawn["loadings"]))

    # A first draw of the attributes sets the boundaries' scales, and the weights of the classes.
    bare = Distribution(recipe, drawn)
    hidden, seen = bare.attributes(PILOT_ROWS, frozen_stream(recipe.structure, "pilot"))
    pilot = bare.relevant(seen)
    for name, kind in BOUNDARIES.items():
        if strength := getattr(recipe, name):
            ground = Ground(pilot, importance, shares, recipe.detail)
            boundary = kind.lay(ground, frozen_stream(recipe.structure, name))
            drawn["boundaries"][name] = boundary._asdict() | _scale(boundary.scores(pilot), strength)
    if recipe.clustered:
        drawn["blur"] = (hidden[:, : recipe.relevant] - pilot).var(axis=0)
    return drawn | {"weights": bare.weights_for(Distribution(recipe, drawn).odds(seen))}


def _columns(recipe: Any) -> dict[str, Any]:
    random = frozen_stream(recipe.structure, "columns")
    order, skews, missing = random.random_sample((recipe.attributes, 3)).T
    columns = []
    for place, skew in zip(order.argsort().argsort(), recipe.skew * skews, strict=True):
        if place < recipe.nominal:
            columns.append(_nominal(recipe.levels, skew, random))
        elif place < recipe.nominal + recipe.counts:
            columns.append(_count(skew, random))
        else:
            columns.append({"skew": skew})
    # As in real tables, a few attributes have most of the missing values.
    rates = np.minimum(recipe.gaps * missing**3 / (missing**3).mean(), 0.9)
    return {"columns": columns, "missing_rates": rates}


def _nominal(most_levels: int, skew: float, random: np.random.RandomState) -> dict[str, Any]:
    levels = 2 + int(random.random_sample() * (most_levels - 1))
    shares = np.exp((0.4 + skew / 2) * random.standard_normal(levels))
    return {"shares": shares / shares.sum(), "names": random.permutation(levels)}


def _count(skew: float, random: np.random.RandomState) -> dict[str, Any]:
    """A negative binomial. With more skew its tail is longer, and more of it is 0."""
    mean, size = np.exp(random.uniform(-0.5, 2.5) - skew), 0.5 + 20 * np.exp(-4 * skew)
    values = np.arange(500)
    shares = np.cumprod(np.r_[1, (values + size) / (values + 1) * mean / (mean + size)])
    shares = shares[: np.searchsorted(np.cumsum(shares) / shares.sum(), 1 - _COUNT_TAIL) + 1]
    return {"shares": shares / shares.sum()}


def _loadings(recipe: Any) -> np.ndarray:
    factors = int(np.sqrt(recipe.attributes))
    own = frozen_stream(recipe.structure, "factors").standard_normal((recipe.attributes, factors))
    own /= np.arange(1, factors + 1)
    own[:, 0] = np.abs(own[:, 0])
    return own * (np.sqrt(recipe.correlation) / np.linalg.norm(own, axis=1, keepdims=True))


def _centres(recipe: Any, shares: np.ndarray, importance: np.ndarray, within: np.ndarray) -> np.ndarray:
    """The classes take turns."""
    each = round(_MOST_CLUSTERS_A_CLASS ** (recipe.detail**2))
    random = frozen_stream(recipe.structure, "centres")
    centres = random.standard_normal((each * len(shares), recipe.relevant)) * importance
    centres += recipe.redundancy * (centres @ within - centres)
    whitened = np.linalg.solve(np.linalg.cholesky(within), centres.T).T
    apart = cdist(whitened, whitened)
    owner = np.arange(len(centres)) % len(shares)
    centres *= recipe.clustered / np.where(owner[:, None] == owner, np.inf, apart).min(axis=1).mean()
    return centres - (np.tile(shares, each) / each) @ centres


def _scale(scores: np.ndarray, strength: float) -> dict[str, Any]:
    """What gives the log odds between two classes a standard deviation of `strength`."""
    variance = 2 * (scores - scores.mean(axis=1, keepdims=True)).var(axis=0).sum() / (scores.shape[1] - 1)
    return {"centre": scores.mean(axis=0), "factor": strength / max(np.sqrt(variance), 1e-6)}
