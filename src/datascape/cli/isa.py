"""`datascape isa`: the landscape as Instance Space Analysis's metadata.csv."""

import argparse
from pathlib import Path
from typing import Any

from datascape.cli._results import add_output_options, check_plot, show


def register(commands: Any) -> argparse.ArgumentParser:
    summary = "write the scored problems as the metadata.csv of Instance Space Analysis"
    parser: argparse.ArgumentParser = commands.add_parser("isa", help=summary, description=summary)
    add = parser.add_argument
    add(
        "run_dir",
        metavar="RUN_DIR",
        nargs="?",
        type=Path,
        help="a run's folder (default: the packaged tables)",
    )
    add("-o", "--output", metavar="FILE", type=Path, required=True, help="such as metadata.csv")
    add("--overwrite", action="store_true", help="replace FILE if it exists")
    add("--metric", metavar="NAME", default="accuracy", help="(default: accuracy)")
    add("--collections", metavar="S1,UCI", help="only these of S1, S2, S3, S4 and UCI")
    add("--learners", metavar="A,B,...", help="(default: those scored on all the collections)")
    add_output_options(parser, "the instances on the map")
    return parser


def run(arguments: argparse.Namespace) -> int:
    check_plot(arguments)
    from datascape.toolkit.instance_space import check_output, isa

    check_output(arguments.output, arguments.overwrite)
    result = isa(
        arguments.run_dir,
        metric=arguments.metric,
        learners=arguments.learners,
        collections=arguments.collections,
    )
    result.save(arguments.output, arguments.overwrite)
    show(result, arguments)
    return 0
