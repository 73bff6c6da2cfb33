"""Kernels that change sets by the criteria of `_row_criteria.py`, within the constraints."""

from typing import NamedTuple

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.generation._row_criteria import KINDS, RowCriterion, below, draw_criterion, fits, log_uniform
from datascape.generation._seed_geometry import SeedGeometry

MOVES = 2 * KINDS


class Limits(NamedTuple):
    min_rows: int
    min_minority: float
    relabel: bool


class _Draft(NamedTuple):
    """A set being changed."""

    selected: np.ndarray
    labels: np.ndarray
    counts: np.ndarray
    order: np.ndarray  # the rows, shuffled as they are visited


@step
def _census(counts: np.ndarray) -> tuple[int, int, int]:
    """The number of rows, the smallest class and the largest."""
    rows = smallest = largest = 0
    for code in range(len(counts)):
        rows += counts[code]
        if counts[code] < counts[smallest]:
            smallest = code
        if counts[code] > counts[largest]:
            largest = code
    return rows, smallest, largest


@step
def _keeps(counts: np.ndarray, limits: Limits, slack: int) -> bool:
    rows, smallest, _ = _census(counts)
    return rows >= limits.min_rows and counts[smallest] >= max(limits.min_minority * rows - slack - 1e-9, 1)


@step
def _toggle(draft: _Draft, row: int, relabel: bool) -> None:
    if relabel:
        draft.counts[draft.labels[row]] -= 1
        draft.labels[row] = 1 - draft.labels[row]
        draft.counts[draft.labels[row]] += 1
    else:
        draft.counts[draft.labels[row]] += -1 if draft.selected[row] else 1
        draft.selected[row] = not draft.selected[row]


@step
def _next_row(order: np.ndarray, visited: int, rng: np.random.Generator) -> int:
    pick = visited + below(len(order) - visited, rng)
    order[visited], order[pick] = order[pick], order[visited]
    return order[visited]


@step
def _sweep(
    draft: _Draft,
    criterion: RowCriterion,
    adding: bool,
    changes: int,
    geometry: SeedGeometry,
    limits: Limits,
    rng: np.random.Generator,
) -> None:
    """In random order, add rows that fit, or else drop or relabel rows that do not."""
    # With classes held about equal, no single change keeps the limit; `_repair` makes up the difference.
    slack = int(limits.min_minority * len(draft.counts) > 0.95)
    for visited in range(len(draft.order)):
        if changes <= 0:
            break
        row = _next_row(draft.order, visited, rng)
        if draft.selected[row] == adding or (
            criterion.only_favoured and draft.labels[row] != criterion.favoured
        ):
            continue
        if fits(criterion, row, geometry, draft.selected, draft.labels) == adding:
            _toggle(draft, row, limits.relabel)
            if _keeps(draft.counts, limits, slack):
                changes -= 1
            else:
                _toggle(draft, row, limits.relabel)


@step
def _repair(draft: _Draft, limits: Limits, rng: np.random.Generator) -> None:
    """Grow the smallest class and shrink the largest, at random, until the limits hold."""
    for _ in range(4):
        for visited in range(len(draft.order)):
            if _keeps(draft.counts, limits, 0):
                return
            rows, smallest, largest = _census(draft.counts)
            row = _next_row(draft.order, visited, rng)
            if draft.selected[row]:
                helps = draft.labels[row] == largest and (limits.relabel or rows > limits.min_rows)
            else:
                helps = draft.labels[row] == smallest or rows < limits.min_rows
            if helps:
                _toggle(draft, row, limits.relabel)


@kernel
def mutate(
    genomes: np.ndarray,
    moves: np.ndarray,
    least: float,
    geometry: SeedGeometry,
    limits: Limits,
    rng: np.random.Generator,
) -> None:
    """Apply its move to each genome, in place, changing from `least` rows up to all of them.

    A negative move only repairs.
    """
    rows = genomes.shape[1]
    counts = np.zeros(len(geometry.normals), np.int64)
    draft = _Draft(np.ones(rows, np.bool_), np.zeros(rows, np.int64), counts, np.arange(rows))
    for number in range(len(genomes)):
        genome = genomes[number]
        counts[:] = 0
        for row in range(rows):
            draft.selected[row] = limits.relabel or genome[row]
            draft.labels[row] = geometry.labels[row] ^ (limits.relabel and genome[row])
            counts[draft.labels[row]] += draft.selected[row]
        _repair(draft, limits, rng)
        if moves[number] >= 0:
            criterion = draw_criterion(moves[number], geometry, draft.selected, draft.labels, rng)
            changes, style = int(log_uniform(least, rows + 1.0, rng)), rng.random()
            for adding in (True, False):
                # Mostly do both, which lets a set at its smallest size trade rows.
                if (style > 0.3 and not limits.relabel) if adding else (style < 0.85 or limits.relabel):
                    _sweep(draft, criterion, adding, changes, geometry, limits, rng)
            _repair(draft, limits, rng)
        for row in range(rows):
            genome[row] = draft.labels[row] != geometry.labels[row] if limits.relabel else draft.selected[row]


def warm_up() -> None:
    """Compile the kernels, so that parallel jobs find them in the cache."""
    neighbours, distances = np.array([[1], [0]], np.int32), np.ones((2, 1), np.float32)
    geometry = SeedGeometry(np.eye(2), np.arange(2), neighbours, distances, np.eye(2))
    genomes, moves = np.ones((1, 2), bool), np.zeros(1, np.int64)
    mutate(genomes, moves, 1.0, geometry, Limits(2, 0.0, False), np.random.default_rng(0))
