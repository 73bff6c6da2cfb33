"""A cluster process in the plane: mothers scatter daughters, who inherit their class."""

import numpy as np

from datascape._utils.errors import DatascapeError


def cluster_process(
    rng: np.random.Generator,
    rows: int = 1000,
    clusters: int = 16,
    mothers: str = "uniform",
    spread: float = 0.04,
) -> tuple[np.ndarray, np.ndarray]:
    """Points, and for each whether it is black.

    `mothers="uniform"` drops exactly `clusters` mothers on the unit square, with equal broods.
    `"poisson"` is Thomas's process: the number of mothers is Poisson with mean `clusters`, and the
    broods are Poisson given their total. Daughters are Gaussian, `spread` being the standard deviation.
    """
    if mothers == "uniform":
        count = clusters
        mother = np.arange(rows) % count
    elif mothers == "poisson":
        count = max(2, int(rng.poisson(clusters)))
        mother = rng.integers(count, size=rows)
    else:
        raise DatascapeError(f"mothers must be 'uniform' or 'poisson', not {mothers!r}")
    centres = rng.random((count, 2))
    return rng.normal(centres[mother], spread), mother % 2 == 0
