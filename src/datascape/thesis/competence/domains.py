"""Learning from the measures where each learner is best."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from datascape.learners.c45 import C45
from datascape.measures.registry import THESIS_MEASURES
from datascape.stats.rules import WITHOUT_ERROR_RATES
from datascape.thesis.competence.leaders import BEST_LEARNER, ELSEWHERE
from datascape.thesis.competence.problems import Problems
from datascape.thesis.competence.winners import rank_table

_MOST_STEPS = 75


def rank_differences(problems: Problems, increasing: bool) -> pd.DataFrame:
    """For each measure and pair of learners, the gap in mean rank over the first `sets` problems."""
    ranks = rank_table(problems.accuracy)
    rows = []
    for measure in THESIS_MEASURES:
        order = (
            problems.meta_features[measure].dropna().sort_values(ascending=increasing, kind="stable").index
        )
        means = ranks.loc[order].expanding().mean()
        counts = np.unique(np.linspace(1, len(order), min(len(order), _MOST_STEPS)).round().astype(int))
        for learner, other in combinations(ranks, 2):
            gaps = (means[learner] - means[other]).abs().to_numpy()
            rows += [(measure, learner, other, count, gaps[count - 1]) for count in counts]
    return pd.DataFrame(rows, columns=["measure", "learner", "other", "sets", "difference"])


def _domain(problems: Problems, learner: str) -> pd.Series:
    return problems.winners.where(problems.winners == learner, ELSEWHERE)


def domain_tree(problems: Problems, learner: str) -> C45:
    """C4.5 on whether the learner alone is the most accurate."""
    return C45().fit(problems.meta_features[list(THESIS_MEASURES)], _domain(problems, learner))


def _held_out_accuracy(problems: Problems, target: pd.Series, measures: Sequence[str]) -> tuple[float, float]:
    """How often the tree is right on a group that it never saw, and how often the others' majority is."""
    meta_features, known, hits = problems.meta_features[list(measures)], (target != "").to_numpy(), []
    for group in problems.held_out():
        train, test = known & ~group, known & group
        if train.any() and test.any():
            truth = target[test].to_numpy()
            predicted = C45().fit(meta_features[train], target[train]).predict(meta_features[test])
            hits += list(zip(predicted == truth, target[train].mode().iloc[0] == truth, strict=True))
    tree, majority = np.mean(hits, axis=0) if hits else (np.nan, np.nan)
    return tree, majority


def domain_accuracy(problems: Problems) -> pd.DataFrame:
    """A row for each learner's tree, and one for a tree that names the best on problems without a tie.

    The last one's `baseline` is therefore the best single learner.
    """
    targets = {learner: _domain(problems, learner) for learner in problems.accuracy}
    rows = []
    for learner, target in (targets | {BEST_LEARNER: problems.winners}).items():
        known = target != ""
        if not known.any():
            continue
        meta_features = problems.meta_features.loc[known, list(THESIS_MEASURES)]
        tree = C45().fit(meta_features, target[known])
        held_out, baseline = _held_out_accuracy(problems, target, THESIS_MEASURES)
        rows.append(
            {
                "learner": learner,
                "problems": known.sum(),
                "best_on": (known & (target != ELSEWHERE)).sum(),
                "leaves": tree.get_n_leaves(),
                "training": tree.score(meta_features, target[known]),
                "held_out": held_out,
                "held_out_without_error_rates": _held_out_accuracy(problems, target, WITHOUT_ERROR_RATES)[0],
                "baseline": baseline,
            }
        )
    return pd.DataFrame(rows)
