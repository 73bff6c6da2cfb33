"""The options that several commands share, and how a command shows its result."""

import argparse
import json
from pathlib import Path
from typing import Any

from datascape.cli._inputs import whole_number

_SHARED: dict[str, dict[str, Any]] = {
    "alpha": {
        "metavar": "A",
        "type": float,
        "default": 0.05,
        "help": "the significance level (default: 0.05)",
    },
    "exact": {"action": "store_true", "help": "find all neighbours above 50,000 rows too, slowly"},
    "jobs": {"metavar": "N", "type": whole_number(0, 1024), "help": "worker processes (default: one a core)"},
    "mirror": {"metavar": "M", "help": "a folder or URL that replaces the download hosts"},
    "overwrite": {"action": "store_true", "help": "replace files that are already there"},
    "quiet": {"action": "store_true", "help": "show no progress"},
    "random-state": {"metavar": "N", "type": whole_number(0), "default": 0, "help": "the seed (default: 0)"},
    "run": {
        "metavar": "RUN_DIR",
        "type": Path,
        "help": "a results folder (default: the packaged thesis run)",
    },
    "threads": {"metavar": "N", "type": whole_number(1, 1024), "help": "(default: one a core)"},
    "time-limit": {"metavar": "SECONDS", "type": float, "help": "for one fit (default: no limit)"},
}


def add_shared(parser: argparse._ActionsContainer, *names: str) -> None:
    for name in names:
        parser.add_argument(f"--{name}", **_SHARED[name])


def add_output_options(parser: argparse.ArgumentParser, plot: str = "") -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text", help="(default: text)")
    if plot:
        parser.add_argument(
            "--plot", metavar="OUT", type=Path, help=f"draw {plot} to a .png, .pdf, .svg or .eps"
        )


def options(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """The flags that are arguments of the same name in the library."""
    return {name: getattr(arguments, name) for name in names}


def show(result: Any, arguments: argparse.Namespace, **plotting: Any) -> None:
    """The report comes first, so that a figure that cannot be written does not cost it."""
    print(json.dumps(result.to_dict(), indent=2, allow_nan=False) if arguments.format == "json" else result)
    if getattr(arguments, "plot", None):
        result.plot(arguments.plot, **plotting)
