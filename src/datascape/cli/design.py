"""`datascape design`: evolve recipes for problems, from which any number of rows can be drawn."""

import argparse
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape.cli import report
from datascape.cli._inputs import add_reading_options, read_with_options, whole_number
from datascape.cli._learners import add_parameter_option
from datascape.cli._results import add_output_options, add_shared, options, show
from datascape.cli.generate import parse_wanted
from datascape.measures.registry import PRESETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="DIR", type=Path, required=True, help="gets the recipes and index.csv")
    add("--count", metavar="N", type=whole_number(1, 999), default=1, help="recipes, a search each (1)")
    add_output_options(parser, "the first recipe")

    add = parser.add_argument_group("objectives (at least one)").add_argument
    add("--want", metavar="MEASURE=VALUE", action="append", default=[], help="such as N1=0.3; repeatable")
    add("--like", metavar="FILE", help="take the shape and the measures of this data set")
    add("--favour", "--favor", metavar="LEARNER", help="should lead by 5 points: a name, or MODULE:NAME")
    add("--over", metavar="LEARNER", help="its rival")
    add("--metric", metavar="NAME", help="of the lead (default: accuracy; on skewed classes, balanced)")
    add("--class-shares", metavar="95,5", help="of each class, in any unit; or the smaller of two, as 0.05")
    add("--preset", choices=PRESETS, help="take the measures with the thesis's settings")
    add_parameter_option(parser, "the favoured learner")

    add = parser.add_argument_group("search").add_argument
    add("--rows", metavar="N", type=whole_number(1), help="the size at which the objectives should hold")
    add("--generations", metavar="N", type=whole_number(0), help="the most (50, or 16 with --favour)")
    add_shared(parser, "time-limit", "jobs", "random-state", "overwrite")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from datascape.generation.folder import RECIPE_FILE, check_folder
    from datascape.learners.registry import specify
    from datascape.toolkit.designing import design

    check_folder(arguments.output, arguments.overwrite, RECIPE_FILE)
    like, favour = arguments.like, arguments.favour
    if like and Path(like).exists():
        like = read_with_options(Path(like), arguments)
    if arguments.param:
        if not favour:
            raise DatascapeError("--param sets a parameter of the learner that --favour names")
        favour = specify(favour, params=dict(arguments.param))
    search = options(arguments, "over", "count", "rows", "generations", "time_limit", "jobs", "random_state")
    shares = arguments.class_shares and arguments.class_shares.replace(":", ",").split(",")
    aims = options(arguments, "metric", "preset") | {"class_shares": shares}
    result = design(parse_wanted(arguments.want), like, favour, **aims, **search)
    result.save(arguments.output, arguments.overwrite)
    show(result, arguments)
    report("wrote", f"{arguments.output}: index.csv and {len(result)} recipe(s), each with a picture")
