"""`datascape assess`: where a classifier wins and loses on the landscape."""

import argparse
import ast
import sys
from contextlib import redirect_stdout
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

from datascape._utils.errors import DatascapeError
from datascape.cli._inputs import whole_number
from datascape.cli._results import add_output_options, add_run_option, options, show
from datascape.learners.registry import BUILT_IN, SCALINGS, THESIS_LEARNERS, LearnerSpec

_RUNS_LEARNERS = ",".join(THESIS_LEARNERS)


def _parameter(text: str) -> tuple[str, Any]:
    name, sign, value = (part.strip() for part in text.partition("="))
    if not (sign and name.isidentifier()):
        raise argparse.ArgumentTypeError(f"takes NAME=VALUE, such as max_depth=3, not {text!r}")
    try:
        return name, ast.literal_eval(value)
    except (ValueError, SyntaxError, TypeError):
        return name, {"true": True, "false": False, "null": None}.get(value, value)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "classifier",
        metavar="MODULE:CLASS",
        help="such as sklearn.svm:SVC, or mine:Mine for mine.py in this folder. An estimator, or a function "
        "that returns one, will do for the class; so will a built-in learner's name for the whole",
    )
    add(
        "-p",
        "--param",
        metavar="NAME=VALUE",
        type=_parameter,
        action="append",
        default=[],
        help="a parameter, as a Python literal or a word; may be repeated",
    )
    add("--name", help="what to call it (default: as in MODULE:CLASS)")
    add("--sets", metavar="N", type=whole_number(10), help="only N, evenly from the seeds (default: all)")
    add(
        "--against",
        metavar="A,B,...",
        default=_RUNS_LEARNERS,
        help="the learners to set it against (default: the run's, which for the thesis are eight)",
    )
    add("--metric", metavar="NAME", default="accuracy", help="(default: accuracy)")
    add(
        "--margin",
        metavar="GAP",
        type=float,
        default=0.01,
        help="how far behind the best rival still counts as competent (default: 0.01)",
    )
    add(
        "--scaling", choices=SCALINGS, help="of its input (default: standard; range if it takes no negatives)"
    )
    add("--alpha", metavar="A", type=float, default=0.05, help="the significance level (default: 0.05)")
    add("--quiet", action="store_true", help="show no progress")
    add_run_option(parser)
    add_output_options(parser, "the map of wins and losses")


def _parts(target: str) -> tuple[str, str]:
    module, _, name = target.rpartition(":" if ":" in target else ".")
    return module, name


def _classifier(target: str, params: dict[str, Any]) -> Any:
    from datascape.learners.building import one_line

    if target in BUILT_IN:
        return LearnerSpec.from_config(target, {"params": params})
    module, name = _parts(target)
    if not (module and name) or target.endswith(".py"):
        raise DatascapeError(
            f"{target!r} names no class; give MODULE:CLASS, such as sklearn.svm:SVC, "
            f"or one of {', '.join(BUILT_IN)}"
        )
    folder = Path.cwd()
    if module.endswith(".py"):
        if not Path(module).is_file():
            raise DatascapeError(f"{module}: no such file")
        folder, module = Path(module).absolute().parent, Path(module).stem
    # First, as for `python script.py`: the user's test.py or model.py must win over an installed one.
    sys.path.insert(0, str(folder))
    try:
        found = attrgetter(name)(import_module(module))
    except (Exception, SystemExit) as error:  # importing runs the user's module, which may raise anything
        raise DatascapeError(f"{target} cannot be imported: {one_line(error)}") from error
    try:
        if hasattr(found, "fit") and not isinstance(found, type):
            return found.set_params(**params) if params else found
        return found(**params)
    except Exception as error:
        raise DatascapeError(f"{target} cannot be built: {one_line(error)}") from error


def run(arguments: argparse.Namespace) -> int:
    from datascape.toolkit.assessment import assess

    target = arguments.classifier
    called = target if target in BUILT_IN else _parts(target)[1]
    chosen = options(arguments, "sets", "metric", "margin", "scaling", "alpha", "run")
    if arguments.against is not _RUNS_LEARNERS:
        chosen["against"] = arguments.against
    # What the user's code prints must not end up in the report.
    with redirect_stdout(sys.stderr):
        classifier = _classifier(target, dict(arguments.param))
        result = assess(classifier, name=arguments.name or called, progress=not arguments.quiet, **chosen)
    show(result, arguments)
    return 0
