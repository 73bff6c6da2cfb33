"""Checking a run's config before any job starts. The Snakefile imports this, so it stays light."""

from collections.abc import Iterable
from difflib import get_close_matches
from math import isfinite
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from datascape._utils.errors import DatascapeError
from datascape.datasets.catalogue import Entry, collection_entries, load_catalogue
from datascape.generation.plan import objective_names, search_count
from datascape.io.source import naming
from datascape.learners.registry import POOL, LearnerSpec
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.studies import Config, studies
from datascape.thesis.exhibits import EXHIBITS
from datascape.thesis.proteins.settings import check_settings

SHAPE_KEYS = {
    "checkerboard": {"rows", "squares"},
    "spiral": {"rows", "turns", "width"},
    "wave": {"rows", "periods", "amplitude"},
    "yinyang": {"step"},
    "clusters": {"rows", "clusters", "mothers", "spread"},
    "pima": set(),
}
_THESIS_SEEDS = SHAPE_KEYS.keys() - {"clusters"}
_ANY_SEED_KEYS = {"kind", "label_noise", "added_attributes"}


def typed(value: Any) -> Any:
    """Numbers, booleans and nulls back from the text that `--config key={...}` makes of them."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, str):
        return value
    for number in (int, float):
        try:
            return number(value)
        except ValueError:
            continue
    return {"true": True, "false": False, "null": None}.get(value.lower(), value)


def _require(holds: object, name: str, complaint: str) -> None:
    if not holds:
        raise DatascapeError(f"config: {name}: {complaint}")


def _check_schema(config: Config, schema_file: Path) -> None:
    # JSON Schema lets 5.0 pass as an integer, and NaN as a number within any bounds.
    types = jsonschema.Draft202012Validator.TYPE_CHECKER.redefine_many(
        {
            "integer": lambda _, value: type(value) is int,
            "number": lambda _, value: type(value) in (int, float) and isfinite(value),
        }
    )
    validator = jsonschema.validators.extend(jsonschema.Draft202012Validator, type_checker=types)
    for error in validator(yaml.safe_load(schema_file.read_text(encoding="utf-8"))).iter_errors(config):
        path, complaint = [str(part) for part in error.absolute_path], error.message
        if error.validator == "additionalProperties":
            known = list(error.schema["properties"])
            path.append(next(str(key) for key in error.instance if key not in known))
            close = get_close_matches(path[-1], known, n=1)
            complaint = (
                f"unknown key; {f'did you mean {close[0]}?' if close else 'choose from ' + ', '.join(known)}"
            )
        elif error.validator == "required" and not path:
            path, complaint = ["config.yaml"], f"{complaint}; copy it from a new `datascape init`"
        elif error.validator == "not":
            complaint = f"results/{error.instance} is kept for the published run; choose another name"
        elif error.validator == "pattern":
            complaint = f"{error.instance!r} may hold only letters, digits and . _ + -"
        raise DatascapeError(f"config: {'.'.join(path)}: {complaint}")


def uci_entries(config: Config) -> dict[str, Entry]:
    data = config["data"]
    with naming("config: data.catalogue"):
        load_catalogue(data["catalogue"])
    with naming("config: data.collection"):
        entries = collection_entries(data["collection"], data["catalogue"])
    for name in entries:
        _require(not {"{", "}"} & set(name), "data.collection", f"rename {name}: Snakemake takes no braces")
    for name in data["only"]:
        _require(name in entries, "data.only", f"{name!r} is not in the collection {data['collection']}")
    names = data["only"] or [name for name, entry in entries.items() if not entry.left_out]
    key = "data.only" if data["only"] else "data.collection"
    _require(len(names) > 1, key, "comparing learners takes at least two data sets")
    return {name: entries[name] for name in names}


def used_seeds(config: Config) -> list[str]:
    return list(
        dict.fromkeys([*config["generation"]["seeds"], *(entry["seed"] for entry in config["experiments"])])
    )


def learner_names(config: Config, collection: str) -> list[str]:
    """The learners for "landscape" or "uci": those listed, and those defined but listed nowhere."""
    evaluation = config["evaluation"]
    listed = {*evaluation["landscape_learners"], *evaluation["uci_learners"], *config["contest"]["entrants"]}
    listed |= set(evaluation["pool_learners"]) - set(POOL)
    return [
        *evaluation[f"{collection}_learners"],
        *(name for name in config["learners"] if name not in listed),
    ]


def _check_seeds(config: Config) -> None:
    for name in used_seeds(config):
        _require(
            name in config["seeds"],
            "seeds",
            f"{name!r} is used in generation.seeds or experiments, but not defined",
        )
        settings = config["seeds"][name]
        if "file" in settings:
            _require(
                Path(settings["file"]).is_file(), f"seeds.{name}.file", f"{settings['file']} does not exist"
            )
            continue
        kind = settings.get("kind", name)
        _require(kind in SHAPE_KEYS, f"seeds.{name}", f"give a file, or a kind from {', '.join(SHAPE_KEYS)}")
        for key in settings:
            _require(
                key in SHAPE_KEYS[kind] | _ANY_SEED_KEYS, f"seeds.{name}.{key}", f"not a setting of {kind}"
            )
        least = config["generation"]["min_rows"]
        _require(
            settings.get("rows", least) >= least,
            "generation.min_rows",
            f"the seed {name} has fewer than {least}",
        )


def _check_generation(config: Config) -> None:
    generation = config["generation"]
    with naming("config: generation.objectives"):
        runs = search_count(config["generation"])
    for entry in config["experiments"]:
        with naming("config: experiments"):
            objective_names(entry["objectives"])
    most = runs * (generation["population"] + generation["archive"])
    _require(generation["size"] <= most, "generation.size", f"{runs} runs can offer at most {most:,} sets")
    fits = 4 * config["sampling"]["size"] <= generation["size"]
    _require(fits, "sampling.size", "four collections of that size need a larger generation.size")
    for folder, study in list(studies(config).items())[1:]:
        key = f"claims.{Path(folder).name}"
        fits = max(4 * study.config["sampling"]["size"], len(THESIS_MEASURES)) <= study.size
        _require(
            fits, f"{key}_size", f"four collections of that size need more {key}_runs (0 leaves them out)"
        )


def _check_learners(config: Config) -> None:
    landscape, uci = learner_names(config, "landscape"), learner_names(config, "uci")
    for name in dict.fromkeys([*landscape, *uci, *config["evaluation"]["pool_learners"]]):
        with naming(f"config: learners.{name}" if name in config["learners"] else "config: evaluation"):
            LearnerSpec.from_config(name, config["learners"].get(name))
    for name in config["sampling"]["s4_learners"]:
        _require(
            name in landscape, "sampling.s4_learners", f"{name} is not among evaluation.landscape_learners"
        )
    for name in config["competence"]["learners"]:
        pooled = name in config["evaluation"]["pool_learners"]
        _require(pooled, "competence.learners", f"{name} is not among evaluation.pool_learners")
    control, metric = config["statistics"]["control"], config["statistics"]["metric"]
    scored = control is None or (control in landscape and control in uci)
    _require(scored, "statistics.control", f"{control} is not scored on both UCI and the landscape")
    scored = metric in ("accuracy", *config["evaluation"]["metrics"])
    _require(scored, "statistics.metric", f"{metric} is not among evaluation.metrics")


def check_config(config: Config, schema_file: Path) -> None:
    """Raise one line that names the first wrong key or value. New seeds join `generation.seeds`."""
    _check_schema(config, schema_file)
    listed = [*used_seeds(config), *_THESIS_SEEDS]
    joining = [name for name in config["seeds"] if name not in listed]
    config["generation"]["seeds"] = [*config["generation"]["seeds"], *joining]
    for name in config["figures"].get("each", {}):
        known = name in EXHIBITS and not EXHIBITS[name].is_table
        _require(known, "figures.each", f"{name!r} is not the stem of a figure's file")
    mirror = config["mirror"]
    _require(
        not mirror or "://" in mirror or Path(mirror).is_dir(),
        "mirror",
        f"{str(mirror).rpartition('@')[2]} is neither a folder nor a URL",
    )
    uci_entries(config)
    _check_seeds(config)
    _check_generation(config)
    _check_learners(config)
    check_settings(config["psp"])


def unused(config: Config, changed: Iterable[tuple[str, ...]]) -> list[str]:
    """A line for each of the settings with these paths that the rest of the config leaves without effect."""
    protocol = config["evaluation"]["protocol"]["name"]
    reasons: dict[tuple[str, ...], str] = {
        ("seeds", name): "generation.seeds lists it" for name in config["seeds"].keys() - used_seeds(config)
    }
    for key, names in (("folds", "kfold"), ("repeats", "repeated_kfold"), ("test_share", "holdout")):
        if not protocol.endswith(names):
            reasons["evaluation", "protocol", key] = f"evaluation.protocol.name is {names}"
    if not config["psp"]["enabled"]:
        reasons |= {("psp", key): "psp.enabled is true" for key in config["psp"].keys() - {"enabled"}}
    if not config["claims"]["textbook_runs"]:
        reasons["claims", "textbook_size"] = "claims.textbook_runs is above 0"
    idle = dict.fromkeys(key for path in changed for key in reasons if path[: len(key)] == key)
    return [f"{'.'.join(key)} has no effect unless {reasons[key]}" for key in idle]
