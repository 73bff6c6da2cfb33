"""Baseline accuracies on the PSP sets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.model_selection import PredefinedSplit

from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate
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
        first = 0
        for kind, dataset, protocol in _protocols(member, chains, folds):
            scores = evaluate([dataset], learners, protocol, seed=seed)
            classes = dataset.y.cat.codes.to_numpy()
            for split in protocol.splits(dataset, seed):
                own = scores[scores["fold"] == split.fold].assign(protocol=kind, fold=first)
                # Of balanced classes, the largest in training is the rarest in the test: too low a baseline.
                rate = np.mean(classes[split.test] == np.bincount(classes).argmax())
                parts += [own[:1].assign(learner=MAJORITY, accuracy=rate, error=None).astype(own.dtypes), own]
                first += 1
    return pd.concat(parts, ignore_index=True)


def _protocols(
    member: Member, chains: pd.Series | None, folds: int
) -> Iterator[tuple[str, Dataset, Protocol]]:
    for pair in member.folds:
        dataset, training = read_joined(pair, member.variant.name)
        given = PredefinedSplit(np.where(np.arange(len(dataset)) < training, -1, 0))
        yield "published", dataset, Protocol(splitter=given, by_name=True)
    if member.folds:
        return
    dataset = read_joined(member.files, member.variant.name)[0]
    if chains is None:
        blocks = PredefinedSplit(np.arange(len(dataset)) * folds // len(dataset))
        yield "blocks", dataset, Protocol(splitter=blocks, by_name=True)
    else:
        yield "chains", replace(dataset, groups=chains.to_numpy()), Protocol(folds=folds, by_name=True)
