"""`datascape testbed`: a few of the atlas's problems, as a folder that `--on` takes."""

import argparse
from functools import partial
from pathlib import Path

import datascape
from datascape.cli import report
from datascape.cli._inputs import add_reading_options, read_with_options, whole_number
from datascape.cli._results import add_shared, options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--size", metavar="N", type=whole_number(1), default=20, help="how many problems (default: 20)")
    add("--like", metavar="FILE", nargs="+", help="pick the problems that are nearest to these")
    add("-o", "--output", metavar="DIR", type=Path, required=True, help="the folder in which to list them")
    add("--on", metavar="COLLECTION", help="the part to pick from (default: core; with a mirror, atlas)")
    add_shared(parser, "mirror")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    chosen = options(arguments, "size", "like", "mirror", "on")
    reader = partial(read_with_options, arguments=arguments)
    print(*datascape.testbed(**chosen, out=arguments.output, reader=reader).names, sep="\n")
    report("wrote", f"{arguments.output}, which `datascape benchmark --on` takes")
