"""What is done for one learner on one fold: any tuning, the fit, the predictions and their calibration."""

import json
import random
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy, deepcopy
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from pandas.errors import InvalidIndexError
from sklearn import config_context, get_config
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from datascape._utils.errors import DatascapeError
from datascape._utils.importing import one_line
from datascape.evaluation.calibration import Calibrator, calibrator
from datascape.evaluation.scorers import Metric, rate, rate_model
from datascape.evaluation.tuning import candidates, halving
from datascape.learners.base import takes_attributes
from datascape.learners.building import catboost_params, check_params, seed_parts
from datascape.learners.fitting import Detail, Fitted, Predictions, fit_model
from datascape.learners.folds import Fold
from datascape.learners.inputs import ARRAY, CODES, Form, Inputs
from datascape.learners.registry import LearnerSpec

ANSWERED, FAILED, CRASHED, TIMED_OUT = "answered", "failed", "crashed", "timed out"
# What code raises for input in a form that it does not take.
_REFUSALS = (ValueError, TypeError, LookupError, AttributeError, AssertionError, InvalidIndexError)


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
    given: str = ""  # what the learner was handed, in words
    calibrated: bool = False
    cost: float = 0.0  # the seconds without calibration; of a built-in learner the CPU's, whatever else runs


class FitSpec:
    """A learner, and what must be learnt of each of its fits. The first metric guides any tuning.

    With `published`, a built-in learner is fitted as for the thesis's tables: see `Inputs`. If it has
    no probabilities, its predicted class then gets the probability 1, as in Weka.
    """

    def __init__(self, spec: LearnerSpec, metrics: Sequence[Metric] = (), published: bool = False) -> None:
        self.learner, self.model = spec, spec.build()
        self.inputs = Inputs(spec, self.model, published)
        self.config = get_config()  # such as transform_output, which a worker must share
        if self.inputs.is_built_in:  # its parameters were checked once and for all
            self.config["skip_parameter_validation"] = True
        self.guide = metrics[0] if spec.tune > 1 else None
        self.model_metrics = [metric for metric in metrics if metric.needs_model]
        self.detail = max((metric.detail for metric in metrics), default=Detail.CLASSES)
        may_lack = (self.guide or not hasattr(self.model, "predict_proba")) and not self.inputs.published
        self.calibrates = bool(may_lack) and any(metric.needs_probabilities for metric in metrics)
        self.needs_inner = bool(self.guide or self.calibrates or (may_lack and self.model_metrics))

    def warm_up(self) -> None:
        """Load or compile our kernels, so that no fit is charged for it."""
        if takes_attributes(self.model):
            rows = np.arange(12)
            copy(self.model).fit(rows[:, None], rows // 6).predict(rows[:, None])

    def fit(
        self, fold: Fold, seed: int, params: Mapping[str, Any] | None = None, form: Form | None = None
    ) -> Fitted:
        """A seeded copy of the learner, with any `params`, fitted on the fold's training rows."""
        given = self.inputs.give(fold, form := form or next(self.inputs.forms(fold)))
        if self.learner.preset == "CatBoost" and form.kind == CODES:
            own = self.model.get_params() | dict(params or {})
            model = type(self.model)(**catboost_params(own, fold.table.levels > 0, seed))
        elif self.inputs.is_built_in and form.kind != CODES:
            # It has no parts, and the usual way would cost a fifth of a small fit.
            model = copy(self.model)
            if params:
                check_params(model.set_params(**deepcopy(params)))
            if getattr(model, "random_state", seed) is None:
                model.random_state = seed
        else:
            model = deepcopy(self.model)
            if params:
                model.set_params(**deepcopy(params))
            seed_parts(model, seed)
        if self.learner.samples_attributes and "max_features" not in (params or {}):
            n_attributes, n_features = len(fold.table.levels), given.train.shape[1]
            model.max_features = max(1, round(n_features * n_attributes.bit_length() / n_attributes))
        return fit_model(model, given, fold, shortcuts=self.inputs.is_built_in and not self.model_metrics)

    def attempt(self, fold: Fold, seed: int, thorough: bool = False) -> Outcome:
        """Fit and predict. A `thorough` attempt also asks for what other metrics might need later."""
        start, errors = time.perf_counter(), dict[str, Form]()
        for form in self.inputs.forms(fold):
            # For a learner that draws from the global streams.
            random.seed(seed)
            np.random.seed(seed)  # noqa: NPY002
            try:
                with (
                    warnings.catch_warnings(record=True, action="always") as caught,
                    config_context(**self.config),
                ):
                    outcome = self._answer(fold, seed, form, thorough)
                return outcome._replace(warning=_summary(caught[0])) if caught else outcome
            except (Exception, SystemExit) as error:
                refused = isinstance(error, _REFUSALS) and not isinstance(error, DatascapeError)
                if not (errors and refused and (form.coded or form.kind == ARRAY)):
                    errors.setdefault(one_line(error).removeprefix("DatascapeError: "), form)
                if not refused:
                    break
        first, *others = errors
        text = "; ".join([first, *(f"given {errors[other].kind}: {other}" for other in others)])
        return Outcome(FAILED, time.perf_counter() - start, text)

    def _answer(self, fold: Fold, seed: int, form: Form, thorough: bool) -> Outcome:
        clock = time.process_time if self.inputs.is_built_in else time.perf_counter
        start, clocked = time.perf_counter(), clock()
        params = self._tune(self.guide, fold, seed, form) if self.guide else None
        fitted = self.fit(fold, seed, params, form)
        predictions, detail = None, self.detail
        if thorough:
            with suppress(Exception):  # what no metric needs yet must not cost the score
                predictions, detail = fitted.predict(Detail.EVERYTHING), Detail.EVERYTHING
        predictions = predictions or fitted.predict(detail)
        cost = clock() - clocked
        calibration = cache(partial(self._calibrator, fold, seed, params, form))
        if self.inputs.published:
            predictions = predictions.made_sure(fold.table.n_classes)
        elif self.calibrates and predictions.probabilities is None and predictions.margins is not None:
            predictions = calibration()(predictions)
        seconds = time.perf_counter() - start
        values = {metric.name: rate_model(metric, fitted, calibration) for metric in self.model_metrics}
        tuned = "" if params is None else json.dumps(params, default=str)
        outcome = Outcome(ANSWERED, seconds, None, predictions, detail, values, tuned, cost=cost)
        return outcome._replace(
            given=fitted.given.description, calibrated=bool(fold.inner and calibration.cache_info().misses)
        )

    def _calibrator(self, fold: Fold, seed: int, params: Mapping[str, Any] | None, form: Form) -> Calibrator:
        fits = (self.fit(fold.with_rows(*rows), seed, params, form) for rows in fold.inner)
        return calibrator([(each.fold.truth, each.predict(Detail.CONFIDENCE)) for each in fits])

    def _tune(self, metric: Metric, fold: Fold, seed: int, form: Form) -> dict[str, Any]:
        """The parameters to change, judged on the inner splits alone."""
        inner = [fold.with_rows(*rows) for rows in fold.inner]

        def merit(params: Mapping[str, Any], split: Fold) -> float:
            with suppress(Exception):  # such as more neighbours than rows; the candidate loses
                fitted = self.fit(split, seed, params, form)
                answer = cache(
                    partial(fitted.predict, Detail.CONFIDENCE if metric.needs_model else metric.detail)
                )
                calibration = cache(lambda: calibrator([(split.truth, answer())]))
                if metric.needs_model:
                    return rate_model(metric, fitted, calibration)
                predictions = calibration()(answer()) if metric.needs_probabilities else answer()
                value = rate([metric], split, predictions)[metric.name]
                return -value if metric.lower_is_better else value
            return np.nan

        with warnings.catch_warnings(action="ignore"):
            return halving(candidates(self.learner, self.model, seed), inner, merit)


class Fit(NamedTuple):
    """A piece of work for the engine. The `tag` is the caller's, to tell fits apart."""

    spec: FitSpec
    fold: Fold
    seed: int
    tag: Any = None


def _summary(warning: warnings.WarningMessage) -> tuple[str, str]:
    kind = "stopped before converging" if warning.category is ConvergenceWarning else "warned"
    return kind, str(warning.message).strip().partition("\n")[0]


@contextmanager
def conditions(spec: FitSpec) -> Iterator[None]:
    """What every attempt runs under: one thread, and global random streams that are put back afterwards."""
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        with _thread_pools(spec.learner.target).limit(limits=1):
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002


@cache
def _thread_pools(target: str) -> ThreadpoolController:
    """The search for pools is slow, and only importing another learner can load a new one."""
    return ThreadpoolController()
