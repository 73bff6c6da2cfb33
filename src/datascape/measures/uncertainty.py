"""How far the measures would move on another sample of as many rows.

The bootstrap repeats rows, and a repeated row is its own neighbour. Two halves of a sample share no row, so
they are independent samples: half their squared difference estimates a half's variance, which is twice
the whole's.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from datascape._utils.streams import stream
from datascape.io.dataset import Dataset
from datascape.measures import estimates
from datascape.measures._kernels.preparation import Settings
from datascape.measures.dispatch import compute, planned_steps, problem_type
from datascape.measures.inputs import attribute_table
from datascape.measures.registry import FAMILIES
from datascape.measures.threads import Workers, one_blas_thread

SPLITS = 25
# A sample cannot show the rare rows that it lacks. Without these, some problems were covered too seldom.
_WIDER, _LEAST_PULL = 1.25, 0.5
_LEAST_ROWS, _LEAST_IN_A_CLASS, _LEAST_UNITS, _ENOUGH_UNITS, _PERIODS = 30, 10, 10, 200, 12

_EXTREMES = "the ends of ranges rest on a few extreme rows"
_JUMPS = "with a given C it may jump, as the SVM turns into the majority rule"
_SELDOM = "on some problems it would hold the truth too seldom"
_SHAPE = "the table's shape fixes it"
_STEPS = "it counts components, and so moves in steps"
# scripts/benchmarks/intervals.py shows how these would fare.
WITHOUT_INTERVAL = {
    "thesis": {"F2": _EXTREMES, "F4": _EXTREMES, "L1": _SELDOM, "T1": _SELDOM, "T2": _SHAPE},
    "survey": {"F2": _EXTREMES, "F4": _EXTREMES, "T2": _SHAPE, "T3": _STEPS, "T4": _STEPS},
}


def with_intervals(
    dataset: Dataset,
    values: pd.Series,
    errors: dict[str, float],
    family: str,
    settings: Settings,
    threads: int | None,
    exact: bool,
) -> pd.DataFrame:
    """A row for each of the data set's `values`: `value`, `low`, `high` and the `reason` for no interval."""
    units = units_of(dataset).max() + 1
    table = pd.DataFrame({"value": values.to_numpy()}, values.index.rename("measure"))
    table = table.assign(low=np.nan, high=np.nan, reason=reasons(values, family, dataset.y, units))
    if family == "thesis" and not settings.own_cost:
        table.loc[table.index.isin(["L2", "L3"]), "reason"] = _JUMPS
    if wanted := list(table.index[table["reason"] == ""]):
        part, share = (dataset, 1.0) if exact else _part(dataset, settings.seed)
        halves = measure_halves(part, wanted, family, settings, threads, len(dataset))
        table.loc[wanted, ["low", "high"]] = bounds(values[wanted], halves, family, units, share, errors)
        table.loc[table["low"].isna() & (table["reason"] == ""), "reason"] = "many halves lack a value"
    return table.assign(standard_error=pd.Series(errors)) if errors else table


