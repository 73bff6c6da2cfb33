"""`datascape audit`: what a test bed covers, and how fragile its winner is."""

import argparse
from dataclasses import replace
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape.cli import report
from datascape.cli._inputs import add_reading_options, read_with_options, whole_number
from datascape.cli._results import add_output_options, add_shared, options, show
from datascape.cli.compare import add_score_options, compare_with_options
from datascape.io.folders import data_files, dataset_names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a data set as for `measure`, or a folder")
    add_shared(parser, "run", "random-state", "overwrite")
    add_output_options(parser, "the test bed on the landscape")

    add = parser.add_argument_group("filling the empty cells").add_argument
    add("-o", "--output", metavar="DIR", type=Path, help="write the sets that would fill them, and index.csv")
    add("--count", metavar="N", type=whole_number(1), help="only the first N (default: one an empty cell)")
    add("--fill-from", choices=("landscape", "designed"), default="landscape", help="(default: landscape)")

    group = parser.add_argument_group("fragility")
    add = group.add_argument
    add("--scores", metavar="SCORES", type=Path, help="the learners' scores on them, as for `compare`")
    add("--scores-sheet", metavar="NAME", help="their sheet, if they are in a workbook")
    add_score_options(group)
    add("--resamples", metavar="N", type=whole_number(1, 1_000_000), default=10_000, help="(default: 10000)")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from datascape.generation.folder import check_folder
    from datascape.toolkit.auditing import audit

    if arguments.output:
        check_folder(arguments.output, arguments.overwrite)
    reading = {"decimal": arguments.decimal, "sheet": arguments.scores_sheet}
    comparison = compare_with_options(arguments, **reading) if arguments.scores else None
    paths = {path.resolve(): path for argument in arguments.files for path in data_files(argument)}
    # The scores often lie among the data sets, where a folder or *.csv takes them in.
    paths.pop(arguments.scores and arguments.scores.resolve(), None)
    if not paths:
        raise DatascapeError(f"{arguments.scores} holds the scores; name the files of the data sets too")
    files = tqdm(dataset_names(list(paths.values())).items(), unit="file", leave=False, disable=None)
    datasets = (replace(read_with_options(path, arguments), name=name) for path, name in files)
    settings = options(arguments, "resamples", "random_state", "run", "fill_from")
    result = audit(datasets, comparison, **settings)
    show(result, arguments, **({"count": arguments.count} if arguments.count else {}))
    if arguments.output:
        index = result.export(arguments.output, arguments.count, arguments.overwrite)
        report("wrote", f"{arguments.output}: index.csv and {len(index)} set(s)")
