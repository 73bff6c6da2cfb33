"""`datascape benchmark`: a classifier beside baselines on many problems, written up for a paper."""

import argparse
from functools import partial
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape.cli import report
from datascape.cli._inputs import add_parameter_option, add_reading_options, read_with_options, whole_number
from datascape.cli._results import options, show
from datascape.learners.registry import BASELINES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "learners",
        nargs="+",
        metavar="LEARNER",
        help="a built-in name, or MODULE:NAME or FILE.py:NAME of a class, a factory or an estimator. The "
        "first is set against all others",
    )
    add(
        "-o",
        "--output",
        metavar="DIR",
        type=Path,
        required=True,
        help="for the results; a rerun reuses its fits",
    )
    add_parameter_option(parser)
    add("--name", help="what to call the first learner")
    add("--against", metavar="A,B", help=f"the rivals (default: {','.join(BASELINES)})")
    add("--format", choices=("text", "json"), default="text", help="(default: text)")
    add("--quiet", action="store_true", help="show no progress")

    add = parser.add_argument_group("data").add_argument
    add(
        "--on",
        nargs="+",
        action="extend",
        metavar="DATA",
        help="collections (packaged, dcol, ucipp, S1, designed), folders, files, recipes (default: packaged)",
    )
    add("--mirror", metavar="M", help="a folder or URL that replaces the download hosts")
    add(
        "--max-rows",
        metavar="N",
        type=whole_number(0),
        help="sample larger problems down; 0 keeps all rows (default: 2000)",
    )

    add = parser.add_argument_group("scoring").add_argument
    add(
        "--metric",
        metavar="NAME",
        default="accuracy",
        help="ours or any scikit-learn scorer; of A,B both are stored and A is compared (default: accuracy)",
    )
    add("--folds", metavar="K", type=whole_number(2), default=10, help="(default: 10)")
    add("--repeats", metavar="R", type=whole_number(1), default=1, help="(default: 1)")
    add(
        "--tune",
        metavar="N",
        type=whole_number(0),
        default=0,
        help="try N settings of each baseline in every training fold",
    )
    add("--time-limit", metavar="S", type=float, help="seconds for one fit (default: no limit)")
    add("--jobs", metavar="N", type=whole_number(0, 1024), help="worker processes (default: every core)")
    add("--alpha", metavar="A", type=float, default=0.05, help="the significance level (default: 0.05)")
    add(
        "--random-state",
        metavar="N",
        type=whole_number(0),
        default=0,
        help="seeds samples, folds and fits (default: 0)",
    )
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from datascape.learners.registry import specify
    from datascape.toolkit.benchmark.running import benchmark

    first, *others = arguments.learners
    if arguments.output.is_file():
        raise DatascapeError(f"{arguments.output} is a file, not a folder")
    chosen = options(arguments, "against", "metric", "folds", "repeats", "tune", "time_limit", "jobs")
    chosen |= options(arguments, "alpha", "random_state", "mirror")
    if arguments.max_rows is not None:
        chosen["max_rows"] = arguments.max_rows or None
    result = benchmark(
        [specify(first, arguments.name, dict(arguments.param)), *others],
        arguments.on or "packaged",
        out=arguments.output,
        reader=partial(read_with_options, arguments=arguments),
        progress=not arguments.quiet,
        **chosen,
    )
    show(result, arguments)
    report("wrote", f"{arguments.output / 'report.html'}, with scores.parquet and paper/ beside it")
    return 0
