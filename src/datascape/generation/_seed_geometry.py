"""The geometry of a seed, which hints to the guided operators what a change will do.

It is only a hint: a subset has its own ranges, so candidates are never scored from it.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from datascape.io.dataset import Dataset

# Enough to hold a few selected rows when a set keeps a tenth of its seed.
NEIGHBOURS = 96


class SeedGeometry(NamedTuple):
    points: np.ndarray  # rows × attributes, on the unit scale
    labels: np.ndarray
    neighbours: np.ndarray  # each row's nearest others, nearest first
    distances: np.ndarray  # squared, to those
    normals: np.ndarray  # for each class, a direction that separates it from the rest


def _unit_points(seed: Dataset) -> np.ndarray:
    columns = [
        column.cat.codes.where(column.notna()) if nominal else column
        for (_, column), nominal in zip(seed.X.items(), seed.nominal, strict=True)
    ]
    points = np.column_stack(columns).astype(float)
    for column in points.T:
        known = column[~np.isnan(column)]
        column[np.isnan(column)] = np.sort(known)[len(known) // 2] if len(known) else 0
    spans = np.ptp(points, axis=0)
    return np.ascontiguousarray((points - points.min(axis=0)) / np.where(spans > 0, spans, 1))


def _nearest(points: np.ndarray, nominal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows = len(points)
    count = min(NEIGHBOURS, rows - 1)
    numbers, codes = points[:, ~nominal], points[:, nominal]
    keys = []
    for block in np.array_split(np.arange(rows), -(-rows * rows // 4_000_000)):
        squared = cdist(numbers[block], numbers, "sqeuclidean")
        if nominal.any():
            squared += np.rint(cdist(codes[block], codes, "hamming") * nominal.sum())
        squared[np.arange(len(block)), block] = np.inf
        # One integer orders by distance and then by row, so ties fall alike on every machine.
        key = (squared.astype(np.float32).view(np.int32).astype(np.int64) << 32) | np.arange(rows)
        keys.append(np.sort(np.partition(key, count, axis=1)[:, :count], axis=1))
    nearest = np.vstack(keys)
    return (nearest & 0xFFFFFFFF).astype(np.int32), (nearest >> 32).astype(np.int32).view(np.float32)


def geometry_of(seed: Dataset, labels: np.ndarray) -> SeedGeometry:
    points = _unit_points(seed)
    variances = points.var(axis=0) + 1e-3
    normals = [
        (points[labels == code].mean(axis=0) - points[labels != code].mean(axis=0)) / variances
        for code in range(labels.max() + 1)
    ]
    return SeedGeometry(points, labels, *_nearest(points, seed.nominal), np.array(normals))
