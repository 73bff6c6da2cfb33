"""The `datascape` command.

Each subcommand is a module with `add_arguments(parser)` and `run(arguments)`, which may return an exit
status. It imports the library inside `run`, so that `--help` answers at once.
"""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import datascape
from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.files import NO_ROOM
from datascape.cli._outputs import guarding

GROUPS = {
    "reproduce the thesis": {
        "init": "write the workflow and its configs to a folder, where `snakemake` then runs",
    },
    "test a classifier": {
        "benchmark": "score it beside baselines on many problems, and write up the evaluation for a paper",
        "atlas": "show how strong rivals fare on real problems, from their stored scores",
        "testbed": "pick a few of the atlas's problems that stand for all, or are like your own",
        "compare": "rank learners over data sets and test their differences",
        "assess": "map where a classifier wins and loses against the thesis's learners",
        "audit": "find what a test bed covers, repeats and lacks, and how fragile its winner is",
        "score": "check and score predictions for a run's contest",
        "isa": "write the scored problems as the metadata.csv of Instance Space Analysis",
    },
    "understand a data set": {
        "profile": "explain a data set on one page: its faults, the score to expect, and what would help",
        "measure": "measure how hard the classification problems in data files are",
        "hardness": "list the hardest rows of a data file, and those whose label is probably wrong",
        "recommend": "race the rivals on a data set, and say which to use",
    },
    "make data": {
        "design": "evolve recipes for problems: of a chosen complexity, like a file, or won by a learner",
        "sample": "draw any number of fresh rows from a recipe",
        "generate": "evolve data sets of a chosen complexity",
        "split": "write stratified folds, or each class against the rest",
        "export": "write one generated set of a run as a file, or the files of its contest",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: error: {message} (see --help)\n")


def report(kind: str, message: object) -> None:
    """One line on stderr."""
    print(f"datascape: {kind}: {' '.join(str(message).splitlines())}", file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    groups = (
        "\n".join([f"{purpose}:", *(f"  {name:<11}{summary}" for name, summary in group.items())])
        for purpose, group in GROUPS.items()
    )
    parser = _Parser(
        prog="datascape",
        description="\n\n".join([datascape.__doc__ or "", *groups]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"datascape {datascape.__version__}")
    commands = parser.add_subparsers(
        metavar="COMMAND", required=True, help="one of the above; each has --help"
    )
    for name, summary in COMMANDS.items():
        module, own = import_module(f"datascape.cli.{name}"), commands.add_parser(name, description=summary)
        module.add_arguments(own)
        own.set_defaults(command=module.run)
    return parser


def _discard_output() -> None:
    """Keep Python from complaining at exit that it cannot flush stdout."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    arguments.typed = ("datascape", *(sys.argv[1:] if argv is None else argv))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not cost the results.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(), guarding(arguments):
            warnings.simplefilter("always", DatascapeWarning)
            warnings.showwarning = lambda message, *_, **__: report("warning", message)
            status: int = arguments.command(arguments) or 0
        sys.stdout.flush()
        return status
    except DatascapeError as error:
        report("error", error)
        return BAD_INPUT
    except KeyboardInterrupt:
        report("stopped", "interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has left.
        _discard_output()
        return BROKEN_PIPE
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        report("error", f"{error.filename or 'the output'}: cannot be written: {error.strerror}")
        _discard_output()
        return BAD_INPUT
