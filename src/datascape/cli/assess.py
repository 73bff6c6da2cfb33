"""`datascape assess`: where a classifier wins and loses on the landscape."""

import argparse
import sys
from contextlib import redirect_stdout

from datascape.cli._inputs import add_parameter_option, whole_number
from datascape.cli._results import add_output_options, add_run_option, options, show
from datascape.learners.registry import BUILT_IN, SCALINGS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "classifier",
        metavar="MODULE:CLASS",
        help="such as sklearn.svm:SVC, or mine:Mine for mine.py in this folder. An estimator, or a function "
        "that returns one, will do for the class; so will a built-in learner's name for the whole",
    )
    add_parameter_option(parser)
    add("--name", help="what to call it (default: as in MODULE:CLASS)")
    add("--sets", metavar="N", type=whole_number(10), help="only N, evenly from the seeds (default: all)")
    add(
        "--against",
        metavar="A,B,...",
        help="the learners to set it against (default: the run's, which for the thesis are eight)",
    )
    add("--metric", metavar="NAME", default="accuracy", help="(default: accuracy)")
    add(
        "--margin",
        metavar="LEAD",
        type=float,
        default=0.01,
        help="how far behind the best rival still counts as competent (default: 0.01)",
    )
    add(
        "--scaling", choices=SCALINGS, help="of its input (default: standard; range if it takes no negatives)"
    )
    add("--alpha", metavar="A", type=float, default=0.05, help="the significance level (default: 0.05)")
    add("--jobs", metavar="N", type=int, help="worker processes (default: one a core; 0 for none)")
    add("--time-limit", metavar="SECONDS", type=float, help="after which a fit is killed (default: none)")
    add("--quiet", action="store_true", help="show no progress")
    add_run_option(parser)
    add_output_options(parser, "the map of wins and losses")


def run(arguments: argparse.Namespace) -> int:
    from datascape.learners.registry import specify
    from datascape.toolkit.assessment.running import assess

    chosen = options(arguments, "sets", "metric", "margin", "scaling", "alpha", "run", "jobs", "time_limit")
    chosen["against"] = arguments.against
    # What the user's code prints must not end up in the report.
    with redirect_stdout(sys.stderr):
        spec = specify(arguments.classifier, params=dict(arguments.param))
        # As an object it gets the same seeds, and so the same scores, as in Python.
        classifier = spec if arguments.classifier in BUILT_IN else spec.build()
        result = assess(classifier, name=arguments.name or spec.name, progress=not arguments.quiet, **chosen)
    show(result, arguments)
    return 0
