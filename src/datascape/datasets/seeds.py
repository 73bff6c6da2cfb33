"""The seed problems that the landscape is cut from."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.streams import stream
from datascape.io.dataset import Dataset

# Points in the plane, and for each whether it is black.
Drawing = tuple[np.ndarray, np.ndarray]


def _checkerboard(rng: np.random.Generator, rows: int = 1000, squares: int = 4) -> Drawing:
    points = rng.random((rows, 2))
    return points, np.floor(points * squares).sum(axis=1) % 2 == 0


def _spiral(rng: np.random.Generator, rows: int = 1000, turns: float = 2.0, width: float = 0.8) -> Drawing:
    """Two Archimedean arms, each filling `width` of the room between them."""
    black = np.arange(rows) % 2 == 0
    # The square root spreads the points evenly along an arm, whose outer turns are longer.
    along = np.sqrt(rng.random(rows))
    angle = 2 * np.pi * turns * along + np.pi * black
    radius = along + (0.5 + width * (rng.random(rows) - 0.5)) / (2 * turns)
    return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]), black


def _wave(
    rng: np.random.Generator, rows: int = 1000, periods: float = 3.0, amplitude: float = 0.25
) -> Drawing:
    points = rng.random((rows, 2))
    return points, points[:, 1] < 0.5 + amplitude * np.sin(2 * np.pi * periods * points[:, 0])


def yinyang_is_black(points: np.ndarray) -> np.ndarray:
    x, y = points.T
    upper, lower = np.hypot(x, y - 3), np.hypot(x, y + 3)
    rules = [upper <= 1, lower <= 1, upper <= 3, lower <= 3]
    return np.select(rules, [True, False, False, True], default=x < 0)


def _yinyang(rng: np.random.Generator, step: float = 0.25) -> Drawing:
    ticks = np.arange(-int(6 / step), int(6 / step) + 1) * step
    points = np.stack(np.meshgrid(ticks, ticks, indexing="ij"), axis=-1).reshape(-1, 2)
    points = points[(points**2).sum(axis=1) <= 36]
    return points, yinyang_is_black(points)


def cluster_process(
    rng: np.random.Generator,
    rows: int = 1000,
    clusters: int = 16,
    mothers: str = "uniform",
    spread: float = 0.04,
) -> Drawing:
    """Mothers scatter daughters, who inherit their class.

    `mothers="uniform"` drops exactly `clusters` mothers on the unit square, with equal broods.
    `"poisson"` is Thomas's process: the number of mothers is Poisson with mean `clusters`, and the
    broods are Poisson given their total. Daughters are Gaussian, `spread` being the standard deviation.
    """
    if mothers == "uniform":
        count = clusters
        mother = np.arange(rows) % count
    else:
        count = max(2, int(rng.poisson(clusters)))
        mother = rng.integers(count, size=rows)
    centres = rng.random((count, 2))
    return rng.normal(centres[mother], spread), mother % 2 == 0


SHAPES: dict[str, Callable[..., Drawing]] = {
    "checkerboard": _checkerboard,
    "spiral": _spiral,
    "wave": _wave,
    "yinyang": _yinyang,
    "clusters": cluster_process,
}
BUILTIN_SEEDS = (*SHAPES, "pima")


def _with_noise(
    seed: Dataset, rng: np.random.Generator, label_noise: float, added_attributes: int
) -> Dataset:
    """Give a share of the rows another class, and append attributes that say nothing of the class."""
    classes = seed.y.cat.categories
    codes = seed.y.cat.codes.to_numpy().astype(np.int64)
    noisy = rng.permutation(len(seed))[: round(label_noise * len(seed))]
    codes[noisy] = (codes[noisy] + rng.integers(1, len(classes), len(noisy))) % len(classes)
    added = {f"noise{number + 1}": rng.random(len(seed)) for number in range(added_attributes)}
    if taken := added.keys() & {*seed.X.columns, seed.y.name}:
        raise DatascapeError(f"{seed.name}: cannot add the attribute {min(taken)}, since it has one so named")
    y = pd.Series(pd.Categorical.from_codes(codes, classes), name=seed.y.name)
    return Dataset(seed.X.assign(**added), y, seed.name)


def draw_seed(shape: str, random_state: int = 0, **settings: Any) -> Dataset:
    """A two-attribute problem of one of `SHAPES`, with the classes black and white."""
    points, black = SHAPES[shape](stream(random_state, "seed", shape), **settings)
    y = pd.Categorical.from_codes((~black).astype(np.int8), ["black", "white"])
    return Dataset(pd.DataFrame(points, columns=["x", "y"]), pd.Series(y, name="class"), shape)


def build_seed(
    name: str, settings: Mapping[str, Any], random_state: int = 0, from_file: Dataset | None = None
) -> Dataset:
    """The seed that a config entry describes: what its `file` holds, or a built-in `kind`."""
    from datascape.datasets.retrieval import packaged_pima

    rest = dict(settings)
    kind, label_noise = rest.pop("kind", name), rest.pop("label_noise", 0.0)
    added_attributes = rest.pop("added_attributes", 0)
    if from_file is not None:
        seed = from_file
    elif kind == "pima":
        seed = packaged_pima()
    else:
        seed = draw_seed(kind, random_state, **rest)
    if seed.y.nunique() < 2:
        raise DatascapeError(f"the seed {name} has only one class")
    rng = stream(random_state, "seed noise", name)
    return _with_noise(Dataset(seed.X, seed.y, name), rng, label_noise, added_attributes)


def builtin_seed(name: str) -> Dataset:
    """One of `BUILTIN_SEEDS`, with its default settings."""
    return build_seed(name, {})
