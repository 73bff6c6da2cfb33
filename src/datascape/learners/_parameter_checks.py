"""Checks of settings, each failing with one line that names the setting."""

from numbers import Real
from typing import Any

from datascape._utils.errors import DatascapeError


def require_flag(name: str, value: Any) -> None:
    if value not in (True, False):
        raise DatascapeError(f"{name} must be true or false, not {value!r}")


def require_confidence(value: Any) -> None:
    if not isinstance(value, Real) or not 0 < float(value) <= 0.5:
        raise DatascapeError(f"confidence must be above 0 and at most 0.5, not {value!r}")
