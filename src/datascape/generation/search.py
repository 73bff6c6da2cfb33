"""One run of NSGA-II over the sets that a seed can give."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.operators.sampling.rnd import BinaryRandomSampling
from pymoo.termination.max_eval import MaximumFunctionCallTermination

from datascape._utils.errors import DatascapeError
from datascape.generation._archive import CellArchive
from datascape.generation._mating import BatchMating, SeenElimination, standings
from datascape.generation._problem import (
    UNUSABLE,
    BatchEvaluator,
    ComplexityProblem,
    genomes_of,
    values_of,
    violations_of,
)
from datascape.generation._survival import BatchNSGA2
from datascape.generation.goals import Goal
from datascape.generation.operators import GuidedMutation, HalfSpaceCrossover, VariedSampling
from datascape.generation.space import SearchSpace
from datascape.measures.registry import THESIS_MEASURES

OPERATORS = ("guided", "textbook")


@dataclass(frozen=True)
class Budget:
    """A run scores at least `population` × `generations` distinct sets, if its seed has that many."""

    population: int = 134
    generations: int = 50

    @property
    def evaluations(self) -> int:
        return self.population * self.generations


@dataclass(frozen=True)
class Outcome:
    """The usable sets of the final population, best first, and the archive."""

    genomes: np.ndarray
    values: np.ndarray  # of the goal's measures
    pareto: np.ndarray  # whether each meets the wishes and no other dominates it
    archived: list[np.ndarray]
    evaluations: int

    def first(self, count: int) -> "Outcome":
        return replace(
            self, genomes=self.genomes[:count], values=self.values[:count], pareto=self.pareto[:count]
        )


def _algorithm(operators: str, budget: Budget, goal: Goal) -> BatchNSGA2:
    if operators == "guided":
        sampling, crossover, mutation = VariedSampling(), HalfSpaceCrossover(), GuidedMutation()
    elif operators == "textbook":
        sampling, crossover, mutation = BinaryRandomSampling(), UniformCrossover(prob=0.9), BitflipMutation()
    else:
        raise DatascapeError(f"the operators must be {' or '.join(OPERATORS)}, not {operators!r}")
    seen = SeenElimination()
    return BatchNSGA2(
        pop_size=budget.population,
        sampling=sampling,
        mating=BatchMating(crossover, mutation, seen),
        eliminate_duplicates=seen,
        evaluator=BatchEvaluator(),
        archive=CellArchive(goal.measures),
    )


def search(
    space: SearchSpace,
    goal: Goal,
    budget: Budget,
    random_state: int,
    operators: str = "guided",
    on_generation: Callable[[], object] = lambda: None,
) -> Outcome:
    algorithm = _algorithm(operators, budget, goal)
    termination = MaximumFunctionCallTermination(budget.evaluations)
    algorithm.setup(ComplexityProblem(space, goal), termination=termination, seed=random_state)
    while algorithm.has_next():
        # Duplicates can leave a brood short; the last one makes up the exact number.
        algorithm.n_offsprings = min(budget.population, budget.evaluations - algorithm.evaluator.n_eval)
        algorithm.next()
        on_generation()
    pop = algorithm.pop[np.argsort(standings(algorithm.pop))]
    violations = violations_of(pop)
    pareto = (violations == 0) & np.array([individual.data.get("rank") == 0 for individual in pop])
    usable = violations < UNUSABLE
    return Outcome(
        genomes_of(pop)[usable],
        values_of(pop)[usable],
        pareto[usable],
        algorithm.archive.genomes(),
        algorithm.evaluator.n_eval,
    )


def offer(
    space: SearchSpace, outcome: Outcome, from_archive: int = 0, measures: tuple[str, ...] = THESIS_MEASURES
) -> pd.DataFrame:
    """The final population and then some of the archive, with their `measures`, NaN where undefined."""
    final = {genome.tobytes() for genome in outcome.genomes}
    extra = [genome for genome in outcome.archived if genome.tobytes() not in final][:from_archive]
    genomes = np.vstack([outcome.genomes, *extra])
    sets = space.describe(genomes).assign(pareto=np.append(outcome.pareto, np.zeros(len(extra), bool)))
    return sets.join(pd.DataFrame(space.score(genomes, measures), columns=list(measures)))
