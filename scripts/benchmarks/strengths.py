"""How often "where it wins" finds a rule that is not there, and one that is: scripts/benchmark strengths"""

import argparse

import numpy as np
import pandas as pd

from datascape.measures.registry import THESIS_MEASURES
from datascape.run.folder import REAL
from datascape.run.packaged import packaged_run
from datascape.stats.strengths import find_strengths


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    trials, rng = parser.parse_args().trials, np.random.default_rng(0)
    real = packaged_run().collection(REAL).drop_duplicates("family")
    print("| Families | No rule is there | One is |\n|--:|--:|--:|")
    for count in (23, len(real)):
        found = np.zeros(2)
        for trial in range(trials):
            described = real.sample(count, random_state=rng)[["rows", "attributes", *THESIS_MEASURES]]
            measure = described[rng.choice(THESIS_MEASURES)]
            for kind, chance in enumerate((0.5, np.where(measure > measure.median(), 0.9, 0.1))):
                leads = pd.DataFrame(
                    {"rival": np.where(rng.random(count) < chance, 1.0, -1.0)}, described.index
                )
                strengths = find_strengths(leads, described, real["family"], trial)
                found[kind] += strengths.held_out["carries_over"].iloc[0]
        print(f"| {count} | {found[0] / trials:.1%} | {found[1] / trials:.1%} |", flush=True)


if __name__ == "__main__":
    main()
