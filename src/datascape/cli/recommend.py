"""`datascape recommend`: which learner to try first on a data set."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from datascape.cli._inputs import add_reading_options, dataset_names, read_with_options
from datascape.cli._results import add_output_options, check_plot, show


def register(commands: Any) -> argparse.ArgumentParser:
    summary = "rank the thesis's learners for a data set, by the nearest known problems"
    parser: argparse.ArgumentParser = commands.add_parser("recommend", help=summary, description=summary)
    parser.add_argument("file", metavar="FILE", type=Path, help="a data set, as for `measure`")
    parser.add_argument("--metric", metavar="NAME", default="accuracy", help="(default: accuracy)")
    add_output_options(parser, "the data set among its neighbours")
    add_reading_options(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    check_plot(arguments)
    path = arguments.file
    dataset = replace(read_with_options(path, arguments), name=dataset_names([path])[path])

    from datascape.toolkit.recommendation import recommend

    show(recommend(dataset, metric=arguments.metric), arguments)
    return 0
