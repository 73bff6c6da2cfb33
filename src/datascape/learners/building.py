"""Making an unfitted classifier from a class, a factory or an object, or from the name of one."""

import sys
import warnings
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import Any

from sklearn.base import clone
from sklearn.utils import get_tags

from datascape._utils.errors import DatascapeError
from datascape._utils.importing import import_object, one_line
from datascape.learners.base import TableClassifier


def build(source: Any, params: Mapping[str, Any]) -> Any:
    """The unfitted classifier, with the parameters of all its parts checked as far as they allow."""
    with redirect_stdout(sys.stderr):  # what the user's code prints is no result
        estimator = make(source, params)
    # A class that leaves ClassifierMixin out, or lists it last, declares no type.
    declared = getattr(_tags(estimator), "estimator_type", None)
    if not hasattr(estimator, "predict") or declared not in ("classifier", None):
        raise DatascapeError(f"{name_of(source)} is not a classifier")
    return estimator


def name_of(source: Any) -> str:
    return source if isinstance(source, str) else getattr(source, "__name__", type(source).__name__)


def needs_positive_input(estimator: Any) -> bool:
    tags = _tags(estimator)
    return tags is not None and tags.input_tags.positive_only


def wants_dataframe(estimator: Any) -> bool:
    return any(getattr(part, "wants_dataframe", False) is True for part in parts(estimator))


def parts(estimator: Any) -> list[Any]:
    """The estimator, and those that it holds at any depth."""
    inner = estimator.get_params(deep=True).values()
    return [estimator, *(value for value in inner if _is_estimator(value) and not isinstance(value, type))]


def _tags(estimator: Any) -> Any:
    try:
        return get_tags(estimator) if hasattr(estimator, "__sklearn_tags__") else None
    except AttributeError:  # a part of it has none
        return None


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "fit") and hasattr(value, "get_params")


def make(source: Any, arguments: Mapping[str, Any]) -> Any:
    """Like `build`, for an estimator of any kind."""
    name = name_of(source)
    found = import_object(source) if isinstance(source, str) else source
    try:
        if isinstance(found, type) and _is_estimator(found):
            estimator = found(**arguments)
        elif callable(found) and not _is_estimator(found):
            estimator = _unfitted_copy(found(**arguments), f"what {name} gives")
        else:
            estimator = _unfitted_copy(found, name)
            if arguments:
                estimator.set_params(**arguments)
        for part in parts(estimator):
            _check_params(part)
    except (Exception, SystemExit) as error:  # the user's constructor or factory may raise anything
        cause = error if isinstance(error, DatascapeError) else f"{name} cannot be built: {one_line(error)}"
        raise DatascapeError(cause) from error
    return estimator


def _unfitted_copy(estimator: Any, name: str) -> Any:
    if not _is_estimator(estimator):
        raise DatascapeError(
            f"{name} is not a scikit-learn estimator, with fit and get_params; "
            "derive your class from sklearn.base.ClassifierMixin and BaseEstimator"
        )
    copy = clone(estimator)
    if wants_dataframe(estimator):
        copy.wants_dataframe = True  # a clone keeps only the parameters
    return copy


def _check_params(part: Any) -> None:
    """scikit-learn checks parameters as `fit` starts, so a fit on nothing gets that far and no further."""
    if isinstance(part, TableClassifier):
        part._check_params()
    elif all(type(each).__module__.startswith(("sklearn.", "imblearn.")) for each in parts(part)):
        try:
            with warnings.catch_warnings(action="ignore"):
                clone(part).fit(None, None)
        except Exception as error:
            if type(error).__name__ == "InvalidParameterError":
                raise
