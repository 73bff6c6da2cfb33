"""A sample of the landscape's runs, repeated with other operators and another SVM cost."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pymoo.indicators.hv import HV

from datascape.generation.generator import Generator
from datascape.generation.goals import Goal
from datascape.generation.landscape import RUN_COLUMNS, majority_rule
from datascape.generation.plan import Search, objective_names

LINEAR = ("L1", "L2", "L3")


def hypervolumes(fronts: Sequence[np.ndarray]) -> list[float]:
    """Each front's hypervolume, with all fronts together scaled to [0, 1] and the reference point at 1.1."""
    together = np.vstack(fronts)
    low, span = together.min(axis=0), np.ptp(together, axis=0)
    indicator = HV(ref_point=np.full(together.shape[1], 1.1))
    return [
        float(indicator((front - low) / np.where(span > 0, span, 1))) if len(front) else 0.0
        for front in fronts
    ]


def compare_operators(seed_file: str, settings: Mapping[str, Any], runs: Iterable[Search]) -> pd.DataFrame:
    """The hypervolume that each set of operators reaches on the same runs, at equal evaluations."""
    generators = [Generator([seed_file], {**settings, "operators": name}) for name in ("guided", "textbook")]
    rows = []
    for run in runs:
        outcomes = [generator.search(run) for generator in generators]
        fronts = [Goal(run.maximises).objectives(outcome.values[outcome.pareto]) for outcome in outcomes]
        rows.append((*run, *(outcome.evaluations for outcome in outcomes), *hypervolumes(fronts)))
    columns = ["guided_evaluations", "textbook_evaluations", "guided", "textbook"]
    return pd.DataFrame(rows, columns=[*RUN_COLUMNS, *columns])


def compare_costs(
    seed_file: str, settings: Mapping[str, Any], runs: Iterable[Search], cost: float
) -> pd.DataFrame:
    """The final populations of the runs that use an L measure, at the config's SVM cost and at another."""
    linear = [run for run in runs if set(objective_names(run.objectives)) & set(LINEAR)]
    rows = []
    for value in (settings["measures"]["C"], cost):
        generator = Generator([seed_file], {**settings, "measures": {**settings["measures"], "C": value}})
        for run in linear:
            sets = generator.offers([run], 0)
            ranges = (end for name in LINEAR for end in (sets[name].min(), sets[name].max()))
            rows.append((*run, float(value), len(sets), majority_rule(sets).sum(), *ranges))
    ends = [f"{name}_{end}" for name in LINEAR for end in ("minimum", "maximum")]
    return pd.DataFrame(rows, columns=[*RUN_COLUMNS, "C", "sets", "svm_majority_rule", *ends])
