"""Collections of data sets on which each learner comes first."""

from itertools import permutations

import numpy as np
import pandas as pd
from scipy.optimize import Bounds, LinearConstraint, milp

from datascape._utils.streams import stream


def rank_table(accuracy: pd.DataFrame) -> pd.DataFrame:
    """Each learner's rank on each data set of a data sets × learners table. Rounding breaks no tie."""
    return accuracy.round(10).rank(axis=1, ascending=False, na_option="bottom")


def pick_collections(accuracy: pd.DataFrame, families: pd.Series, size: int) -> dict[str, list[str]]:
    """For each learner, the data sets that flatter it most: `size` of them, or as many as all can have.

    The collections share no set, and none holds two of a family. A learner's margin is its mean rank's
    lead over its closest rival. An integer program lets as many learners win as can, then makes the
    narrowest margin as wide as it can be, and then the sum of the margins.
    """
    ranks = rank_table(accuracy).to_numpy()
    sets, learners = ranks.shape
    members = pd.get_dummies(families[accuracy.index]).to_numpy(float).T
    size = min(size, int(np.minimum(members.sum(axis=1), learners).sum()) // learners)
    if not size:
        return {learner: [] for learner in accuracy}

    # The variables: whether each collection takes each set, whether its learner wins, its margin in rank
    # sums, and the narrowest margin.
    own, choices, widest = np.eye(learners), learners * sets, learners * size
    nothing, ones = np.zeros((learners, choices)), np.ones(learners)

    def on_choices(rows: np.ndarray) -> np.ndarray:
        return np.pad(rows, ((0, 0), (0, 2 * learners + 1)))

    leads = [
        np.r_[np.kron(own[winner], ranks[:, rival] - ranks[:, winner]), 0 * ones, -own[winner], 0]
        for winner, rival in permutations(range(learners), 2)
    ]
    constraints = [
        LinearConstraint(on_choices(np.kron(own, np.ones(sets))), size, size),
        LinearConstraint(on_choices(np.kron(ones, np.eye(sets))), ub=1),
        LinearConstraint(on_choices(np.kron(own, members)), ub=1),
        LinearConstraint(np.vstack([*leads, np.c_[nothing, 0 * own, own, -ones]]), lb=0),
        LinearConstraint(np.c_[nothing, -widest * own, own, 0 * ones], lb=0.5 - widest),
    ]
    # Rank sums move by halves, so at these weights no later aim is worth a loss in an earlier one.
    narrowest_weight = 4 * learners * widest
    binary = np.arange(choices + 2 * learners + 1) < choices + learners
    solution = milp(
        -np.r_[np.zeros(choices), 4 * widest * narrowest_weight * ones, ones, narrowest_weight],
        constraints=constraints,
        integrality=binary,
        bounds=Bounds(np.where(binary, 0, -np.inf), np.where(binary, 1, np.inf)),
        options={"mip_rel_gap": 0},
    )
    taken = solution.x[:choices].reshape(learners, sets) > 0.5
    return {learner: list(accuracy.index[row]) for learner, row in zip(accuracy, taken, strict=True)}


def chance_of_winning(accuracy: pd.DataFrame, size: int, random_state: int, draws: int = 10_000) -> pd.Series:
    """The share of random collections of `size` sets on which each learner has the best mean rank alone."""
    ranks = rank_table(accuracy).to_numpy()
    picks = stream(random_state, "random collections").random((draws, len(ranks))).argsort(axis=1)[:, :size]
    sums = ranks[picks].sum(axis=1)
    best = sums == sums.min(axis=1, keepdims=True)
    return pd.Series((best & (best.sum(axis=1, keepdims=True) == 1)).mean(axis=0), accuracy.columns)
