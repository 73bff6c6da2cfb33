"""One run of NSGA-II over the sets that a seed can give. pymoo ranks them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from pymoo.operators.survival.rank_and_crowding.metrics import get_crowding_function
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting
from pymoo.util.randomized_argsort import randomized_argsort

from datascape._utils.errors import DatascapeError
from datascape.generation.goals import Goal, comparable
from datascape.generation.operators import NO_MOVE, OPERATORS, Textbook
from datascape.generation.space import SearchSpace
from datascape.measures.registry import THESIS_MEASURES

# A missed target costs less than 1, so a set that breaks a limit or has an undefined measure ranks below it.
_UNUSABLE = 1.0
# After this many broods, a space with few sets left counts as used up.
_ATTEMPTS = 30
_ARCHIVE_CELLS_PER_UNIT = 10
_CROWDING = get_crowding_function("cd")


class Budget(NamedTuple):
    """A run scores `population` × `generations` distinct sets, if its seed has that many."""

    population: int = 134
    generations: int = 50

    @property
    def evaluations(self) -> int:
        return self.population * self.generations


class Outcome(NamedTuple):
    """The usable sets of the final population, best first, and the archive."""

    genomes: np.ndarray
    values: np.ndarray  # of the goal's measures
    pareto: np.ndarray  # whether each hits the wanted values and no other dominates it
    archived: list[np.ndarray]  # the first to enter each cell of a grid over the measures, latest first
    evaluations: int


class _Sets(NamedTuple):
    genomes: np.ndarray
    moves: np.ndarray  # the mutation that made each
    values: np.ndarray
    violations: np.ndarray


def _scored(space: SearchSpace, goal: Goal, genomes: np.ndarray, moves: np.ndarray) -> _Sets:
    values = space.score(genomes, goal.measures)
    broken = space.constraints.violation(space.class_counts(genomes)) + np.isnan(values).any(axis=1)
    return _Sets(genomes, moves, values, np.where(broken > 0, _UNUSABLE + broken, goal.shortfall(values)))


def _survivors(
    sets: _Sets, goal: Goal, size: int, rng: np.random.Generator
) -> tuple[_Sets, np.ndarray, np.ndarray]:
    """The feasible by rank and crowding, then the least infeasible; their ranks; and their order of merit."""
    kept, feasible = np.argsort(sets.violations, kind="stable"), np.flatnonzero(sets.violations == 0)
    objectives, filled = goal.objectives(np.nan_to_num(sets.values[feasible])), 0
    ranks, crowding = np.zeros((2, min(size, len(kept))))
    # pymoo's RankAndCrowding makes an object of each set, which would cost an eighth of the search.
    for rank, front in enumerate(NonDominatedSorting().do(objectives, n_stop_if_ranked=size)):
        spread, best = _CROWDING.do(objectives[front]), np.arange(len(front))
        if filled + len(front) > size:
            best = randomized_argsort(spread, order="descending", random_state=rng)[: size - filled]
        places = slice(filled, filled := filled + len(best))
        kept[places], ranks[places], crowding[places] = feasible[front[best]], rank, spread[best]
    sets = _Sets(*(part[kept[:size]] for part in sets))
    return sets, ranks, np.lexsort((-crowding, ranks, sets.violations))


def _unseen(genomes: np.ndarray, seen: set[bytes], most: int) -> list[int]:
    """The positions of the first new genomes, which join `seen`."""
    new: list[int] = []
    for position, packed in enumerate(np.packbits(genomes, axis=1)):
        if len(new) < most and (key := packed.tobytes()) not in seen:
            seen.add(key)
            new.append(position)
    return new


def _offspring(
    sets: _Sets, order: np.ndarray, vary: Textbook, seen: set[bytes], count: int
) -> tuple[np.ndarray, np.ndarray]:
    """New genomes and their moves, by binary tournaments, crossover and mutation."""
    places, genomes, moves = np.argsort(order), sets.genomes[:0], sets.moves[:0]
    for _ in range(_ATTEMPTS):
        if not (missing := count - len(genomes)):
            break
        rivals = vary.rng.integers(len(order), size=(2, 2, missing // 2 + 2))
        parents = np.where(places[rivals[0]] <= places[rivals[1]], rivals[0], rivals[1])
        pairs = sets.genomes[parents]
        crossed = vary.rng.random(pairs.shape[1]) < vary.crossover_rate
        pairs[:, crossed] ^= (pairs[0, crossed] ^ pairs[1, crossed]) & vary.traded(crossed.sum())
        children = pairs.reshape(parents.size, -1)
        made_by = vary.mutate(children, sets.moves[parents.ravel()])
        new = _unseen(children, seen, missing)
        genomes, moves = np.vstack([genomes, children[new]]), np.append(moves, made_by[new])
    return genomes, moves


def search(
    space: SearchSpace,
    goal: Goal,
    budget: Budget,
    random_state: int,
    operators: str = "guided",
    on_generation: Callable[[], object] = lambda: None,
) -> Outcome:
    """No set is scored twice."""
    if operators not in OPERATORS:
        raise DatascapeError(f"the operators must be {' or '.join(OPERATORS)}, not {operators!r}")
    vary = OPERATORS[operators](space, np.random.default_rng(random_state))
    seen: set[bytes] = set()
    archive: dict[bytes, np.ndarray] = {}
    genomes = vary.start(budget.population)
    genomes = genomes[_unseen(genomes, seen, len(genomes))]
    sets = brood = _scored(space, goal, genomes, np.full(len(genomes), NO_MOVE))
    while True:
        usable = brood.violations < _UNUSABLE
        cells = (comparable(brood.values[usable], goal.measures) * _ARCHIVE_CELLS_PER_UNIT).astype(np.int64)
        for cell, genome in zip(cells, brood.genomes[usable], strict=True):
            archive.setdefault(cell.tobytes(), genome.copy())
        sets, ranks, order = _survivors(sets, goal, budget.population, vary.rng)
        on_generation()
        if len(seen) >= budget.evaluations or not len(brood.genomes):
            break
        count = min(budget.population, budget.evaluations - len(seen))
        brood = _scored(space, goal, *_offspring(sets, order, vary, seen, count))
        sets = _Sets(*map(np.concatenate, zip(sets, brood, strict=True)))
    best = order[sets.violations[order] < _UNUSABLE]
    pareto = (sets.violations == 0) & (ranks == 0)
    # The cells that took longest to reach are the rarest.
    return Outcome(sets.genomes[best], sets.values[best], pareto[best], [*archive.values()][::-1], len(seen))


def offer(
    space: SearchSpace, outcome: Outcome, from_archive: int = 0, measures: tuple[str, ...] = THESIS_MEASURES
) -> pd.DataFrame:
    """The final population and then some of the archive, with their `measures`, NaN where undefined."""
    final = {genome.tobytes() for genome in outcome.genomes}
    extra = [genome for genome in outcome.archived if genome.tobytes() not in final][:from_archive]
    genomes = np.vstack([outcome.genomes, *extra])
    pareto = np.append(outcome.pareto[: len(final)], np.zeros(len(extra), bool))
    sets = space.describe(genomes).assign(pareto=pareto)
    return sets.join(pd.DataFrame(space.score(genomes, measures), columns=list(measures)))
