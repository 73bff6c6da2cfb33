"""Classes of very different sizes, on which accuracy rewards never finding the small one."""

import numpy as np

from datascape._utils.messages import shown
from datascape.io.dataset import Dataset

SKEWED_RATIO = 3
# With fewer rows, a class beside two others may be a few stray labels.
FEWEST_ROWS = 5


def skew(dataset: Dataset) -> str | None:
    """If the largest class has three times the rows of the smallest, a phrase that says so."""
    sizes = dataset.y.cat.remove_unused_categories().value_counts()
    sizes = sizes.iloc[: max(2, np.count_nonzero(sizes >= FEWEST_ROWS))]
    if sizes.iloc[0] < SKEWED_RATIO * sizes.iloc[-1]:
        return None
    ends = (f"{size:,} of {shown(name)}" for name, size in sizes.iloc[[0, -1]].items())
    return f"the classes are skewed, {' to '.join(ends)}"


def default_metric(dataset: Dataset) -> str:
    return "balanced_accuracy" if skew(dataset) else "accuracy"
