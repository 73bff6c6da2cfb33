"""The contest's split of a problem into a labelled part and a reserved one."""

import numpy as np

from datascape._utils.streams import shuffled_by_class, stream
from datascape.io.dataset import Dataset

# S1 is labelled throughout.
RESERVED_COLLECTIONS = ("S2", "S3", "S4")


def reserved_split(dataset: Dataset, random_state: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the labelled two thirds and of the reserved third, stratified by class."""
    order = shuffled_by_class(dataset.y.cat.codes.to_numpy(), stream(random_state, "reserved", dataset.name))
    reserved = np.arange(len(order)) % 3 == 1
    return np.sort(order[~reserved]), np.sort(order[reserved])
