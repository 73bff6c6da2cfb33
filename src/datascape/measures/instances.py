"""The neighbourhood measures of each row, on the distance and the rule for ties of N1 to N3."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.messages import warn
from datascape._utils.streams import stream
from datascape.io.dataset import Dataset
from datascape.measures import estimates
from datascape.measures._kernels.copies import stand_ins
from datascape.measures._kernels.distance import ROW
from datascape.measures._kernels.local_sets import count_nearer
from datascape.measures._kernels.nearest import NOTHING, Neighbours
from datascape.measures._kernels.simd import WIDTH
from datascape.measures._remarks import remarks_on
from datascape.measures._searches import LabelledPoints
from datascape.measures._survey.problem import tiled
from datascape.measures.inputs import attribute_table, check_settings, check_size, require_two_classes
from datascape.measures.problem import Problem
from datascape.measures.threads import Workers

NEIGHBOURS = 5
_ROWS_A_TASK = 256


def instance_measures(
    dataset: Dataset, threads: int = 1, groups: np.ndarray | None = None, exact: bool = False, seed: int = 0
) -> pd.DataFrame:
    """kDN, N1, N2 and LSC of each row. Each runs from 0 to 1, and is high for a hard row.

    Rows of one of the `groups` are not each other's neighbours, except in N1, whose one tree joins all rows.
    If they are estimates, `attrs["standard_errors"]` has the root mean square error of a row's value.
    """
    require_two_classes(dataset)
    settings = check_settings(preset=None, random_state=seed)
    table, nominal = attribute_table(dataset, settings.pool)
    check_size(len(dataset), nominal, dataset.y.nunique(), ["N1"], settings)
    for remark in remarks_on(dataset, table, nominal, settings):
        warn(remark)
    workers = Workers(threads)
    problem = Problem(table, nominal, dataset.y.array.codes, settings, workers)
    codes = None if groups is None else pd.factorize(groups)[0].astype(np.int64)
    task = partial(_measure_rows, problem.but(wanted=["N1"], exact=exact), codes)
    return workers.run(task, work=table.size * len(dataset), steps=6 * len(dataset))


def _measure_rows(problem: Problem, groups: np.ndarray | None) -> pd.DataFrame:
    cloud, places = _cloud(problem, groups)

    def table(lists: estimates.Lists, tree: np.ndarray, counted: Any = True) -> tuple[pd.DataFrame, float]:
        friends = np.where(counted, lists[0].tags[places], NOTHING)
        local, error = _local(problem, friends, lists[1].tags[places, 0], groups)
        columns = {"kDN": _disagreeing(*lists)[places], "N1": _crossing(problem.sample.labels, tree)}
        return pd.DataFrame(columns | {"N2": _ratios(*lists)[places], "LSC": local}), error

    if not problem.estimated:
        result, error = table((cloud.friends(), cloud.enemies()), problem.tree())
        result.attrs["standard_errors"] = {"LSC": error} if error else {}
        return result
    whole = problem.near()
    near = whole if cloud is whole.cloud else estimates.NearNeighbours(cloud, places, problem.settings.seed)
    result, error = table(near.true, problem.of_rows(whole.tree(whole.asked)))
    # The asked rows show how far the others are off. In the tree they move other rows too.
    asked = np.isin(places, near.asked)
    squares = (
        result - table(near.near, problem.of_rows(whole.tree(whole.asked[:0])), asked[:, None])[0]
    ) ** 2
    variances = squares[asked].mean()
    variances[["N1", "LSC"]] = squares["N1"].sum() / estimates.ASKED, variances["LSC"] + error**2
    result.attrs["standard_errors"] = (variances**0.5).to_dict()
    return result


def _cloud(problem: Problem, groups: np.ndarray | None) -> tuple[LabelledPoints, np.ndarray]:
    """The points to search, with no more copies of one than a list holds, and the place of each row there."""
    (points, metric), labels = problem.embedding(), problem.sample.labels
    twins = stand_ins(points.view(np.int64), labels + (0 if groups is None else problem.classes * groups))
    if groups is None and problem.cloud().k >= NEIGHBOURS and len(problem.cloud().points) == len(points):
        return problem.cloud(), twins
    kept = pd.Series(twins).groupby(twins).cumcount().to_numpy() < NEIGHBOURS
    places = pd.Series((kept.cumsum() - 1) * kept).groupby(twins).cummax().to_numpy()
    apart = None if groups is None else groups[kept]
    return LabelledPoints(points[kept], metric, labels[kept], problem.workers, NEIGHBOURS, apart), places


def _disagreeing(friends: Neighbours, enemies: Neighbours) -> np.ndarray:
    last = np.sort(np.hstack((friends.tags, enemies.tags)), axis=1)[:, NEIGHBOURS - 1, None].clip(
        max=NOTHING - 1
    )
    own, other = ((each.tags <= last).sum(axis=1) for each in (friends, enemies))
    with np.errstate(invalid="ignore"):
        return other / (own + other)


def _crossing(labels: np.ndarray, tree: np.ndarray) -> np.ndarray:
    parents = tree[1:]
    ends = np.concatenate((np.arange(1, len(labels)), parents))
    return np.bincount(ends, np.tile(labels[1:] != labels[parents], 2)) / np.bincount(ends)


def _ratios(friends: Neighbours, enemies: Neighbours) -> np.ndarray:
    """With no friend it is 1. With a friend and an enemy on the row's very spot, it is a half."""
    friend, enemy = np.sqrt(friends.squares), np.sqrt(enemies.squares)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(friend == enemy, 0.5, 1 / (1 + enemy / friend))


def _local(
    problem: Problem, friends: np.ndarray, enemy: np.ndarray, groups: np.ndarray | None
) -> tuple[np.ndarray, float]:
    """LSC and its error. A local set that fills the list of friends is counted, perhaps on a sample."""
    (points, metric), groups = problem.embedding(), np.arange(len(enemy)) if groups is None else groups
    near, others, variance = (
        (friends < (enemy & ~ROW)[:, None]).sum(axis=1, dtype=float),
        np.empty(len(enemy)),
        0.0,
    )
    random, group_count = stream(problem.settings.seed, "local sets"), groups.max() + 1

    def outside(rows: np.ndarray, among: np.ndarray) -> np.ndarray:
        return len(among) - np.bincount(groups[among], minlength=group_count)[groups[rows]]

    def count(tiles: np.ndarray, padded: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return count_nearer(tiles, padded, points[rows], groups[rows], metric, enemy[rows])

    for members in np.split(problem.sample.members, problem.sample.starts[1:-1]):
        others[members], rows, among = (
            outside(members, members),
            members[near[members] == friends.shape[1]],
            members,
        )
        if not problem.exact and len(enemy) > estimates.EXACT_ROWS and len(members) > estimates.ASKED:
            among = random.choice(members, estimates.ASKED, replace=False)
        tiles, padded = (
            tiled(points[among]),
            np.pad(groups[among], (0, -len(among) % WIDTH), constant_values=-1),
        )
        tasks = np.split(rows, range(_ROWS_A_TASK, len(rows), _ROWS_A_TASK))
        seen = outside(rows, among).clip(1)
        shares = np.concatenate(problem.workers.map(partial(count, tiles, padded), tasks)) / seen
        near[rows] = np.maximum((shares * others[rows]).round(), near[rows])
        variance += np.sum(shares * (1 - shares) * (1 / seen - 1 / others[rows]))
        problem.workers.advance(len(members))
    return 1 - (near + (enemy > ROW)) / (others + 1), float(np.sqrt(variance / len(enemy)))
