"""The studies of a run: landscapes that go through the same rules, each in its own folder and config."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from datascape.generation.plan import Search, batches, sample_searches, search_count, searches_of
from datascape.learners.sources import learner_digest

Config = Mapping[str, Any]
_built_in_code = cache(lambda: learner_digest(None))


def _spans(total: int, per_job: int) -> list[list[int]]:
    return [[start, min(start + per_job, total)] for start in range(0, total, per_job)]


@dataclass(frozen=True)
class Study:
    """A config, turned into the parameters of jobs. A side study repeats only a `sample` of the searches."""

    title: str
    config: Config
    sample: int | None = None

    @cached_property
    def batches(self) -> dict[str, list[list[Search]]]:
        """For each seed, the searches of each of its jobs."""
        generation = self.config["generation"]
        seeds, objectives = generation["seeds"], generation["objectives"]
        searches = [search for seed in seeds for search in searches_of(seed, objectives)]
        if self.sample:
            chosen = set(sample_searches(seeds, objectives, self.sample, self.config["seed"]))
            searches = [search for search in searches if search in chosen]
        cost = generation["population"] * generation["generations"]
        return {seed: batches([search for search in searches if search.seed == seed], cost) for seed in seeds}

    @property
    def size(self) -> int:
        """The sets of its landscape: the share of `generation.size` that falls to its searches."""
        searches = search_count(self.config["generation"])
        return self.config["generation"]["size"] * min(self.sample or searches, searches) // searches

    def search_settings(self, operators: str | None = None) -> Config:
        """All that decides a search's result, but for its seed problem and objectives."""
        generation = self.config["generation"]
        keys = ("encoding", "population", "generations", "min_rows", "min_minority")
        own = {key: generation[key] for key in keys} | {"operators": operators or generation["operators"]}
        return own | {key: self.config[key] for key in ("seed", "measures")}

    @property
    def scoring(self) -> Config:
        """Accuracy is always scored, since S4 and the maps rest on it."""
        evaluation = self.config["evaluation"]
        metrics = list(dict.fromkeys(["accuracy", *evaluation["metrics"]]))
        return {"protocol": evaluation["protocol"], "metrics": metrics, "seed": self.config["seed"]}

    def settings_of(self, learners: Iterable[str]) -> dict[str, Config | None]:
        """Their entries under `learners`. WekaRF has `forest_trees` trees unless its own says otherwise."""
        settings = {name: self.config["learners"].get(name) for name in learners}
        if "WekaRF" in settings and "class" not in (forest := settings["WekaRF"] or {}):
            trees = {"n_estimators": self.config["evaluation"]["forest_trees"]}
            settings["WekaRF"] = {**forest, "params": trees | forest.get("params", {})}
        return settings

    @cached_property
    def learner_code(self) -> dict[str, str]:
        """By name, a digest of each learner's own code and packages, for those under `learners`."""
        return {name: learner_digest(entry) for name, entry in self.config["learners"].items()}

    def learners(self, names: Iterable[str]) -> list[tuple[str, Config | None, str]]:
        """All that decides their scores: for each its name, its settings and the digest of its code."""
        settings = self.settings_of(names)
        return [(name, settings[name], self.learner_code.get(name) or _built_in_code()) for name in settings]

    @property
    def pool_spans(self) -> list[list[int]]:
        """The start and stop of each job's slice of S1."""
        return _spans(self.config["sampling"]["size"], 60)

    @property
    def further_spans(self) -> list[list[int]]:
        """The same for the sets that are scored besides S1-S4."""
        return _spans(round(self.config["evaluation"]["landscape_share"] * self.size), 1000)

    def table_memory(self, learners: int) -> tuple[int, int, int]:
        """The megabytes that a job needs for all sets on offer, the landscape, and the scores beyond S1-S4.

        The sizes of a row are those of docs/reproduce/workflow.md, with room to spare.
        """
        generation, protocol = self.config["generation"], self.config["evaluation"]["protocol"]
        offers = search_count(generation) * (generation["population"] + generation["archive"])
        folds = {"kfold": protocol["folds"], "repeated_kfold": protocol["folds"] * protocol["repeats"]}
        scored = self.config["evaluation"]["landscape_share"] * self.size
        scores = round(scored * learners * folds.get(protocol["name"], 1))
        return offers // 400, self.size // 1000, scores // 2000


def studies(config: Config) -> dict[str, Study]:
    """By folder: the run's own study, then any on which the claims are judged again."""
    run, claims = f"results/{config['name']}", config["claims"]
    found = {run: Study("Landscape", config)}
    if claims["textbook_runs"]:
        changed = {
            "generation": config["generation"] | {"operators": "textbook"},
            "sampling": config["sampling"] | {"size": claims["textbook_size"]},
        }
        found[f"{run}/textbook"] = Study("Textbook", {**config, **changed}, claims["textbook_runs"])
    return found
