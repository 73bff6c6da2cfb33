"""`datascape measure`: the complexity measures of data files."""

import argparse
import math
import sys
import warnings
from typing import TYPE_CHECKING

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.garbage import lasting_objects
from datascape.cli import BAD_INPUT, report
from datascape.cli._inputs import add_reading_options, read_with_options, whole_number
from datascape.io.folders import data_files, dataset_names
from datascape.measures.registry import FAMILIES, MISSING_TREATMENTS, NOMINAL_METRICS, SCALINGS, parse_names

if TYPE_CHECKING:
    import pandas as pd

    from datascape.io.dataset import Dataset


def _cost(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"must be a positive number, not {text!r}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "A file that cannot be measured is reported, the others go on, and the exit status is 2."
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="ARFF, KEEL, CSV, TSV, Orange, Parquet or a workbook; or a folder",
    )
    parser.add_argument(
        "--format",
        choices=("table", "csv", "json", "latex"),
        default="table",
        help="of the output (default: table)",
    )
    parser.add_argument("--plot", metavar="OUT", help="also draw the profile, as .png, .pdf, .svg or .eps")
    group = parser.add_argument_group("measuring")
    group.add_argument(
        "--family",
        choices=FAMILIES,
        default="thesis",
        help="the thesis's 14 measures (default), or the 22 of Lorena et al.",
    )
    group.add_argument(
        "--measures", metavar="F1,N1", action="append", help="compute only these (default: all)"
    )
    group.add_argument(
        "--intervals", action="store_true", help="add 95%% intervals, by measuring 50 halves of the rows"
    )
    group.add_argument("--per-class", action="store_true", help="measure each class against the rest")
    for option, choices, purpose in (
        ("--scaling", SCALINGS, "how numeric attributes are scaled in distances"),
        ("--nominal", NOMINAL_METRICS, "the distance between nominal values"),
        ("--missing", MISSING_TREATMENTS, "whose mean or mode fills a gap"),
    ):
        group.add_argument(
            option, choices=choices, default=choices[0], help=f"{purpose} (default: %(default)s)"
        )
    group.add_argument(
        "--C", type=_cost, default=0.05, help="the SVM's cost in L1, L2 and L3 (default: %(default)s)"
    )
    group.add_argument(
        "--random-state",
        metavar="N",
        type=whole_number(0),
        default=0,
        help="seeds L3, N4 and the halves (default: 0)",
    )
    group.add_argument("--threads", metavar="N", type=whole_number(1, 1024), help="(default: every core)")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    family = arguments.family
    measures = parse_names(arguments.measures, family)

    with lasting_objects():
        import pandas as pd
        from tqdm import tqdm

        import datascape.measures._api  # noqa: F401
        from datascape.reports.measures import render, summary

    status, paths, results, summaries = 0, [], [], {}
    for argument in arguments.files:
        try:
            paths += data_files(argument)
        except DatascapeError as error:
            report("error", error)
            status = BAD_INPUT
    names = dataset_names(paths)
    for path in tqdm(names, unit="file", leave=False, disable=None if len(names) > 1 else True):
        messages = []
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", DatascapeWarning)
            try:
                dataset = read_with_options(path, arguments)
                result, notes = _measured(dataset, names[path], measures, family, arguments)
                results.append(result)
                summaries[names[path]] = summary(dataset, notes)
            except (DatascapeError, MemoryError) as error:
                messages = [
                    ("error", "there is not enough memory" if isinstance(error, MemoryError) else error)
                ]
                status = BAD_INPUT
        for kind, message in [*(("warning", warning.message) for warning in caught), *messages]:
            with tqdm.external_write_mode(file=sys.stderr):
                report(kind, f"{path}: {str(message).removeprefix(f'{path}: ')}")
    if not results:
        return status

    table = pd.concat(results, ignore_index=True)
    if arguments.intervals:
        _show_intervals(table, summaries, arguments)
        return status
    # The real problems were measured with the defaults.
    settings = (family, arguments.scaling, arguments.nominal, arguments.missing, arguments.C)
    ranked = settings == ("thesis", "range", "overlap", "class", 0.05)
    print(render(table, arguments.format, summaries, family, ranked), end="")
    if arguments.plot:
        from datascape.plots.profile import profile
        from datascape.plots.style import save

        save(profile(table, family), arguments.plot)
    return status


def _show_intervals(
    table: "pd.DataFrame", summaries: dict[str, list[str]], arguments: argparse.Namespace
) -> None:
    from datascape.reports.intervals import render

    print(render(table, arguments.format, summaries, arguments.family), end="")
    if arguments.plot:
        from datascape.plots.intervals import error_bars
        from datascape.plots.style import save

        save(error_bars(table, arguments.family), arguments.plot)


def _measured(
    dataset: "Dataset", name: str, measures: tuple[str, ...], family: str, arguments: argparse.Namespace
) -> tuple["pd.DataFrame", list[str]]:
    import datascape
    from datascape._utils.messages import shown
    from datascape.measures.leaks import warn_of_leaks

    if dataset.y.nunique() == 1:
        raise DatascapeError(
            f"every row has the class {shown(dataset.y[0])} in column {shown(dataset.y.name)}, "
            "but two classes are needed; choose another column with --label"
        )

    options = ("scaling", "nominal", "missing", "C", "random_state", "per_class", "threads")
    chosen = {option: getattr(arguments, option) for option in options}
    function = datascape.intervals if arguments.intervals else datascape.measure
    values = function(dataset, measures=measures, family=family, **chosen)
    warn_of_leaks(dataset)
    notes, values.attrs = values.attrs["notes"], {}
    table = values.rename(index=str).reset_index() if values.ndim == 2 else values.to_frame().T
    table.insert(0, "dataset", name)
    return table.rename_axis(columns=None), notes
