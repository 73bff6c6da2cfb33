"""NSGA-II's survival, with feasibility read once for the whole population."""

from typing import Any

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.population import Population
from pymoo.operators.survival.rank_and_crowding import RankAndCrowding

from datascape.generation._problem import ComplexityProblem, violations_of


class BatchSurvival(RankAndCrowding):
    """The feasible by pymoo's rank and crowding, then the least infeasible."""

    def do(self, problem: ComplexityProblem, pop: Population, *, n_survive: int, **kwargs: Any) -> Population:
        violations = violations_of(pop)
        feasible = int(np.count_nonzero(violations == 0))
        ordered = pop[np.argsort(violations, kind="stable")]
        if not feasible:
            return ordered[:n_survive]
        best = self._do(problem, ordered[:feasible], n_survive=min(feasible, n_survive), **kwargs)
        return Population.merge(best, ordered[feasible:n_survive])


class BatchNSGA2(NSGA2):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(survival=BatchSurvival(), **kwargs)

    def _set_optimum(self, **kwargs: Any) -> None:
        first_front = [individual.data.get("rank") == 0 for individual in self.pop]
        self.opt = self.pop[first_front] if any(first_front) else self.pop[:1]
