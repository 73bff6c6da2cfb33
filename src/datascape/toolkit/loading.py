"""The problems that a user names: collections, folders, files, recipes, and data in memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from glob import glob
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.streams import shuffled_by_class, stream
from datascape.datasets.seeds import BUILTIN_SEEDS, builtin_seed
from datascape.generation.recipes.recipe import Recipe
from datascape.io.dataset import Dataset, as_dataset
from datascape.io.folders import data_files, dataset_names
from datascape.io.reading import read
from datascape.toolkit.collections import Collection, collection, collection_names

OWN = "own"
_FEWEST_OF_A_CLASS = 2


class Problem(NamedTuple):
    dataset: Dataset
    source: str  # its collection, or OWN
    family: str
    all_rows: int  # before any sampling
    recipe: Recipe | None = None


def gather(
    on: Any, mirror: str | Path | None = None, reader: Callable[[Path], Dataset] = read
) -> Iterator[Problem]:
    """One problem at a time, each under a name of its own. A mapping gives the names."""
    taken: set[str] = set()
    for name, source in _entries(on):
        for dataset, origin, family, recipe in _problems(source, mirror, reader):
            unique = wanted = " ".join(str(dataset.name if name is None else name).split()) or "data"
            number = 1
            while unique in taken:
                number += 1
                unique = f"{wanted} ({number})"
            taken.add(unique)
            yield Problem(replace(dataset, name=unique), origin, family or unique, len(dataset), recipe)
    if not taken:
        raise DatascapeError("no data set was given")


def _is_bunch(source: Any) -> bool:
    return isinstance(source, Mapping) and "data" in source and "target" in source


def _is_pair(source: Any) -> bool:
    if not (isinstance(source, tuple) and len(source) == 2):
        return False
    return not isinstance(source[0], str | Path | Dataset | Recipe | Collection | Mapping | tuple)


def _entries(on: Any) -> Iterable[tuple[Any, Any]]:
    single = isinstance(on, str | Collection | Dataset | pd.DataFrame | np.ndarray)
    if single or _is_bunch(on) or _is_pair(on) or not isinstance(on, Iterable):
        return [(None, on)]
    return on.items() if isinstance(on, Mapping) else ((None, source) for source in on)


def _problems(
    source: Any, mirror: str | Path | None, reader: Callable[[Path], Dataset]
) -> Iterator[tuple[Dataset, str, str | None, Recipe | None]]:
    names = collection_names()
    if isinstance(source, str) and source in names:
        source = collection(source, mirror=mirror)
    if isinstance(source, Collection):
        origin = source.name if source.name in names else OWN
        for dataset in source:
            yield dataset, origin, source.families[dataset.name], source.recipes.get(dataset.name)
    elif isinstance(source, Problem):
        yield source.dataset, source.source, source.family, source.recipe
    elif recipes := _recipes(source):
        yield from ((recipe.sample(), "recipes", None, recipe) for recipe in recipes)
    else:
        yield from ((dataset, OWN, None, None) for dataset in _datasets(source, reader))


def _recipes(source: Any) -> list[Recipe]:
    if not isinstance(source, str | Path):
        return [source] if isinstance(source, Recipe) else []
    path = Path(source)
    if path.suffix.lower() == ".json":
        return [Recipe.load(path)]
    # Unlike Path.glob it raises nothing, so that `data_files` can say what is wrong with a name.
    return [Recipe.load(path / name) for name in sorted(glob("recipe-*.json", root_dir=path))]  # noqa: PTH207


def _datasets(source: Any, reader: Callable[[Path], Dataset]) -> Iterator[Dataset]:
    if isinstance(source, str) and source.lower() in BUILTIN_SEEDS and not Path(source).is_file():
        yield builtin_seed(source.lower())
    elif isinstance(source, str | Path):
        files = data_files(str(source))
        if not files[0].exists():
            names = ", ".join(collection_names())
            raise DatascapeError(f"{source}: no such file or folder, nor a collection ({names})")
        yield from (replace(reader(path), name=name) for path, name in dataset_names(files).items())
    elif isinstance(source, Dataset):
        yield as_dataset(source.X, source.y, source.name)
    elif _is_bunch(source):
        name = (source.get("details") or {}).get("name", "data")
        if source["target"] is None:
            raise DatascapeError(f"{name} has no class; fetch it with target_column")
        yield as_dataset(source["data"], source["target"], name)
    elif _is_pair(source):
        yield as_dataset(*source)
    else:
        raise DatascapeError(
            "each data set must be a collection, a file, a Dataset, an (X, y) pair or what fetch_openml "
            f"returns, not {type(source).__name__}"
        )


def sampled(dataset: Dataset, rows: int, seed: int) -> Dataset:
    """At most `rows` rows, in their order. Each class keeps its share, and two rows if it has them."""
    if len(dataset) <= rows:
        return dataset
    classes = dataset.y.cat.codes.to_numpy()
    sizes = np.bincount(classes)
    least = np.minimum(sizes, _FEWEST_OF_A_CLASS)
    if least.sum() > rows:
        raise DatascapeError(f"{dataset.name}: {rows:,} rows are too few for its classes; raise max_rows")
    # Rounding the running total, and not each class, makes the quotas add up.
    spare = np.cumsum(sizes - least) * (rows - least.sum()) // (sizes - least).sum()
    quotas = least + np.diff(spare, prepend=0)
    order = shuffled_by_class(classes, stream(seed, "sample", dataset.name))
    place_in_class = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[classes[order]]
    return dataset.take(np.sort(order[place_in_class < quotas[classes[order]]]), dataset.name)
