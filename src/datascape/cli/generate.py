"""`datascape generate`: evolve data sets of a chosen complexity."""

import argparse
import inspect
from pathlib import Path
from typing import Any

from datascape._utils.errors import DatascapeError
from datascape.cli._inputs import add_reading_options, read_with_options
from datascape.measures.registry import MISSING_TREATMENTS, NOMINAL_METRICS, SCALINGS, parse_names


def register(commands: Any) -> argparse.ArgumentParser:
    summary = "evolve data sets of a chosen complexity"
    parser: argparse.ArgumentParser = commands.add_parser("generate", help=summary, description=summary)
    parser.add_argument(
        "seed", metavar="SEED", help="a file, or checkerboard, spiral, wave, yinyang, clusters, pima"
    )
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="gets the sets and index.csv"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace earlier sets in DIR")
    parser.add_argument("--count", metavar="N", type=int, help="how many sets to write, best first (10)")

    aims = parser.add_argument_group("aims (at least one; the first three may be repeated)")
    aims.add_argument("--min", dest="minimise", metavar="MEASURE", action="append", help="make it small")
    aims.add_argument("--max", dest="maximise", metavar="MEASURE", action="append", help="make it large")
    aims.add_argument(
        "--want", metavar="MEASURE=VALUE", action="append", help="hit this value, such as N1=0.4"
    )
    aims.add_argument("--like", metavar="FILE", help="match the measures of this data set")
    aims.add_argument("--like-label", metavar="COL", help="the class of that data set (the last column)")
    aims.add_argument("--tolerance", metavar="GAP", type=float, help="how near counts as hit (0.01)")

    limits = parser.add_argument_group("limits (the defaults ease for a small or uneven seed)")
    limits.add_argument("--min-rows", metavar="N", type=int, help="the fewest rows of a set (150)")
    limits.add_argument(
        "--min-minority", metavar="SHARE", type=float, help="the smallest class's least share (0.2)"
    )

    search = parser.add_argument_group("search")
    search.add_argument(
        "--relabel", action="store_true", help="keep all rows and flip classes, instead of picking rows"
    )
    search.add_argument(
        "--operators", choices=("guided", "textbook"), help="guided (default), or plain bit flips"
    )
    search.add_argument("--population", metavar="N", type=int, help="sets in a generation (134)")
    search.add_argument("--generations", metavar="N", type=int, help="more reach further (50)")
    search.add_argument("--random-state", metavar="N", type=int, help="another number gives other sets (0)")

    measuring = parser.add_argument_group("measuring, as in `datascape measure`")
    measuring.add_argument("--scaling", choices=SCALINGS)
    measuring.add_argument("--nominal", choices=NOMINAL_METRICS)
    measuring.add_argument("--missing", choices=MISSING_TREATMENTS)
    measuring.add_argument("--C", type=float)
    add_reading_options(parser)
    return parser


def _wishes(words: list[str]) -> dict[str, str]:
    wishes: dict[str, str] = {}
    for word in words:
        names, sign, value = word.partition("=")
        if not sign:
            raise DatascapeError(f"--want takes MEASURE=VALUE, such as N1=0.4, not {word!r}")
        for name in parse_names(names):
            if wishes.setdefault(name, value) != value:
                raise DatascapeError(f"--want gives {name} two values: {wishes[name]} and {value}")
    return wishes


def run(arguments: argparse.Namespace) -> int:
    from datascape.generation.api import generate
    from datascape.generation.folder import check_folder
    from datascape.io.reading import read

    check_folder(arguments.output, arguments.overwrite)
    # Options left out fall back on the function's own defaults.
    known = inspect.signature(generate).parameters
    options = {name: value for name, value in vars(arguments).items() if name in known and value is not None}
    options["want"] = _wishes(arguments.want or [])
    if Path(arguments.seed).exists() and not Path(arguments.seed).is_dir():
        options["seed"] = read_with_options(Path(arguments.seed), arguments)
    if arguments.like and arguments.like_label:
        options["like"] = read(arguments.like, arguments.like_label)
    index = generate(**options).save(arguments.output, arguments.overwrite)
    print(index.drop(columns=["id", "pareto"]).to_string(index=False, float_format="{:.3f}".format))
    return 0
