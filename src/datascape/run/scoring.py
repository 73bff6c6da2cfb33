"""Scoring learners on sets of the landscape."""

from collections.abc import Sequence

import pandas as pd

from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate, evaluate_split
from datascape.generation.sampling.reserved import RESERVED_COLLECTIONS, reserved_split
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
    tables = [evaluate(datasets.values(), learners, protocol, metrics, seed)]
    for name in collections["id"][collections["collection"].isin(RESERVED_COLLECTIONS)]:
        tables.append(
            evaluate_split(datasets[name], *reserved_split(datasets[name], seed), learners, metrics, seed)
        )
    return pd.concat(tables, ignore_index=True)
