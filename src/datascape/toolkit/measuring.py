"""`measure` and `intervals`, for whatever a user has: arrays, a frame, a file, and measures of their own."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listed, warn
from datascape.datasets.structure import with_structure
from datascape.datasets.units import may_name_units
from datascape.io.dataset import Dataset, as_dataset
from datascape.measures import _api
from datascape.measures.inputs import check_settings
from datascape.measures.registry import FAMILIES, parse_names
from datascape.measures.uncertainty import with_intervals

Function = Callable[[Any, Any], float]
Measures = str | Function | Iterable[str | Function] | None


def measure(
    X: Any,
    y: Any = None,
    measures: Measures = None,
    scaling: str = "range",
    nominal: str = "overlap",
    missing: str | None = None,
    C: float | None = None,
    random_state: int = 0,
    *,
    preset: str | None = None,
    keep: Any = (),
    family: str = "thesis",
    per_class: bool = False,
    threads: int | None = None,
    exact: bool = False,
) -> Any:
    """How hard a classification problem is, by its data complexity measures.

    docs/reference/measures.md gives each definition. A value that is undefined is NaN, and a
    `DatascapeWarning` says why. Bad input raises `DatascapeError`.

    Parameters
    ----------
    X : array or DataFrame, rows × attributes; or, without `y`, a `Dataset` or the path of a file
        Text, boolean and categorical columns are nominal. NaN marks a missing value.
    y : array or Series
        The class of each row.
    measures : names such as ``["F1", "N1"]`` or ``"F1,N1"``
        Only these are computed. By default, all of the family. An entry may be a function ``f(X, y)`` that
        returns a number. It gets arrays if `X` is an array, and else a DataFrame and a Series.
    scaling : "range", "none" or "std"
        How numeric attributes are scaled for distances (N1 to N4, T1).
    nominal : "overlap" or "vdm"
        The distance between two values of a nominal attribute.
    missing : "overall" or "class"
        Fill a missing value with the mean or mode of the whole column (the default), or of the row's class.
        That reads the labels, and makes a problem look easier.
    C : float
        The penalty of the SVM behind L1 to L3. By default it is 1,000, so that a clear margin is found, and
        L1 counts only what a row's output lacks of its target. Given a C, L1 counts any excess too.
    random_state : int
        The seed of the interpolated points of L3 and N4, and of estimates.
    preset : "thesis"
        The thesis's settings: ``missing="class"`` and ``C=0.05`` unless given, no pooling of rare values,
        and no search for leaks or for codes of missing values.
    keep : column names
        Measured although they look like ids, dates, codes for missing values or the class itself.
    family : "thesis" or "survey"
        The 14 of Ho and Basu (2002), or the 22 of Lorena et al. (2019), which use the same names for other
        formulas and fix `scaling`, `nominal` and `C`.
    per_class : bool
        Measure each class against the rest.
    threads : int
        By default, every usable core, or fewer if OMP_NUM_THREADS says so. It never changes a result.
    exact : bool
        Above 50,000 rows the neighbour measures are estimates, unless this is true. It takes quadratic time.

    Returns
    -------
    A Series indexed by measure name; with `per_class`, a DataFrame with a row for each class.
    Its `attrs` has the `family`, `notes` that explain some of the values, and the `standard_errors` of those
    that are estimates, by name; with `per_class`, by class and then by name.
    """
    options = {
        "scaling": scaling,
        "nominal": nominal,
        "missing": missing,
        "C": C,
        "random_state": random_state,
        "exact": exact,
    }
    dataset = _loaded(X, y, preset, keep=keep)
    if not (preset or (isinstance(X, np.ndarray) and X.dtype.kind in "fiub")):  # numbers alone name no units
        dataset = without_units(dataset)
    return _measured(dataset, X, measures, family, per_class, threads=threads, preset=preset, **options)


def intervals(
    X: Any,
    y: Any = None,
    measures: Measures = None,
    *,
    family: str = "thesis",
    per_class: bool = False,
    threads: int | None = None,
    preset: str | None = None,
    groups: Any = None,
    time: Any = None,
    independent: bool = False,
    keep: Any = (),
    exact: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """The measures with 95% intervals. The arguments are `measure`'s; `random_state` also seeds the halves.

    An interval is for the measure's mean over samples of as many rows from the same source.
    It does not say what more rows would give: most measures drift with their number.

    groups, time: a column's name or a value for each row. A half then takes whole groups or periods.
        With neither, copies, units and order are looked for, unless the rows are said to be `independent`.

    Returns
    -------
    A row for each measure, or with `per_class` for each class and measure: `value`, `low`, `high`, and the
    `reason` why the last two are NaN, if they are. If any value is an estimate, there is also
    `standard_error`, which its interval allows for. Its `attrs` are those of `measure`.
    """
    settings = check_settings(**options, family=family, preset=preset)
    dataset = _loaded(X, y, preset, groups=groups, time=time, independent=independent, keep=keep)
    dataset, known = with_structure(dataset), dataset.findings
    options |= {"threads": threads, "preset": preset, "exact": exact}
    values = _measured(dataset, X, measures, family, per_class, **options)
    errors = values.attrs["standard_errors"]
    if per_class:
        parts = {
            label: with_intervals(
                _against_the_rest(dataset, label), own, errors[label], family, settings, threads, exact
            )
            for label, own in values.iterrows()
        }
        result = pd.concat(parts, names=["class"])
    else:
        result = with_intervals(dataset, values, errors, family, settings, threads, exact)
    found = [finding.message for finding in dataset.findings if finding not in known]
    result.attrs = values.attrs | {"notes": [*found, *values.attrs["notes"]]}
    return result


def _loaded(X: Any, y: Any, preset: str | None, **roles: Any) -> Dataset:
    """The thesis measured a table as it came, even with a column that is its class."""
    if not isinstance(X, str | Path):
        return as_dataset(X, y, screen=not preset, **roles)
    # Imported here, as the readers, recipes and collections would add a tenth to a short run.
    from datascape.io.reading import read
    from datascape.toolkit.loading import load

    return load(X, y, partial(read, screen=not preset), **roles)


def without_units(dataset: Dataset) -> Dataset:
    """A column that names the rows' units, such as patients, is no attribute."""
    found = with_structure(dataset) if may_name_units(dataset.X) else dataset
    if found.X.shape == dataset.X.shape:
        return dataset
    units = listed(dataset.X.columns.difference(found.X.columns))
    warn(f"column {units} names units whose rows are alike, and is left out; --keep or keep= keeps it")
    return found


