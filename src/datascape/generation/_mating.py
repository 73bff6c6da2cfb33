"""NSGA-II's mating on whole arrays, never proposing a set twice."""

from typing import Any

import numpy as np
from pymoo.core.duplicate import DuplicateElimination
from pymoo.core.individual import Individual
from pymoo.core.mating import Mating
from pymoo.core.population import Population

from datascape.generation._problem import ComplexityProblem, genomes_of, violations_of
from datascape.generation.operators import GuidedMutation

# After this many broods, a space with few sets left counts as used up.
_ATTEMPTS = 30


class SeenElimination(DuplicateElimination):
    """Drops every genome that the run has met before."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: set[bytes] = set()

    def admit(self, genomes: np.ndarray, most: int) -> list[int]:
        """The positions of the first new genomes, which from now on count as seen."""
        admitted: list[int] = []
        for position, packed in enumerate(np.packbits(genomes, axis=1)):
            if len(admitted) < most and (key := packed.tobytes()) not in self._seen:
                self._seen.add(key)
                admitted.append(position)
        return admitted

    def do(self, pop: Population, *args: Any, **kwargs: Any) -> Population:
        return pop[self.admit(genomes_of(pop), len(pop))]


def standings(pop: Population) -> np.ndarray:
    """Each individual's place under the crowded comparison: violation, then rank, then crowding."""
    ranks = [individual.data.get("rank", 0) for individual in pop]
    crowding = np.array([individual.data.get("crowding", 0.0) for individual in pop])
    return np.argsort(np.lexsort((-crowding, ranks, violations_of(pop))), kind="stable")


class BatchMating(Mating):
    """Binary tournaments, crossover and mutation, each once for a whole brood."""

    def __init__(self, crossover: Any, mutation: Any, seen: SeenElimination) -> None:
        super().__init__(None, crossover, mutation, eliminate_duplicates=seen)
        self._config = Individual.default_config()

    def do(self, problem: ComplexityProblem, pop: Population, n_offsprings: int, **kwargs: Any) -> Population:
        rng = kwargs["random_state"]
        genomes, places = genomes_of(pop), standings(pop)
        made_by = np.array([individual.data.get("move", -1) for individual in pop])
        offspring: list[Individual] = []
        for _ in range(_ATTEMPTS):
            missing = n_offsprings - len(offspring)
            if not missing:
                break
            rivals = rng.integers(len(pop), size=(2, 2, missing // 2 + 2))
            parents = np.where(places[rivals[0]] <= places[rivals[1]], *rivals)
            children, moves = self._breed(problem, genomes[parents], made_by[parents.ravel()], rng)
            for position in self.eliminate_duplicates.admit(children, missing):
                offspring.append(Individual(self._config, X=children[position].copy(), move=moves[position]))
        brood = np.empty(len(offspring), dtype=object)
        brood[:] = offspring
        return brood.view(Population)

    def _breed(
        self, problem: ComplexityProblem, pairs: np.ndarray, moves: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        crossed = rng.random(pairs.shape[1]) < self.crossover.prob.value
        pairs[:, crossed] = self.crossover._do(problem, pairs[:, crossed], random_state=rng)
        if isinstance(self.mutation, GuidedMutation):
            moves = self.mutation.choose(moves, rng)
        return self.mutation._do(
            problem, pairs.reshape(-1, problem.n_var), random_state=rng, moves=moves
        ), moves
