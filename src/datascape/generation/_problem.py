"""The search as a pymoo problem."""

from typing import Any

import numpy as np
from pymoo.core.evaluator import Evaluator
from pymoo.core.population import Population
from pymoo.core.problem import Problem

from datascape.generation.goals import Goal
from datascape.generation.space import SearchSpace

# A missed wish costs less than 1, so a set that breaks a limit or has an undefined measure ranks below it.
UNUSABLE = 1.0


class ComplexityProblem(Problem):
    def __init__(self, space: SearchSpace, goal: Goal) -> None:
        objectives = max(len(goal.directions), 1)
        super().__init__(n_var=len(space.seed), n_obj=objectives, n_ieq_constr=1, vtype=bool)
        self.space, self.goal = space, goal

    def _evaluate(self, genomes: np.ndarray, out: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        values = self.space.score(genomes, self.goal.measures)
        undefined = np.isnan(values).any(axis=1)
        broken = self.space.constraints.violation(self.space.class_counts(genomes)) + undefined
        out["values"] = values
        out["F"] = self.goal.objectives(np.nan_to_num(values))
        out["G"] = np.where(broken > 0, UNUSABLE + broken, self.goal.shortfall(values))[:, None]


class BatchEvaluator(Evaluator):
    """Hands results straight to the individuals; pymoo's generic route costs more than the cheap measures."""

    def eval(self, problem: ComplexityProblem, pop: Population, **kwargs: Any) -> Population:
        out: dict[str, Any] = {}
        problem._evaluate(genomes_of(pop), out)
        for individual, values, objectives, violation in zip(
            pop, out["values"], out["F"], out["G"], strict=True
        ):
            individual.data["values"], individual.F = values, objectives
            individual.G = individual.CV = violation
        self.n_eval += len(pop)
        return pop


def genomes_of(pop: Population) -> np.ndarray:
    return np.array([individual.X for individual in pop])


def values_of(pop: Population) -> np.ndarray:
    return np.array([individual.data["values"] for individual in pop])


def violations_of(pop: Population) -> np.ndarray:
    return np.array([individual.CV[0] for individual in pop])
