"""Random streams named by their purpose, so that no result depends on the order of jobs."""

import hashlib

import numpy as np


def derive_seed(seed: int, *names: object) -> int:
    """A 32-bit seed that depends on the given seed and the names alone."""
    digest = hashlib.sha256("\0".join(map(str, (seed, *names))).encode()).digest()
    return int.from_bytes(digest[:4], "little")


def stream(seed: int, *names: object) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, *names))


def shuffled_by_class(classes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The rows, class after class and in random order within each. Dealing them out stratifies."""
    rows = random.permutation(len(classes))
    return rows[np.argsort(classes[rows], kind="stable")]
