"""`datascape export`: one generated set of a run as a file, or the files of its contest."""

import argparse
import re
from pathlib import Path

from datascape._utils.errors import DatascapeError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run_dir", metavar="RUN_DIR", type=Path, help="a run's folder, such as results/quick")
    add(
        "id",
        metavar="ID",
        help="an id from its collections.csv or landscape; `contest`; or some of S1,S2,S3,S4",
    )
    outputs = "a set's .csv, .arff or .parquet, or the folder for the contest's public/ and answers/"
    add("-o", "--output", metavar="OUT", type=Path, required=True, help=outputs)
    add("--overwrite", action="store_true", help="replace files that are already there")


def _export_contest(arguments: argparse.Namespace) -> None:
    from datascape.io.source import SUFFIXES
    from datascape.thesis.contest.problems import COLLECTIONS, open_contest, parse_collections
    from datascape.thesis.contest.publishing import publish

    chosen = parse_collections(None if arguments.id.lower() == "contest" else arguments.id, COLLECTIONS)
    folder = arguments.output
    if folder.is_file() or (folder.suffix.lower() in SUFFIXES and not folder.is_dir()):
        raise DatascapeError(f"{folder}: the contest has many files, so name a folder")
    contest = open_contest(arguments.run_dir)
    publish(contest, folder, chosen, arguments.overwrite)
    for name in chosen:
        print(f"{name}: {len(contest.ids(name))} problems")
    print(f"Give entrants {folder / 'public'}, and keep {folder / 'answers'} from them.")


def run(arguments: argparse.Namespace) -> None:
    if re.fullmatch(r"(?i)contest|S\d([, ]+S\d)*", arguments.id):
        _export_contest(arguments)
        return

    from datascape.io.writing import write
    from datascape.run.folder import Run

    output = arguments.output
    if output.exists() and not arguments.overwrite:
        raise DatascapeError(f"{output} exists; choose another name, or pass --overwrite")
    dataset = Run(arguments.run_dir).dataset(arguments.id)
    if dataset.nominal.any() and not {".arff", ".parquet"} & set(map(str.lower, output.suffixes)):
        raise DatascapeError(
            f"{output}: this set has nominal attributes, which only .arff and .parquet can declare"
        )
    write(dataset, output)
