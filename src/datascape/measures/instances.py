"""The neighbourhood measures of each row, on the distance and the rule for ties of N1 to N3."""

import numpy as np
import pandas as pd

from datascape._utils.messages import warn
from datascape.io.dataset import Dataset
from datascape.measures._kernels.distance import ROW, embed
from datascape.measures._kernels.local_sets import count_nearer
from datascape.measures._kernels.nearest import (
    ENEMIES,
    FRIENDS,
    NOTHING,
    Exclusions,
    Neighbours,
    no_neighbours,
)
from datascape.measures._remarks import remarks_on
from datascape.measures._searches import LabelledPoints
from datascape.measures._survey.problem import tiled
from datascape.measures.inputs import attribute_table, check_settings, check_size, require_two_classes
from datascape.measures.problem import Problem
from datascape.measures.threads import Workers

NEIGHBOURS = 5
_ROWS_A_TASK = 256


def instance_measures(dataset: Dataset, threads: int = 1, groups: np.ndarray | None = None) -> pd.DataFrame:
    """kDN, N1, N2 and LSC of each row. Each runs from 0 to 1, and is high for a hard row.

    Rows of one of the `groups` are not each other's neighbours, except in N1, whose one tree joins all rows.
    """
    require_two_classes(dataset)
    settings = check_settings(preset=None)
    table, nominal = attribute_table(dataset, settings.pool)
    check_size(len(dataset), nominal, dataset.y.nunique(), ["N1"], settings)
    for remark in remarks_on(dataset, table, nominal, settings):
        warn(remark)
    workers = Workers(threads)
    problem = Problem(table, nominal, dataset.y.array.codes, settings, workers).but(wanted=["N1"])

    def measure_rows() -> pd.DataFrame:
        points, metric = embed(problem.sample, settings.scaling, settings.vdm)
        cloud = LabelledPoints(points, metric, problem.sample.labels, workers, NEIGHBOURS)
        codes = np.arange(len(dataset)) if groups is None else pd.factorize(groups)[0].astype(np.int64)
        apart = Exclusions(codes, codes[:0], codes[:0])
        friends, enemies = (
            cloud.search_rows(cloud.index.order, among, apart, no_neighbours(len(codes), NEIGHBOURS))
            for among in (FRIENDS, ENEMIES)
        )
        return pd.DataFrame(
            {
                "kDN": _disagreeing(cloud.labels, friends, enemies),
                "N1": _crossing(problem),
                "N2": _ratios(friends, enemies),
                "LSC": _local(cloud, enemies, codes),
            }
        )

    return workers.run(measure_rows, work=table.size * len(dataset), steps=6 * len(dataset))


def _disagreeing(labels: np.ndarray, friends: Neighbours, enemies: Neighbours) -> np.ndarray:
    nearest = np.sort(np.hstack((friends.tags, enemies.tags)), axis=1)[:, :NEIGHBOURS]
    found = nearest < NOTHING
    return (labels[np.where(found, nearest & ROW, 0)] != labels[:, None]).mean(axis=1, where=found)


def _crossing(problem: Problem) -> np.ndarray:
    labels, parents = problem.sample.labels, problem.tree()[1:]
    ends = np.concatenate((np.arange(1, len(labels)), parents))
    return np.bincount(ends, np.tile(labels[1:] != labels[parents], 2)) / np.bincount(ends)


def _ratios(friends: Neighbours, enemies: Neighbours) -> np.ndarray:
    """With no friend it is 1. With a friend and an enemy on the row's very spot, it is a half."""
    friend, enemy = np.sqrt(friends.squares), np.sqrt(enemies.squares)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(friend == enemy, 0.5, 1 / (1 + enemy / friend))


def _local(cloud: LabelledPoints, enemies: Neighbours, groups: np.ndarray) -> np.ndarray:
    def nearer(members: np.ndarray) -> np.ndarray:
        """For each of these rows, how many of them lie nearer than its nearest enemy."""
        tiles = tiled(cloud.points[members])

        def count(rows: np.ndarray) -> np.ndarray:
            return count_nearer(tiles, len(members), cloud.points[rows], cloud.metric, enemies.tags[rows, 0])

        if len(members) <= _ROWS_A_TASK:
            return count(members)
        tasks = np.split(members, range(_ROWS_A_TASK, len(members), _ROWS_A_TASK))
        return np.concatenate(cloud.workers.map(count, tasks))

    near, sizes = np.empty(len(groups)), np.bincount(cloud.labels)[cloud.labels]
    for label in range(cloud.labels.max() + 1):
        members = np.flatnonzero(cloud.labels == label)
        near[members] = nearer(members)
        cloud.workers.advance(len(members))
    for own in pd.Series(groups).groupby([groups, cloud.labels]).indices.values():
        if len(own) > 1:  # the row itself still counts
            near[own] -= (nearer(own) - 1).clip(0)
            sizes[own] -= len(own) - 1
    return 1 - near / sizes
