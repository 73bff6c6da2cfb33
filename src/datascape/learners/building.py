"""Making an unfitted classifier from a class, a factory or an object, or from the name of one."""

import sys
import warnings
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from typing import Any

from sklearn import config_context
from sklearn.base import clone
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import get_tags

from datascape._utils.errors import DatascapeError
from datascape._utils.importing import import_object, one_line
from datascape._utils.streams import derive_seed
from datascape.learners.base import TableClassifier


def build(source: Any, params: Mapping[str, Any]) -> Any:
    """The unfitted classifier, with the parameters of all its parts checked as far as they allow."""
    with redirect_stdout(sys.stderr):  # what the user's code prints is no result
        estimator = make(source, params)
    # A class that leaves ClassifierMixin out, or lists it last, declares no type.
    declared = getattr(_tags(estimator), "estimator_type", None)
    # A stack has its `predict` only once it is fitted.
    if declared != "classifier" and (declared or not hasattr(estimator, "predict")):
        raise DatascapeError(f"{name_of(source)} is not a classifier")
    return estimator


def name_of(source: Any) -> str:
    return source if isinstance(source, str) else getattr(source, "__name__", type(source).__name__)


def has_tag(estimator: Any, name: str) -> bool:
    tags = _tags(estimator)
    return tags is not None and getattr(tags.input_tags, name)


def is_own_code(estimator: Any) -> bool:
    """Whether it may run code that is not of scikit-learn, imbalanced-learn or ours."""
    is_known = type(estimator).__module__.startswith(("sklearn.", "imblearn.", "datascape."))
    return not is_known or isinstance(estimator, FunctionTransformer)


def wants_dataframe(estimator: Any) -> bool:
    return any(getattr(part, "wants_dataframe", False) is True for part in parts(estimator))


def parts(estimator: Any) -> list[Any]:
    """The estimator, and those that it holds at any depth."""
    inner = estimator.get_params(deep=True).values() if hasattr(estimator, "get_params") else ()
    return [estimator, *(value for value in inner if _is_estimator(value) and not isinstance(value, type))]


class _Seed(int):
    """A seed whose every copy is another, so that an ensemble's clones of an unseeded part still differ."""

    copies = 0

    def __deepcopy__(self, memo: Any) -> "_Seed":
        self.copies += 1
        return _Seed(derive_seed(self, self.copies))


def seed_parts(estimator: Any, seed: int) -> None:
    """Give each `random_state` that is unset a stream of its own."""
    seeds = {
        name: seed if name == "random_state" else _Seed(derive_seed(seed, name))
        for name, value in estimator.get_params(deep=True).items()
        if name.rpartition("__")[2] == "random_state" and value is None
    }
    if seeds:
        estimator.set_params(**seeds)


def catboost_params(
    params: Mapping[str, Any], nominal: Iterable[bool], seed: int | None = None
) -> dict[str, Any]:
    """CatBoost must be told which columns are nominal, and shows no parameter that is unset."""
    categories = tuple(at for at, is_nominal in enumerate(nominal) if is_nominal)  # a list would not clone
    seeded = {} if seed is None or "random_seed" in params else {"random_state": seed}
    return {**seeded, **params, **({"cat_features": categories} if categories else {})}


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
            check_params(part)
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


def check_params(part: Any) -> None:
    """scikit-learn checks parameters as `fit` starts, so a fit on nothing gets that far and no further."""
    if isinstance(part, TableClassifier):
        part._check_params()
    elif not any(map(is_own_code, parts(part))):
        try:
            with warnings.catch_warnings(action="ignore"), config_context(skip_parameter_validation=False):
                clone(part).fit(None, None)
        except Exception as error:
            if type(error).__name__ == "InvalidParameterError":
                raise
