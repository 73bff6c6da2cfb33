"""The searches that a config asks for. The Snakefile imports this, so it stays light."""

from collections.abc import Mapping, Sequence
from itertools import groupby, product
from typing import Any, NamedTuple

from datascape._utils.errors import DatascapeError
from datascape._utils.streams import stream
from datascape.measures.registry import parse_names

# Enough work to outweigh a job's start-up, and little enough to lose in a crash.
EVALUATIONS_PER_JOB = 150_000


class Search(NamedTuple):
    """One run of NSGA-II, as the thesis and the tables call it."""

    seed: str
    objectives: str  # "F2-L1-T2"
    directions: str  # "010": 0 minimises, 1 maximises

    @property
    def maximises(self) -> dict[str, bool]:
        names = objective_names(self.objectives)
        return {name: direction == "1" for name, direction in zip(names, self.directions, strict=True)}


def objective_names(objectives: str) -> tuple[str, ...]:
    parts = objectives.split("-")
    names = parse_names(parts)
    if len(names) != len(parts):
        raise DatascapeError(f"{objectives!r} must name different measures, joined by hyphens")
    return names


def searches_of(seed: str, objectives: Sequence[str]) -> list[Search]:
    """Every combination of directions for each list of objectives."""
    return [
        Search(seed, names, "".join(directions))
        for names in objectives
        for directions in product("01", repeat=len(objective_names(names)))
    ]


def search_count(generation: Mapping[str, Any]) -> int:
    return len(generation["seeds"]) * len(searches_of("", generation["objectives"]))


def seed_kind(name: str, settings: Mapping[str, Any]) -> str:
    """Where a seed of the config comes from: a user's "file", "pima", or the name of a drawn shape."""
    return "file" if settings.get("file") else settings.get("kind", name)


def sample_searches(
    seeds: Sequence[str], objectives: Sequence[str], count: int, random_state: int
) -> list[Search]:
    """Searches at random, going through every pair of seed and objectives before any comes again."""
    rng = stream(random_state, "reach")
    groups = [searches_of(seed, [names]) for seed in seeds for names in objectives]
    turns = [
        (turn + rng.random(), group[pick])
        for group in groups
        for turn, pick in enumerate(rng.permutation(len(group)))
    ]
    return [run for _, run in sorted(turns)[:count]]


def batches(searches: Sequence[Search], evaluations: int) -> list[list[Search]]:
    """Searches of so many evaluations each, grouped into jobs. Those with equal objectives stay together."""
    jobs: list[list[Search]] = []
    for _, alike in groupby(searches, lambda search: search.objectives):
        if not jobs or len(jobs[-1]) * evaluations >= EVALUATIONS_PER_JOB:
            jobs.append([])
        jobs[-1] += alike
    return jobs
