"""The PSP family's figures and tables."""

from collections.abc import Callable

import pandas as pd
from matplotlib.figure import Figure

from datascape.plots.distributions import collection_boxes
from datascape.plots.windows import measures_by_window
from datascape.reports.latex import latex_text
from datascape.thesis.typesetting import GAP, floats, header_line, measure_rows

_INPUTS = {
    "AA": "AA is a nominal attribute for each residue",
    "BLOSUM": "BLOSUM is its 20 scores in BLOSUM62",
    "PSSM": "PSSM is its 20 scores in a PSI-BLAST profile",
}
_BINS = "UF and UL are classes of uniform frequency and of uniform length."
_FOLDS = {
    "chains": "folds that keep each chain together",
    "published": "the published folds",
    "blocks": "folds of consecutive rows",
}


def _key(representations: pd.Series) -> str:
    return "; ".join(_INPUTS[name] for name in representations.unique()) + "."


def _span(least: int, most: int) -> str:
    return str(least) if least == most else f"{least}--{most}"


def _bins(discretisation: object) -> str:
    return GAP if pd.isna(discretisation) else str(discretisation)


def _description(table: pd.DataFrame) -> str:
    header = [r"Input & Classes & Bins & Sets & Windows & Attributes & Instances & \%Maj & \%Min \\"]
    rows = [
        [
            row.representation,
            str(row.classes),
            _bins(row.discretisation),
            str(row.sets),
            _span(row.least_window, row.most_window),
            _span(row.least_attributes, row.most_attributes),
            f"{row.rows:,}",
            f"{100 * row.majority:.1f}",
            f"{100 * row.minority:.1f}",
        ]
        for row in table.itertuples()
    ]
    caption = (
        "External characteristics of the PSP family. A window counts the residues on each side. "
        rf"{_key(table['representation'])} {_BINS} \%Maj and \%Min are the shares of the largest and "
        "the smallest class."
    )
    return floats("table-5-1", caption, "lrlrrrrrr", header, rows, 8)


def _costs(table: pd.DataFrame) -> str:
    header = [
        r"& & & & & \multicolumn{2}{c}{CPU time (s)} & \\",
        r"\cmidrule{6-7}",
        r"Input & Window & Attributes & Instances & Sets & Mean & Longest & Memory (MB) \\",
    ]
    rows = [
        [
            row.representation,
            *(f"{count:,}" for count in (row.window, row.attributes, row.rows, row.sets)),
            f"{row.mean_seconds:.2f}",
            f"{row.most_seconds:.2f}",
            f"{row.peak_mb:,.1f}",
        ]
        for row in table.itertuples()
    ]
    caption = (
        "Time and memory that datascape took for the 14 measures of a PSP set, on one thread. Memory is the "
        "highest peak of allocations, with the set itself and without the interpreter and its libraries."
    )
    return floats("table-5-2", caption, "l" + "r" * 7, header, rows, 8)


def _baselines(table: pd.DataFrame) -> str:
    learners = table["learner"].unique()
    header = [header_line("Input", "Window", "Classes", "Bins", *map(latex_text, learners))]
    rows = []
    for _, own in table.groupby("dataset", sort=False):
        first = own.iloc[0]
        cells = [
            GAP if pd.isna(mean) else f"{100 * mean:.1f}" + (rf" $\pm$ {100 * sd:.1f}" if sd >= 0 else "")
            for mean, sd in zip(own["accuracy"], own["std_dev"], strict=True)
        ]
        lead = [first.representation, str(first.window), str(first.classes), _bins(first.discretisation)]
        rows.append(lead + cells)
    folds = " or ".join(_FOLDS[protocol] for protocol in table["protocol"].unique())
    caption = (
        f"Percentage of residues classified correctly: mean and standard deviation over {folds}. "
        f"Majority always answers the set's largest class. {_key(table['representation'])} {_BINS}"
    )
    return floats("table-5-3", caption, "lrrl" + "r" * len(learners), header, rows, 8)


def _measures(table: pd.DataFrame) -> str:
    caption = (
        "Complexity measures of the PSP family. A name gives the input, the window and the classes. "
        "A dash marks an undefined value."
    )
    return floats("table-a-3", caption, *measure_rows(table), 6)


TABLES: dict[str, Callable[[pd.DataFrame], str]] = {
    "table-5-1": _description,
    "table-5-2": _costs,
    "table-5-3": _baselines,
    "table-a-3": _measures,
}

PLOTS: dict[str, Callable[[pd.DataFrame], Figure]] = {
    "fig-5-6": collection_boxes,
    "fig-5-7": measures_by_window,
}
