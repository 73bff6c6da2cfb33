"""The shape of the classes, and how densely the rows fill their space."""

import numpy as np

from datascape.measures.problem import Problem


def t1(problem: Problem) -> float:
    return np.count_nonzero(problem.spheres().absorbed == 0) / len(problem.sample.labels)


def t2(problem: Problem) -> float:
    attributes, rows = problem.sample.unit.shape
    return rows / attributes
