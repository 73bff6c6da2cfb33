"""`datascape isa`: the landscape as Instance Space Analysis's metadata.csv."""

import argparse
from pathlib import Path

from datascape.cli._results import add_output_options, add_shared, options, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run_dir", metavar="RUN_DIR", nargs="?", type=Path, help="(default: the packaged thesis run)")
    add("-o", "--output", metavar="FILE", type=Path, required=True, help="such as metadata.csv")
    add_shared(parser, "overwrite")
    add("--metric", metavar="NAME", default="accuracy", help="(default: accuracy)")
    add("--collections", metavar="S1,UCI", help="only these of S1, S2, S3, S4 and UCI")
    add("--learners", metavar="A,B,...", help="(default: those scored on all the collections)")
    add_output_options(parser, "the instances on the map")


def run(arguments: argparse.Namespace) -> None:
    from datascape.toolkit.instance_space import check_output, isa

    check_output(arguments.output, arguments.overwrite)
    result = isa(arguments.run_dir, **options(arguments, "metric", "learners", "collections"))
    result.save(arguments.output, arguments.overwrite)
    show(result, arguments)
