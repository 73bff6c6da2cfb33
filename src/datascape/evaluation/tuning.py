"""Random search: which candidates are tried, and which of them wins."""

import warnings
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterSampler

from datascape._utils.streams import derive_seed
from datascape.learners.registry import LearnerSpec


def candidates(spec: LearnerSpec, model: Any, seed: int) -> list[dict[str, Any]]:
    """The parameters to change: first none, then draws from the space that differ from the defaults."""
    defaults = model.get_params(deep=True)
    with warnings.catch_warnings(action="ignore"):  # that a grid has fewer points
        draws = list(ParameterSampler(spec.space, spec.tune, random_state=derive_seed(seed, "tuning")))
    plain = [{key: v.item() if isinstance(v, np.generic) else v for key, v in each.items()} for each in draws]
    new = [
        each for each in plain if any(repr(value) != repr(defaults.get(key)) for key, value in each.items())
    ]
    return [{}, *new[: spec.tune - 1]]


def winner(merits: np.ndarray) -> int:
    """The candidate with the highest mean merit over the inner splits, and in a tie the first.

    A split that leaves the metric undefined for all is left out.
    """
    defined = merits[:, np.isfinite(merits).any(axis=0)]
    totals = np.where(np.isnan(defined), -np.inf, defined).sum(axis=1)
    return int(totals.round(12).argmax())
