"""Classes of very different sizes, on which accuracy rewards never finding the small one."""

import numpy as np

from datascape._utils.messages import shown
from datascape.io.dataset import Dataset, Finding

SKEWED_RATIO = 3
# With fewer rows, a class beside two others may be a few stray labels.
FEWEST_ROWS = 5


def imbalance(dataset: Dataset) -> list[Finding]:
    """If the largest class has three times the rows of the smallest, a finding that says so."""
    sizes = dataset.y.cat.remove_unused_categories().value_counts()
    sizes = sizes.iloc[: max(2, np.count_nonzero(sizes >= FEWEST_ROWS))]
    if sizes.iloc[0] < SKEWED_RATIO * sizes.iloc[-1]:
        return []
    ends = sizes.iloc[[0, -1]]
    counts = " to ".join(f"{size:,} of {shown(name)}" for name, size in ends.items())
    return [Finding("imbalance", (), f"the classes are skewed, {counts}", classes=tuple(ends.index))]


def skew(dataset: Dataset) -> str | None:
    return next((finding.message for finding in imbalance(dataset)), None)


def default_metric(dataset: Dataset) -> str:
    return "balanced_accuracy" if skew(dataset) else "accuracy"
