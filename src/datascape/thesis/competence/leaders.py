"""Which learner is best on each data set, and by how much."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from datascape.evaluation.metrics import NOISE

# Means of the same fold accuracies can differ by rounding alone.
TIE = NOISE
# These stand among learners' names, none of which has a space.
ELSEWHERE, BEST_LEARNER = "not best", "(which is best)"


def mean_accuracies(scores: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """A row a data set and a column a learner, with NaN where one of the learner's fits failed."""
    # Not `Scores.means`, whose last bit may differ: leads that tie are sorted by it when S4 is drawn.
    folds = scores[scores["protocol"] != "reserved"].astype({"dataset": "str", "learner": "str"})
    groups = folds["accuracy"].astype(float).groupby([folds["dataset"], folds["learner"]])
    return groups.mean().where(groups.count() == groups.size()).unstack().reindex(columns=list(names))


def accuracy_table(scores: pd.DataFrame) -> pd.DataFrame:
    """`mean_accuracies` of all the learners, without the sets where any fit failed."""
    return mean_accuracies(scores, sorted(scores["learner"].unique())).dropna()


def _leaders(accuracy: pd.DataFrame) -> pd.DataFrame:
    if accuracy.empty:
        return pd.DataFrame({"learner": pd.Series(dtype="str"), "lead": pd.Series(dtype=float)})
    ordered = np.sort(accuracy.to_numpy(), axis=1)
    return pd.DataFrame({"learner": accuracy.idxmax(axis=1), "lead": ordered[:, -1] - ordered[:, -2]})


def leaders(scores: pd.DataFrame) -> pd.DataFrame:
    """For each data set of `accuracy_table`, the best `learner` and its `lead` over the next."""
    return _leaders(accuracy_table(scores)).rename_axis("id")


def winners(accuracy: pd.DataFrame) -> pd.Series:
    """The learner that alone is best on each data set; "" for a tie."""
    best = _leaders(accuracy)
    return best["learner"].where(best["lead"] > TIE, "")
