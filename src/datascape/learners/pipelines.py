"""A learner with the engine's preparation of its input, as a scikit-learn pipeline and as source code."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from inspect import signature
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder, StandardScaler

from datascape.io.columns import as_attribute
from datascape.io.dataset import Dataset, _as_array
from datascape.learners.base import TableClassifier
from datascape.learners.building import wants_dataframe
from datascape.learners.registry import LearnerSpec

_SCALERS = {"standard": [StandardScaler], "range": [MinMaxScaler], "none": []}
_MOST_NAMES = 50
_WIDTH = 108


class Call(NamedTuple):
    """A call that is yet to be made, so that the object and its source cannot differ."""

    function: Callable[..., Any]
    arguments: Sequence[Any] = ()
    keywords: Mapping[str, Any] = {}

    def build(self) -> Any:
        keywords = {name: _built(value) for name, value in self.keywords.items()}
        return self.function(*map(_built, self.arguments), **keywords)

    def source(self) -> str:
        """Lines that leave what `build` returns in `model`."""
        imports: dict[str, set[str]] = {}
        text = _written(self, imports)
        lines = [f"from {module} import {', '.join(sorted(imports[module]))}" for module in sorted(imports)]
        return "\n".join([*lines, "", f"model = {text}"])


def _built(value: Any) -> Any:
    if isinstance(value, Call):
        return value.build()
    return tuple(map(_built, value)) if isinstance(value, tuple) else value


def _written(value: Any, imports: dict[str, set[str]], depth: int = 0) -> str:
    def enclosed(start: str, parts: list[str], end: str) -> str:
        line = f"{start}{', '.join(parts)}{end}"
        if len(line) + 4 * depth + len("model = ") <= _WIDTH and "\n" not in line:
            return line
        return "\n".join([start, *(textwrap.indent(f"{part},", "    ") for part in parts), end])

    def each(values: Any) -> Iterator[str]:
        return (_written(part, imports, depth + 1) for part in values)

    if isinstance(value, Call):
        keywords = map("{}={}".format, value.keywords, each(value.keywords.values()))
        return enclosed(f"{_written(value.function, imports)}(", [*each(value.arguments), *keywords], ")")
    if isinstance(value, tuple) and len(value) > 1:
        return enclosed("(", list(each(value)), ")")
    if isinstance(value, list):
        return enclosed("[", list(each(value)), "]")
    if value is pd.NA or hasattr(value, "__qualname__"):
        module, name = ("pandas", "NA") if value is pd.NA else (value.__module__, value.__name__)
        imports.setdefault(module.partition("._")[0], set()).add(name)
        return name
    return repr(value)


def _call(model: Any, params: Mapping[str, Any]) -> Call:
    defaults = {name: each.default for name, each in signature(type(model)).parameters.items()}
    changed = {
        name: _call(value, value.get_params(deep=False)) if isinstance(value, BaseEstimator) else value
        for name, value in params.items()
        if repr(value) != repr(defaults.get(name))
    }
    return Call(type(model), (), changed)


def pipeline(spec: LearnerSpec, dataset: Dataset, X: Any, seed: int) -> Call:
    """The unfitted learner, for input in the form of `X`, from which `dataset` was made."""
    model = spec.build()
    params, count = model.get_params(deep=False), dataset.X.shape[1]
    if params.get("random_state", seed) is None:
        params["random_state"] = seed
    if spec.samples_attributes and "max_features" not in spec.params:
        params["max_features"] = count.bit_length() / count
    learner = _call(model, params)
    if isinstance(model, TableClassifier) or wants_dataframe(model):
        return learner

    steps, plain = [], _is_plain(X, dataset)
    named = plain and isinstance(X, pd.DataFrame) and X.columns.inferred_type == "string"
    labels = np.array(X.columns if named else range(count), dtype=object)
    nominal, numeric = labels[dataset.nominal].tolist(), labels[~dataset.nominal].tolist()
    if not plain:
        steps.append(Call(FunctionTransformer, [plain_columns], {"kw_args": {"nominal": nominal}}))
    numbers = [Call(SimpleImputer, (), {"keep_empty_features": True}), *map(Call, _SCALERS[spec.scaling])]
    # With the columns named, a table that has others besides, such as an identifier, will do too.
    listed = named and count <= _MOST_NAMES
    if not (nominal or listed):
        return Call(make_pipeline, [*steps, *numbers, learner])
    categories = [
        # The imputer refuses booleans, alone or beside categoricals.
        Call(
            FunctionTransformer,
            [np.asarray],
            {"kw_args": {"dtype": "object"}, "feature_names_out": "one-to-one"},
        ),
        Call(SimpleImputer, (), {"missing_values": pd.NA, "strategy": "most_frequent"}),
        Call(OneHotEncoder, (), {"drop": "if_binary", "handle_unknown": "ignore", "sparse_output": False}),
    ]
    parts = [
        (Call(make_pipeline, numbers), numeric if listed else []),
        (Call(make_pipeline, categories), nominal),
    ]
    rest = {} if listed else {"remainder": parts[0][0]}
    columns = Call(make_column_transformer, [part for part in parts if part[1]], rest)
    return Call(make_pipeline, [*steps, columns, learner])


def _is_plain(X: Any, dataset: Dataset) -> bool:
    """Whether scikit-learn's transformers find in `X` the numbers, categories and gaps that we did."""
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
    """`X` with text in the `nominal` columns, numbers in the others, and NaN for each spelling of a gap."""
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
    # A gap in a batch turns its whole numbers into floats.
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return None if text.strip() in ("", "?") else text
