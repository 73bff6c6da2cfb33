"""Baseline accuracies on the PSP sets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate_split
from datascape.io.dataset import Dataset
from datascape.learners.registry import LearnerSpec
from datascape.thesis.proteins.family import Member
from datascape.thesis.proteins.sets import read_joined

MAJORITY = "Majority"


def score_family(
    family: Iterable[Member],
    chains: pd.Series | None,
    learners: Sequence[LearnerSpec],
    folds: int = 10,
    seed: int = 0,
) -> pd.DataFrame:
    """A row for each set, fold and learner, one of which always answers the set's largest class.

    `chains` names the chain of each row. The originals have none: they take their published folds,
    or else blocks of consecutive rows.
    """
    parts = []
    for member in family:
        for fold, (protocol, dataset, test) in enumerate(_splits(member, chains, folds, seed)):
            classes = dataset.y.cat.codes.to_numpy()
            # Of balanced classes, the largest in training is the rarest in the test: too low a baseline.
            rate = np.mean(classes[test] == np.bincount(classes).argmax())
            scores = evaluate_split(dataset, ~test, test, learners, seed=seed)
            majority = scores.iloc[:1].assign(learner=MAJORITY, accuracy=rate, error=None)
            parts += [
                part.assign(protocol=protocol, fold=fold) for part in (majority.astype(scores.dtypes), scores)
            ]
    return pd.concat(parts, ignore_index=True)


def _splits(
    member: Member, chains: pd.Series | None, folds: int, seed: int
) -> Iterator[tuple[str, Dataset, np.ndarray]]:
    if member.folds:
        for pair in member.folds:
            dataset, training = read_joined(pair, member.variant.name)
            yield "published", dataset, np.arange(len(dataset)) >= training
        return
    dataset = read_joined(member.files, member.variant.name)[0]
    if chains is None:
        blocks = np.arange(len(dataset)) * folds // len(dataset)
        yield from (("blocks", dataset, blocks == block) for block in np.unique(blocks))
        return
    for split in Protocol(folds=folds, by_name=True).splits(replace(dataset, groups=chains.to_numpy()), seed):
        yield "chains", dataset, np.isin(np.arange(len(dataset)), split.test)
