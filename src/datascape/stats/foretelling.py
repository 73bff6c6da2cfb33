"""Whether meta-features foretell the order of learners on a family of problems that they never saw."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.model_selection import GroupKFold

from datascape.stats.significance import ranks, restore_ties

FOLDS = 10


def foretold(gains: np.ndarray, features: Mapping[str, pd.DataFrame], families: np.ndarray) -> pd.DataFrame:
    """By family, for each set of `features`: the share of untied `pairs` put in order, and the `pick`'s gain.

    `gains` is problems × learners. A set without columns foretells the mean ranks of the other families.
    """
    gains = restore_ties(gains)
    truth, found = ranks(gains), {}
    better = np.sign(gains[:, :, None] - gains[:, None, :])
    untied = pd.Series(np.abs(better).sum(axis=(1, 2))).groupby(families).sum()
    for name, table in features.items():
        X, guess = table.rank().to_numpy(), np.empty_like(truth)  # ranks, since F1 can be infinite
        for train, test in GroupKFold(FOLDS, shuffle=True, random_state=0).split(truth, groups=families):
            forest = ExtraTreesRegressor(min_samples_leaf=5, random_state=0)
            known = truth[train]
            guess[test] = forest.fit(X[train], known).predict(X[test]) if X.shape[1] else known.mean(axis=0)
        agreement = (better * np.sign(guess[:, None, :] - guess[:, :, None])).sum(axis=(1, 2))
        found["pairs", name] = (1 + pd.Series(agreement).groupby(families).sum() / untied) / 2
        picked = gains[np.arange(len(gains)), guess.argmin(axis=1)]
        found["pick", name] = pd.Series(picked).groupby(families).mean()
    return pd.DataFrame(found)


def mean_interval(values: pd.Series) -> tuple[float, float, float]:
    """The mean, and the ends of Student's 95% interval."""
    mean, reach = values.mean(), stats.t.ppf(0.975, values.count() - 1) * values.sem()
    return mean, mean - reach, mean + reach
