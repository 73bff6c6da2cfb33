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
from datascape.cli._results import add_output_options, check_plot, show
from datascape.learners.registry import BUILT_IN, SCALINGS, THESIS_LEARNERS, LearnerSpec


def _parameter(text: str) -> tuple[str, Any]:
    name, sign, value = (part.strip() for part in text.partition("="))
    if not (sign and name.isidentifier()):
        raise argparse.ArgumentTypeError(f"takes NAME=VALUE, such as max_depth=3, not {text!r}")
    try:
        return name, ast.literal_eval(value)
    except (ValueError, SyntaxError, TypeError):
        return name, {"true": True, "false": False, "null": None}.get(value, value)


def register(commands: Any) -> argparse.ArgumentParser:
    summary = "map where a classifier wins and loses against the thesis's learners"
    parser: argparse.ArgumentParser = commands.add_parser("assess", help=summary, description=summary)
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
    add(
        "--sets",
        metavar="N",
        type=whole_number(10),
        help="use only N sets, evenly from the seeds (default: all)",
    )
    add(
        "--against",
        metavar="A,B,...",
        default=",".join(THESIS_LEARNERS),
        help="the built-in learners to set it against (default: the thesis's eight)",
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
        "--scaling",
        choices=SCALINGS,
        help="of its input (default: standard, or range if it takes no negatives)",
    )
    add("--alpha", metavar="A", type=float, default=0.05, help="the significance level (default: 0.05)")
    add("--quiet", action="store_true", help="show no progress")
    add_output_options(parser, "the map of wins and losses")
    return parser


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
    check_plot(arguments)
    from datascape.toolkit.assessment import assess

    target = arguments.classifier
    called = target if target in BUILT_IN else _parts(target)[1]
    options = {
        name: getattr(arguments, name) for name in ("sets", "against", "metric", "margin", "scaling", "alpha")
    }
    # What the user's code prints must not end up in the report.
    with redirect_stdout(sys.stderr):
        classifier = _classifier(target, dict(arguments.param))
        result = assess(classifier, name=arguments.name or called, progress=not arguments.quiet, **options)
    show(result, arguments)
    return 0
