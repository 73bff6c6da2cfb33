"""`datascape measure`: the complexity measures of data files."""

import argparse
import sys
import warnings

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape._utils.garbage import lasting_objects
from datascape._utils.messages import listed, warn
from datascape.cli import BAD_INPUT, report
from datascape.cli._inputs import add_reading_options, reading_options
from datascape.cli._results import add_shared
from datascape.io.folders import data_files, dataset_names
from datascape.measures.registry import (
    FAMILIES,
    MISSING_TREATMENTS,
    NOMINAL_METRICS,
    PRESETS,
    SCALINGS,
    parse_names,
)

_FORMATS = ("table", "csv", "json", "latex")
_LEAK = "if it is not known before the class is, leave it out with --ignore"
_SETTINGS = ("family", "scaling", "nominal", "missing", "C", "random_state")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "A file that cannot be measured is reported, the others go on, and the exit status is 2."
    parser.add_argument("files", nargs="+", metavar="FILE", help="a table of any format, or a folder of them")
    parser.add_argument("--format", choices=_FORMATS, default="table", help="(default: table)")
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
    group.add_argument(
        "--preset", choices=PRESETS, help="the thesis's settings: --missing class, --C 0.05, no pooled values"
    )
    for option, choices, purpose in (
        ("--scaling", SCALINGS, "how numeric attributes are scaled in distances"),
        ("--nominal", NOMINAL_METRICS, "the distance between nominal values"),
        ("--missing", MISSING_TREATMENTS[::-1], "whose mean or mode fills a missing value"),
    ):
        group.add_argument(option, choices=choices, help=f"{purpose} (default: {choices[0]})")
    group.add_argument("--C", type=float, help="the SVM's cost in L1, L2 and L3 (default: 1000)")
    add_shared(group, "exact", "random-state", "threads")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    measures = parse_names(arguments.measures, arguments.family)
    options = {name: value for name in _SETTINGS if (value := getattr(arguments, name)) is not None}

    with lasting_objects():
        import pandas as pd
        from tqdm import tqdm

        from datascape.datasets.predictors import strong_predictors
        from datascape.io.reading import read
        from datascape.measures.inputs import check_settings
        from datascape.toolkit.measurements import Measurements, real_problems, summary
        from datascape.toolkit.measuring import intervals, measure, without_units

        measure([0.5, 0.1], [0, 1], "T2", preset="thesis")  # numba loads most of itself on the first call

    settings = check_settings(**options, preset=arguments.preset)
    options |= {
        "measures": measures,
        "preset": arguments.preset,
        "per_class": arguments.per_class,
        "threads": arguments.threads,
        "exact": arguments.exact,
    }
    status, paths, results, summaries, errors = 0, [], {}, {}, list[dict[str, float]]()
    for argument in arguments.files:
        try:
            paths += data_files(argument)
        except DatascapeError as error:
            report("error", error)
            status = BAD_INPUT
    names = dataset_names(paths)
    for path in tqdm(names, unit="file", leave=False, disable=None if len(names) > 1 else True):
        problem = None
        with warnings.catch_warnings(record=True, action="always", category=DatascapeWarning) as caught:
            try:
                dataset = read(path, **reading_options(arguments), screen=not arguments.preset)
                dataset = dataset if arguments.preset else without_units(dataset)
                values = (intervals if arguments.intervals else measure)(dataset, **options)
                if strong := strong_predictors(dataset):
                    warn(f"the class is nearly given away by {listed(strong, 3)}: {_LEAK}")
                summaries[names[path]] = summary(dataset, values.attrs.pop("notes"))
                if not arguments.intervals:
                    own = values.attrs.pop("standard_errors")
                    errors += own.values() if arguments.per_class else [own]
                values.attrs.clear()
                results[names[path]] = (
                    values.rename(index=str).reset_index() if values.ndim == 2 else values.to_frame().T
                )
            except (DatascapeError, MemoryError) as failure:
                problem = "there is not enough memory" if isinstance(failure, MemoryError) else str(failure)
                status = BAD_INPUT
        for kind, message in [("warning", each.message) for each in caught] + [("error", problem)] * bool(
            problem
        ):
            with tqdm.external_write_mode(file=sys.stderr):
                report(kind, f"{path}: {str(message).removeprefix(f'{path}: ')}")
    if not results:
        return status

    table = pd.concat(results, names=["dataset"]).reset_index("dataset").reset_index(drop=True)
    real = real_problems(settings) if arguments.family == "thesis" else pd.DataFrame()
    found = Measurements(table, summaries, arguments.family, real, pd.DataFrame(errors))
    print(f"{found}\n" if arguments.format == "table" else found.exported(arguments.format), end="")
    if arguments.plot:
        from datascape.plots.style import save

        save(found.figure(), arguments.plot)
    return status
