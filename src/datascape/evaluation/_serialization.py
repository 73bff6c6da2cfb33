"""Packing a spec for a worker, and unpacking it there."""

import gc
import importlib
import os
import pickle
import sys
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from datascape.evaluation._fingerprints import CodeHasher
from datascape.evaluation._printing import printing_to
from datascape.evaluation._workers import ENVIRONMENT
from datascape.evaluation.fits import FitSpec, Outcome, conditions
from datascape.learners.folds import Fold
from datascape.learners.sources import LIBRARIES, is_installed, is_standard

_MOST_ITEMS = 200


class Payload(NamedTuple):
    content: bytes
    foreign: bool  # whether it holds code that is neither ours nor our libraries'


def pack(spec: FitSpec) -> Payload:
    """The spec, with what a worker needs to find its code and to run it as this process would."""
    hasher = CodeHasher()
    hasher.hash(spec)
    registered = cloudpickle.list_registry_pickle_by_value()
    stranded = [module for module in hasher.stranded if module.__name__ not in registered]
    for module in stranded:
        cloudpickle.register_pickle_by_value(module)
    try:
        pickled = cloudpickle.dumps(spec)
    finally:
        for module in stranded:
            cloudpickle.unregister_pickle_by_value(module)
    surroundings = sys.path, Path.cwd(), dict(os.environ), _settings() if hasher.foreign else {}
    return Payload(pickle.dumps((*surroundings, pickled)), hasher.foreign)


def _settings() -> dict[tuple[str, str, str], Any]:
    """The plain values of the user's modules, classes and functions, which a script may have changed."""
    settings: dict[tuple[str, str, str], Any] = {}
    for name, module in list(sys.modules.items()):
        file = Path(isinstance(module, ModuleType) and vars(module).get("__file__") or "")
        is_own = name.partition(".")[0] not in (*LIBRARIES, "__main__", "__mp_main__")
        if is_own and file.suffix == ".py" and not (is_installed(file) or is_standard(file)):
            owners = {"": module} | {
                key: value
                for key, value in vars(module).items()
                if issubclass(type(value), type | FunctionType) and value.__module__ == name
            }
            for place, owner in owners.items():
                public = {key: value for key, value in vars(owner).items() if not key.startswith("_")}
                settings |= {(name, place, key): value for key, value in public.items() if _is_plain(value)}
    return settings


def _is_plain(value: Any, depth: int = 3) -> bool:
    if type(value) in (dict, list, tuple):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        return depth > 0 and len(items) <= _MOST_ITEMS and all(_is_plain(item, depth - 1) for item in items)
    return type(value) in (bool, int, float, str, type(None), np.float64, np.int64)


def prepare(content: bytes, fold: Fold, seed: int, thorough: bool, log: Path | None) -> Callable[[], Outcome]:
    """In a worker: the attempt, ready to be timed."""
    with printing_to(log):
        spec = _unpack(content)

    def attempt() -> Outcome:
        with conditions(spec), printing_to(log):
            return spec.attempt(fold, seed, thorough)

    return attempt


@lru_cache(maxsize=64)
def _unpack(content: bytes) -> FitSpec:
    sys.path[:], folder, environment, settings, pickled = pickle.loads(content)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment | ENVIRONMENT)
    importlib.invalidate_caches()
    spec: FitSpec = pickle.loads(pickled)
    for (name, place, key), value in settings.items():
        module = sys.modules.get(name)
        if (owner := getattr(module, place, None) if place else module) is not None:
            setattr(owner, key, value)
    spec.warm_up()
    gc.freeze()  # or the collector would search all that was imported, again and again
    return spec
