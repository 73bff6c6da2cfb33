"""`datascape.collection`: the problems of a named collection or of a folder."""

import functools
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import platformdirs

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing
from datascape.datasets import openml_tasks
from datascape.datasets.catalogue import CATALOGUE, collection_entries, load_catalogue, named_collections
from datascape.datasets.retrieval import retrieve
from datascape.generation.recipes.designed import designed_families, designed_recipes
from datascape.generation.recipes.recipe import Recipe
from datascape.io.dataset import Dataset
from datascape.io.folders import TESTBED, is_testbed
from datascape.io.tables import reading_whole
from datascape.run.packaged import chosen_run

_MADE = ["S1", "designed"]


@dataclass(frozen=True, eq=False, repr=False)
class Collection:
    """Iterate over it for its `Dataset`s, or index it by name. Each is fetched and read only then.

    families: by the name of each problem, the name that it shares with its near copies.
    left_out: by name, why the catalogue leaves a file out.
    recipes: by name, the recipe of each designed problem, which gives more rows and the Bayes error.
    """

    name: str
    families: dict[str, str]
    load: Callable[[str], Dataset]
    left_out: dict[str, str] = field(default_factory=dict)
    recipes: dict[str, Recipe] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return list(self.families)

    def __len__(self) -> int:
        return len(self.families)

    def __iter__(self) -> Iterator[Dataset]:
        return (self[name] for name in self.families)

    def __getitem__(self, name: str | int) -> Dataset:
        name = self.names[name] if isinstance(name, int) else name
        if name in self.families:
            source = self.name if is_collection(self.name) else "own"
            return replace(self.load(name), family=self.families[name], source=source)
        if name in self.left_out:
            raise DatascapeError(f"{name} is left out ({self.left_out[name]}); everything=True gives it")
        raise DatascapeError(f"{self.name} has no problem {name!r}; it has {listing(self.families)}")

    def pick(self, names: Sequence[str]) -> "Collection":
        """Only these problems."""
        if unknown := [name for name in names if name not in self.families]:
            raise DatascapeError(f"{self.name} has no problem {unknown[0]!r}")
        return replace(self, families={name: self.families[name] for name in names})

    def __repr__(self) -> str:
        families = len(set(self.families.values()))
        return f"{self.name}: {len(self)} problems in {families} families ({listing(self.families)})"


@functools.cache
def collection_names() -> tuple[str, ...]:
    return *named_collections(load_catalogue(CATALOGUE)), *_MADE


def is_collection(name: object) -> bool:
    return isinstance(name, str) and (name in collection_names() or name.startswith(openml_tasks.PREFIX))


def collection(
    name: str | Path,
    *,
    mirror: str | Path | None = None,
    everything: bool = False,
    cache: str | Path | None = None,
) -> Collection:
    """The problems of a named collection, such as "core" or "atlas", or of a folder of data files.

    Files that no installed package holds are downloaded, and kept in `cache`, by default the user's cache
    folder. `mirror`, a folder or URL, replaces their host.
    `everything` adds the files that the catalogue leaves out.

    "openml:SUITE" and "openml:task/ID" come from the `openml` package, which has its own server and cache.
    """
    if isinstance(name, str) and name.startswith(openml_tasks.PREFIX):
        tasks, families = openml_tasks.classification_tasks(name)
        return Collection(name, families, lambda key: openml_tasks.task_dataset(tasks[key], key))
    if name == "S1":
        run = chosen_run(None)
        return Collection(
            "S1",
            run.collection("S1")["family"].to_dict(),
            lambda key: replace(run.dataset(key), independent=True),
        )
    if name == "designed":
        recipes = designed_recipes()
        return Collection("designed", designed_families(), lambda key: recipes[key].sample(), recipes=recipes)
    if is_testbed(name) and not is_collection(name):
        with reading_whole(listed := Path(name, TESTBED)):
            record = json.loads(listed.read_bytes())
        if not isinstance(record, dict) or record.get("format_version") != 1 or not record.get("problems"):
            raise DatascapeError(f"{listed} is no test bed of format 1")
        return collection("atlas", mirror=mirror or record.get("mirror"), cache=cache).pick(
            record["problems"]
        )
    entries = collection_entries(name, others=_MADE)
    downloads = Path(cache or platformdirs.user_cache_path("datascape") / "downloads").expanduser()
    return Collection(
        str(name),
        {key: entry.family for key, entry in entries.items() if everything or not entry.left_out},
        lambda key: retrieve(entries[key], downloads, mirror),
        {key: entry.left_out for key, entry in entries.items() if entry.left_out},
    )
