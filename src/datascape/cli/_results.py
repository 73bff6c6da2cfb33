"""What the commands that report a result share: `--run`, `--format` and `--plot`."""

import argparse
import json
from pathlib import Path
from typing import Any


def add_run_option(parser: argparse.ArgumentParser) -> None:
    purpose = "a results folder, such as results/quick, to use in place of the packaged thesis run"
    parser.add_argument("--run", metavar="RUN_DIR", type=Path, help=purpose)


def add_output_options(parser: argparse.ArgumentParser, plot: str) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text", help="(default: text)")
    parser.add_argument("--plot", metavar="OUT", type=Path, help=f"draw {plot} to a .png, .pdf, .svg or .eps")


def options(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """The flags that are arguments of the same name in the library."""
    return {name: getattr(arguments, name) for name in names}


def show(result: Any, arguments: argparse.Namespace, **plotting: Any) -> None:
    """The report comes first, so that a figure that cannot be written does not cost it."""
    print(json.dumps(result.to_dict(), indent=2, allow_nan=False) if arguments.format == "json" else result)
    if getattr(arguments, "plot", None):
        result.plot(arguments.plot, **plotting)
