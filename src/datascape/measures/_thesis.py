"""The thesis's 14 measures, each from the parts that a `Problem` shares."""

from math import isnan

import numpy as np

from datascape.measures._kernels import overlap
from datascape.measures._kernels.linearity import linear_measures
from datascape.measures._kernels.neighbourhood import boundary_share, distance_ratio, leave_one_out_error
from datascape.measures._wide import WideProblem
from datascape.measures.problem import Problem, apart, two_class
from datascape.measures.threads import once

_COORDINATES_AT_A_TIME = 1 << 22  # of N4's points, which in all take twice the table's memory


@two_class
def f1(pair: Problem) -> float:
    ratio, column, skipped = overlap.fisher_ratio(pair.sample, pair.settings.pool)
    if skipped >= 0:
        pair.warn("F1 skips {columns}, which is constant within each class and yet separates them", skipped)
    if isnan(ratio):
        pair.warn("F1 is undefined: no attribute varies within the classes")
    else:
        pair.note("F1 comes from {columns}", column)
    return ratio


@two_class
def f1v(pair: Problem) -> float:
    shared = pair.shared_fisher_ratio() if isinstance(pair, WideProblem) else None
    ratio, missed = shared or overlap.directional_fisher_ratio(pair.sample, overlap.RELATIVE_CUTOFF)
    if missed:
        pair.warn("F1v is too low: the classes are separable along a direction in which neither varies")
    return ratio


@once
def _intervals(pair: Problem) -> tuple[float, float, float, int, int]:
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
    return boundary_share(problem.tree(), problem.sample.labels)


def n2(problem: Problem) -> float:
    ratio = distance_ratio(*problem.nearest())
    if isnan(ratio):
        problem.warn("N2 is undefined: every row coincides with a row of another class")
    return ratio


def n3(problem: Problem) -> float:
    return leave_one_out_error(*problem.nearest())


@apart
def n4(problem: Problem) -> float:
    cloud, total = problem.cloud(), 2 * len(problem.sample.labels)
    count = max(_COORDINATES_AT_A_TIME // cloud.points.shape[1], 512)
    return (
        sum(cloud.errors_on(problem.interpolated(start, count)) for start in range(0, total, count)) / total
    )


def t1(problem: Problem) -> float:
    return np.count_nonzero(problem.spheres().absorbed == 0) / len(problem.sample.labels)


def t2(problem: Problem) -> float:
    attributes, rows = problem.sample.unit.shape
    return rows / attributes
