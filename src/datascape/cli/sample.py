"""`datascape sample`: draw rows from a recipe."""

import argparse
from pathlib import Path

from datascape.cli import report
from datascape.cli._inputs import whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", metavar="RECIPE", help="a file from `datascape design`, or a name such as designed-001")
    add("-o", "--output", metavar="FILE", type=Path, required=True, help="a .csv, .arff or .parquet")
    add("--rows", metavar="N", type=whole_number(1), help="(default: as many as it was designed at)")
    add("--random-state", metavar="N", type=whole_number(0), default=0, help="another gives other rows (0)")


def run(arguments: argparse.Namespace) -> None:
    from datascape.generation.recipes.designed import designed_recipes
    from datascape.generation.recipes.recipe import Recipe
    from datascape.io.writing import write

    packaged = None if Path(arguments.recipe).exists() else designed_recipes().get(arguments.recipe)
    dataset = (packaged or Recipe.load(arguments.recipe)).sample(arguments.rows, arguments.random_state)
    write(dataset, arguments.output)
    report("wrote", f"{arguments.output}: {len(dataset):,} rows")
