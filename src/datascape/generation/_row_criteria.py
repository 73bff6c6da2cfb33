"""Criteria that say which rows fit a set. Each pushes some measures one way, and its opposite the other."""

from typing import NamedTuple

import numpy as np

from datascape._utils.jit import part, step
from datascape.generation._seed_geometry import SeedGeometry

NEIGHBOURS = 0  # the nearest selected rows are friends: N1, N2, N3
MARGIN = 1  # no selected enemy is close: T1, N2, N4
PLANE = 2  # the row is on its class's side of a plane: F1v, L1, L2, L3
THRESHOLD = 3  # the same along one attribute: F1, F2, F3, F4
OVERLAP = 4  # the row is outside an attribute's overlap interval: F2, F3, F4
BALL = 5  # the row is inside a ball: N4, L3, and a new scale for all
CHANCE = 6  # any row, of one class or of all: T2, and the balance that L1 and L2 follow
KINDS = 7


class RowCriterion(NamedTuple):
    kind: int
    opposite: bool
    favoured: int  # a class
    only_favoured: bool  # whether the other classes are left alone
    voters: int
    vector: np.ndarray  # a normal or a centre
    low: float
    high: float


@step
def below(count: int, rng: np.random.Generator) -> int:
    return int(rng.random() * count)


@step
def log_uniform(low: float, high: float, rng: np.random.Generator) -> float:
    return low * (high / low) ** rng.random()


@step
def _along(points: np.ndarray, row: int, normal: np.ndarray) -> float:
    total = 0.0
    for attribute in range(len(normal)):
        total += points[row, attribute] * normal[attribute]
    return total


@step
def _squared_distance(points: np.ndarray, row: int, centre: np.ndarray) -> float:
    total = 0.0
    for attribute in range(len(centre)):
        total += (points[row, attribute] - centre[attribute]) ** 2
    return total


@step
def _any_selected(selected: np.ndarray, rng: np.random.Generator) -> int:
    row = 0
    for _ in range(len(selected)):
        row = below(len(selected), rng)
        if selected[row]:
            break
    return row


@step
def _overlap(
    values: np.ndarray, selected: np.ndarray, labels: np.ndarray, favoured: int
) -> tuple[float, float]:
    low_in = low_out = np.inf
    high_in = high_out = -np.inf
    for row in range(len(values)):
        if selected[row] and labels[row] == favoured:
            low_in, high_in = min(low_in, values[row]), max(high_in, values[row])
        elif selected[row]:
            low_out, high_out = min(low_out, values[row]), max(high_out, values[row])
    return max(low_in, low_out), min(high_in, high_out)


@part
def draw_criterion(
    move: int, geometry: SeedGeometry, selected: np.ndarray, labels: np.ndarray, rng: np.random.Generator
) -> RowCriterion:
    """A criterion of kind `move // 2`, opposite if `move` is odd, with random settings that suit the set."""
    points = geometry.points
    kind, attributes = move // 2, points.shape[1]
    favoured, axis, anchor = (
        below(len(geometry.normals), rng),
        below(attributes, rng),
        _any_selected(selected, rng),
    )
    only_favoured = rng.random() < (0.5 if kind in (BALL, CHANCE) else 0.15)
    voters = int(log_uniform(1.0, 6.0, rng))
    vector = np.zeros(attributes)
    low = high = 0.0
    if kind == MARGIN:
        high = geometry.distances[anchor, int(log_uniform(1.0, geometry.distances.shape[1] + 1.0, rng)) - 1]
    elif kind in (PLANE, THRESHOLD):
        # Mostly lean the way the classes really differ; sometimes cut across them.
        pull = 0.0 if rng.random() < 0.3 else log_uniform(0.2, 5.0, rng)
        for attribute in range(attributes):
            if kind == PLANE or attribute == axis:
                vector[attribute] = rng.random() - 0.5 + pull * geometry.normals[favoured, attribute]
        first, second = _along(points, anchor, vector), _along(points, _any_selected(selected, rng), vector)
        margin = abs(first - second) / 2 * (2 * rng.random() - 1) * (rng.random() < 0.6)
        low, high = (first + second) / 2 - margin, (first + second) / 2 + margin
    elif kind == OVERLAP:
        vector[axis] = 1.0
        low, high = _overlap(points[:, axis], selected, labels, favoured)
    elif kind == BALL:
        for attribute in range(attributes):
            vector[attribute] = points[anchor, attribute]
        high = _squared_distance(points, _any_selected(selected, rng), vector) * rng.random()
    return RowCriterion(kind, move % 2 == 1, favoured, only_favoured, voters, vector, low, high)


@step
def _has_enemy_near(
    row: int, voters: int, reach: float, geometry: SeedGeometry, selected: np.ndarray, labels: np.ndarray
) -> bool:
    for rank in range(geometry.neighbours.shape[1]):
        if voters == 0 or geometry.distances[row, rank] > reach:
            break
        other = geometry.neighbours[row, rank]
        if selected[other]:
            if labels[other] != labels[row]:
                return True
            voters -= 1
    return False


@step
def fits(
    criterion: RowCriterion, row: int, geometry: SeedGeometry, selected: np.ndarray, labels: np.ndarray
) -> bool:
    """Whether the row belongs in the set under this criterion, given the rows now selected."""
    if criterion.kind <= MARGIN:
        voters, reach = (
            (criterion.voters, np.inf) if criterion.kind == NEIGHBOURS else (len(selected), criterion.high)
        )
        holds = not _has_enemy_near(row, voters, reach, geometry, selected, labels)
    elif criterion.kind <= OVERLAP:
        position = _along(geometry.points, row, criterion.vector)
        if criterion.kind == OVERLAP:
            holds = position < criterion.low or position > criterion.high
        else:
            holds = (
                position > criterion.high if labels[row] == criterion.favoured else position < criterion.low
            )
    elif criterion.kind == BALL:
        holds = _squared_distance(geometry.points, row, criterion.vector) <= criterion.high
    else:
        holds = True
    return holds != criterion.opposite
