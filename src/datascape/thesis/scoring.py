"""Scoring learners on sets of the landscape."""

from collections.abc import Sequence

import pandas as pd

from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate
from datascape.generation.sampling.collections import RESERVED_COLLECTIONS
from datascape.learners.registry import LearnerSpec
from datascape.run.folder import Run


def score_collections(
    run: Run,
    collections: pd.DataFrame,
    learners: Sequence[LearnerSpec],
    protocol: Protocol,
    metrics: Sequence[str],
    seed: int,
) -> pd.DataFrame:
    """Scores by the protocol on every set, and on the reserved part of those in S2-S4."""
    datasets = {name: run.dataset(name) for name in collections["id"]}
    reserved = collections["id"][collections["collection"].isin(RESERVED_COLLECTIONS)]
    tables = [evaluate(datasets.values(), learners, protocol, metrics, seed)]
    if len(reserved):
        third = Protocol("reserved", by_name=True)
        tables.append(evaluate([datasets[name] for name in reserved], learners, third, metrics, seed))
    return pd.concat(tables, ignore_index=True)
