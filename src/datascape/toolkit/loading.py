"""The one loader of what a user names as data: collections, folders, files, recipes, and data in memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from glob import glob
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape.datasets.seeds import BUILTIN_SEEDS, builtin_seed
from datascape.generation.recipes.recipe import Recipe
from datascape.io.dataset import Dataset, as_dataset, is_bunch
from datascape.io.folders import data_files, dataset_names, is_testbed
from datascape.io.reading import read
from datascape.toolkit.collections import Collection, collection, collection_names, is_collection

Reader = Callable[..., Dataset]


def load(X: Any, y: Any = None, reader: Reader = read, **roles: Any) -> Dataset:
    """One data set: a file, the name of a built-in seed, or whatever `as_dataset` takes.

    `roles` are `as_dataset`'s groups, time, independent and keep.
    """
    if not isinstance(X, str | Path):
        return as_dataset(X, y, **roles)
    if y is not None:
        raise DatascapeError("a file has its own classes: leave y out, and name other arguments")
    if _is_seed(X):
        return as_dataset(builtin_seed(str(X).lower()), **roles)
    if not Path(X).exists():
        raise DatascapeError(f"{X}: no such file, nor a built-in seed ({', '.join(BUILTIN_SEEDS)})")
    # Columns are named to the reader, since they decide which is the class and what is screened.
    columns = {key: roles.pop(key) for key in ("groups", "time") if isinstance(roles.get(key), str | int)}
    named = {key.removesuffix("s"): column for key, column in columns.items()}
    named |= {key: roles.pop(key) for key in ("keep", "independent") if key in roles}
    dataset = reader(Path(X), **named)
    return as_dataset(dataset, **roles) if any(given is not None for given in roles.values()) else dataset


def load_all(on: Any, mirror: str | Path | None = None, reader: Reader = read) -> Iterator[Dataset]:
    """One data set at a time, each with a family and a name of its own. A mapping gives the names."""
    taken: set[str] = set()
    for name, source in _entries(on):
        for dataset in _datasets(source, mirror, reader):
            unique = wanted = " ".join(str(dataset.name if name is None else name).split()) or "data"
            number = 1
            while unique in taken:
                number += 1
                unique = f"{wanted} ({number})"
            taken.add(unique)
            yield replace(dataset, name=unique, family=dataset.family or unique)
    if not taken:
        raise DatascapeError("no data set was given")


def _is_seed(source: str | Path) -> bool:
    return str(source).lower() in BUILTIN_SEEDS and not Path(source).is_file()


def _is_pair(source: Any) -> bool:
    if not (isinstance(source, tuple) and len(source) == 2):
        return False
    return not isinstance(source[0], str | Path | Dataset | Recipe | Collection | Mapping | tuple)


def _entries(on: Any) -> Iterable[tuple[Any, Any]]:
    single = isinstance(on, str | Collection | Dataset | pd.DataFrame | np.ndarray)
    if single or is_bunch(on) or _is_pair(on) or not isinstance(on, Iterable):
        return [(None, on)]
    return on.items() if isinstance(on, Mapping) else ((None, source) for source in on)


def _datasets(source: Any, mirror: str | Path | None, reader: Reader) -> Iterable[Dataset]:
    if is_collection(source) or is_testbed(source):
        return collection(source, mirror=mirror)
    if isinstance(source, Collection):
        return source
    if isinstance(source, Recipe):
        return [source.sample()]
    if isinstance(source, str | Path):
        return [load(source)] if _is_seed(source) else _files(Path(source), reader)
    if isinstance(source, Dataset) or is_bunch(source) or _is_pair(source):
        return [as_dataset(source)]
    raise DatascapeError(
        "each data set must be a collection, a file, a Dataset, an (X, y) pair or what fetch_openml "
        f"returns, not {type(source).__name__}"
    )


def _files(path: Path, reader: Reader) -> Iterable[Dataset]:
    if path.suffix.lower() == ".json":
        return [Recipe.load(path).sample()]
    # Unlike Path.glob it raises nothing, so that `data_files` can say what is wrong with a name.
    if recipes := sorted(glob("recipe-*.json", root_dir=path)):  # noqa: PTH207
        return (Recipe.load(path / name).sample() for name in recipes)
    files = data_files(str(path))
    if not files[0].exists():
        names = ", ".join(collection_names())
        raise DatascapeError(f"{path}: no such file or folder, nor a collection ({names})")
    return (replace(reader(file), name=name) for file, name in dataset_names(files).items())
