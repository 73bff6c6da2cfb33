"""Figures 3.1 to 3.7 and 6.5: small problems in the plane, and what the measures and a search make of them.

A sketch's table has a row for each `part` that is drawn; `datascape.plots.sketches` lists them. Points lie
on the unit scale and are rounded before they are measured, so a stored table gives back its values.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull

from datascape._utils.streams import derive_seed, stream
from datascape.generation.goals import Constraints, Goal
from datascape.generation.search import Budget, search
from datascape.generation.space import SearchSpace
from datascape.io.dataset import as_dataset
from datascape.measures import measure
from datascape.measures.inputs import check_settings
from datascape.measures.problem import Problem

COLUMNS = ("panel", "part", "class", "x", "y", "x2", "y2", "radius", "measure", "value")
CLASSES = np.array(["black", "white"])
_DEFAULTS = check_settings("range", "overlap", "class", C=0.05, random_state=0)
WANTED_N1 = 0.3
_LIMITS = Constraints(min_rows=50, min_minority=0.3)
_BUDGET = Budget(population=20, generations=20)


class Scene(NamedTuple):
    """Rows of one or two attributes. Class 0 comes first, as the measures number classes by appearance."""

    points: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, points: np.ndarray, second: np.ndarray) -> "Scene":
        order = np.argsort(second, kind="stable")
        unit = (points - points.min(axis=0)) / np.ptp(points, axis=0)
        return cls(unit[order].round(4), second[order].astype(np.int64))

    @classmethod
    def of_classes(cls, first: np.ndarray, second: np.ndarray) -> "Scene":
        return cls.of(np.vstack([first, second]), np.repeat([0, 1], [len(first), len(second)]))

    def problem(self) -> Problem:
        table = np.ascontiguousarray(self.points.T)
        return Problem(table, np.zeros(len(table), bool), self.labels, _DEFAULTS)

    def part(self, name: str, chosen: Any = slice(None), **columns: Any) -> pd.DataFrame:
        """The `chosen` rows as marks of one kind."""
        places = dict(zip("xy", self.points[chosen].T, strict=False))
        return pd.DataFrame({"part": name, "class": CLASSES[self.labels[chosen]], **places, **columns})

    def values(self, names: str) -> pd.DataFrame:
        values = measure(self.points, self.labels, names, threads=1)
        return pd.DataFrame({"part": "value", "measure": values.index, "value": values.to_numpy()})


def sketch(panels: Mapping[str, Sequence[pd.DataFrame]]) -> pd.DataFrame:
    parts = [part.assign(panel=name) for name, parts in panels.items() for part in parts if len(part)]
    return pd.concat(parts, ignore_index=True).reindex(columns=list(COLUMNS)).round(8)


def scattered(rng: np.random.Generator, side: int) -> np.ndarray:
    """A point in each cell of a grid over the unit square, so that no marker hides another."""
    cells = np.stack(np.meshgrid(range(side), range(side)), axis=-1).reshape(-1, 2)
    return (cells + rng.uniform(0.12, 0.88, cells.shape)) / side


def ambiguity(random_state: int) -> pd.DataFrame:
    rng = stream(random_state, "sketch", 1)
    mixed = Scene.of_classes(rng.normal(0, 1, (40, 2)), rng.normal(0.7, 1, (40, 2)))
    whole = Scene.of_classes(scattered(rng, 5), scattered(rng, 5) + np.array([0, 1.5]))
    partial = Scene(whole.points[:, :1], whole.labels)
    scenes = {
        "Classes that overlap": mixed,
        "An attribute is lacking": partial,
        "The same rows with it": whole,
    }
    return sketch({name: [scene.part("row"), scene.values("N3")] for name, scene in scenes.items()})


def geometries(random_state: int) -> pd.DataFrame:
    rng = stream(random_state, "sketch", 2)
    points = scattered(rng, 14)
    x, y = points.T
    clear = np.abs(x + y - 1) > 0.02
    scenes = {
        "Wide margin": Scene.of_classes(rng.normal(0, 1, (50, 2)), rng.normal(9, 1, (50, 2))),
        "Narrow margin": Scene.of(points[clear], (x + y > 1)[clear]),
        "Curved boundary": Scene.of(points, y > 0.5 + 0.3 * np.sin(2 * np.pi * x)),
        "Checkerboard": Scene.of(points, np.floor(points * 4).sum(axis=1) % 2 == 1),
    }
    return sketch({name: [scene.part("row"), scene.values("F1,N1")] for name, scene in scenes.items()})


def _overlap(scene: Scene, attribute: int) -> tuple[pd.DataFrame, np.ndarray]:
    """An attribute's overlap interval, and which rows lie inside it."""
    values = scene.points[:, attribute]
    classes = [values[scene.labels == label] for label in (0, 1)]
    low, high = max(map(np.min, classes)), min(map(np.max, classes))
    axis = "xy"[attribute]
    interval = pd.DataFrame({"part": ["interval"], axis: low, f"{axis}2": high})
    return interval, (low <= values) & (values <= high)


def overlap_interval(random_state: int) -> pd.DataFrame:
    rng = stream(random_state, "sketch", 3)
    first, second = (np.arange(12)[:, None] + rng.uniform(0.2, 0.8, (12, 1)) + shift for shift in (0, 7.5))
    scene = Scene.of_classes(first, second)
    return sketch({"One attribute": [_overlap(scene, 0)[0], scene.part("row"), scene.values("F2,F3")]})


