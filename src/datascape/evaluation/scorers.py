"""Metrics of every kind: our own, scikit-learn's scorers, and any function of (estimator, X, y)."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.utils.metaestimators import available_if

from datascape._utils.checks import name_list
from datascape._utils.errors import DatascapeError
from datascape._utils.importing import import_object, one_line, short_name
from datascape._utils.messages import warn
from datascape.evaluation.metrics import LOWER_IS_BETTER, METRICS, NEED_PROBABILITIES, score
from datascape.evaluation.scores import SCORE_KEYS, TIMING
from datascape.learners.fitting import Detail, Fitted, Predictions
from datascape.learners.folds import Fold

# What `make_scorer` returns has no public name.
_SCORER = type(get_scorer("accuracy"))


@dataclass(frozen=True)
class Metric:
    """One of ours, or a `scorer`, for which higher is better as everywhere in scikit-learn."""

    name: str
    scorer: Any = None

    @property
    def lower_is_better(self) -> bool:
        return self.scorer is None and self.name in LOWER_IS_BETTER

    @cached_property
    def description(self) -> str:
        """How a result of `make_scorer` prints itself, which is all that it makes public. Otherwise empty."""
        with suppress(AttributeError):  # its function has no name
            return repr(self.scorer) if isinstance(self.scorer, _SCORER) else ""
        return ""

    @property
    def needs_model(self) -> bool:
        """Whether it may look at more than the predictions, so that stored ones will not do."""
        return self.scorer is not None and not self.description

    @property
    def needs_probabilities(self) -> bool:
        """Whether margins will not do."""
        if self.scorer is None:
            return self.name in NEED_PROBABILITIES - {"auc"}
        return "_proba'" in self.description and "'decision_function'" not in self.description

    @property
    def detail(self) -> Detail:
        if self.scorer is None:
            return Detail.CONFIDENCE if self.name in NEED_PROBABILITIES else Detail.CLASSES
        takes_classes = self.needs_model or "response_method='predict'" in self.description
        return Detail.CLASSES if takes_classes else Detail.EVERYTHING

    def lacks(self, predictions: Predictions) -> bool:
        """Whether it would have to score what the learner did not say."""
        if predictions.probabilities is not None or predictions.calibrated is not None:
            return False
        return self.needs_probabilities or (self.detail > Detail.CLASSES and predictions.margins is None)


def as_metrics(metrics: Any) -> tuple[Metric, ...]:
    """The metrics of "accuracy,f1", of a list, or of a mapping from names to scorers; without repeats."""
    if isinstance(metrics, str):
        metrics = name_list(metrics)
    if isinstance(metrics, Mapping):
        chosen = [_named(str(name), metric) for name, metric in metrics.items()]
    else:
        listed = metrics if isinstance(metrics, Iterable) else [metrics]
        chosen = [_metric(metric) for metric in dict.fromkeys(listed)]
    if not chosen:
        raise DatascapeError(f"no metric is named; choose from {', '.join(METRICS)}")
    columns = [*SCORE_KEYS, *TIMING, "error"]
    for metric in chosen:
        if metric.name in columns:
            raise DatascapeError(f"two columns would be called {metric.name!r}; give {{name: scorer, ...}}")
        columns.append(metric.name)
    return tuple(chosen)


def _named(name: str, metric: Any) -> Metric:
    found = _metric(metric)
    if found.scorer is None and found.name != name and found.name not in get_scorer_names():
        raise DatascapeError(f"the metric {found.name} keeps its name, and cannot be called {name!r}")
    return found if found.name == name else Metric(name, found.scorer or get_scorer(found.name))


def _metric(metric: Any) -> Metric:
    if isinstance(metric, Metric):
        return metric
    if isinstance(metric, _SCORER):
        text = Metric("", metric).description
        name = (
            found[1]
            if (found := re.match(r"make_scorer\((?:functools.*?function )?<?(\w+)", text))
            else "score"
        )
        return Metric(f"neg_{name}" if "greater_is_better=False" in text else name, metric)
    if callable(metric):
        name = getattr(metric, "__name__", "score").strip("<>")
        try:
            signature(metric).bind("estimator", "X", "y")
        except TypeError:
            raise DatascapeError(
                f"the metric {name} must take (estimator, X, y); wrap it in sklearn.metrics.make_scorer, "
                "which also says whether greater is better"
            ) from None
        return Metric(name, metric)
    if metric in METRICS:
        return Metric(metric)
    if metric in get_scorer_names():
        return Metric(metric, get_scorer(metric))
    if isinstance(metric, str) and short_name(metric) != metric:
        return _named(short_name(metric), import_object(metric))
    close = get_close_matches(str(metric), [*METRICS, *get_scorer_names()], n=1)
    raise DatascapeError(
        f"unknown metric {metric!r}{f' (did you mean {close[0]}?)' if close else ''}; "
        f"choose from {', '.join(METRICS)} or scikit-learn's scorers"
    )


def rate(metrics: Sequence[Metric], fold: Fold, predictions: Predictions) -> dict[str, float]:
    """By name, the metrics that need no model. One that the fold or the learner leaves undefined is NaN."""
    values = {metric.name: np.nan for metric in metrics if not metric.needs_model}
    answered = [metric for metric in metrics if not (metric.needs_model or metric.lacks(predictions))]
    ours = [metric.name for metric in answered if metric.scorer is None]
    values.update(zip(ours, score(ours, fold.truth, *predictions.filled(fold.table.n_classes)), strict=True))
    for metric in answered:
        if metric.scorer is not None:
            with suppress(Exception):  # it suits the data set, but not this fold
                values[metric.name] = _replay(metric, fold.scored_as[metric.name], fold.truth, predictions)
    return values


def rate_model(metric: Metric, fitted: Fitted, calibration: Callable[[], Callable[[Any], Any]]) -> float:
    """The value of a metric that needs the model. If it fails, the fit's other metrics still count."""
    fold, errors = fitted.fold, []

    def ask(X: Any) -> Predictions:
        return fitted.predict(Detail.EVERYTHING, X)

    def classifiers() -> Iterator[tuple[Any, np.ndarray]]:
        """The model itself if it speaks the user's labels, and then what may stand in for it."""
        spellings = [labels for labels in (fold.labels, fold.texts) if labels is not None]
        if hasattr(fitted.model, "classes_") and np.array_equal(fitted.given.labels, fold.labels):
            yield fitted.model, fold.labels
        has = {name for name in ("predict_proba", "decision_function") if hasattr(fitted.model, name)}
        for labels in spellings:
            yield _Labelled(ask, labels, has if fitted.model else {"predict_proba"}, fitted.model), labels
        for labels in spellings if has == {"decision_function"} else ():
            calibrated = _Labelled(
                lambda X: calibration()(ask(X)), labels, {*has, "predict_proba"}, fitted.model
            )
            yield calibrated, labels

    for classifier, labels in classifiers():
        try:
            return float(metric.scorer(classifier, fitted.given.test.copy(), labels[fold.truth]))
        except Exception as error:
            errors.append(one_line(error))
    warn(f"the metric {metric.name} failed: {errors[0]}")
    return np.nan


