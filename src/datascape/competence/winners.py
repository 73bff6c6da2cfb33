"""Collections of data sets on which each learner comes first."""

from itertools import permutations

import numpy as np
import pandas as pd
from scipy.optimize import Bounds, LinearConstraint, milp

from datascape.evaluation import significance
from datascape.streams import stream


def rank_table(accuracy: pd.DataFrame) -> pd.DataFrame:
    """Each learner's rank on each data set of a data sets × learners table."""
    if accuracy.empty:
        return accuracy
    ranks = significance.ranks(significance.restore_ties(accuracy.to_numpy(float)))
    return pd.DataFrame(ranks, accuracy.index, accuracy.columns)


def pick_collections(accuracy: pd.DataFrame, families: pd.Series, size: int) -> dict[str, list[str]]:
    """For each learner, the data sets that flatter it most: `size` of them, or as many as all can have.

    The collections share no set, and none holds two of a family. A learner's margin is its mean rank's
    lead over its closest rival. The integer program makes the narrowest margin as wide as it can be, and
    then the sum of the margins.
    """
    ranks = rank_table(accuracy).to_numpy()
    sets, learners = ranks.shape
    members = pd.get_dummies(families[accuracy.index]).to_numpy(float).T
    size = min(size, int(np.minimum(members.sum(axis=1), learners).sum()) // learners)
    if not size:
        return {learner: [] for learner in accuracy}

    # The variables: whether each collection takes each set, each margin, and the narrowest.
    own, choices = np.eye(learners), learners * sets

    def on_choices(rows: np.ndarray) -> np.ndarray:
        return np.pad(rows, ((0, 0), (0, learners + 1)))

    leads = [
        np.r_[np.kron(own[winner], ranks[:, rival] - ranks[:, winner]), -own[winner], 0]
        for winner, rival in permutations(range(learners), 2)
    ]
    narrowest = np.c_[np.zeros((learners, choices)), own, -np.ones(learners)]
    constraints = [
        LinearConstraint(on_choices(np.kron(own, np.ones(sets))), size, size),
        LinearConstraint(on_choices(np.kron(np.ones(learners), np.eye(sets))), ub=1),
        LinearConstraint(on_choices(np.kron(own, members)), ub=1),
        LinearConstraint(np.vstack([*leads, narrowest]), lb=0),
    ]
    # Rank sums move by halves, so at this weight no gain in the sum is worth a loss in the narrowest.
    weight = 4 * learners**2 * size
    is_choice = np.arange(choices + learners + 1) < choices
    solution = milp(
        -np.r_[np.zeros(choices), np.ones(learners), weight],
        constraints=constraints,
        integrality=is_choice,
        bounds=Bounds(np.where(is_choice, 0, -np.inf), np.where(is_choice, 1, np.inf)),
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
