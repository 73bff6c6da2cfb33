"""The neighbourhood measures of each row, on the distance and the rule for ties of N1 to N3."""

import numpy as np
import pandas as pd

from datascape._utils.messages import warn
from datascape.io.dataset import Dataset
from datascape.measures._kernels.distance import ROW, embed
from datascape.measures._kernels.local_sets import count_nearer
from datascape.measures._remarks import extreme_cells, values_filled
from datascape.measures._searches import LabelledPoints
from datascape.measures._survey.problem import tiled
from datascape.measures.inputs import attribute_table, check_settings, check_size, require_two_classes
from datascape.measures.problem import Problem
from datascape.measures.threads import Workers

NEIGHBOURS = 5
_ROWS_A_TASK = 256


def instance_measures(dataset: Dataset, threads: int = 1) -> pd.DataFrame:
    """kDN, N1, N2 and LSC of each row. Each runs from 0 to 1, and is high for a hard row."""
    require_two_classes(dataset)
    # Values filled by class would make a row resemble its label, right or wrong.
    settings = check_settings(missing="overall")
    (table, nominal), names = attribute_table(dataset), dataset.X.columns
    check_size(len(dataset), nominal, dataset.y.nunique(), ["N1"], settings)
    for remark in (*extreme_cells(table, names), *values_filled(table, names, settings)):
        warn(remark)
    workers = Workers(threads)
    problem = Problem(table, nominal, dataset.y.array.codes, settings, workers).but(wanted=["N1"])

    def measure_rows() -> pd.DataFrame:
        points, metric = embed(problem.sample, settings.scaling, settings.vdm)
        cloud = LabelledPoints(points, metric, problem.sample.labels, workers, NEIGHBOURS)
        return pd.DataFrame(
            {"kDN": _disagreeing(cloud), "N1": _crossing(problem), "N2": _ratios(cloud), "LSC": _local(cloud)}
        )

    return workers.run(measure_rows, work=table.size * len(dataset), steps=6 * len(dataset))


def _disagreeing(cloud: LabelledPoints) -> np.ndarray:
    tags = np.hstack((cloud.friends().tags, cloud.enemies().tags))
    nearest = np.sort(tags, axis=1)[:, : min(NEIGHBOURS, len(tags) - 1)] & ROW
    return (cloud.labels[nearest] != cloud.labels[:, None]).mean(axis=1)


def _crossing(problem: Problem) -> np.ndarray:
    labels, parents = problem.sample.labels, problem.tree()[1:]
    ends = np.concatenate((np.arange(1, len(labels)), parents))
    return np.bincount(ends, np.tile(labels[1:] != labels[parents], 2)) / np.bincount(ends)


def _ratios(cloud: LabelledPoints) -> np.ndarray:
    """With no friend it is 1. With a friend and an enemy on the row's very spot, it is a half."""
    friend, enemy = np.sqrt(cloud.friends().squares), np.sqrt(cloud.enemies().squares)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(friend == enemy, 0.5, 1 / (1 + enemy / friend))


def _local(cloud: LabelledPoints) -> np.ndarray:
    shares, enemies = np.empty(len(cloud.labels)), cloud.enemies().tags[:, 0]

    def count_in(members: np.ndarray) -> None:
        tiles = tiled(cloud.points[members])

        def count(rows: np.ndarray) -> None:
            sizes = count_nearer(tiles, len(members), cloud.points[rows], cloud.metric, enemies[rows])
            shares[rows] = 1 - sizes / len(members)
            cloud.workers.advance(len(rows))

        cloud.workers.map(count, np.split(members, range(_ROWS_A_TASK, len(members), _ROWS_A_TASK)))

    for label in range(cloud.labels.max() + 1):
        count_in(np.flatnonzero(cloud.labels == label))
    return shares
