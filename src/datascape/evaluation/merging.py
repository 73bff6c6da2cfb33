"""Joining the scores of many jobs into one table."""

import pandas as pd

from datascape._utils.messages import warn
from datascape.evaluation.scores import SCORE_KEYS


def merge_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """One row a fit, in an order that does not depend on how the work was divided."""
    merged = scores.drop_duplicates(SCORE_KEYS).sort_values(SCORE_KEYS, ignore_index=True)
    for learner, errors in merged.dropna(subset="error").groupby("learner")["error"]:
        warn(f"{len(errors)} fits of {learner} failed, the first with: {errors.iloc[0]}")
    return merged