def scorer_labels(metric: Metric, dataset: str, whole: Fold) -> np.ndarray:
    """The labels to show a scorer: the user's, or 0 and 1 if it needs a positive class and names none.

    Of a file's two spellings, as numbers and as text, it gets the first under which it tells right answers
    from wrong. A scorer that fails even on the right answers, as `f1` does with three classes, is refused.
    """
    n_classes, errors, blind = whole.table.n_classes, [], []
    spellings = [labels for labels in (whole.labels, whole.texts) if labels is not None]
    if n_classes == 2 and "pos_label" not in metric.description:
        spellings.append((np.arange(2) == _positive_class(whole)).astype(np.int64))
    answers = (
        Predictions(classes).filled(n_classes) for classes in (whole.truth, (whole.truth + 1) % n_classes)
    )
    right, wrong = (Predictions(*each) for each in answers)
    for labels in spellings:
        try:
            best = _replay(metric, labels, whole.truth, right)
            if (
                labels is not whole.labels
                or whole.texts is None
                or best != _replay(metric, labels, whole.truth, wrong)
            ):
                return labels
            blind.append(labels)
        except Exception as error:
            errors.append(error)
            if blind:
                break
    if blind:
        return blind[0]
    variants = [name for name in get_scorer_names() if name.startswith(f"{metric.name}_")]
    cause = f"choose from {', '.join(variants)}" if variants else one_line(errors[0])
    raise DatascapeError(
        f"the metric {metric.name} cannot score {dataset}, which has {n_classes} classes: {cause}"
    ) from errors[0]


def _replay(metric: Metric, labels: np.ndarray, truth: np.ndarray, predictions: Predictions) -> float:
    """The scorer's value for a classifier that gives these predictions."""
    ranks_by_margins = predictions.probabilities is None and predictions.margins is not None
    has = {"decision_function"} if predictions.margins is not None else set()
    if metric.needs_probabilities or not ranks_by_margins:
        has.add("predict_proba")
    with warnings.catch_warnings(action="ignore"):
        try:
            return float(metric.scorer(_Labelled(lambda _: predictions, labels, has), None, labels[truth]))
        except ValueError:
            if not len(absent := np.setdiff1d(np.arange(len(labels)), truth)):
                raise
        # Log loss counts the classes among the rows, so each that the fold lacks gets a row of no weight.
        rows = np.append(np.arange(len(truth)), np.zeros_like(absent))
        padded = Predictions(
            predictions.classes[rows], *(p if p is None else p[rows] for p in predictions[1:])
        )
        y, weights = labels[np.append(truth, absent)], np.arange(len(rows)) < len(truth)
        return float(
            metric.scorer(_Labelled(lambda _: padded, labels, has), None, y, sample_weight=1.0 * weights)
        )


def _positive_class(whole: Fold) -> int:
    """The 1 beside a 0 or -1, or true beside false. Otherwise the rarer class."""
    names = [str(label).lower() for label in whole.labels]
    if set(names) in ({"0", "1"}, {"-1", "1"}, {"false", "true"}):
        return int(names[1] in ("1", "true"))
    order = np.argsort(whole.labels)  # in a tie, whatever the format declares
    return int(order[np.bincount(whole.table.classes)[order].argmin()])


class _Labelled(ClassifierMixin, BaseEstimator):
    """A classifier as a scorer expects it: it answers with these labels, in sorted order."""

    def __init__(
        self, ask: Callable[[Any], Predictions], labels: np.ndarray, has: set[str], model: Any = None
    ) -> None:
        self.ask, self.labels, self.has, self.model = ask, labels, has, model
        self.classes_ = np.sort(labels)

    def predict(self, X: Any) -> np.ndarray:
        return self.labels[self.ask(X).classes]

    @available_if(lambda self: "predict_proba" in self.has)
    def predict_proba(self, X: Any) -> np.ndarray:
        return self.ask(X).filled(len(self.labels))[1][:, np.argsort(self.labels)]

    @available_if(lambda self: "predict_proba" in self.has)
    def predict_log_proba(self, X: Any) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    @available_if(lambda self: "decision_function" in self.has)
    def decision_function(self, X: Any) -> np.ndarray:
        margins = np.asarray(self.ask(X).margins)[:, np.argsort(self.labels)]
        return margins[:, 1] if len(self.labels) == 2 else margins

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("model"), name)
