"""Making generated sets again from their seed and mask."""

import hashlib
import json

import numpy as np
import pandas as pd

from datascape.io.dataset import Dataset

MASK_COLUMNS = ["id", "seed", "mask", "labels", "seed_checksum"]


def seed_checksum(seed: Dataset) -> str:
    """A checksum of the values, so that it does not depend on the library that wrote the file."""
    digest = hashlib.sha256()
    for column in (*(column for _, column in seed.X.items()), seed.y.cat.remove_unused_categories()):
        if isinstance(column.dtype, pd.CategoricalDtype):
            digest.update(json.dumps([str(category) for category in column.cat.categories]).encode())
            column = column.cat.codes
        digest.update(np.nan_to_num(column.to_numpy(float), nan=np.inf).astype("<f8").tobytes())
    return digest.hexdigest()


def unpack(bits: bytes, rows: int) -> np.ndarray:
    return np.unpackbits(np.frombuffer(bits, np.uint8), count=rows).astype(bool)


def rebuild(seed: Dataset, name: str, mask: bytes, labels: bytes | None) -> Dataset:
    """`labels`, if any, has a set bit for each row of the seed's second class."""
    if isinstance(labels, bytes):
        classes = seed.y.cat.remove_unused_categories().cat.categories
        y = pd.Categorical.from_codes(unpack(labels, len(seed)).astype(np.int8), classes)
        seed = Dataset(seed.X, pd.Series(y, name=seed.y.name), groups=seed.groups, time=seed.time)
    return seed.take(unpack(mask, len(seed)), name)
