"""`datascape atlas`: the rivals' stored results."""

import argparse
from pathlib import Path

import datascape
from datascape.cli import report
from datascape.cli._results import add_output_options, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    parts = "atlas (the default), core, imbalanced, grouped, temporal, or a test bed's folder"
    add("--on", metavar="COLLECTION", default="atlas", help=parts)
    add("--metric", metavar="NAME", default="accuracy", help="any of datascape's own (default: accuracy)")
    add("--folder", metavar="DIR", type=Path, help="an atlas that the workflow made (default: the package's)")
    add("-o", "--output", metavar="DIR", type=Path, help="write a page, with its tables and figures")
    add_output_options(parser)


def run(arguments: argparse.Namespace) -> None:
    show(result := datascape.atlas(arguments.on, arguments.metric, arguments.folder), arguments)
    if arguments.output:
        result.save(arguments.output)
        report("wrote", arguments.output / "atlas.html")
