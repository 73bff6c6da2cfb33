"""Checks of arguments that every part of the library shares."""

from numbers import Integral
from typing import Any

from datascape._utils.errors import DatascapeError


def is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def require_count(name: str, value: Any, least: int = 1) -> None:
    if not is_whole(value) or value < least:
        raise DatascapeError(f"{name} must be a whole number of at least {least}, not {value!r}")
