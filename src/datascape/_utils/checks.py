"""Checks of arguments that every part of the library shares."""

from collections.abc import Container, Iterable
from numbers import Integral
from typing import Any

from datascape._utils.errors import DatascapeError


def is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def name_list(names: Any, known: Container[Any] = ()) -> list[str]:
    """The names of a list, or of "a,b" unless that is itself `known`; once each."""
    if isinstance(names, str):
        names = [names] if names in known else names.split(",")
    elif not isinstance(names, Iterable):
        names = [] if names is None else [names]
    return list(dict.fromkeys(filter(None, (str(name).strip() for name in names))))


def require_count(name: str, value: Any, least: int = 1) -> None:
    if not is_whole(value) or value < least:
        raise DatascapeError(f"{name} must be a whole number of at least {least}, not {value!r}")
