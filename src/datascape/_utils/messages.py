"""The wording that errors, warnings and reports share."""

import warnings
from collections.abc import Iterable

from datascape._utils.errors import DatascapeWarning


def warn(message: str) -> None:
    warnings.warn(message, DatascapeWarning, stacklevel=2)


def listing(names: Iterable[object], most: int = 8) -> str:
    names = [str(name) for name in names]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def shown(value: object) -> str:
    """A value as a message quotes it: short, and on one line."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:39] + "…")


def listed(values: Iterable[object], most: int = 8) -> str:
    """Like `listing`, for the cells of a file, which need quotes."""
    values = list(values)
    return ", ".join(map(shown, values[:most])) + (", …" if len(values) > most else "")
