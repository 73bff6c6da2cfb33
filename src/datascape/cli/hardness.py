"""`datascape hardness`: the hardest rows of a data file."""

import argparse
from pathlib import Path

from datascape.cli._inputs import (
    add_reading_options,
    file_ending,
    read_with_options,
    reading_options,
    whole_number,
)
from datascape.cli._results import add_shared


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a data set, as for `measure`")
    add("-o", "--output", metavar="ROWS.csv", type=file_ending(".csv"), help="write every row, scored")
    add("--plot", metavar="OUT", type=Path, help="draw the rows to a .png, .pdf, .svg or .eps")
    add("--top", metavar="N", type=whole_number(1), default=15, help="how many rows to list (default: 15)")
    add_shared(parser, "exact", "random-state", "threads")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    dataset = read_with_options(arguments.file, arguments)

    from datascape._utils.files import write_text
    from datascape.datasets.structure import with_structure
    from datascape.io.reading import read_as_written
    from datascape.io.source import naming
    from datascape.io.spreadsheet import csv_table
    from datascape.toolkit.hard_rows import HardRows, hardness, plane

    with naming(arguments.file):
        dataset = with_structure(dataset)
        rows = hardness(
            dataset, random_state=arguments.random_state, threads=arguments.threads, exact=arguments.exact
        )
    print(HardRows(dataset, rows, arguments.top))
    if arguments.output:
        written = read_as_written(arguments.file, **reading_options(arguments))
        write_text(csv_table(rows.join(written, on="line", rsuffix=" (given)")), arguments.output)
    if arguments.plot:
        from datascape.plots.hardness import hard_rows
        from datascape.plots.style import save

        save(hard_rows(rows.join(plane(dataset))), arguments.plot)
