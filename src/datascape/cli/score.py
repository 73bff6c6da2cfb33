"""`datascape score`: check a submission to a run's contest, and score it."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from datascape.cli import BAD_INPUT, report

if TYPE_CHECKING:
    from datascape.thesis.contest.scoring import Scorecard


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run_dir", metavar="RUN_DIR", type=Path, help="a run's folder, such as results/reference")
    add("predictions", metavar="PREDICTIONS_DIR", type=Path, help="holds S2-001.csv, S2-002.csv, ...")
    add("--collections", metavar="S2,...", help="score only these (default: S2,S3,S4)")
    more = "json also has each problem's accuracy, and the faults (default: table)"
    add("--format", choices=("table", "csv", "json", "latex"), default="table", help=more)
    add("--plot", metavar="OUT", type=Path, help="map the accuracy: .png, .pdf, .svg or .eps")


def _text(card: "Scorecard", style: str) -> str:
    from datascape.io.spreadsheet import csv_table
    from datascape.reports.latex import latex_table

    if style == "json":
        return json.dumps(card.to_dict(), indent=2) + "\n"
    if style == "csv":
        return csv_table(card.summary)
    return latex_table(card.by_collection()) if style == "latex" else f"{card}\n"


def _plot(card: "Scorecard", run_dir: Path, path: Path) -> None:
    from datascape.plots.maps import submission_maps
    from datascape.plots.style import save
    from datascape.run.folder import Run
    from datascape.thesis.contest.tables import map_table

    names = ("landscape.parquet", "projection/grid.csv", "projection/components.csv")
    sets = card.sets.assign(panel=card.sets["collection"])
    save(submission_maps(map_table(sets, *(Run(run_dir).table(name) for name in names))), path)


def run(arguments: argparse.Namespace) -> int:
    from datascape.thesis.contest.scoring import score

    card = score(arguments.run_dir, arguments.predictions, arguments.collections)
    for fault in card.faults:
        report("error", fault)
    scored = card.sets["accuracy"].notna().groupby(card.sets["collection"])
    if scored.any().any() or arguments.format == "json":
        sys.stdout.write(_text(card, arguments.format))
    if arguments.plot and scored.any().any():
        _plot(card, arguments.run_dir, arguments.plot)
    if card.complete:
        return 0
    whole = ",".join(scored.all().loc[lambda done: done].index)
    advice = f"; --collections {whole} scores only what is whole" if whole else ""
    report(
        "error", f"the submission is incomplete: {scored.sum().sum()} of {len(card.sets)} problems{advice}"
    )
    return BAD_INPUT
