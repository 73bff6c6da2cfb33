"""`datascape benchmark`: a classifier beside baselines on many problems, written up for a paper."""

import argparse
import os
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from datascape._utils.checks import name_list
from datascape._utils.errors import DatascapeError
from datascape._utils.garbage import lasting_objects
from datascape._utils.importing import short_name
from datascape.cli import report
from datascape.cli._inputs import add_reading_options, read_with_options, whole_number
from datascape.cli._learners import add_parameter_option, routed, setting
from datascape.cli._results import add_output_options, add_shared, options, show
from datascape.datasets.mirrors import without_password
from datascape.learners.registry import BUILT_IN, RIVALS, UNTUNED, specify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The first learner is set against all others. A rerun into the same folder reuses its fits, "
        "and keeps earlier learners on the leaderboard."
    )
    add = parser.add_argument
    named = (
        "a built-in name; MODULE:NAME or FILE.py:NAME of a class, a factory or an estimator; "
        "or a folder of predictions for the folds of `datascape split`"
    )
    add("learners", nargs="+", metavar="LEARNER", help=named)
    add("-o", "--output", metavar="DIR", type=Path, required=True, help="the folder for the results")
    add_parameter_option(parser, "each LEARNER that has it, or as RF:NAME=VALUE of one learner or rival")
    add("--name", help="what to call the first learner")
    rivals = (
        f"the rivals (default: those stored or installed of {', '.join(UNTUNED)}; tuned if the learner is)"
    )
    add("--against", metavar="A,B", help=rivals)
    add("--refit", action="store_true", help="fit the rivals also where the atlas has their scores")
    add_output_options(parser)
    add_shared(parser, "quiet")

    add = (group := parser.add_argument_group("data")).add_argument
    sources = (
        "collections (core, atlas, imbalanced, openml:SUITE, ...), folders, files, recipes (default: core)"
    )
    add("--on", nargs="+", action="extend", metavar="DATA", help=sources)
    add_shared(group, "mirror")
    cap = "sample larger problems down; 0 keeps all rows (default: 2000)"
    add("--max-rows", metavar="N", type=whole_number(0), help=cap)

    add = (group := parser.add_argument_group("scoring")).add_argument
    metrics = "ours or any scikit-learn scorer; of A,B the first leads (default: accuracy, unless skewed)"
    add("--metric", metavar="NAME", help=metrics)
    add("--folds", metavar="K", type=whole_number(2), default=10, help="(default: 10)")
    add("--repeats", metavar="R", type=whole_number(1), default=1, help="(default: 1)")
    add("--tune", metavar="N", type=whole_number(0), default=0, help="try N settings in every training fold")
    space = "values for --tune to try, such as C=[0.1,1,10]; it finds its learners as -p does"
    add("--search", metavar="NAME=LIST", type=setting, action="append", default=[], help=space)
    add_shared(group, "time-limit", "jobs", "alpha", "random-state")
    add("--cluster", metavar="ADDRESS", dest="jobs", help="fit on the Dask cluster of this scheduler instead")
    add_reading_options(parser)


def _name(typed: str) -> str:
    if typed in BUILT_IN | RIVALS:
        return typed
    return Path(typed).resolve().name if os.path.isdir(typed) else short_name(typed)  # noqa: PTH112


def _named(learners: Sequence[str], first: str | None = None) -> dict[str, str]:
    """By the name that each will have, what was typed. Equal names are numbered."""
    names = [_name(typed) for typed in learners]
    names[:1] = [first] if first else names[:1]
    numbers = [names[:at].count(name) + 1 for at, name in enumerate(names)]
    return {
        name if number == 1 else f"{name}-{number}": typed
        for name, number, typed in zip(names, numbers, learners, strict=True)
    }


def run(arguments: argparse.Namespace) -> None:
    with lasting_objects():
        from datascape.evaluation._workers import start_spares

        if arguments.jobs is None:
            start_spares()
        from datascape.toolkit.benchmark.running import benchmark

    if arguments.output.is_file():
        raise DatascapeError(f"{arguments.output} is a file, not a folder")
    chosen = options(arguments, "metric", "folds", "repeats", "tune", "time_limit", "jobs")
    chosen |= options(arguments, "alpha", "random_state", "mirror", "refit")
    if arguments.max_rows is not None:
        chosen["max_rows"] = arguments.max_rows or None
    own = _named(arguments.learners, arguments.name)
    rivals = _named(list(UNTUNED) if arguments.against is None else name_list(arguments.against))
    params = routed(arguments.param, own, rivals)
    # One that shares a name with a learner of the user's keeps its own settings.
    against = [
        specify(typed, name, None if name in own else params.get(name)) for name, typed in rivals.items()
    ]
    if arguments.against is None:
        against = [spec for spec in against if spec.is_installed] if params.keys() - own.keys() else []
    result = benchmark(
        [specify(typed, name, params.get(name)) for name, typed in own.items()],
        arguments.on or "core",
        against if against or arguments.against is not None else None,
        out=arguments.output,
        search=routed(arguments.search, own, rivals),
        reader=partial(read_with_options, arguments=arguments),
        progress=not arguments.quiet,
        command=shlex.join(map(without_password, map(str, arguments.typed))),
        **chosen,
    )
    show(result, arguments)
    report("wrote", f"{arguments.output / 'report.html'}, with scores.parquet and paper/ beside it")
