"""`datascape compare`: ranks and significance tests from a table of scores."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import datascape
from datascape._utils.errors import DatascapeError
from datascape.cli._inputs import add_format_options, format_options
from datascape.cli._results import add_shared, options
from datascape.stats.wording import DIAGRAMS, POST_HOC

if TYPE_CHECKING:
    from datascape.toolkit.comparison import Comparison

# Each is a flag of `compare` and `audit`, and an argument of `datascape.compare`.
_CHOICES = {
    "metric": ("NAME", "which of several metrics to compare (default: a run's own, else accuracy)"),
    "protocol": ("NAME", "which of a run's protocols to compare, such as kfold or reserved"),
    "learners": ("A,B,...", "compare only these"),
    "dataset_column": ("COL", "the column that names the data sets, or several as a,b (default: detected)"),
    "learner_column": ("COL", "the same for the learners"),
    "fold_column": ("COL", "a column, or several, over whose values the scores are averaged"),
}
_NAMES = {
    "include": "keep this row or column, although it looks like a summary or a size",
    "exclude": "leave this data set or learner out",
}


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"must be COL=VALUE, such as split=test, not {text!r}")
    return column, value


def add_score_options(group: argparse._ActionsContainer) -> None:
    add = group.add_argument
    add_shared(group, "alpha")
    either = group.add_mutually_exclusive_group().add_argument
    for flag, lower, purpose in (
        ("--lower-is-better", True, "the default for a metric named like an error, a loss or a time"),
        ("--higher-is-better", False, "the default for one named, or looking, like an accuracy"),
    ):
        either(flag, action="store_const", const=lower, dest="lower_is_better", help=purpose)
    for name, (value, purpose) in _CHOICES.items():
        add(f"--{name.replace('_', '-')}", metavar=value, help=purpose)
    add("--where", metavar="COL=VALUE", type=_condition, action="append", help="compare only these rows")
    for name, purpose in _NAMES.items():
        add(f"--{name}", metavar="NAME", action="append", help=f"{purpose}; may be repeated")


def compare_with_options(arguments: argparse.Namespace, **more: Any) -> "Comparison":
    chosen = options(arguments, "alpha", "lower_is_better", *_CHOICES, *_NAMES)
    return datascape.compare(arguments.scores, where=dict(arguments.where or ()), **chosen, **more)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    shapes = "a row per data set and a column per learner, or with the columns dataset, learner and a metric"
    add("scores", metavar="SCORES", type=Path, help=f"a run's or benchmark's folder, or a file with {shapes}")
    add("--control", metavar="LEARNER", help="rest the conclusion on the tests against this one")
    add("--rope", metavar="SIZE", type=float, help="add the Bayesian test; differences up to SIZE are none")
    add_shared(parser, "random-state")
    add("--format", choices=["text", "json", "latex"], default="text", help="(default: text)")
    add("--table", metavar="OUT", type=Path, help="write every score to a .tex, with ranks, wins and losses")
    add("--plot", metavar="OUT", type=Path, help="draw the diagram to a .png, .pdf, .svg or .eps")
    ranks = "the others follow Friedman's test of mean ranks"
    add("--post-hoc", choices=POST_HOC, help=f"the conclusion's test (default: wilcoxon-holm); {ranks}")
    shown = "what --plot shows (default: the conclusion's test, or simplex with --rope)"
    add("--diagram", choices=DIAGRAMS, help=f"{shown}; a test also stands for --post-hoc")
    add_score_options(parser.add_argument_group("the scores"))
    add_format_options(parser.add_argument_group("reading"))


def run(arguments: argparse.Namespace) -> None:
    if arguments.table and arguments.table.suffix.lower() != ".tex":
        raise DatascapeError(f"{arguments.table}: the table's name must end in .tex")
    if arguments.diagram == "simplex" and arguments.rope is None:
        raise DatascapeError("the simplex shows the Bayesian test, which needs --rope")
    diagram = arguments.diagram
    post_hoc = arguments.post_hoc or (diagram if diagram in POST_HOC else None)
    more = options(arguments, "control", "rope", "random_state") | format_options(arguments)
    comparison = compare_with_options(arguments, post_hoc=post_hoc, **more)
    if arguments.format == "json":
        print(json.dumps(comparison.to_dict(), indent=2, allow_nan=False))
    else:
        print(comparison.to_latex().rstrip() if arguments.format == "latex" else comparison)
    if arguments.table:
        comparison.table(arguments.table)
    if arguments.plot:
        comparison.plot(arguments.plot, diagram)
