"""The sets that one learner dominates, checked on fresh folds since a lead may be luck."""

from collections.abc import Sequence

import pandas as pd

from datascape._utils.streams import derive_seed
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate
from datascape.learners.registry import LearnerSpec
from datascape.run.folder import Run
from datascape.thesis.competence.leaders import TIE, leaders


def find_dominance(
    run: Run,
    scores: pd.DataFrame,
    learners: Sequence[LearnerSpec],
    protocol: Protocol,
    margin: float,
    seed: int,
) -> pd.DataFrame:
    """The sets that a learner leads by `margin` or more; `confirmed` where it still leads on fresh folds."""
    first = leaders(scores)
    candidates = first[(first["lead"] >= margin - TIE) & (first["lead"] > TIE)]
    datasets = (run.dataset(name) for name in candidates.index)
    fresh = leaders(evaluate(datasets, learners, protocol, ["accuracy"], derive_seed(seed, "fresh folds")))
    both = candidates.join(fresh.add_prefix("fresh_"))
    confirmed = (both["fresh_learner"] == both["learner"]) & (both["fresh_lead"] > TIE)
    return both.assign(confirmed=confirmed).reset_index()
