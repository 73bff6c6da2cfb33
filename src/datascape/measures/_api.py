"""`measure`: check the input, run the kernels, and say what the user should know."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeWarning
from datascape.io.dataset import Dataset, as_dataset
from datascape.measures._remarks import named, remarks_on
from datascape.measures.dispatch import compute, planned_steps, problem_type
from datascape.measures.estimates import Estimate
from datascape.measures.inputs import attribute_table, check_settings, check_size, require_two_classes
from datascape.measures.registry import parse_names
from datascape.measures.threads import Workers, one_blas_thread


def measure(
    X: Any,
    y: Any = None,
    measures: str | Iterable[str] | None = None,
    *,
    family: str = "thesis",
    per_class: bool = False,
    threads: int | None = None,
    exact: bool = True,
    **options: Any,
) -> Any:
    """`datascape.measure` for the workflow: of data in memory, exact and with the thesis's preset by default.

    It imports no reader, so that editing one reruns no job. `options` are those of `check_settings`.
    """
    names, settings = parse_names(measures, family), check_settings(**options, family=family)
    workers, dataset = (
        Workers(threads),
        X if isinstance(X, Dataset) and y is None else as_dataset(X, y, screen=False),
    )
    require_two_classes(dataset)
    codes, categories = dataset.y.array.codes, dataset.y.array.categories
    present = np.flatnonzero(np.bincount(codes))
    table, is_nominal = attribute_table(dataset, settings.pool)
    m, n = table.shape
    check_size(n, is_nominal, len(present), names, settings)

    remarks = remarks_on(dataset, table, is_nominal, settings)
    # Of two classes, each against the rest is the same problem.
    split = per_class and len(present) > 2

    kind = problem_type(family, m, 2 if split else len(present))
    notes: list[str] = []

    def measure_one(code: int | None) -> list[float]:
        problem = kind(table, is_nominal, codes if code is None else codes == code, settings, workers)
        values, prefix = (
            compute(problem.but(exact=exact), names),
            "" if code is None else f"class {str(categories[code])!r}: ",
        )
        for told, found in ((remarks, problem.remarks), (notes, problem.notes)):
            for text, columns in sorted(found.items()):
                told.append(prefix + text.replace("{columns}", named(dataset.X.columns, sorted(columns))))
        return values

    singled = present.tolist() if split else [None]
    with one_blas_thread("F1v" in names or family != "thesis"):
        rows = workers.run(
            lambda: [measure_one(code) for code in singled],
            work=len(singled) * n * m * (n + 100 * len(present)),
            steps=len(singled) * planned_steps(family, names, n, 1 if split else len(present)),
        )
    for remark in remarks:
        warnings.warn(remark, DatascapeWarning, stacklevel=2)

    index = pd.Index(names, name=None if family == "thesis" else family)
    if per_class:
        result = pd.DataFrame(rows if split else rows * 2, categories[present].rename("class"), index)
    else:
        result = pd.Series(np.array(rows[0]), index)
    errors = [
        {name: float(each.error) for name, each in zip(names, row, strict=True) if isinstance(each, Estimate)}
        for row in rows
    ]
    by_class = dict(zip(result.index, errors if split else errors * 2, strict=False))
    result.attrs = {"family": family, "notes": notes, "standard_errors": by_class if per_class else errors[0]}
    return result
