"""`datascape recommend`: which learner to try first on a data set."""

import argparse
from dataclasses import replace
from pathlib import Path

from datascape.cli._inputs import add_reading_options, read_with_options
from datascape.cli._results import add_output_options, add_run_option, show
from datascape.io.folders import dataset_names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a data set, as for `measure`")
    parser.add_argument("--metric", metavar="NAME", default="accuracy", help="(default: accuracy)")
    add_run_option(parser)
    add_output_options(parser, "the data set among its neighbours")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    path = arguments.file
    dataset = replace(read_with_options(path, arguments), name=dataset_names([path])[path])

    from datascape.toolkit.recommendation import recommend

    show(recommend(dataset, metric=arguments.metric, run=arguments.run), arguments)
    return 0
