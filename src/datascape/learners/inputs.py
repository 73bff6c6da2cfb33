"""What a learner is handed: which form of the table, and which names for the classes."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder

from datascape.learners._preparation import MOST_FEATURES, coded_frame, pooled_attributes
from datascape.learners.base import takes_attributes
from datascape.learners.building import has_tag, is_own_code, parts, wants_dataframe
from datascape.learners.folds import Fold
from datascape.learners.presets import NATIVE
from datascape.learners.registry import LearnerSpec

ATTRIBUTES, TABLE, ARRAY, NUMBERS = "the attributes", "the table", "the table as an array", "numbers"
CODES = "unscaled numbers and coded categories, with their missing values"
_SCALED = {"standard": "standardised numbers", "range": "numbers scaled to 0-1", "none": "unscaled numbers"}
# Parameters of scikit-learn, imbalanced-learn, LightGBM, XGBoost and CatBoost that refer to columns.
_OF_COLUMNS = frozenset(
    [
        "categorical_features",
        "categorical_feature",
        "cat_features",
        "enable_categorical",
        "monotonic_cst",
        "monotone_constraints",
        "interaction_cst",
        "interaction_constraints",
    ]
)
_ENCODERS = (OneHotEncoder, OrdinalEncoder, TargetEncoder)


class Form(NamedTuple):
    kind: str
    coded: bool  # whether the classes are called 0, 1, … and not by their labels


class Given(NamedTuple):
    """A fold in some form."""

    train: Any
    test: Any
    labels: np.ndarray  # what the learner calls each class of the data set
    description: str


class Inputs:
    """What a classifier's parts and parameters say of the input that it needs.

    A built-in learner is `published` in the thesis's runs, and gets what it got when their tables were made:
    classes in their declared order, numeric attributes first, and a feature for every category.
    """

    def __init__(self, spec: LearnerSpec, model: Any, published: bool = False) -> None:
        own = parts(model)
        params = [(key.rpartition("__")[2], value) for key, value in model.get_params(deep=True).items()]
        steps = [step for part in own if isinstance(part, Pipeline) for _, step in part.steps[:-1]]
        choosers = [part for part in own if isinstance(part, ColumnTransformer)]
        picks = [pick for part in choosers for _, step, pick in part.transformers if step != "drop"]
        has_own_code = any(map(is_own_code, own))
        set_by_user = (each for each in params if not spec.preset or each[0] != "enable_categorical")
        refers_to_columns = bool(choosers) or any(_refers_to_columns(*each) for each in set_by_user)

        self._named_labels = [label for each in params for label in _labels_in(*each)]
        self._named_columns = [name for pick in picks for name in np.ravel(pick) if isinstance(name, str)]
        self._text_dtype = next((dtype for pick in picks for dtype in _text_dtypes(pick)), None)
        self._counts_columns = refers_to_columns or has_own_code
        self._wants_categories = wants_dataframe(model)
        self._imputes = any(key == "missing_values" for key, _ in params)
        self._positive = any(has_tag(part, "positive_only") for part in own)
        self._categorical = any(
            has_tag(part, "categorical") and has_tag(part, "positive_only") for part in own
        )
        self._scaling = None if spec.preset and spec.scaling == "standard" else spec.scaling
        self.is_built_in = (
            bool(spec.preset) and len(own) == 1 and not (self._named_labels or refers_to_columns)
        )
        self.published = published and self.is_built_in

        self._prepares = any(hasattr(step, "transform") for step in steps)
        if takes_attributes(model):
            self._kinds = [ATTRIBUTES]
        elif spec.preset in NATIVE and not (self.published or refers_to_columns or self._scaling):
            self._kinds, self._most_categories = [CODES], NATIVE[spec.preset]
        elif self._wants_categories:
            self._kinds = [TABLE]
        elif refers_to_columns or any(isinstance(step, _ENCODERS) for step in steps):
            self._kinds = [TABLE, ARRAY]
        elif self._prepares and self._scaling in (None, "none"):
            self._kinds = [TABLE, ARRAY, NUMBERS]
        else:
            self._kinds = [NUMBERS, TABLE] if has_own_code else [NUMBERS]
        self.may_take_table = TABLE in self._kinds

    def forms(self, fold: Fold) -> Iterator[Form]:
        """The form that suits the learner, then those to try if it refuses that one.

        Nothing but a fit shows that a step cannot take text, or that XGBoost takes only the classes 0, 1, ….
        """
        kinds = [kind for kind in self._kinds if fold.frame is not None or kind not in (TABLE, ARRAY)]
        if ARRAY in kinds and _was_array(fold):
            kinds[:2] = ARRAY, TABLE
        if self.is_built_in or kinds == [ATTRIBUTES]:
            yield Form(kinds[0], True)
            return
        yield from (Form(kind, False) for kind in kinds)
        # A parameter that names the class 1 would come to mean another.
        if not any(isinstance(label, Integral) for label in self._named_labels):
            trained = fold.labels[fold.trained_classes].tolist()
            if fold.labels.dtype.kind != "i" or sorted(trained) != list(range(len(trained))):
                yield from (Form(kind, True) for kind in kinds)

    def give(self, fold: Fold, form: Form) -> Given:
        description = form.kind
        train: Any
        test: Any
        if form.kind == ATTRIBUTES:
            train, test = fold.train, fold.test.columns
            if self.is_built_in and not self.published and (train.levels > MOST_FEATURES).any():
                train, test = pooled_attributes(train, test)
            test = test.T
        elif form.kind == CODES:
            sides = fold.train.columns, fold.test.columns
            train, test = (coded_frame(fold.train, side, self._most_categories) for side in sides)
        elif form.kind == NUMBERS:
            scaling = self._scaling_for(fold)
            train, test = fold.matrices(scaling, not self._imputes, self.published)
            test = np.maximum(test, 0.0) if self._positive and scaling == "range" else test
            description = _SCALED[scaling]
        else:
            table = self._table(fold)
            train, test = (
                table.take(rows).reset_index(drop=True) for rows in (fold.train_rows, fold.test_rows)
            )
            if form.kind == ARRAY:
                train, test = train.to_numpy(copy=True), test.to_numpy(copy=True)
            if restored := self.restored(fold):
                description += f", with the left-out columns that it names ({', '.join(restored)})"
        if form.coded and not self.is_built_in and form.kind != ATTRIBUTES:
            description += ", with its sorted classes called 0, 1, ..."
        return Given(train, test, self._labels(fold, form), description)

    def restored(self, fold: Fold) -> dict[str, Any]:
        """By name, the values of the columns that were left out, but that the learner asks for."""
        spare = fold.spare
        return {
            name: spare[name].array for name in self._named_columns if spare is not None and name in spare
        }

    def _labels(self, fold: Fold, form: Form) -> np.ndarray:
        if not form.coded:
            names_text = fold.texts is not None and any(text in self._named_labels for text in fold.texts)
            labels = np.asarray(fold.texts if names_text else fold.labels)
            return labels.astype(object) if labels.dtype.kind == "U" else labels  # as pandas hands text on
        known = np.arange(fold.table.n_classes) if form.kind == ATTRIBUTES else fold.trained_classes
        codes = np.full(fold.table.n_classes, -1)
        codes[known if self.published else known[np.argsort(fold.labels[known])]] = np.arange(len(known))
        return codes

    def _scaling_for(self, fold: Fold) -> str:
        if self._scaling:
            return self._scaling
        if self._positive and not self._categorical and (fold.table.columns < 0).any():
            return "range"
        return "none" if self._positive or self._prepares else "standard"

    def _table(self, fold: Fold) -> pd.DataFrame:
        """The attributes with the types that the user gave them, each where the user had it."""
        assert fold.frame is not None
        table = fold.frame.copy(deep=False)
        for at, (name, column) in enumerate(() if self._wants_categories else fold.frame.items()):
            dtype = fold.given.get(name)
            if dtype is None and column.dtype == "category":
                dtype = self._text_dtype
            if dtype is not None and dtype.kind in "biuO" and dtype != "category":
                with suppress(ValueError, TypeError):  # such as whole numbers, of which a code became missing
                    is_text = dtype.kind == "O" and column.dtype != "category"
                    table.isetitem(at, column.astype(object if is_text else dtype))
        restored = self.restored(fold)
        for at, name in enumerate(fold.given if self._counts_columns else ()):
            if name not in table:  # zeros hold its place, and give nothing away
                table.insert(min(at, table.shape[1]), name, restored.get(name, 0.0))
        return table


def _was_array(fold: Fold) -> bool:
    assert fold.frame is not None
    names = enumerate(fold.given or fold.frame.columns, start=1)
    return not fold.table.levels.any() and all(name == f"x{number}" for number, name in names)


def _refers_to_columns(key: str, value: Any) -> bool:
    is_default = value is None or value is False or (isinstance(value, str) and value in ("from_dtype", ""))
    return key in _OF_COLUMNS and not is_default


def _labels_in(key: str, value: Any) -> list[Any]:
    """What a parameter may name classes by, as `class_weight` does, also among the values of a grid."""
    if isinstance(value, Mapping):
        return [*value, *(label for each in value.items() for label in _labels_in(str(each[0]), each[1]))]
    if isinstance(value, list | tuple):
        return [label for item in value for label in _labels_in(key, item)]
    names_one = key.endswith(("constant", "pos_label", "outlier_label")) and isinstance(value, Integral | str)
    return [value] if names_one else []


def _text_dtypes(pick: Any) -> list[Any]:
    """Those by which it finds nominal columns as pandas reads a file, if it would miss categoricals."""
    if not isinstance(pick, make_column_selector):
        return []
    probe = pd.DataFrame({kind: pd.Series(["a"], dtype=kind) for kind in ("object", "string", "category")})
    found = probe.dtypes[
        probe.columns.isin(_typed(probe, pick.dtype_include) + _typed(probe, pick.dtype_exclude))
    ]
    return [] if "category" in found else list(found)


def _typed(frame: pd.DataFrame, dtypes: Any) -> list[str]:
    return [] if dtypes is None else list(frame.select_dtypes(dtypes))
