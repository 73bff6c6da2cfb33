"""Ranking learners by the nearest known problems, and what that is worth on families it has not seen.

The method and its verdict were fixed before any regret was computed. Tuning either on that regret
would make it meaningless.
"""

from dataclasses import dataclass

import pandas as pd

from datascape.stats import significance
from datascape.thesis.competence.leaders import TIE

NEIGHBOURS = 10
ALPHA = 0.05
# With fewer, Wilcoxon's test cannot reach ALPHA.
FEWEST_FAMILIES = 6


@dataclass(frozen=True, eq=False)
class TrackRecord:
    """The regret of a choice is how far its score lies behind the best learner's on that problem.

    problems: by real problem, its family, the learner `recommended` and the `baseline` (the best single
        learner), both chosen without that family, their regrets, and the `distance` to the nearest
        problem of another family.
    regret, baseline_regret: the means, in which each family counts once.
    better, worse: the families on which the recommendation does better and worse than the baseline.
    p: that of Wilcoxon's signed-ranks test over the families.
    best_single: the best single learner on all the real problems.
    """

    problems: pd.DataFrame
    families: int
    regret: float
    baseline_regret: float
    better: int
    worse: int
    p: float
    best_single: str

    @property
    def beats_baseline(self) -> bool:
        return self.regret < self.baseline_regret and self.p < ALPHA


def nearest_problems(distances: pd.Series, families: pd.Series) -> pd.Series:
    """The distances of the nearest problems, one a family: hundreds of sets of one seed are one witness."""
    ordered = distances.sort_values(kind="stable")
    return ordered[~families[ordered.index].duplicated()].head(NEIGHBOURS)


def regrets(merit: pd.DataFrame) -> pd.DataFrame:
    behind = merit.rsub(merit.max(axis=1), axis=0)
    return behind.mask(behind <= TIE, 0.0)


def _best_single(regret: pd.DataFrame, families: pd.Series) -> str:
    return str(regret.groupby(families).mean().mean().idxmin())


def track_record(distances: pd.DataFrame, regret: pd.DataFrame, families: pd.Series) -> TrackRecord:
    """`distances` runs from each real problem to every known one, which `regret` and `families` list."""
    real = regret.loc[distances.index]
    rows = []
    for name, row in distances.iterrows():
        others = families != families[name]
        nearest = nearest_problems(row[others], families)
        choices = regret.loc[nearest.index].mean().idxmin(), _best_single(real[others[real.index]], families)
        rows.append((families[name], *choices, *regret.loc[name, list(choices)], nearest.iloc[0]))
    columns = ["family", "recommended", "baseline", "regret", "baseline_regret", "distance"]
    problems = pd.DataFrame(rows, index=distances.index, columns=columns)
    means = problems.groupby("family")[["regret", "baseline_regret"]].mean()
    gains = significance.differences(means["baseline_regret"].to_numpy(), means["regret"].to_numpy())
    return TrackRecord(
        problems=problems,
        families=len(means),
        regret=float(means["regret"].mean()),
        baseline_regret=float(means["baseline_regret"].mean()),
        better=int((gains > 0).sum()),
        worse=int((gains < 0).sum()),
        # The families on which both chose alike say nothing of which is better.
        p=float(significance.wilcoxon(gains[gains != 0]).p) if gains.any() else 1.0,
        best_single=_best_single(real, families),
    )
