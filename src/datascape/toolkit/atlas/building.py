"""Making an atlas: what the workflow's target of that name does around the fits."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeWarning
from datascape.datasets.structure import with_structure
from datascape.evaluation.packages import packages
from datascape.evaluation.protocols import MAX_ROWS
from datascape.evaluation.scores import in_order
from datascape.io.dataset import Dataset
from datascape.learners.registry import RIVALS, LearnerSpec
from datascape.run.atlas import GUIDE, PROTOCOL, SEED, problem_digests, save_atlas, stored_atlas
from datascape.toolkit.loading import load_all
from datascape.toolkit.measuring import measure


def problems(on: Any, mirror: str | Path | None = None) -> list[Dataset]:
    """As `benchmark` takes them by default."""
    return [PROTOCOL.capped(with_structure(each), MAX_ROWS, SEED) for each in load_all(on, mirror)]


def reusable(datasets: Sequence[Dataset], rivals: Sequence[LearnerSpec]) -> pd.DataFrame:
    """The fits that the package carries, if the installed libraries made them."""
    stored, installed = stored_atlas().provenance["packages"], packages(rivals)
    same = all(
        stored.get(name, version) == version for name, version in installed.items() if name != "datascape"
    )
    return stored_atlas().find(problem_digests(datasets) if same else {}, rivals)


def meta_features(dataset: Dataset) -> dict[str, float]:
    """Its size and shape, and the measures as `measure` gives them by default."""
    shares = dataset.y.value_counts(normalize=True).loc[lambda shares: shares > 0]
    with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
        measures = measure(dataset)
    return {
        "rows": len(dataset),
        "columns": dataset.X.shape[1],
        "nominal": dataset.nominal.mean(),
        "classes": len(shares),
        "minority": shares.min(),
        "majority": shares.max(),
        "gini": 1 - (shares**2).sum(),
        **measures,
    }


def assemble(folder: Path, datasets: Sequence[Dataset], fits: pd.DataFrame) -> None:
    """Write the atlas of these `fit_rivals`."""
    described, halves = [], []
    for dataset in datasets:
        ties = [kind for kind in ("groups", "time") if getattr(dataset, kind) is not None]
        about: dict[str, Any] = {
            "name": dataset.name,
            "family": dataset.family,
            "structure": "+".join(ties) or "independent",
        }
        about |= {"all_rows": dataset.sampled_from or len(dataset), **meta_features(dataset)}
        described.append(about | {"digest": dataset.digest})
        splits = list(PROTOCOL.splits(dataset, SEED))
        for unseen in (0, 1):
            tested = np.concatenate([split.test for split in splits[unseen::2]])
            half = dataset.take(np.delete(np.arange(len(dataset)), tested))
            halves.append({"dataset": dataset.name, "unseen": unseen, **meta_features(half)})
    rivals = [spec for name, spec in RIVALS.items() if name in set(fits["learner"])]
    fits = in_order(fits, [each.name for each in datasets], RIVALS)
    record = {
        "command": "snakemake atlas",
        "config": {
            "learners": [spec.name for spec in rivals],
            "protocol": {"folds": PROTOCOL.folds, "repeats": PROTOCOL.repeats},
            "max_rows": MAX_ROWS,
            "seed": SEED,
            "tuned_for": GUIDE,
        },
        "packages": packages(rivals),
        "cpu_hours": round(fits["seconds"].sum() / 3600, 2),
        "families": {each.name: each.family for each in datasets},
    }
    save_atlas(folder, fits, pd.DataFrame(described), pd.DataFrame(halves), record)
