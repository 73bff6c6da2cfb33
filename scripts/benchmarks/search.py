"""Where a search's time goes: scoring candidates, our operators, or the rest of NSGA-II."""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from launch import GENERATION, launch

from datascape.datasets.seeds import builtin_seed
from datascape.generation import operators
from datascape.generation.goals import Constraints, Goal
from datascape.generation.plan import sample_searches
from datascape.generation.search import Budget, offer, search
from datascape.generation.space import SearchSpace


def timed(function: Callable[..., Any], seconds: Counter[str], part: str) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        start = time.process_time()
        result = function(*arguments)
        seconds[part] += time.process_time() - start
        return result

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=75, help="75 takes each seed with each triple once")
    count = parser.parse_args().runs
    spaces = {name: SearchSpace(builtin_seed(name), Constraints()) for name in GENERATION["seeds"]}
    seconds: Counter[str] = Counter()
    operators.mutate = timed(operators.mutate, seconds, "mutation")
    for space in spaces.values():
        offer(space, search(space, Goal({"N1": True}), Budget(4, 2), 0))
        space.score = timed(space.score, seconds, "scoring")
    seconds.clear()

    runs = sample_searches(GENERATION["seeds"], GENERATION["objectives"], count, 0)
    for run in runs:
        space = spaces[run.seed]
        outcome = timed(search, seconds, "all")(space, Goal(run.maximises), Budget(), 0)
        timed(offer, seconds, "all")(space, outcome, Budget().population)
    print(f"{len(runs)} runs of {Budget().evaluations} evaluations\n")
    print("| Part | CPU seconds a run | Share |\n|---|--:|--:|")
    parts = {
        "Scoring candidates": seconds["scoring"],
        "Guided mutation": seconds["mutation"],
        "Survival, mating and the archive": seconds["all"] - seconds["scoring"] - seconds["mutation"],
    }
    for part, spent in parts.items():
        print(f"| {part} | {spent / len(runs):.2f} | {spent / seconds['all']:.0%} |")


if __name__ == "__main__":
    launch(main)
