"""`datascape benchmark`: a classifier beside baselines on many problems, written up for a paper."""

import argparse
from functools import partial
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape.cli import report
from datascape.cli._inputs import add_parameter_option, add_reading_options, read_with_options, whole_number
from datascape.cli._results import add_output_options, add_shared, options, show
from datascape.learners.registry import BASELINES, specify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The first learner is set against all others. A rerun into the same folder reuses its fits."
    )
    add = parser.add_argument
    named = "a built-in name, or MODULE:NAME or FILE.py:NAME of a class, a factory or an estimator"
    add("learners", nargs="+", metavar="LEARNER", help=named)
    add("-o", "--output", metavar="DIR", type=Path, required=True, help="the folder for the results")
    add_parameter_option(parser)
    add("--name", help="what to call the first learner")
    add("--against", metavar="A,B", help=f"the rivals (default: {','.join(BASELINES)})")
    add_output_options(parser)
    add_shared(parser, "quiet")

    add = parser.add_argument_group("data").add_argument
    sources = "collections (packaged, dcol, ucipp, S1, designed), folders, files, recipes (default: packaged)"
    add("--on", nargs="+", action="extend", metavar="DATA", help=sources)
    add("--mirror", metavar="M", help="a folder or URL that replaces the download hosts")
    cap = "sample larger problems down; 0 keeps all rows (default: 2000)"
    add("--max-rows", metavar="N", type=whole_number(0), help=cap)

    add = (group := parser.add_argument_group("scoring")).add_argument
    metrics = "ours or any scikit-learn scorer; of A,B the first decides (default: accuracy)"
    add("--metric", metavar="NAME", default="accuracy", help=metrics)
    add("--folds", metavar="K", type=whole_number(2), default=10, help="(default: 10)")
    add("--repeats", metavar="R", type=whole_number(1), default=1, help="(default: 1)")
    add("--tune", metavar="N", type=whole_number(0), default=0, help="try N settings in every training fold")
    add_shared(group, "time-limit", "jobs", "alpha", "random-state")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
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
