"""`datascape compare`: ranks and significance tests from a table of scores."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datascape._utils.errors import DatascapeError

if TYPE_CHECKING:
    import pandas as pd


def register(commands: Any) -> argparse.ArgumentParser:
    summary = "rank learners over data sets and test their differences"
    parser: argparse.ArgumentParser = commands.add_parser("compare", help=summary, description=summary)
    add = parser.add_argument
    add(
        "scores",
        metavar="SCORES",
        type=Path,
        help="CSV or Parquet, with a row per data set and a column per learner, "
        "or with the columns dataset, learner and a metric",
    )
    add("--alpha", metavar="A", type=float, default=0.05, help="the significance level (default: 0.05)")
    direction = parser.add_mutually_exclusive_group().add_argument
    direction(
        "--lower-is-better",
        action="store_const",
        const=True,
        help="for errors, losses and times (the default for log_loss and brier)",
    )
    direction(
        "--higher-is-better",
        action="store_const",
        const=False,
        dest="lower_is_better",
        help="the default otherwise",
    )
    add("--metric", metavar="NAME", help="which of several metrics to compare (default: accuracy)")
    add("--protocol", metavar="NAME", help="which of a run's protocols to compare, such as kfold or reserved")
    add("--learners", metavar="A,B,...", help="compare only these")
    add("--control", metavar="LEARNER", help="set this one against the rest (default: the best ranked)")
    add("--dataset-column", metavar="COL", help="the column that names the data sets, if it is not found")
    add("--learner-column", metavar="COL", help="the column that names the learners, if it is not found")
    add(
        "--decimal",
        choices=[".", ","],
        metavar="MARK",
        help="the decimal mark, . or , if the file leaves it open",
    )
    add("--format", choices=["text", "json", "latex"], default="text", help="(default: text)")
    add(
        "--plot",
        metavar="OUT",
        type=Path,
        help="draw the critical-difference diagram to a .png, .pdf or .svg",
    )
    add(
        "--diagram",
        choices=["nemenyi", "bonferroni-dunn"],
        default="nemenyi",
        help="the test that --plot shows: all pairs, or against the control (default: nemenyi)",
    )
    return parser


def read_score_file(path: Path, decimal: str | None) -> "pd.DataFrame":
    import pandas as pd

    from datascape.io.reading import read_table

    if path.is_dir() and (path / "scores.parquet").is_file():
        path = path / "scores.parquet"
    if path.suffix.lower() not in (".parquet", ".pq"):
        return read_table(path, decimal=decimal)
    try:
        return pd.read_parquet(path)
    except FileNotFoundError:
        raise DatascapeError(f"{path}: no such file") from None
    except (OSError, ValueError, NotImplementedError) as error:
        raise DatascapeError(
            f"{path}: cannot be read as Parquet: {' '.join(str(error).split())[:120]}"
        ) from None


def run(arguments: argparse.Namespace) -> int:
    from datascape.stats.comparison import check_alpha, compare

    check_alpha(arguments.alpha)
    if arguments.plot:
        from datascape.plots.critical_difference import critical_difference
        from datascape.plots.style import figure_format, save

        figure_format(arguments.plot)
    scores = read_score_file(arguments.scores, arguments.decimal)
    try:
        comparison = compare(
            scores,
            arguments.alpha,
            arguments.lower_is_better,
            metric=arguments.metric,
            protocol=arguments.protocol,
            learners=arguments.learners,
            control=arguments.control,
            dataset_column=arguments.dataset_column,
            learner_column=arguments.learner_column,
        )
    except DatascapeError as error:
        raise DatascapeError(f"{arguments.scores}: {error}") from None
    if arguments.plot:
        save(critical_difference(comparison.diagram(control=arguments.diagram != "nemenyi")), arguments.plot)
    if arguments.format == "json":
        print(json.dumps(comparison.to_dict(), indent=2, allow_nan=False))
    elif arguments.format == "latex":
        sys.stdout.write(comparison.to_latex())
    else:
        print(comparison)
    return 0
