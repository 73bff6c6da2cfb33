"""Making a classifier from its import path and parameters, or from a user's own object."""

import pkgutil
from collections.abc import Mapping
from typing import Any

from sklearn.base import clone
from sklearn.utils import get_tags

from datascape._utils.errors import DatascapeError
from datascape.learners.base import TableClassifier


def build(target: str, params: Mapping[str, Any]) -> Any:
    """The unfitted classifier, with its parameters checked as far as it allows."""
    estimator = _estimator(target, params)
    _require_classifier(estimator, target)
    return estimator


def unfitted_copy(estimator: Any) -> Any:
    """The classifier without what it has learnt, and with the parameters of all its parts checked."""
    name = type(estimator).__name__
    if not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
        raise DatascapeError(
            f"{name} is not a scikit-learn estimator, with fit and get_params; "
            "derive your class from sklearn.base.ClassifierMixin and BaseEstimator"
        )
    try:
        copy = clone(estimator)
        for part in (copy, *copy.get_params(deep=True).values()):
            _check_params(part)
    except Exception as error:  # cloning runs the user's constructor
        raise DatascapeError(f"{name}: {one_line(error)}") from error
    _require_classifier(copy, name)
    return copy


def needs_positive_input(estimator: Any) -> bool:
    tags = _tags(estimator)
    return tags is not None and tags.input_tags.positive_only


def _tags(estimator: Any) -> Any:
    try:
        return get_tags(estimator) if hasattr(estimator, "__sklearn_tags__") else None
    except AttributeError:  # a part of it has none
        return None


def _require_classifier(estimator: Any, name: str) -> None:
    # A class that leaves ClassifierMixin out, or lists it last, declares no type.
    declared = getattr(_tags(estimator), "estimator_type", None)
    if not hasattr(estimator, "predict") or declared not in ("classifier", None):
        raise DatascapeError(f"{name} is not a classifier")


def _check_params(estimator: Any) -> None:
    checkable = hasattr(estimator, "_parameter_constraints") or isinstance(estimator, TableClassifier)
    if checkable and not isinstance(estimator, type):
        estimator._validate_params()


def one_line(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def _estimator(target: str, params: Mapping[str, Any]) -> Any:
    try:
        kind = pkgutil.resolve_name(target)
    except Exception as error:  # importing runs the user's module, which may raise anything
        raise DatascapeError(f"class {target!r} cannot be imported: {one_line(error)}") from error
    if not (isinstance(kind, type) and hasattr(kind, "fit") and hasattr(kind, "get_params")):
        raise DatascapeError(f"{target} is not a scikit-learn estimator class, with fit and get_params")
    arguments = {name: _argument(value) for name, value in params.items()}
    try:
        estimator = kind(**arguments)
        _check_params(estimator)
    except Exception as error:  # so may the user's constructor
        raise DatascapeError(" ".join(str(error).split())) from error
    return estimator


def _argument(value: Any) -> Any:
    """A parameter's value, in which a mapping with a `class` is an estimator of its own."""
    if isinstance(value, Mapping) and "class" in value:
        if set(value) - {"class", "params"} or not isinstance(value.get("params") or {}, Mapping):
            raise DatascapeError(
                f"an inner estimator takes a class and a mapping of params, not {dict(value)!r}"
            )
        return _estimator(value["class"], value.get("params") or {})
    if isinstance(value, list):
        return [_argument(item) for item in value]
    return value
