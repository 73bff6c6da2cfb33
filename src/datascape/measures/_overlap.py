"""How far the attribute values of two classes overlap."""

from math import isnan

from datascape.measures._kernels.overlap import directional_fisher_ratio, fisher_ratio, overlap_measures
from datascape.measures.problem import Problem, two_class
from datascape.measures.threads import once


@two_class
def f1(pair: Problem) -> float:
    ratio, skipped = fisher_ratio(pair.sample)
    if skipped >= 0:
        pair.warn("F1 skips {columns}, which is constant within each class and yet separates them", skipped)
    if isnan(ratio):
        pair.warn("F1 is undefined: no attribute varies within the classes")
    return ratio


@two_class
def f1v(pair: Problem) -> float:
    ratio, missed = directional_fisher_ratio(pair.sample)
    if missed:
        pair.warn("F1v is too low: the classes are separable along a direction in which neither varies")
    return ratio


@once
def _intervals(pair: Problem) -> tuple[float, float, float]:
    return overlap_measures(pair.sample, "F4" in pair.wanted)


f2 = two_class(lambda pair: _intervals(pair)[0])
f3 = two_class(lambda pair: _intervals(pair)[1])
f4 = two_class(lambda pair: _intervals(pair)[2])
