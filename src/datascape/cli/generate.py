"""`datascape generate`: evolve data sets of a chosen complexity."""

import argparse
import inspect
from dataclasses import replace
from pathlib import Path
from typing import Any

from datascape._utils.errors import DatascapeError
from datascape.cli._inputs import add_reading_options, read_with_options
from datascape.measures.registry import MISSING_TREATMENTS, NOMINAL_METRICS, PRESETS, SCALINGS, parse_names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("seed", metavar="SEED", help="a file, or checkerboard, spiral, wave, yinyang, clusters, pima")
    add("-o", "--output", metavar="DIR", type=Path, required=True, help="gets the sets and index.csv")
    add("--overwrite", action="store_true", help="replace earlier sets in DIR")
    add("--count", metavar="N", type=int, help="how many sets to write, best first (10)")

    add = parser.add_argument_group("aims (at least one; the first three may be repeated)").add_argument
    add("--min", dest="minimise", metavar="MEASURE", action="append", help="make it small")
    add("--max", dest="maximise", metavar="MEASURE", action="append", help="make it large")
    add("--want", metavar="MEASURE=VALUE", action="append", help="hit this value, such as N1=0.4")
    add("--like", metavar="FILE", help="match the measures of this data set")
    add("--like-label", metavar="COL", help="the class of that data set (the last column)")
    add("--tolerance", metavar="DISTANCE", type=float, help="how near counts as hit (0.01)")

    add = parser.add_argument_group("limits (the defaults ease for a small or uneven seed)").add_argument
    add("--min-rows", metavar="N", type=int, help="the fewest rows of a set (150)")
    add("--min-minority", metavar="SHARE", type=float, help="the smallest class's least share (0.2)")

    add = parser.add_argument_group("search").add_argument
    add("--relabel", action="store_true", help="keep all rows and flip classes, instead of picking rows")
    add("--operators", choices=("guided", "textbook"), help="guided (default), or plain bit flips")
    add("--population", metavar="N", type=int, help="sets in a generation (134)")
    add("--generations", metavar="N", type=int, help="more reach further (50)")
    add("--random-state", metavar="N", type=int, help="another number gives other sets (0)")

    add = parser.add_argument_group("measuring, as in `datascape measure`").add_argument
    add("--preset", choices=PRESETS)
    add("--scaling", choices=SCALINGS)
    add("--nominal", choices=NOMINAL_METRICS)
    add("--missing", choices=MISSING_TREATMENTS)
    add("--C", type=float)
    add_reading_options(parser)


def parse_wanted(words: list[str]) -> dict[str, Any]:
    wanted: dict[str, str] = {}
    for word in words:
        names, sign, value = word.partition("=")
        if not sign:
            raise DatascapeError(f"--want takes MEASURE=VALUE, such as N1=0.4, not {word!r}")
        for name in parse_names(names):
            if wanted.setdefault(name, value) != value:
                raise DatascapeError(f"--want gives {name} two values: {wanted[name]} and {value}")
    return wanted


def run(arguments: argparse.Namespace) -> None:
    from datascape.generation.folder import check_folder
    from datascape.io.reading import read
    from datascape.toolkit.generating import generate

    check_folder(arguments.output, arguments.overwrite)
    # Options left out fall back on the function's own defaults.
    known = inspect.signature(generate).parameters
    options = {name: value for name, value in vars(arguments).items() if name in known and value is not None}
    options["want"] = parse_wanted(arguments.want or [])
    if Path(arguments.seed).exists() and not Path(arguments.seed).is_dir():
        options["seed"] = read_with_options(Path(arguments.seed), arguments)
    if arguments.like and arguments.like_label:
        options["like"] = read(arguments.like, arguments.like_label)
    result = generate(**options)
    print(replace(result, index=result.save(arguments.output, arguments.overwrite)))
