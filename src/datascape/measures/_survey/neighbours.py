"""The survey's measures of friends, enemies and local sets."""

from copy import deepcopy

import numpy as np

from datascape.measures import estimates
from datascape.measures._kernels.cover import cover
from datascape.measures._kernels.distance import ROW, Interpolated
from datascape.measures._kernels.gower import UNIT
from datascape.measures._kernels.kd_tree import build_index
from datascape.measures._kernels.nearest import NOTHING, Neighbours
from datascape.measures._kernels.neighbourhood import boundary_share, leave_one_out_error
from datascape.measures._spanning_tree import dense_tree
from datascape.measures._survey.problem import SurveyProblem, tiled
from datascape.measures.estimates import Estimate, share_of, standard_error
from datascape.measures.problem import apart

# An estimate takes balls of this many rows in any order. They are too few to matter.
_LARGE_BALL = 1000
_FEW_COVERED = 0.05


def _distances(tags: np.ndarray) -> np.ndarray:
    """In the unit of `scan`. The only row of a class has its friend infinitely far."""
    return np.where(tags < NOTHING, (tags & ~ROW).view(np.float64) * UNIT, np.inf)


def n1(problem: SurveyProblem) -> float:
    if problem.estimated:
        return problem.near().boundary_share()
    tree = dense_tree(problem.points, problem.metric, problem.workers, True)
    return boundary_share(tree, problem.sample.labels)


def n2(problem: SurveyProblem) -> float:
    def ratios(*both: Neighbours) -> np.ndarray:
        friend, enemy = (_distances(each.tags[:, 0]) for each in both)
        return 1 - np.divide(enemy, friend + enemy, out=np.full(len(enemy), 0.5), where=friend + enemy > 0)

    return share_of(problem.near().terms(ratios)) if problem.estimated else ratios(*problem.nearest()).mean()


def n3(problem: SurveyProblem) -> float:
    return (
        problem.near().leave_one_out_error() if problem.estimated else leave_one_out_error(*problem.nearest())
    )


@apart
def n4(problem: SurveyProblem) -> float:
    coordinates = np.arange(problem.points.shape[1])
    owners = np.where(coordinates < problem.metric.numeric, -1, coordinates)
    points, truths = problem.between(problem.points.T, owners)
    # The points are random, so the first are a sample.
    asked = truths[: estimates.ASKED if problem.estimated else None].argsort(kind="stable")
    starts, tags = truths[asked].searchsorted(range(problem.classes + 1)), np.full((len(asked), 1), NOTHING)
    errors = problem.cloud().errors_on(Interpolated(points.T[asked].copy(), truths[asked], starts, tags))
    return share_of(np.arange(len(asked)) < errors) if problem.estimated else errors / len(asked)


def _balls(problem: SurveyProblem, friends: Neighbours, enemies: Neighbours) -> np.ndarray:
    """How many balls each of the cloud's points adds to the greedy cover."""
    cloud, copies, tags = problem.cloud(), np.bincount(problem.copies()[1]), enemies.tags[:, 0].copy()
    rows, places = np.arange(len(tags)), np.full(len(tags) + 1, -1)
    np.minimum.at(tags, tags & ROW, tags & ~ROW | rows)  # a row may have missed an enemy that found it
    enemy, to_enemy = tags & ROW, _distances(tags)
    radii, waiting = to_enemy / 2, enemy[enemy] != rows
    while len(ready := np.flatnonzero(waiting & ~waiting[enemy])):
        radii[ready], waiting[ready] = to_enemy[ready] - radii[enemy[ready]], False
    listed = np.column_stack((rows, friends.tags))
    listed = np.where(_distances(listed) < radii[:, None], listed & ROW, -1)
    bounds = np.where(listed[:, -1] < 0, copies[listed].sum(axis=1, where=listed >= 0), len(problem.points))

    def of_class(label: int) -> None:
        own = np.flatnonzero(cloud.labels == label)
        places[own], halt = np.arange(len(own)), problem.workers.signals()
        index = build_index(cloud.points[own], cloud.metric, places[own], np.array([0, len(own)]))
        tiles = tiled(index.points[index.order])
        most = bounds[own].clip(max=_LARGE_BALL if problem.estimated else copies[own].sum())
        copies[own] = cover(index, tiles, radii[own], most, copies[own], places[listed[own]], halt)

    problem.workers.map(of_class, range(problem.classes))
    return copies


def t1(problem: SurveyProblem) -> float:
    """A missed enemy makes a ball too large, and the cover seeks those out. So few rows may be at stake."""
    cloud, n, near = problem.cloud(), len(problem.points), problem.near() if problem.estimated else None
    if near and near.limited is not cloud and _balls(problem, *near.near).sum() > (1 - _FEW_COVERED) * n:
        return near.count(lambda asked: _balls(problem, *near.settle(asked, deepcopy(near.near))))
    share = _balls(problem, cloud.friends(), cloud.enemies()).sum() / n
    return Estimate(share, 1 / _LARGE_BALL) if near else share


def lsc(problem: SurveyProblem) -> float:
    """An estimate sets the asked rows against each other."""
    cloud, n = problem.cloud(), len(problem.points)
    asked = problem.near().asked if problem.estimated else problem.copies()[1]
    enemies = problem.near().true[1] if problem.estimated else cloud.enemies()
    points, to_enemy = cloud.points[asked], _distances(enemies.tags[asked, 0]).astype(np.float32)

    def local(rows: np.ndarray, distances: np.ndarray) -> np.ndarray:
        return np.bitwise_count(np.packbits(distances < to_enemy[rows, None], axis=1)).sum(axis=1)

    sizes = np.concatenate(problem.scan(local, points))
    if not problem.estimated:
        return 1 - sizes.sum() / n**2
    shares = (sizes - (to_enemy > 0)) / (len(asked) - 1)
    # A row also lies in others' local sets, about as often as they lie in its own.
    return Estimate(1 - shares.mean() - np.mean(to_enemy > 0) / n, standard_error(2 * shares))
