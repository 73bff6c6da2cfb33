"""Options and data, checked and turned into the plain values that kernels take."""

import numbers
from collections.abc import Collection
from typing import Any

import numpy as np

from datascape._utils.checks import is_whole
from datascape._utils.errors import DatascapeError
from datascape._utils.messages import shown
from datascape.io.dataset import Dataset
from datascape.measures._kernels.preparation import Settings
from datascape.measures.registry import MISSING_TREATMENTS, NOMINAL_METRICS, PRESETS, SCALINGS

# A margin of a twentieth of the unit scale has |w|² = 1600, so no multiplier passes 800, whatever the rows.
DEFAULT_COST, THESIS_COST = 1000.0, 0.05
MANY_VALUES, _VALUES_KEPT, _LEAST_ROWS_A_VALUE = 50, 30, 30
MIN_C, MAX_C = 1e-6, 1e4
MAX_MAGNITUDE = 1e150
MAX_CLASSES = 1_000
MAX_ROWS = 5_000_000
MAX_MATRIX_SIDE = 5_000
MAX_COORDINATES = 200_000_000

NEEDS_MATRIX = frozenset({"F1v", "L1", "L2", "L3"})
NEEDS_DISTANCES = frozenset({"N1", "N2", "N3", "N4", "T1"})


def _position(option: str, value: Any, choices: tuple[str, ...]) -> int:
    if not isinstance(value, str) or value not in choices:
        raise DatascapeError(f"{option} must be one of {', '.join(choices)}, not {value!r}")
    return choices.index(value)


def check_settings(
    scaling: str = "range",
    nominal: str = "overlap",
    missing: str | None = None,
    C: float | None = None,
    random_state: int = 0,
    family: str = "thesis",
    preset: str | None = "thesis",
) -> Settings:
    """The options of `datascape.measure`. The workflow keeps the preset; a user's tool passes None."""
    if preset is not None:
        _position("preset", preset, PRESETS)
    if C is not None and (isinstance(C, bool) or not isinstance(C, numbers.Real) or not MIN_C <= C <= MAX_C):
        raise DatascapeError(f"C must be a number from {MIN_C:g} to {MAX_C:g}, not {C!r}")
    if not is_whole(random_state) or not 0 <= random_state < 2**63:
        raise DatascapeError(f"random_state must be a whole number from 0 to 2**63 - 1, not {random_state!r}")
    if family == "survey" and (scaling != "range" or nominal != "overlap" or C not in (None, THESIS_COST, 1)):
        raise DatascapeError("the survey fixes Gower's distance and C = 1; leave out scaling, nominal and C")
    if missing is None:
        missing = "class" if preset else "overall"
    return Settings(
        scaling=_position("scaling", scaling, SCALINGS),
        vdm=NOMINAL_METRICS[_position("nominal", nominal, NOMINAL_METRICS)] == "vdm",
        fill_by_class=MISSING_TREATMENTS[_position("missing", missing, MISSING_TREATMENTS)] == "class",
        C=1.0 if family == "survey" else float(C or (THESIS_COST if preset else DEFAULT_COST)),
        seed=int(random_state),
        own_cost=C is None and not preset,
        pool=not preset,
    )


def require_two_classes(dataset: Dataset) -> None:
    if np.ptp(dataset.y.array.codes) == 0:
        raise DatascapeError(
            f"every row has the class {shown(dataset.y[0])} in column {shown(dataset.y.name)}, "
            "but two classes are needed; in a file, --label chooses another column"
        )


def pooled(codes: np.ndarray) -> np.ndarray:
    """Of many values only the commonest keep a code, in their order; the rest share the next. -1 stays."""
    counts = np.bincount(codes[codes >= 0])
    if np.count_nonzero(counts) <= MANY_VALUES:
        return codes
    commonest = np.argsort(-counts, kind="stable")[:_VALUES_KEPT]
    kept = np.sort(commonest[counts[commonest] >= _LEAST_ROWS_A_VALUE])
    renamed = np.append(np.full(len(counts), len(kept)), -1)
    renamed[kept] = np.arange(len(kept))
    return renamed[codes]


def attribute_table(dataset: Dataset, pool: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Attributes × rows, with nominal values as codes and NaN where one is missing; and which are nominal."""
    X, nominal = dataset.X, dataset.nominal
    if nominal.any():
        table = np.empty(X.shape[::-1])
        table[~nominal] = X.iloc[:, ~nominal].to_numpy(np.float64).T
        for j, (_, column) in zip(np.flatnonzero(nominal), X.iloc[:, nominal].items(), strict=True):
            table[j] = pooled(column.array.codes) if pool else column.array.codes
            table[j, column.array.codes < 0] = np.nan
    else:
        table = np.array(X.to_numpy(np.float64).T, order="C")
    huge = np.fmax(np.fmax.reduce(table, axis=1), -np.fmin.reduce(table, axis=1)) > MAX_MAGNITUDE
    if huge.any():
        name = X.columns[huge.argmax()]
        raise DatascapeError(
            f"column {str(name)!r} has a value beyond ±{MAX_MAGNITUDE:g}, the limit; rescale it"
        )
    return table, nominal


def check_size(
    rows: int, nominal: np.ndarray, classes: int, names: Collection[str], settings: Settings
) -> None:
    """Refuse what would exhaust memory or never end."""
    if classes > MAX_CLASSES:
        raise DatascapeError(f"there are {classes:,} classes, and the limit is {MAX_CLASSES:,}")
    if rows > MAX_ROWS and NEEDS_DISTANCES.intersection(names):
        raise DatascapeError(f"N1 to N4 and T1 take at most {MAX_ROWS:,} rows, not {rows:,}; take a sample")
    if min(rows, len(nominal)) > MAX_MATRIX_SIDE and NEEDS_MATRIX.intersection(names):
        raise DatascapeError(
            f"F1v and L1 to L3 need either the rows or the attributes to be at most {MAX_MATRIX_SIDE:,}, "
            f"not {rows:,} × {len(nominal):,}; ask for the other measures"
        )
    coordinates = rows * int(nominal.sum()) * classes
    if settings.vdm and coordinates > MAX_COORDINATES and NEEDS_DISTANCES.intersection(names):
        raise DatascapeError(
            f"the vdm metric allows rows × nominal attributes × classes up to {MAX_COORDINATES:,}, "
            f"not {coordinates:,}; use overlap"
        )