def disambiguation(random_state: int) -> pd.DataFrame:
    rng = stream(random_state, "sketch", 4)
    points = scattered(rng, 10)
    lower, upper = (points < (0.7, 0.7)).all(axis=1), (points > (0.3, 0.4)).all(axis=1)
    second_class = np.where(lower & upper, np.arange(len(points)) % 3 == 0, upper)
    scene = Scene.of(points[lower | upper], second_class[lower | upper])
    best = int(np.argmin([_overlap(scene, attribute)[1].sum() for attribute in (0, 1)]))
    first, kept = _overlap(scene, best)
    rest = Scene(scene.points[kept], scene.labels[kept])
    second, ambiguous = _overlap(rest, 1 - best)
    after = [second, scene.part("ghost", ~kept), rest.part("row"), rest.part("ring", ambiguous)]
    return sketch(
        {
            f"All rows, and attribute {best + 1}": [first, scene.part("row"), scene.values("F3")],
            f"The rows left, and attribute {2 - best}": [*after, scene.values("F4")],
        }
    )


def spanning_tree(random_state: int) -> pd.DataFrame:
    rng = stream(random_state, "sketch", 5)
    points = scattered(rng, 7)
    scene = Scene.of(points, points[:, 1] > 0.5 + 0.25 * np.sin(2 * np.pi * points[:, 0]))
    parents = scene.problem().tree()
    crossing = scene.labels != scene.labels[parents]
    edges = scene.part("edge", x2=scene.points[parents, 0], y2=scene.points[parents, 1])
    edges.loc[crossing, "part"] = "crossing"
    boundary = np.union1d(np.flatnonzero(crossing), parents[crossing])
    name = f"{crossing.sum()} red edges touch {len(boundary)} of {len(points)} rows"
    return sketch({name: [edges[1:], scene.part("row"), scene.part("ring", boundary), scene.values("N1")]})


def nonlinearity(random_state: int) -> pd.DataFrame:
    rng = stream(random_state, "sketch", 6)
    angle = np.linspace(0, np.pi, 30)
    arc = np.column_stack([np.cos(angle), np.sin(angle)])
    noise = rng.normal(0, 0.08, (2, *arc.shape))
    scene = Scene.of_classes(arc + noise[0], np.array([1, 0.4]) - arc + noise[1])
    problem = scene.problem()
    weights, bias = problem.hyperplane()
    # Seen from (x, y) towards (x2, y2), class 0 has the left side.
    start = -bias * weights / (weights @ weights)
    end = start + np.array([-weights[1], weights[0]]) / np.linalg.norm(weights)
    plane = pd.DataFrame([("plane", *start, *end)], columns=["part", "x", "y", "x2", "y2"])
    between = Scene(*problem.interpolated()[:2])
    members = [np.flatnonzero(between.labels == label) for label in (0, 1)]
    hulls = [between.part("hull", rows[ConvexHull(between.points[rows]).vertices]) for rows in members]

    def judged(rows: Scene) -> list[pd.DataFrame]:
        wrong = (rows.points @ weights + bias > 0) != rows.labels
        return [plane, rows.part("row"), rows.part("ring", wrong)]

    return sketch(
        {
            "The rows": [*judged(scene), scene.values("L2")],
            "The interpolated points": [*hulls, *judged(between), scene.values("L3")],
        }
    )


def adherence(random_state: int) -> pd.DataFrame:
    rng = stream(random_state, "sketch", 7)
    # Two rows deep on each side of the diagonal, since rows further off would have huge spheres.
    along, depth = (grid.ravel() for grid in np.meshgrid(np.linspace(0, 1, 6), [0.06, 0.12, -0.06, -0.12]))
    along, depth = along + rng.uniform(-0.01, 0.01, len(along)), depth + rng.uniform(-0.02, 0.02, len(depth))
    scene = Scene.of(np.column_stack([along - depth, along + depth]), depth > 0)
    spheres = scene.problem().spheres()
    radii, kept = spheres.orders * spheres.epsilon, spheres.absorbed == 0
    left = [
        scene.part("sphere", kept, radius=radii[kept]),
        scene.part("ghost", ~kept),
        scene.part("row", kept),
    ]
    return sketch(
        {
            f"All {len(radii)} spheres": [scene.part("sphere", radius=radii), scene.part("row")],
            f"The {kept.sum()} that lie in no other": [*left, scene.values("T1")],
        }
    )


def encodings(random_state: int = 0) -> pd.DataFrame:
    points = scattered(stream(random_state, "sketch", "encodings"), 12)
    seed = Scene.of(points, points[:, 1] > 0.5 + 0.25 * np.sin(2 * np.pi * points[:, 0]))

    def best_genome(encoding: str) -> np.ndarray:
        """Of the sets that come nearest to the wish, the one that differs least from the seed."""
        space = SearchSpace(as_dataset(*seed, screen=False), _LIMITS, encoding)
        goal = Goal(wanted={"N1": WANTED_N1})
        found = search(space, goal, _BUDGET, derive_seed(random_state, "sketch", encoding))
        changes = (found.genomes if space.relabel else ~found.genomes).sum(axis=1)
        return found.genomes[np.lexsort((changes, goal.shortfall(found.values)))[0]]

    flipped, kept = best_genome("labelling"), best_genome("selection")
    relabelled = Scene(seed.points, seed.labels ^ flipped)
    selected = Scene(seed.points[kept], seed.labels[kept])
    return sketch(
        {
            "The seed": [seed.part("row"), seed.values("N1")],
            "Labelling perturbation": [
                relabelled.part("row"),
                relabelled.part("ring", flipped),
                relabelled.values("N1"),
            ],
            "Instance selection": [seed.part("ghost", ~kept), selected.part("row"), selected.values("N1")],
        }
    )