def _against_the_rest(dataset: Dataset, label: object) -> Dataset:
    return replace(dataset, y=(dataset.y == label).astype("category"))


def _measured(
    dataset: Dataset, given: object, measures: Measures, family: str, per_class: bool, **options: Any
) -> Any:
    entries: list[Any] = [measures]
    if isinstance(measures, Iterable) and not isinstance(measures, str):
        entries = list(measures)
    ours = None if measures is None else [entry for entry in entries if not callable(entry)]
    if not any(map(callable, entries)):
        return _api.measure(dataset, None, ours, family=family, per_class=per_class, **options)
    values = _api.measure(dataset, None, ours or "T2", family=family, per_class=per_class, **options)
    order: list[str] = []
    for entry in entries:
        if not callable(entry):
            order += parse_names(entry, family)
            continue
        name = getattr(getattr(entry, "func", entry), "__name__", type(entry).__name__)
        while name in order or name in FAMILIES[family]:
            name += "'"
        problems = [_against_the_rest(dataset, label) for label in values.index] if per_class else [dataset]
        found = [_apply(entry, name, problem, isinstance(given, np.ndarray)) for problem in problems]
        values[name] = found if per_class else found[0]
        order.append(name)
    return values[list(dict.fromkeys(order))]


def _apply(function: Function, name: str, dataset: Dataset, as_arrays: bool) -> float:
    X, y = dataset.X.copy(), pd.Series(np.array(dataset.y), name=dataset.y.name)
    value = function(np.array(X), np.array(y)) if as_arrays else function(X, y)
    if not isinstance(value, Real | np.bool_):
        raise DatascapeError(f"the measure {name} must return one number, not {type(value).__name__}")
    return float(value)
