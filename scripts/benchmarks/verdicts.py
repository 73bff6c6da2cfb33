"""False alarms, coverage and power of `compare`'s default verdict: scripts/benchmark verdicts

A control meets eight rivals. Its true lead is 0, and then, over one rival, what it called detectable.
"""

import argparse
from collections.abc import Callable

import numpy as np

from datascape.stats.effects import Effect, by_family, effect, holm_levels
from datascape.stats.significance import wilcoxon

ALPHA, RIVALS = 0.05, 8
rng = np.random.default_rng(0)


def verdict(scores: np.ndarray, families: np.ndarray) -> tuple[np.ndarray, Effect]:
    """Which rivals differ from the control, and its lead over the first."""
    leads = [by_family(scores[:, 0] - rival, families) for rival in scores[:, 1:].T]
    p = np.array([wilcoxon(lead).p for lead in leads])
    levels = holm_levels(p, ALPHA)
    return p < levels, effect(leads[0], levels[0], p[0] < levels[0])


def rates(draw: Callable[[], np.ndarray], families: np.ndarray, trials: int) -> list[float]:
    null = [verdict(draw(), families) for _ in range(trials)]
    lead = np.median([found.detectable for _, found in null])
    real = [verdict(draw() - lead * np.eye(RIVALS + 1)[1], families) for _ in range(trials)]
    return [
        np.mean([differ.any() for differ, _ in null]),
        np.mean([found.low <= lead <= found.high for _, found in real]),
        np.mean([differ[0] for differ, _ in real]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=500)
    trials = parser.parse_args().trials
    print("| Scores | Data sets | Any false alarm | Coverage | Power |\n|---|--:|--:|--:|--:|")
    for n in (12, 24, 84):
        shape, alone, threes = (n, RIVALS + 1), np.arange(n), np.arange(n) // 3
        kinds = {
            "normal": (lambda shape=shape: rng.normal(size=shape), alone),
            "heavy tails": (lambda shape=shape: rng.standard_t(3, shape), alone),
            "rounded, a tenth tied": (lambda shape=shape: np.round(3 * rng.normal(size=shape)), alone),
        }
        if n > 24:
            related = lambda s=shape, f=threes: rng.normal(size=s)[f] + 0.3 * rng.normal(size=s)  # noqa: E731
            kinds |= {"families of three": (related, threes), "the same, not told": (related, alone)}
        for kind, (draw, families) in kinds.items():
            cells = " | ".join(f"{rate:.1%}" for rate in rates(draw, families, trials))
            print(f"| {kind} | {n} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
