"""How well a hyperplane tells two classes apart."""

from datascape.measures._kernels.linearity import linear_measures
from datascape.measures.problem import Problem, two_class
from datascape.measures.threads import once


@once
def _errors(pair: Problem) -> tuple[float, float, float]:
    return linear_measures(pair.sample, *pair.hyperplane(), pair.settings.seed, "L3" in pair.wanted)


l1 = two_class(lambda pair: _errors(pair)[0])
l2 = two_class(lambda pair: _errors(pair)[1])
l3 = two_class(lambda pair: _errors(pair)[2])
