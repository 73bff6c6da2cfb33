"""Collections of real problems, their retrieval, the seeds of the landscape, and splits."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from datascape.io.dataset import Dataset, as_dataset
    from datascape.io.reading import read
    from datascape.io.writing import write

__all__ = ["Dataset", "as_dataset", "read", "write"]

# Loaded on first use, so that the Snakefile reads the catalogue without importing pandas.
_HOMES = {"Dataset": "dataset", "as_dataset": "dataset", "read": "reading", "write": "writing"}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"datascape.io.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
