"""Random search: which candidates are tried, and which of them wins."""

import warnings
from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterSampler

from datascape._utils.streams import derive_seed
from datascape.learners.folds import Fold
from datascape.learners.registry import LearnerSpec

Params = dict[str, Any]


def candidates(spec: LearnerSpec, model: Any, seed: int) -> list[Params]:
    """The parameters to change: first none, then draws from the space that differ from the defaults."""
    defaults = model.get_params(deep=True)
    with warnings.catch_warnings(action="ignore"):  # that a grid has fewer points
        draws = list(ParameterSampler(spec.space, spec.tune, random_state=derive_seed(seed, "tuning")))
    plain = [{key: v.item() if isinstance(v, np.generic) else v for key, v in each.items()} for each in draws]
    new = [
        each for each in plain if any(repr(value) != repr(defaults.get(key)) for key, value in each.items())
    ]
    return [{}, *new[: spec.tune - 1]]


def halving(tried: list[Params], splits: Sequence[Fold], merit: Callable[[Params, Fold], float]) -> Params:
    """The winner of successive halving (Jamieson and Talwalkar 2016); in a tie, the earlier.

    After each split the best third go on, or two if that is more. A split that leaves the merit undefined
    for all counts for nothing.
    """
    running, totals = np.arange(len(tried)), np.zeros(len(tried))
    for split in splits:
        merits = np.array([merit(tried[at], split) for at in running])
        if np.isfinite(merits).any():
            totals[running] += np.where(np.isnan(merits), -np.inf, merits)
            ranked = running[np.lexsort((running, -totals[running].round(12)))]
            running = ranked[: max(ceil(len(running) / 3), 2)]
    return tried[running[0]]
