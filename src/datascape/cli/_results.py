"""What the commands that report a result share: `--format` and `--plot`."""

import argparse
import json
from pathlib import Path
from typing import Any


def add_output_options(parser: argparse.ArgumentParser, plot: str) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text", help="(default: text)")
    parser.add_argument("--plot", metavar="OUT", type=Path, help=f"draw {plot} to a .png, .pdf or .svg")


def check_plot(arguments: argparse.Namespace) -> None:
    """Refuse a bad name before the long work."""
    if arguments.plot:
        from datascape.plots.style import figure_format

        figure_format(arguments.plot)


def show(result: Any, arguments: argparse.Namespace, **plotting: Any) -> None:
    """The report comes first, so that a figure that cannot be written does not cost it."""
    print(json.dumps(result.to_dict(), indent=2, allow_nan=False) if arguments.format == "json" else result)
    if arguments.plot:
        result.plot(arguments.plot, **plotting)
