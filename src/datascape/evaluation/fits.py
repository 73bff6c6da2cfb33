"""What is done for one learner on one fold: any tuning, the fit, and the predictions."""

import json
import random
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import config_context, get_config
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import ParameterGrid
from threadpoolctl import ThreadpoolController

from datascape._utils.importing import one_line
from datascape._utils.streams import stream
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.scorers import Metric, rate, rate_model
from datascape.io.dataset import Dataset
from datascape.learners.fitting import Detail, Learner, Predictions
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
        self.learner = Learner(spec)
        self.target = spec.target
        self.config = get_config()  # such as transform_output, which a worker must share
        self.search = _Search(spec.space, spec.tune, metrics[0]) if spec.tune > 1 else None
        self.model_metrics = [metric for metric in metrics if metric.needs_model]
        self.detail = max((metric.detail for metric in metrics), default=Detail.CLASSES)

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
                return Outcome(FAILED, time.perf_counter() - start, self._explain(error))
        if not caught:
            return outcome
        kind = "stopped before converging" if caught[0].category is ConvergenceWarning else "warned"
        return outcome._replace(warning=(kind, str(caught[0].message).strip().partition("\n")[0]))

    def _answer(self, fold: Fold, seed: int, thorough: bool) -> Outcome:
        start = time.perf_counter()
        params = self.search.best(self.learner, fold, seed) if self.search else None
        fitted = self.learner.fit(fold, seed, params, whole=bool(self.model_metrics))
        predictions, detail = None, self.detail
        if thorough:
            with suppress(Exception):  # what no metric needs yet must not cost the score
                predictions, detail = fitted.predict(Detail.EVERYTHING), Detail.EVERYTHING
        predictions = predictions or fitted.predict(detail)
        seconds = time.perf_counter() - start
        values = {metric.name: rate_model(metric, fitted) for metric in self.model_metrics}
        tuned = "" if params is None else json.dumps(params, default=str)
        return Outcome(ANSWERED, seconds, None, predictions, detail, values, tuned)

    def _explain(self, error: BaseException) -> str:
        text = one_line(error)
        if not self.learner.wants_dataframe and (
            "dataframe" in text.lower() or "attribute 'columns'" in text
        ):
            return f"{text} (to get the DataFrame, set wants_dataframe = True on the estimator)"
        return text


class Fit(NamedTuple):
    """A piece of work for the engine. The `tag` is the caller's, to tell fits apart."""

    spec: FitSpec
    fold: Fold
    seed: int
    tag: Any = None


class _Search(NamedTuple):
    """A random search that sees only the training rows, and judges on a third of them."""

    space: Mapping[str, Sequence[Any]]
    candidates: int
    metric: Metric

    def best(self, learner: Learner, fold: Fold, seed: int) -> dict[str, Any]:
        """The parameters to change. The defaults go first, and keep their place in a tie."""
        if len(fold.trained_classes) == 1:
            return {}
        labels = pd.Series(fold.train.classes, dtype="category")
        split = next(Protocol("holdout").splits(Dataset(pd.DataFrame(index=labels.index), labels), seed))
        inner = fold.with_rows(fold.train_rows[split.train], fold.train_rows[split.test])
        grid = ParameterGrid(dict(self.space))
        drawn = stream(seed, "tuning").permutation(len(grid))[: self.candidates - 1]
        candidates: list[dict[str, Any]] = [{}, *(grid[position] for position in drawn.tolist())]
        with warnings.catch_warnings(action="ignore"):
            return max(candidates, key=lambda params: self._merit(learner, inner, seed, params))

    def _merit(self, learner: Learner, fold: Fold, seed: int, params: Mapping[str, Any]) -> float:
        metric = self.metric
        try:
            fitted = learner.fit(fold, seed, params, whole=metric.needs_model)
            if metric.needs_model:
                value = rate_model(metric, fitted)
            else:
                value = rate([metric], fold, fitted.predict(metric.detail))[metric.name]
        except ValueError:  # such as more neighbours than rows
            return -np.inf
        return -np.inf if np.isnan(value) else -value if metric.lower_is_better else value


@contextmanager
def conditions(spec: FitSpec) -> Iterator[None]:
    """What every attempt runs under: one thread, and no second check of parameters."""
    pools, config = _thread_pools(spec.target), spec.config | {"skip_parameter_validation": True}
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
