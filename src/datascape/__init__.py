"""Data complexity measures, evolved data sets, and maps of where each classifier wins."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from datascape._utils.errors import DatascapeError, DatascapeWarning

if TYPE_CHECKING:
    from datascape import learners
    from datascape.generation.recipes.recipe import Recipe
    from datascape.io.dataset import Dataset
    from datascape.io.reading import read, read_like
    from datascape.io.writing import write
    from datascape.thesis.contest.scoring import score
    from datascape.toolkit.assessment.running import assess
    from datascape.toolkit.atlas.result import atlas
    from datascape.toolkit.atlas.testbeds import testbed
    from datascape.toolkit.auditing import audit
    from datascape.toolkit.benchmark.running import benchmark
    from datascape.toolkit.collections import collection
    from datascape.toolkit.comparison import compare
    from datascape.toolkit.designing import design
    from datascape.toolkit.generating import generate
    from datascape.toolkit.hard_rows import hardness
    from datascape.toolkit.instance_space import isa
    from datascape.toolkit.measuring import intervals, measure
    from datascape.toolkit.profiling.running import profile
    from datascape.toolkit.recommendation import recommend

# Loaded on first use, so that `datascape --help` and the Snakefile pay for no numba or pandas.
_HOMES = {
    "Dataset": "datascape.io.dataset",
    "read": "datascape.io.reading",
    "read_like": "datascape.io.reading",
    "write": "datascape.io.writing",
    "measure": "datascape.toolkit.measuring",
    "intervals": "datascape.toolkit.measuring",
    "profile": "datascape.toolkit.profiling.running",
    "hardness": "datascape.toolkit.hard_rows",
    "generate": "datascape.toolkit.generating",
    "design": "datascape.toolkit.designing",
    "Recipe": "datascape.generation.recipes.recipe",
    "compare": "datascape.toolkit.comparison",
    "score": "datascape.thesis.contest.scoring",
    "assess": "datascape.toolkit.assessment.running",
    "audit": "datascape.toolkit.auditing",
    "benchmark": "datascape.toolkit.benchmark.running",
    "atlas": "datascape.toolkit.atlas.result",
    "testbed": "datascape.toolkit.atlas.testbeds",
    "collection": "datascape.toolkit.collections",
    "isa": "datascape.toolkit.instance_space",
    "recommend": "datascape.toolkit.recommendation",
}
__all__ = ["DatascapeError", "DatascapeWarning", "learners", *_HOMES]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    if name == "learners":
        return import_module("datascape.learners")
    if name == "__version__":
        return import_module("importlib.metadata").version("datascape")
    raise AttributeError(f"module 'datascape' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
