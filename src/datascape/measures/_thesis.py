"""The thesis's 14 measures, each from the parts that a `Problem` shares."""

from math import ceil, isnan
from typing import Any

import numpy as np

from datascape.measures import estimates
from datascape.measures._kernels import overlap, ranks
from datascape.measures._kernels.interpolation import first_point
from datascape.measures._kernels.linearity import linear_measures
from datascape.measures._kernels.neighbourhood import boundary_share, distance_ratio, leave_one_out_error
from datascape.measures._scatter import fisher_direction
from datascape.measures._wide import WideProblem
from datascape.measures.estimates import Estimate, share_of, standard_error
from datascape.measures.problem import Problem, apart, two_class
from datascape.measures.threads import once

_COORDINATES_AT_A_TIME = 1 << 22  # of N4's points, which in all take twice the table's memory
# Past these classes, and classes × cells, one sort of the table costs less than a scan for each class.
_FEW_CLASSES, _WORTH_SORTING = 4, 10**7


@once
def _fisher_ratios(problem: Problem) -> tuple[np.ndarray, ...]:
    return overlap.fisher_ratios(problem.sample, problem.settings.pool)


@two_class
def f1(pair: Problem) -> float:
    ratio, column, skipped = (each.item(pair.label) for each in _fisher_ratios(pair.whole or pair))
    if skipped:
        pair.warn(
            "F1 skips {columns}, which is constant within each class and yet separates them", skipped - 1
        )
    if isnan(ratio):
        pair.warn("F1 is undefined: no attribute varies within the classes")
    else:
        pair.note("F1 comes from {columns}", column - 1)
    return ratio


@two_class
def f1v(pair: Problem) -> float:
    shared = pair.shared_fisher_ratio() if isinstance(pair, WideProblem) else None
    ratio, missed = shared or fisher_direction(pair.sample, overlap.RELATIVE_CUTOFF)
    if missed:
        pair.warn("F1v is too low: the classes are separable along a direction in which neither varies")
    return ratio


@once
def _ranks(problem: Problem) -> ranks.Ranks:
    return ranks.ranked(problem.sample.filled, problem.sample.labels)


@once
def _intervals(pair: Problem) -> tuple[float, ...]:
    found: tuple[Any, ...]
    if (
        pair.whole
        and pair.classes * pair.whole.sample.filled.size > _WORTH_SORTING
        and pair.classes > _FEW_CLASSES
    ):
        found = ranks.against_the_rest(_ranks(pair.whole), pair.label, "F4" in pair.wanted)
    else:
        found = overlap.overlap_measures(pair.sample, "F4" in pair.wanted)
    if "F3" in pair.wanted and found[3] >= 0:
        pair.note("F3 comes from {columns}", found[3])
    return found


f2 = two_class(lambda pair: _intervals(pair)[0])
f3 = two_class(lambda pair: _intervals(pair)[1])
f4 = two_class(lambda pair: _intervals(pair)[2])


@once
def _errors(pair: Problem) -> tuple[float, float, float]:
    if isinstance(pair, WideProblem):
        outputs, errors = pair.linear_fit()
    else:
        weights, bias = pair.hyperplane()
        outputs = weights @ pair.sample.unit + bias
        errors = linear_measures(pair.sample, weights, bias, pair.settings, "L3" in pair.wanted)
    if outputs.min() > 0 or outputs.max() < 0:
        which = " for some class against the rest" if pair.classes > 2 else ""
        why = "so no plane helps much" if pair.settings.own_cost else "so L1 to L3 say little; try a larger C"
        pair.note(f"The SVM is only the majority rule{which}, {why}")
    return errors


l1 = two_class(lambda pair: _errors(pair)[0])
l2 = two_class(lambda pair: _errors(pair)[1])
l3 = two_class(lambda pair: _errors(pair)[2])


def n1(problem: Problem) -> float:
    if problem.estimated:
        return problem.near().boundary_share()
    return boundary_share(problem.tree(), problem.sample.labels)


def n2(problem: Problem) -> float:
    if problem.estimated:
        within = problem.near().terms(lambda friends, _: np.nan_to_num(np.sqrt(friends.squares), posinf=0))
        between = problem.near().terms(lambda _, enemies: np.sqrt(enemies.squares))
        if between.mean() > 0:
            ratio = within.mean() / between.mean()
            return Estimate(ratio, standard_error((within - ratio * between) / between.mean()))
    elif not isnan(ratio := distance_ratio(*problem.nearest())):
        return ratio
    problem.warn("N2 is undefined: every row coincides with a row of another class")
    return np.nan


def n3(problem: Problem) -> float:
    if problem.estimated:
        return problem.near().leave_one_out_error()
    return leave_one_out_error(*problem.nearest())


@apart
def n4(problem: Problem) -> float:
    cloud, total = problem.cloud(), 2 * len(problem.sample.labels)
    runs = [(0, total)]
    if problem.estimated:  # the points are random, so the first of each class are a sample
        firsts = (first_point(problem.sample.starts, label) for label in range(problem.classes))
        runs = [(first, first + ceil(estimates.ASKED / problem.classes)) for first in firsts]
    count, total = max(_COORDINATES_AT_A_TIME // cloud.points.shape[1], 512), np.diff(runs).sum()
    blocks = [(at, min(count, stop - at)) for start, stop in runs for at in range(start, stop, count)]
    errors = sum(cloud.errors_on(problem.interpolated(*block)) for block in blocks)
    return share_of(np.arange(total) < errors) if problem.estimated else errors / total


def t1(problem: Problem) -> float:
    if problem.estimated:
        return problem.near().spheres_left()
    return np.count_nonzero(problem.spheres().absorbed == 0) / len(problem.sample.labels)


def t2(problem: Problem) -> float:
    attributes, rows = problem.sample.unit.shape
    return rows / attributes
