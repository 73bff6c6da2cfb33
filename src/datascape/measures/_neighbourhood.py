"""How the classes mix among near rows."""

from math import isnan

from datascape.measures._kernels.neighbourhood import boundary_share, distance_ratio, leave_one_out_error
from datascape.measures.problem import Problem, apart


def n1(problem: Problem) -> float:
    return boundary_share(problem.tree(), problem.sample.labels)


def n2(problem: Problem) -> float:
    ratio = distance_ratio(problem.cloud().friends(), problem.cloud().enemies())
    if isnan(ratio):
        problem.warn("N2 is undefined: every row coincides with a row of another class")
    return ratio


def n3(problem: Problem) -> float:
    return leave_one_out_error(problem.cloud().friends(), problem.cloud().enemies())


@apart
def n4(problem: Problem) -> float:
    return problem.cloud().error_on(*problem.interpolated())
