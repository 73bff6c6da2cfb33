"""A baseline behind the engine's preparation of its input, as the source of a scikit-learn pipeline."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from datascape.io.columns import as_attribute
from datascape.io.dataset import Dataset, _as_array
from datascape.learners.registry import LearnerSpec

_IMPORTS = {
    "datascape.learners.pipelines": ["plain_columns"],
    "numpy": ["asarray"],
    "pandas": ["NA"],
    "sklearn.compose": ["make_column_transformer"],
    "sklearn.impute": ["SimpleImputer"],
    "sklearn.pipeline": ["make_pipeline"],
    "sklearn.preprocessing": ["FunctionTransformer", "OneHotEncoder", "StandardScaler"],
}
_NUMBERS = "numbers = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())"
# The first step is there because the imputer refuses booleans.
_CATEGORIES = """categories = make_pipeline(
    FunctionTransformer(asarray, kw_args={"dtype": "object"}, feature_names_out="one-to-one"),
    SimpleImputer(missing_values=NA, strategy="most_frequent"),
    OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False),
)"""
_MOST_NAMES = 50


def pipeline_source(spec: LearnerSpec, dataset: Dataset, X: Any, seed: int) -> str:
    """Lines that leave the unfitted learner in `model`, for input like `X`, which `dataset` was made of."""
    plain, count = _is_plain(X, dataset), dataset.X.shape[1]
    named = plain and isinstance(X, pd.DataFrame) and X.columns.inferred_type == "string"
    labels = np.array(X.columns if named else range(count), dtype=object)
    nominal, numeric = labels[dataset.nominal].tolist(), labels[~dataset.nominal].tolist()
    # With the columns named, a table that has others besides, such as an identifier, will do too.
    listed = named and count <= _MOST_NAMES
    parts = [f"(categories, {nominal!r})"] if nominal else []
    if numeric:
        parts.append(f"(numbers, {numeric!r})" if listed else "remainder=numbers")
    steps = [_call("make_column_transformer", parts) if nominal or listed else "numbers"]
    if not plain:
        steps.insert(0, f"FunctionTransformer(plain_columns, kw_args={{'nominal': {nominal!r}}})")
    module, name = spec.target.split(":")
    params = dict(spec.params)
    if "random_state" in spec.build().get_params():
        params["random_state"] = seed
    steps.append(f"{name}({', '.join(f'{key}={value!r}' for key, value in params.items())})")
    lines = [_NUMBERS] * bool(numeric) + [_CATEGORIES] * bool(nominal)
    body = "\n".join([*lines, f"model = {_call('make_pipeline', steps)}"])
    return "\n".join([*_imports(body, _IMPORTS | {module: [name]}), "", body])


def _call(function: str, arguments: Sequence[str]) -> str:
    return "\n".join([f"{function}(", *(textwrap.indent(f"{each},", "    ") for each in arguments), ")"])


def _imports(body: str, names: dict[str, list[str]]) -> list[str]:
    words = set(re.findall(r"\w+", body))
    used = {module: [name for name in names[module] if name in words] for module in sorted(names)}
    return [f"from {module} import {', '.join(used[module])}" for module in used if used[module]]


def _is_plain(X: Any, dataset: Dataset) -> bool:
    """Whether scikit-learn finds in `X` the numbers, categories and missing values that we did."""
    if not isinstance(X, pd.DataFrame):
        return type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in "fiu"

    def is_plain(given: pd.Series, read: pd.Series) -> bool:
        if read.dtype != "category":
            return given.dtype.kind in "fiu"
        alike = read.cat.categories.inferred_type in ("string", "boolean", "integer", "floating")
        return alike and given.isna().sum() == read.isna().sum()

    same_names = X.columns.is_unique and X.columns.inferred_type in ("string", "integer")
    return same_names and all(is_plain(X[name], dataset.X[name]) for name in X)


def plain_columns(X: Any, nominal: Sequence[int]) -> pd.DataFrame:
    """`X` with text in the `nominal` columns, numbers in the others, and NaN for each missing value."""
    frame = pd.DataFrame(X if isinstance(X, pd.DataFrame | pd.Series) else _as_array(X))
    columns = {}
    for position, (_, column) in enumerate(frame.items()):
        if position in nominal:
            text = column.astype(object).map(_category, na_action="ignore").astype(object)
            columns[position] = text.where(text.notna(), np.nan).to_numpy()
        else:
            columns[position] = np.asarray(as_attribute(column), dtype=np.float64)
    return pd.DataFrame(columns).astype(dict.fromkeys(nominal, object))


def _category(value: Any) -> str | None:
    # A missing value in a batch turns its whole numbers into floats.
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return None if text.strip() in ("", "?") else text
