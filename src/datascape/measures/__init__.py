"""The 14 data complexity measures of Ho and Basu (2002), as docs/reference/measures.md defines them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from datascape.measures._api import measure
    from datascape.measures.subsets import warm_up

__all__ = ["measure", "warm_up"]

# Loaded on first use, so that reading the registry costs no numba or pandas.
_HOMES = {"measure": "datascape.measures._api", "warm_up": "datascape.measures.subsets"}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
