"""Whether what is learnt on made problems holds on real ones.

Each function takes a table of problems: their `family`, the 14 measures, and each learner's accuracy.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import kendalltau
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

from datascape.measures.registry import THESIS_MEASURES
from datascape.thesis.competence.problems import FAR

_FOLDS = 5


def _measures(problems: pd.DataFrame) -> np.ndarray:
    return problems[list(THESIS_MEASURES)].clip(upper=FAR).to_numpy()


def telling_apart(made: pd.DataFrame, real: pd.DataFrame, seed: int) -> float:
    """A forest's cross-validated AUC. Made problems of one family may lie on both sides, which helps it."""
    folds = RepeatedStratifiedKFold(
        n_splits=min(_FOLDS, len(made), len(real)), n_repeats=3, random_state=seed
    )
    forest = RandomForestClassifier(class_weight="balanced", random_state=seed)
    is_made = np.arange(len(made) + len(real)) < len(made)
    both = _measures(pd.concat([made, real]))
    return float(cross_val_score(forest, both, is_made, scoring="roc_auc", cv=folds).mean())


def best_accuracy(problems: pd.DataFrame, learners: Sequence[str]) -> pd.Series:
    return problems[list(learners)].max(axis=1)


def predicted_best(known: pd.DataFrame, asked: pd.DataFrame, learners: Sequence[str], seed: int) -> pd.Series:
    """The best accuracy of each `asked` problem, as a forest learns it from the measures of the `known`."""
    forest = RandomForestRegressor(random_state=seed).fit(_measures(known), best_accuracy(known, learners))
    return pd.Series(forest.predict(_measures(asked)), asked.index)


def predicted_from_real(
    real: pd.DataFrame, asked: pd.DataFrame, learners: Sequence[str], seed: int
) -> pd.Series:
    """The same for each family of `asked`, from all other families of `real`."""
    parts = (
        predicted_best(real[real["family"] != family], own, learners, seed)
        for family, own in asked.groupby("family")
    )
    return pd.concat(parts)[asked.index]


def mean_ranks(problems: pd.DataFrame, learners: Sequence[str]) -> pd.Series:
    """1 is the best, and a learner that failed is last."""
    return problems[list(learners)].round(10).rank(axis=1, ascending=False, na_option="bottom").mean()


def rank_agreement(made: pd.DataFrame, real: pd.DataFrame, learners: Sequence[str]) -> float:
    return float(kendalltau(mean_ranks(made, learners), mean_ranks(real, learners)).statistic)
