"""Evolving a recipe. Every score comes from rows of its own, so luck is not inherited."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.core.termination import NoTermination
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.mutation.pm import PM
from tqdm import tqdm

from datascape._utils.errors import DatascapeError
from datascape._utils.streams import derive_seed, stream
from datascape.evaluation.engine import Engine
from datascape.generation.recipes.genome import GENES, decode
from datascape.generation.recipes.objectives import Objectives
from datascape.generation.recipes.recipe import Recipe


class SearchBudget(NamedTuple):
    first: int  # candidates drawn at random
    population: int
    generations: int
    proof: int  # the draws after which a candidate's mean is believed


# Fitting two learners costs as much as some fifty measurements.
MEASURING, FITTING = SearchBudget(100, 20, 50, 12), SearchBudget(48, 12, 16, 6)


class Found(NamedTuple):
    recipe: Recipe
    genes: np.ndarray
    outcome: np.ndarray  # the mean over the search's own draws, which flatters


def evolve(
    objectives: Objectives,
    fixed: Mapping[str, Any],
    engine: Engine,
    seed: int,
    generations: int | None = None,
    progress: bool = False,
) -> Found:
    """The best candidate that was proved on several draws. It stops once that one is safely on target.

    So a lead is the first safe one, and not the widest that exists.
    """
    budget, structure = FITTING if objectives.duel else MEASURING, derive_seed(seed, "structure")
    outcomes: dict[Recipe, list[np.ndarray]] = defaultdict(list)

    def draw(recipes: Sequence[Recipe], times: int) -> None:
        draws = [
            (recipe, derive_seed(seed, "search", recipe, len(outcomes[recipe]) + time))
            for recipe in dict.fromkeys(recipes)
            for time in range(times)
        ]
        for (recipe, _), outcome in zip(draws, objectives.outcomes(engine, draws), strict=True):
            outcomes[recipe].append(outcome)

    def rate(population: Any) -> list[Recipe]:
        recipes = [decode(genes, fixed, structure) for genes in population.get("X")]
        if new := [recipe for recipe in recipes if not outcomes[recipe]]:
            draw(new, 1)
        population.set(
            "F", np.array([[objectives.loss(np.mean(outcomes[each], axis=0))] for each in recipes])
        )
        return recipes

    algorithm = GA(
        pop_size=budget.population,
        sampling=stream(seed, "genes").beta(0.7, 0.7, (budget.first, len(GENES))),
        crossover=UniformCrossover(prob=0.7),
        mutation=PM(prob=1.0, prob_var=0.2, eta=4),
    )
    algorithm.setup(Problem(n_var=len(GENES), xl=0.0, xu=1.0), termination=NoTermination(), seed=seed)
    steps = range(1 + (budget.generations if generations is None else generations))
    for _ in tqdm(steps, "evolving", unit="generation", leave=False, disable=None if progress else True):
        rate(offspring := algorithm.ask())
        algorithm.tell(infills=offspring)
        # Whoever leads is drawn again, until the leader is one that has been proved.
        while True:
            recipes, losses = rate(algorithm.pop), algorithm.pop.get("F").ravel()
            best = recipes[losses.argmin()]
            if np.isinf(losses.min()):
                causes = "; ".join(f"{name} fails with {error}" for name, error in objectives.errors.items())
                raise DatascapeError(f"no candidate could be scored: {causes or 'a measure is undefined'}")
            if len(outcomes[best]) >= budget.proof:
                break
            draw([best], 2)
        found = Found(best, algorithm.pop[losses.argmin()].X, np.mean(outcomes[best], axis=0))
        if objectives.safely_met(found.outcome):
            break
    return found
