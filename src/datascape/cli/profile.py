"""`datascape profile`: one page that explains a data set."""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from datascape.cli._inputs import add_reading_options, file_ending, read_with_options, reading_options
from datascape.cli._results import add_output_options, add_shared, options, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a data set, as for `measure`")
    add("--against", metavar="LATER_FILE", type=Path, help="later rows to compare, with or without labels")
    add("--budget", metavar="SECONDS", type=float, default=30, help="inf sets no limit (default: 30)")
    add("-o", "--output", metavar="PAGE.html", type=file_ending(".html"), help="write a page with figures")
    add_shared(parser, "jobs", "random-state")
    add_output_options(parser)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    start = time.monotonic()
    dataset = read_with_options(arguments.file, arguments)

    from datascape._utils.files import write_text
    from datascape.toolkit.profiling.running import profile

    given = options(arguments, "against", "budget", "jobs", "random_state")
    result = profile(dataset, started=start, **given)
    advice = replace(result.recommendation, reading={"path": arguments.file, **reading_options(arguments)})
    show(result := replace(result, recommendation=advice), arguments)
    if arguments.output:
        write_text(result.to_html(), arguments.output)
