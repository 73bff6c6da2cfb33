"""The `datascape` command.

Each subcommand is a module with `register(commands)` and `run(arguments) -> exit status`. It
imports the library inside `run`, so that `--help` answers at once.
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

COMMANDS = (
    "measure",
    "split",
    "generate",
    "export",
    "compare",
    "assess",
    "audit",
    "recommend",
    "isa",
    "score",
    "init",
)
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
    parser = _Parser(prog="datascape", description=datascape.__doc__)
    parser.add_argument("--version", action="version", version=f"datascape {datascape.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"datascape.cli.{name}")
        module.register(commands).set_defaults(run=module.run)
    return parser


def _discard_output() -> None:
    """Keep Python from complaining at exit that it cannot flush stdout."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not cost the results.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", DatascapeWarning)
            warnings.showwarning = lambda message, *_, **__: report("warning", message)
            status: int = arguments.run(arguments)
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
