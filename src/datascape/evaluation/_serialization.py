"""Packing a spec for a worker, and unpacking it there."""

import gc
import importlib
import os
import pickle
import sys
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cloudpickle

from datascape.evaluation._fingerprints import CodeHasher
from datascape.evaluation._workers import ENVIRONMENT
from datascape.evaluation.fits import FitSpec, Outcome, conditions
from datascape.learners.folds import Fold
from datascape.learners.sources import LIBRARIES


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
    packages = {name.partition(".")[0] for name in hasher.modules}
    foreign = bool(hasher.described or packages - LIBRARIES - {"builtins", "copyreg"})
    surroundings = sys.path, Path.cwd(), dict(os.environ)
    return Payload(pickle.dumps((*surroundings, pickled)), foreign)


def prepare(content: bytes, fold: Fold, seed: int, thorough: bool) -> Callable[[], Outcome]:
    """In a worker: the attempt, ready to be timed."""
    spec = _unpack(content)

    def attempt() -> Outcome:
        with conditions(spec):
            return spec.attempt(fold, seed, thorough)

    return attempt


@lru_cache(maxsize=64)
def _unpack(content: bytes) -> FitSpec:
    sys.path[:], folder, environment, pickled = pickle.loads(content)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment | ENVIRONMENT)
    importlib.invalidate_caches()
    spec: FitSpec = pickle.loads(pickled)
    spec.warm_up()
    gc.freeze()  # or the collector would search all that was imported, again and again
    return spec
