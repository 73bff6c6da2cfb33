"""`measure`: check the input, run the kernels, and say what the user should know."""

import warnings
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.checks import is_whole
from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape.io.dataset import as_dataset
from datascape.measures._remarks import extreme_cells, flattering_fill, gaps_filled, named
from datascape.measures.dispatch import compute, planned_steps
from datascape.measures.inputs import attribute_table, check_settings, check_size
from datascape.measures.problem import Problem
from datascape.measures.registry import parse_names
from datascape.measures.threads import MAX_THREADS, Workers, one_blas_thread, usable_threads


def measure(
    X: Any,
    y: Any,
    measures: str | Iterable[str] | None = None,
    scaling: str = "range",
    nominal: str = "overlap",
    missing: str = "class",
    C: float = 0.05,
    random_state: int = 0,
    *,
    per_class: bool = False,
    threads: int | None = None,
) -> Any:
    """How hard a classification problem is, by the complexity measures of Ho and Basu (2002).

    docs/reference/measures.md gives each definition. A value that is undefined is NaN, and a
    `DatascapeWarning` says why. Bad input raises `DatascapeError`.

    Parameters
    ----------
    X : array or DataFrame, rows × attributes
        Text, boolean and categorical columns are nominal. NaN marks a missing value.
    y : array or Series
        The class of each row.
    measures : names such as ``["F1", "N1"]`` or ``"F1,N1"``
        Only these are computed. By default, all 14.
    scaling : "range", "none" or "std"
        How numeric attributes are scaled for distances (N1 to N4, T1).
    nominal : "overlap" or "vdm"
        The distance between two values of a nominal attribute.
    missing : "class" or "overall"
        Fill a gap with the mean or mode of the row's class, or of the whole column.
    C : float
        The penalty of the SVM behind L1 to L3. The thesis's 0.05 often gives the majority rule.
    random_state : int
        The seed of the interpolated points of L3 and N4.
    per_class : bool
        Measure each class against the rest.
    threads : int
        By default, every usable core, or fewer if OMP_NUM_THREADS says so. It never changes a result.

    Returns
    -------
    A Series indexed by measure name; with `per_class`, a DataFrame with a row for each class.
    """
    names = parse_names(measures)
    settings = check_settings(scaling, nominal, missing, C, random_state)
    if threads is not None and not (is_whole(threads) and threads > 0):
        raise DatascapeError(f"threads must be a whole number from 1, not {threads!r}")
    dataset = as_dataset(X, y)
    codes, categories = dataset.y.array.codes, dataset.y.array.categories
    present = np.flatnonzero(np.bincount(codes))
    if len(present) < 2:
        raise DatascapeError(
            f"every row has the class {str(categories[present[0]])!r}; the measures need two classes"
        )
    table, is_nominal = attribute_table(dataset)
    m, n = table.shape
    check_size(n, is_nominal, len(present), names, settings)

    workers = Workers(min(int(threads or usable_threads()), MAX_THREADS))
    remarks = [*extreme_cells(table, dataset.X.columns), *gaps_filled(table, dataset.X.columns, missing)]
    if remarks and set(names) - {"F1", "T2"}:  # those two do not see what fills a gap
        remarks += flattering_fill(table, is_nominal, codes, settings)
    # Of two classes, each against the rest is the same problem.
    split = per_class and len(present) > 2

    def measure_one(code: int | None) -> list[float]:
        problem = Problem(table, is_nominal, codes if code is None else codes == code, settings, workers)
        values, prefix = compute(problem, names), "" if code is None else f"class {str(categories[code])!r}: "
        for remark, columns in sorted(problem.remarks.items()):
            remarks.append(prefix + remark.replace("{columns}", named(dataset.X.columns, sorted(columns))))
        return values

    singled = present.tolist() if split else [None]
    with one_blas_thread("F1v" in names):
        rows = workers.run(
            lambda: [measure_one(code) for code in singled],
            work=len(singled) * n * m * (n + 100 * len(present)),
            steps=len(singled) * planned_steps(names, n, 1 if split else len(present)),
        )
    for remark in remarks:
        warnings.warn(remark, DatascapeWarning, stacklevel=2)

    if not per_class:
        return pd.Series(np.array(rows[0]), index=_name_index(names).view())
    classes = categories[present].rename("class")
    return pd.DataFrame(rows if split else rows * 2, index=classes, columns=list(names))


@lru_cache(maxsize=32)
def _name_index(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)
