"""Metrics of every kind: our own, scikit-learn's scorers, and any function of (estimator, X, y)."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from difflib import get_close_matches
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.utils.metaestimators import available_if

from datascape._utils.checks import name_list
from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.importing import import_object, one_line, short_name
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

    @property
    def needs_model(self) -> bool:
        """Whether it may look at more than the predictions, so that stored ones will not do."""
        return self.scorer is not None and not isinstance(self.scorer, _SCORER)

    @property
    def detail(self) -> Detail:
        if self.scorer is None:
            return Detail.CONFIDENCE if self.name in NEED_PROBABILITIES else Detail.CLASSES
        return Detail.CLASSES if self.needs_model or _takes_classes(self.scorer) else Detail.EVERYTHING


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
        name = getattr(metric._score_func, "__name__", "score").strip("<>")
        return Metric(f"neg_{name}" if metric._sign < 0 else name, metric)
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
    """By name, the metrics that need no model. One that the fold leaves undefined is NaN."""
    ours = [metric.name for metric in metrics if metric.scorer is None]
    values = dict(zip(ours, score(ours, fold.truth, *predictions.filled(fold.table.n_classes)), strict=True))
    for metric in metrics:
        if metric.scorer is not None and not metric.needs_model:
            try:
                values[metric.name] = _replay(metric.scorer, fold, predictions)
            except Exception:  # it suits the data set, but not this fold or a learner without margins
                values[metric.name] = np.nan
    return values


def rate_model(metric: Metric, fitted: Fitted) -> float:
    """The value of a metric that needs the model. If it fails, the fit's other metrics still count."""
    classifier = _Labelled(lambda X: fitted.predict(Detail.EVERYTHING, X), fitted.fold.labels, fitted.model)
    try:
        return float(metric.scorer(classifier, fitted.test.copy(), classifier.labels[fitted.fold.truth]))
    except Exception as error:
        warnings.warn(f"the metric {metric.name} failed: {one_line(error)}", DatascapeWarning, stacklevel=2)
        return np.nan


def check_metrics(metrics: Sequence[Metric], dataset: str, whole: Fold) -> None:
    """Refuse a scorer that fails even on the right answers for all rows, as `f1` does with three classes."""
    for metric in metrics:
        if metric.scorer is not None and not metric.needs_model:
            try:
                _replay(
                    metric.scorer, whole, Predictions(*Predictions(whole.truth).filled(whole.table.n_classes))
                )
            except Exception as error:
                variants = [name for name in get_scorer_names() if name.startswith(f"{metric.name}_")]
                cause = f"choose from {', '.join(variants)}" if variants else one_line(error)
                raise DatascapeError(
                    f"the metric {metric.name} cannot score {dataset}, "
                    f"which has {whole.table.n_classes} classes: {cause}"
                ) from error


def _takes_classes(scorer: Any) -> bool:
    return bool(scorer._response_method == "predict")


def _replay(scorer: Any, fold: Fold, predictions: Predictions) -> float:
    labels = np.asarray(fold.labels)
    positive = _positive_class(labels, fold.table.classes) if len(labels) == 2 else None
    classifier = _Labelled(lambda _: predictions, labels, margins=predictions.margins is not None)
    # What the scorer leaves open is settled by the whole data set, since a fold may lack a class.
    takes, settled = signature(scorer._score_func).parameters, {}
    if "labels" in takes and not _takes_classes(scorer):
        settled["labels"] = classifier.classes_
    if "pos_label" in takes and positive is not None:
        settled["pos_label"] = labels[positive]
    scorer = copy(scorer)
    scorer._kwargs = settled | scorer._kwargs
    with warnings.catch_warnings(action="ignore"):
        return float(scorer(classifier, None, labels[fold.truth]))


def _positive_class(labels: np.ndarray, classes: np.ndarray) -> int:
    """The 1 beside a 0 or -1, or True, as in scikit-learn. Otherwise the rarer class."""
    names = [str(label).lower().removesuffix(".0") for label in labels]
    if set(names) in ({"0", "1"}, {"-1", "1"}, {"false", "true"}):
        return int(names[1] in ("1", "true"))
    return int(np.bincount(classes).argmin())


class _Labelled(ClassifierMixin, BaseEstimator):
    """A classifier as a scorer expects it: it answers with the data set's own labels, in sorted order."""

    def __init__(
        self, ask: Callable[[Any], Predictions], labels: Any, model: Any = None, margins: bool = False
    ) -> None:
        self.ask, self.labels, self.model = ask, labels, model
        self.margins = margins or hasattr(model, "decision_function")
        self.classes_ = np.sort(labels)

    def predict(self, X: Any) -> np.ndarray:
        return self.labels[self.ask(X).classes]

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.ask(X).filled(len(self.labels))[1][:, np.argsort(self.labels)]

    @available_if(lambda self: self.margins)
    def decision_function(self, X: Any) -> np.ndarray:
        margins = np.asarray(self.ask(X).margins)[:, np.argsort(self.labels)]
        return margins[:, 1] if len(self.labels) == 2 else margins

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("model"), name)
