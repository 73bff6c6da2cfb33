"""Elo, mean rank and improvability, as TabArena defines them (Erickson et al., 2025)."""

import numpy as np
import pandas as pd
from scipy.special import expit

from datascape._utils.streams import stream

FEWEST_FAMILIES, RESAMPLES = 10, 2000
# It keeps the rating of one that always wins finite. A tenth of an Elo point is beyond it otherwise.
_RIDGE = 1e-6 / np.log(10) ** 2


def ratings(ranks: pd.DataFrame, errors: pd.DataFrame, families: np.ndarray, seed: int = 0) -> pd.DataFrame:
    """By learner: `elo`, `rank` and `improvability`, each with the `_low` and `_high` of its 95% interval.

    `ranks` and `errors` are data sets × learners. A family counts once. The mean Elo is 1,000.
    Too few families give no Elo and no intervals.
    """
    excess = errors.sub(errors.min(axis=1), axis=0).div(errors).mask(errors == 0, 0.0)
    rank, improvability = (table.groupby(families).mean().to_numpy() for table in (ranks, excess))
    count = len(rank)
    draws = stream(seed, "ratings").multinomial(count, np.full(count, 1 / count), RESAMPLES)
    weights = np.vstack([np.ones(count), draws]) / count
    estimates = {"rank": weights @ rank, "improvability": weights @ improvability}
    table = pd.DataFrame(index=ranks.columns.rename("learner"))
    for name, values in ({"elo": _elo(estimates["rank"], count)} | estimates).items():
        table[name] = values[0]
        table[[f"{name}_low", f"{name}_high"]] = np.quantile(values[1:], [0.025, 0.975], axis=0).T
    if count < FEWEST_FAMILIES:
        table[table.columns.difference(list(estimates))] = np.nan
    return table.sort_values("rank", kind="stable")


def _elo(ranks: np.ndarray, count: int) -> np.ndarray:
    """Bradley and Terry's strengths for each row of mean ranks, which hold every learner's wins."""
    k = ranks.shape[1]
    wins, strengths = k - ranks + 0.5, np.zeros_like(ranks)  # with a draw against itself
    for _ in range(100):  # Newton's steps
        chance = expit(strengths[:, :, None] - strengths[:, None, :])
        slope = wins - chance.sum(axis=2) - _RIDGE / count * strengths
        spread = chance * (1 - chance)
        curvature = (spread.sum(axis=2)[:, :, None] + _RIDGE / count) * np.eye(k) - spread
        # The last term pins down the mean, which the wins leave free.
        step = np.linalg.solve(curvature + 1 / k, slope[:, :, None])[:, :, 0]
        strengths += step
        if np.abs(step).max() < 1e-6:
            break
    return 1000 + 400 / np.log(10) * (strengths - strengths.mean(axis=1, keepdims=True))
