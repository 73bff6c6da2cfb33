"""Learners as a command names them, with their parameters."""

import argparse
import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from inspect import signature
from typing import Any

from datascape._utils.errors import DatascapeError
from datascape._utils.importing import import_object
from datascape._utils.messages import listing
from datascape.learners.registry import BUILT_IN, specify

Setting = tuple[str, Any]


def setting(text: str) -> Setting:
    name, sign, value = (part.strip() for part in text.partition("="))
    if not (sign and name.rpartition(":")[2].isidentifier()):
        raise argparse.ArgumentTypeError(f"takes NAME=VALUE, such as max_depth=3, not {text!r}")
    try:
        return name, ast.literal_eval(value)
    except (ValueError, SyntaxError, TypeError):
        return name, {"true": True, "false": False, "null": None}.get(value, value)


def add_parameter_option(parser: argparse.ArgumentParser, whose: str = "the learner") -> None:
    purpose = f"a parameter of {whose}, as a Python literal or a word; may be repeated"
    parser.add_argument(
        "-p", "--param", metavar="NAME=VALUE", type=setting, action="append", default=[], help=purpose
    )


def routed(
    settings: Sequence[Setting], own: Mapping[str, str], rivals: Mapping[str, str]
) -> dict[str, dict[str, Any]]:
    """By a learner's name, its settings. `own` and `rivals` map names to what was typed.

    LEARNER:NAME is for that learner. A bare NAME is for each of `own` that has it, or else for the first.
    """
    found: dict[str, dict[str, Any]] = {}
    for text, value in settings:
        whom, _, key = text.rpartition(":")
        if whom:
            names = [name for name, typed in {**rivals, **own}.items() if whom == name] or [
                name for name, typed in own.items() if whom == typed
            ]
            if not names:
                raise DatascapeError(
                    f"{text}: no learner is called {whom!r}; there are {listing({**own, **rivals}, 20)}"
                )
        else:
            names = [name for name, typed in own.items() if _has(typed, key)] or list(own)[:1]
        for name in names:
            found.setdefault(name, {})[key] = value
    return found


def _has(learner: str, parameter: str) -> bool:
    with suppress(DatascapeError):  # it will be named when the learner is built
        source = import_object(BUILT_IN[learner].target if learner in BUILT_IN else learner)
        if callable(source) and parameter in signature(source).parameters:
            return True
        return hasattr(source, "get_params") and parameter in specify(learner).build().get_params()
    return False
