"""What is done for one learner on one fold: any tuning, the fit, and the predictions."""

import json
import random
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy, deepcopy
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context, get_config
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import ParameterGrid
from threadpoolctl import ThreadpoolController

from datascape._utils.importing import one_line
from datascape._utils.streams import stream
from datascape.evaluation.scorers import Metric, rate, rate_model
from datascape.learners.base import takes_attributes
from datascape.learners.building import parts, wants_dataframe
from datascape.learners.fitting import Detail, Fitted, Predictions, fit_model
from datascape.learners.folds import Fold
from datascape.learners.registry import LearnerSpec

ANSWERED, FAILED, CRASHED, TIMED_OUT = "answered", "failed", "crashed", "timed out"


class Outcome(NamedTuple):
    """How a fit ended. It has `predictions` if it answered, and otherwise an `error`."""

    status: str
    seconds: float
    error: str | None = None
    predictions: Predictions | None = None
    detail: Detail = Detail.CLASSES
    values: Mapping[str, float] = {}  # of the metrics that need the model, by name
    tuned: str = ""  # the parameters that tuning picked, as JSON
    warning: tuple[str, str] | None = None  # the kind and the text of the first
    reused: bool = False


class FitSpec:
    """A learner, and what must be learnt of each of its fits. The first metric guides any tuning."""

    def __init__(self, spec: LearnerSpec, metrics: Sequence[Metric] = ()) -> None:
        self.learner, self.model = spec, spec.build()
        self.wants_dataframe = wants_dataframe(self.model)
        self.config = get_config()  # such as transform_output, which a worker must share
        self.guide = metrics[0] if spec.tune > 1 else None
        self.model_metrics = [metric for metric in metrics if metric.needs_model]
        self.detail = max((metric.detail for metric in metrics), default=Detail.CLASSES)
        self._is_flat = bool(spec.preset) and len(parts(self.model)) == 1
        self._free_seeds = [
            name
            for name, value in self.model.get_params(deep=True).items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]

    def warm_up(self) -> None:
        """Load or compile our kernels, so that no fit is charged for it."""
        if takes_attributes(self.model):
            rows = np.arange(12)
            copy(self.model).fit(rows[:, None], rows // 6).predict(rows[:, None])

    def fit(self, fold: Fold, seed: int, params: Mapping[str, Any] | None = None) -> Fitted:
        """A seeded copy of the learner, with any `params`, fitted on the fold's training rows."""
        changes = {**dict.fromkeys(self._free_seeds, seed), **(params or {})}
        if self._is_flat:  # the usual way would cost a fifth of a small fit
            vars(model := copy(self.model)).update(changes)
        else:
            model = deepcopy(self.model)
            if changes:
                model.set_params(**changes)
        return fit_model(model, self.learner, fold, self.wants_dataframe, whole=bool(self.model_metrics))

    def attempt(self, fold: Fold, seed: int, thorough: bool = False) -> Outcome:
        """Fit and predict. A `thorough` attempt also asks for what other metrics might need later."""
        # For a learner that draws from the global streams.
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        start = time.perf_counter()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                outcome = self._answer(fold, seed, thorough)
            except (Exception, SystemExit) as error:
                return Outcome(FAILED, time.perf_counter() - start, one_line(error))
        if not caught:
            return outcome
        kind = "stopped before converging" if caught[0].category is ConvergenceWarning else "warned"
        return outcome._replace(warning=(kind, str(caught[0].message).strip().partition("\n")[0]))

    def _answer(self, fold: Fold, seed: int, thorough: bool) -> Outcome:
        start = time.perf_counter()
        params = self._tune(self.guide, fold, seed) if self.guide else None
        fitted = self.fit(fold, seed, params)
        predictions, detail = None, self.detail
        if thorough:
            with suppress(Exception):  # what no metric needs yet must not cost the score
                predictions, detail = fitted.predict(Detail.EVERYTHING), Detail.EVERYTHING
        predictions = predictions or fitted.predict(detail)
        seconds = time.perf_counter() - start
        values = {metric.name: rate_model(metric, fitted) for metric in self.model_metrics}
        tuned = "" if params is None else json.dumps(params, default=str)
        return Outcome(ANSWERED, seconds, None, predictions, detail, values, tuned)

    def _tune(self, metric: Metric, fold: Fold, seed: int) -> dict[str, Any]:
        """The parameters to change, by random search. The defaults go first, and win a tie."""

        def merit(params: Mapping[str, Any]) -> float:
            try:
                fitted = self.fit(inner, seed, params)
                if metric.needs_model:
                    value = rate_model(metric, fitted)
                else:
                    value = rate([metric], inner, fitted.predict(metric.detail))[metric.name]
            except ValueError:  # such as more neighbours than rows
                return -np.inf
            return -np.inf if np.isnan(value) else -value if metric.lower_is_better else value

        if not fold.inner:
            return {}
        inner, grid = fold.with_rows(*fold.inner[0]), ParameterGrid(dict(self.learner.space))
        drawn = stream(seed, "tuning").permutation(len(grid))[: self.learner.tune - 1]
        with warnings.catch_warnings(action="ignore"):
            return max([{}, *(grid[position] for position in drawn.tolist())], key=merit)


class Fit(NamedTuple):
    """A piece of work for the engine. The `tag` is the caller's, to tell fits apart."""

    spec: FitSpec
    fold: Fold
    seed: int
    tag: Any = None


@contextmanager
def conditions(spec: FitSpec) -> Iterator[None]:
    """What every attempt runs under: one thread, and no second check of parameters."""
    pools, config = _thread_pools(spec.learner.target), spec.config | {"skip_parameter_validation": True}
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        with pools.limit(limits=1), config_context(**config):
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002


@cache
def _thread_pools(target: str) -> ThreadpoolController:
    """The search for pools is slow, and only importing another learner can load a new one."""
    return ThreadpoolController()
