"""`datascape compare`: ranks and significance tests from a table of scores."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datascape.io.source import naming

if TYPE_CHECKING:
    from datascape.stats.comparison import Comparison

# Each is a flag of `compare` and `audit`, and an argument of `datascape.compare`.
_CHOICES = {
    "metric": ("NAME", "which of several metrics to compare (default: accuracy)"),
    "protocol": ("NAME", "which of a run's protocols to compare, such as kfold or reserved"),
    "learners": ("A,B,...", "compare only these"),
    "dataset_column": ("COL", "the column that names the data sets, if it is not found"),
    "learner_column": ("COL", "the column that names the learners, if it is not found"),
}


def add_score_options(parser: Any) -> None:
    add = parser.add_argument
    add("--alpha", metavar="A", type=float, default=0.05, help="the significance level (default: 0.05)")
    either = parser.add_mutually_exclusive_group().add_argument
    for flag, lower, purpose in (
        ("--lower-is-better", True, "for errors, losses and times (the default for log_loss and brier)"),
        ("--higher-is-better", False, "the default otherwise"),
    ):
        either(flag, action="store_const", const=lower, dest="lower_is_better", help=purpose)
    for name, (value, purpose) in _CHOICES.items():
        add(f"--{name.replace('_', '-')}", metavar=value, help=purpose)


def compare_with_options(arguments: argparse.Namespace, **more: Any) -> "Comparison":
    from datascape.io.reading import read_table
    from datascape.stats.comparison import check_alpha, compare

    check_alpha(arguments.alpha)
    in_run = arguments.scores / "scores.parquet"
    scores = read_table(in_run if in_run.is_file() else arguments.scores, decimal=arguments.decimal)
    options = {name: getattr(arguments, name) for name in ("alpha", "lower_is_better", *_CHOICES)}
    with naming(arguments.scores):
        return compare(scores, **options, **more)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    shapes = "a row per data set and a column per learner, or with the columns dataset, learner and a metric"
    add("scores", metavar="SCORES", type=Path, help=f"CSV or Parquet, with {shapes}")
    add_score_options(parser)
    add("--control", metavar="LEARNER", help="set this one against the rest (default: the best ranked)")
    add("--decimal", choices=[".", ","], metavar="MARK", help="`.` or `,` (default: detected)")
    add("--format", choices=["text", "json", "latex"], default="text", help="(default: text)")
    add("--plot", metavar="OUT", type=Path, help="draw the diagram of ranks to a .png, .pdf or .svg")
    add(
        "--diagram",
        choices=["nemenyi", "bonferroni-dunn"],
        default="nemenyi",
        help="the test that --plot shows: all pairs, or against the control (default: nemenyi)",
    )


def run(arguments: argparse.Namespace) -> int:
    comparison = compare_with_options(arguments, control=arguments.control)
    if arguments.plot:
        from datascape.plots.critical_difference import critical_difference
        from datascape.plots.style import save

        save(critical_difference(comparison.diagram(control=arguments.diagram != "nemenyi")), arguments.plot)
    if arguments.format == "json":
        print(json.dumps(comparison.to_dict(), indent=2, allow_nan=False))
    else:
        print(comparison.to_latex().rstrip() if arguments.format == "latex" else comparison)
    return 0
