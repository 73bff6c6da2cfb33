"""`datascape assess`: where a classifier wins and loses on the landscape."""

import argparse
import sys
from contextlib import redirect_stdout

from datascape.cli._inputs import whole_number
from datascape.cli._learners import add_parameter_option
from datascape.cli._results import add_output_options, add_shared, options, show
from datascape.learners.registry import SCALINGS, specify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("classifier", metavar="LEARNER", help="as for `benchmark`, such as sklearn.svm:SVC or mine:Mine")
    add_parameter_option(parser)
    add("--name", help="what to call it")
    add("--sets", metavar="N", type=whole_number(10), help="only N, evenly from the seeds (default: all)")
    add("--against", metavar="A,B", help="the rivals (default: the run's, which for the thesis are eight)")
    add("--metric", metavar="NAME", default="accuracy", help="(default: accuracy)")
    add(
        "--margin",
        type=float,
        default=0.01,
        help="how far behind the best is still competent (default: 0.01)",
    )
    add(
        "--scaling", choices=SCALINGS, help="of its input (default: standard; range if it takes no negatives)"
    )
    add_shared(parser, "alpha", "jobs", "time-limit", "quiet", "run")
    add_output_options(parser, "the map of wins and losses")


def run(arguments: argparse.Namespace) -> None:
    from datascape.toolkit.assessment.running import assess

    chosen = options(arguments, "name", "sets", "against", "metric", "margin", "scaling", "alpha", "run")
    chosen |= options(arguments, "jobs", "time_limit")
    # What the user's code prints must not end up in the report.
    with redirect_stdout(sys.stderr):
        spec = specify(arguments.classifier, params=dict(arguments.param))
        result = assess(spec, progress=not arguments.quiet, **chosen)
    show(result, arguments)