def _part(dataset: Dataset, seed: int) -> tuple[Dataset, float]:
    """Of a large data set, some rows of some units, and the share of the units that it was drawn from.

    A variance falls as the units grow in number. What more rows of each would take off it is left on.
    """
    n, units, random = len(dataset), units_of(dataset), stream(seed, "part")
    if n <= estimates.EXACT_ROWS:
        return dataset, 1.0
    rarest = np.unique(dataset.y.array.codes, return_counts=True)[1].min()
    size = min(max(estimates.ASKED, 5 * _LEAST_IN_A_CLASS * n // rarest), estimates.EXACT_ROWS)
    count = units.max() + 1
    taken = min(max(count * size // n, _ENOUGH_UNITS), count)
    rows = np.flatnonzero(random.permutation(count)[units] < taken)
    return dataset.take(np.sort(random.permutation(rows)[:size])), taken / count


def reasons(values: pd.Series, family: str, classes: pd.Series, units: int) -> list[str]:
    """For each measure, why it can have no interval, or nothing."""
    smallest = np.unique(classes.array.codes, return_counts=True)[1].min()

    def reason(name: str) -> str:
        if name not in FAMILIES[family]:
            return "nothing shows that it would hold for your own measure"
        if name in WITHOUT_INTERVAL[family]:
            return WITHOUT_INTERVAL[family][name]
        if len(classes) < _LEAST_ROWS:
            return f"there are fewer than {_LEAST_ROWS} rows"
        if units < _LEAST_UNITS:
            return f"there are fewer than {_LEAST_UNITS} groups or periods"
        if FAMILIES[family][name].group == "overlap" and smallest < _LEAST_IN_A_CLASS:
            return f"a class has fewer than {_LEAST_IN_A_CLASS} rows"
        return "it is undefined" if np.isnan(values[name]) else ""

    return list(map(reason, values.index))


def units_of(dataset: Dataset) -> np.ndarray:
    """The independent unit of each row, from 0: the row itself, its group, or its period of time."""
    units = np.arange(len(dataset)) if dataset.groups is None else pd.factorize(dataset.groups)[0]
    if dataset.time is None:
        return units
    times = pd.Series(dataset.time).rank().groupby(units).transform("mean")
    return pd.factorize((times.rank(method="min") - 1) * _PERIODS // len(units))[0]


def halves_of(dataset: Dataset, seed: int) -> np.ndarray:
    """Masks of the rows, two for each split. Stratified halves would hide how the class shares vary."""
    units, random = units_of(dataset), stream(seed, "halves")
    sides = np.array([random.permutation(units.max() + 1)[units] % 2 == 0 for _ in range(SPLITS)])
    return np.stack((sides, ~sides), axis=1).reshape(2 * SPLITS, -1)


def measure_halves(
    dataset: Dataset,
    names: Sequence[str],
    family: str,
    settings: Settings,
    threads: int | None = None,
    whole: int = 0,
) -> np.ndarray:
    """The measures of both halves of random splits, as splits × 2 × names. A half of one class has NaN.

    `whole` is the number of rows, if the data set is only a part of them.
    """
    table, nominal = attribute_table(dataset, settings.pool)
    codes, masks = dataset.y.array.codes, halves_of(dataset, settings.seed)
    if family == "survey":  # the SVM's loss is a sum, so half the rows need twice the penalty
        settings = settings._replace(C=2 * max(whole / len(codes), 1) * settings.C)
    workers, classes = Workers(threads), len(np.unique(codes))
    kind = problem_type(family, len(table), classes)

    def measure_half(mask: np.ndarray) -> list[float]:
        rows = np.flatnonzero(mask)
        if len(np.unique(codes[rows])) < 2:
            return [np.nan] * len(names)
        return compute(kind(table.take(rows, axis=1), nominal, codes[rows], settings, workers), names)

    with one_blas_thread(True):
        values = workers.run(
            lambda: list(map(measure_half, masks)),
            work=table.size * (len(codes) + 100 * classes),
            steps=SPLITS * planned_steps(family, names, len(codes), classes),
        )
    return np.reshape(values, (SPLITS, 2, len(names)))


def bounds(
    values: pd.Series,
    halves: np.ndarray,
    family: str,
    units: int,
    part: float = 1,
    errors: dict[str, float] | None = None,
) -> np.ndarray:
    """The low and high end for each of the `values`. They are NaN if over a fifth of the splits are.

    The halves may be of a `part` of the units, and the values estimates with standard `errors`.
    """
    from scipy.special import stdtrit

    ends = np.full((len(values), 2), np.nan)
    student = _WIDER * stdtrit(
        1 / (1 / SPLITS + 1 / (units - 1)), 0.975
    )  # both limit what the halves can show
    for at, (name, value) in enumerate(values.items()):
        pairs = halves[np.isfinite(halves[:, :, at]).all(axis=1), :, at]
        if len(pairs) < 0.8 * SPLITS:
            continue
        variance, (least, most) = np.mean(np.diff(pairs) ** 2) / 4, FAMILIES[family][name].bounds
        variance = part * variance + (errors or {}).get(str(name), 0) ** 2
        centre, margin = value, student * np.sqrt(variance)
        if (least, most) == (0, 1):
            # Wilson's interval, for as many trials as give this variance. It keeps a width at 0 and 1.
            mean = pairs.mean()
            share = variance / (mean * (1 - mean)) if 0 < mean < 1 else 1 / units
            pull = student**2 * max(share, _LEAST_PULL / units)
            centre = (value + pull / 2) / (1 + pull)
            margin = np.sqrt(pull * max(value * (1 - value), 0) + pull**2 / 4) / (1 + pull)
        ends[at] = np.clip(centre - margin, least, value), np.clip(centre + margin, value, most)
    return ends
