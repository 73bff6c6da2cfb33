"""A baseline behind the engine's preparation of its input, as the source of a scikit-learn pipeline."""

import re
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from datascape._utils.errors import DatascapeWarning
from datascape.io.dataset import Dataset, as_dataset
from datascape.io.reading import read_like
from datascape.learners._preparation import MOST_FEATURES
from datascape.learners.presets import BOOSTING, NATIVE
from datascape.learners.registry import LearnerSpec

_IMPORTS = {
    "datascape.learners.boosting": ["Booster"],
    "datascape.learners.pipelines": ["AttributeReader"],
    "numpy": ["asarray"],
    "pandas": ["NA"],
    "sklearn.calibration": ["CalibratedClassifierCV"],
    "sklearn.compose": ["make_column_transformer"],
    "sklearn.impute": ["SimpleImputer"],
    "sklearn.pipeline": ["make_pipeline"],
    "sklearn.preprocessing": ["FunctionTransformer", "OneHotEncoder", "StandardScaler"],
}
_NUMBERS = "numbers = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())"
# The first step is there because the imputer refuses booleans.
_CATEGORIES = f"""categories = make_pipeline(
    FunctionTransformer(asarray, kw_args={{"dtype": "object"}}, feature_names_out="one-to-one"),
    SimpleImputer(missing_values=NA, strategy="most_frequent"),
    OneHotEncoder(
        drop="if_binary",
        max_categories={MOST_FEATURES},
        handle_unknown="infrequent_if_exist",
        sparse_output=False,
    ),
)"""
_MOST_NAMES, _WIDTH = 50, 88


class AttributeReader(TransformerMixin, BaseEstimator):
    """These `columns` of any table as datascape reads them: dates in seconds, "?" as missing, and so on."""

    def __init__(self, columns: Sequence[Any] = (), keep: Sequence[Any] = ()) -> None:
        self.columns, self.keep = columns, keep

    def fit(self, X: Any, y: Any) -> Self:
        with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
            seen = as_dataset(X, y, keep=self.keep)
            # Among other rows, an attribute may look like an id or a leak.
            if left_out := [name for name in self.columns if name not in seen.X]:
                seen = as_dataset(X, y, keep=[*self.keep, *left_out])
        self.like_ = replace(seen, X=seen.X[list(self.columns)]).take(np.arange(0))
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        rows = read_like(X, self.like_)
        for name in rows.select_dtypes("category"):  # the encoder refuses a mix of words and numbers
            rows[name] = rows[name].map(str, na_action="ignore")
        return rows


def pipeline_source(spec: LearnerSpec, dataset: Dataset, X: Any, seed: int, calibrated: bool = False) -> str:
    """Lines that leave the unfitted learner in `model`, for input like `X`, which `dataset` was made of."""
    steps, columns = [], dataset.X.columns
    native = spec.preset in NATIVE
    boosted = native and (spec.preset in BOOSTING or dataset.nominal.any())
    if boosted or not _is_plain(X, dataset):
        keep = [f"keep={list(dataset.kept)!r}"] if dataset.kept else []
        steps, X = [_call("AttributeReader", [_listed(columns), *keep])], dataset.X
    # scikit-learn takes a number for a position.
    given = X.columns if isinstance(X, pd.DataFrame) else columns
    named = isinstance(X, pd.DataFrame) and given.inferred_type == "string"
    labels = given if named else pd.RangeIndex(len(given))
    used = labels[given.get_indexer(columns)]
    nominal, numeric = used[dataset.nominal], used[~dataset.nominal]
    parts = [f"(categories, {_listed(nominal)})"] if len(nominal) else []
    if len(numeric) and len(numeric) <= _MOST_NAMES and (named or len(used) < len(labels)):
        parts.append(f"(numbers, {_listed(numeric)})")
    elif len(numeric):
        parts += [f"('drop', {_listed(labels.drop(used))})"] if len(used) < len(labels) else []
        parts.append("remainder=numbers")
    if not boosted:
        steps.append("numbers" if parts == ["remainder=numbers"] else _call("make_column_transformer", parts))

    (module, name), params = spec.target.split(":"), dict(spec.params)
    if native or "random_state" in spec.build().get_params():
        params["random_state"] = seed
    learner = f"{name}({', '.join(f'{key}={value!r}' for key, value in params.items())})"
    if boosted:
        learner = _call(
            "Booster", [learner, *([f"most={NATIVE['HistGB']}"] if spec.preset == "HistGB" else [])]
        )
    steps.append(f"CalibratedClassifierCV({learner}, cv=3, ensemble=False)" if calibrated else learner)
    numbers = 'numbers = "passthrough"' if native else _NUMBERS
    lines = [
        text for text, names in ((numbers, numeric), (_CATEGORIES, nominal)) if len(names) and not boosted
    ]
    body = "\n".join([*lines, f"model = {_call('make_pipeline', steps)}"])
    return "\n".join([*_imports(body, _IMPORTS | {module: [name]}), "", body])


def _listed(names: pd.Index) -> str:
    lines = [""]
    for name in map(repr, names.tolist()):
        if lines[-1] and len(lines[-1] + name) > _WIDTH - 20:
            lines.append("")
        lines[-1] += f"{name}, "
    inside = "".join(f"\n    {line.rstrip()}" for line in lines)
    return f"[{inside}\n]" if len(lines) > 1 else repr(names.tolist())


def _call(function: str, arguments: Sequence[str]) -> str:
    return "\n".join([f"{function}(", *(textwrap.indent(f"{each},", "    ") for each in arguments), ")"])


def _imports(body: str, names: dict[str, list[str]]) -> list[str]:
    words = set(re.findall(r"\w+", body))
    used = {module: [name for name in names[module] if name in words] for module in sorted(names)}
    return [f"from {module} import {', '.join(used[module])}" for module in used if used[module]]


def _is_plain(X: Any, dataset: Dataset) -> bool:
    """Whether scikit-learn finds in `X` the numbers, categories and missing values that we did."""
    if type(X) is np.ndarray and X.shape == dataset.X.shape and X.dtype.kind in "fiu":
        X = pd.DataFrame(X, columns=dataset.X.columns, copy=False)
    if not (isinstance(X, pd.DataFrame) and X.columns.is_unique and dataset.X.columns.isin(X.columns).all()):
        return False

    def is_plain(given: pd.Series, read: pd.Series) -> bool:
        if given.count() != read.count():
            return False
        if read.dtype != "category":
            return given.dtype.kind in "fiu"
        alike = read.cat.categories.inferred_type in ("string", "boolean", "integer", "floating")
        return alike and given.nunique() == read.nunique()

    simple_names = X.columns.inferred_type in ("string", "integer")
    return simple_names and all(is_plain(X[name], read) for name, read in dataset.X.items())
