"""A run's own contest: each entrant hands in predictions, which are scored like anyone's."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from datascape.learners.registry import LearnerSpec
from datascape.thesis.contest._entering import enter
from datascape.thesis.contest.problems import Contest
from datascape.thesis.contest.scoring import score_sets


def hold(contest: Contest, entrants: Sequence[LearnerSpec], public: Path, predictions: Path) -> pd.DataFrame:
    """A row for each entrant and problem, with its `outcome` and `accuracy`."""
    results = []
    for spec in entrants:
        attempts = enter(spec, public, predictions / spec.name, contest.time_limit, contest.seed)
        sets, _ = score_sets(contest, predictions / spec.name)
        results.append(attempts.merge(sets, on=["collection", "problem"], validate="1:1"))
    columns = ["learner", "collection", "problem", "id", "rows", "accuracy", "outcome", "error"]
    return pd.concat(results, ignore_index=True)[columns]
