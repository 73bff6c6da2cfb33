"""`datascape recommend`: which learner to use on a data set."""

import argparse
from dataclasses import replace
from pathlib import Path

import datascape
from datascape.cli._inputs import add_reading_options, read_with_options, reading_options
from datascape.cli._results import add_output_options, add_shared, options, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a data set, as for `measure`")
    purpose = "(default: accuracy, or balanced_accuracy if one class has three times the rows of another)"
    parser.add_argument("--metric", metavar="NAME", help=purpose)
    purpose = "how long the race may take; inf sets no limit (default: 30)"
    parser.add_argument("--budget", metavar="SECONDS", type=float, default=30, help=purpose)
    add_shared(parser, "jobs", "random-state")
    add_output_options(parser, "the race")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    dataset = read_with_options(arguments.file, arguments)
    result = datascape.recommend(dataset, **options(arguments, "budget", "metric", "jobs", "random_state"))
    show(replace(result, reading={"path": arguments.file, **reading_options(arguments)}), arguments)
