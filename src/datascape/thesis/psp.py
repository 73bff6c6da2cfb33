"""Chapter 5 and the appendix: the PSP family."""

import pandas as pd

from datascape.measures.registry import THESIS_MEASURES
from datascape.reports.latex import latex_text
from datascape.thesis.landscape import boxes
from datascape.thesis.proteins.family import Variant
from datascape.thesis.typesetting import DASHES, Float, cells, cut, header_line, measure_table, percent

_DESCRIPTORS = list(Variant._fields)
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


def beside_uci(uci: pd.DataFrame, psp: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([boxes(uci, "UCI"), boxes(psp, "PSP")])


def by_window(psp: pd.DataFrame) -> pd.DataFrame:
    return psp[[*_DESCRIPTORS, "attributes", *THESIS_MEASURES]]


def _key(representations: pd.Series) -> str:
    return "; ".join(_INPUTS[name] for name in representations.unique()) + "."


def _spans(table: pd.DataFrame, of: str) -> list[str]:
    ends = table[[f"least_{of}", f"most_{of}"]].to_numpy()
    return [str(least) if least == most else f"{least}--{most}" for least, most in ends]


def description(psp: pd.DataFrame) -> pd.DataFrame:
    """The window changes only the number of attributes, so its sets share a row."""
    sets = psp.assign(discretisation=psp["discretisation"].astype(object).fillna(""))
    series = sets.groupby(["representation", "classes", "discretisation", "rows", "majority", "minority"])
    return series.agg(
        sets=("dataset", "size"),
        least_window=("window", "min"),
        most_window=("window", "max"),
        least_attributes=("attributes", "min"),
        most_attributes=("attributes", "max"),
    ).reset_index()


def description_latex(table: pd.DataFrame) -> Float:
    header = [r"Input & Classes & Bins & Sets & Windows & Attributes & Instances & \%Maj & \%Min \\"]
    table = table.assign(windows=_spans(table, "window"), attributes=_spans(table, "attributes"))
    columns = ["representation", "classes", "discretisation", "sets", "windows", "attributes", "rows"]
    rows = cells(table[[*columns, "majority", "minority"]], "", "", cut, "", "", "", ",", percent)
    caption = (
        "External characteristics of the PSP family. A window counts the residues on each side. "
        rf"{_key(table['representation'])} {_BINS} \%Maj and \%Min are the shares of the largest and "
        "the smallest class."
    )
    return Float(caption, "lrlrrrrrr", header, rows, 8)


def costs(psp: pd.DataFrame, psp_costs: pd.DataFrame) -> pd.DataFrame:
    sets = psp.merge(psp_costs, on="dataset")
    summary = sets.groupby(["representation", "window", "attributes"]).agg(
        rows=("rows", "max"),
        sets=("dataset", "size"),
        mean_seconds=("seconds", "mean"),
        most_seconds=("seconds", "max"),
        peak_mb=("peak_mb", "max"),
    )
    return summary.round(3).reset_index()


def costs_latex(table: pd.DataFrame) -> Float:
    header = [
        r"& & & & & \multicolumn{2}{c}{CPU time (s)} & \\",
        r"\cmidrule{6-7}",
        r"Input & Window & Attributes & Instances & Sets & Mean & Longest & Memory (MB) \\",
    ]
    rows = cells(table, "", ",", ",", ",", ",", ".2f", ".2f", ",.1f")
    caption = (
        "Time and memory that datascape took for the 14 measures of a PSP set, on one thread. Memory is the "
        "highest peak of allocations, with the set itself and without the interpreter and its libraries."
    )
    return Float(caption, "l" + "r" * 7, header, rows, 8)


def baselines(psp: pd.DataFrame, psp_scores: pd.DataFrame) -> pd.DataFrame:
    """A learner that failed on any fold has no mean."""
    folds = psp_scores.groupby(["dataset", "protocol", "learner"], sort=False)["accuracy"]
    summary = folds.agg(accuracy="mean", std_dev="std").where(folds.count() == folds.size(), axis=0)
    summary.insert(0, "folds", folds.size())
    return psp[["dataset", *_DESCRIPTORS]].merge(summary.round(6).reset_index(), on="dataset")


def baselines_latex(table: pd.DataFrame) -> Float:
    learners = table["learner"].unique()
    header = [header_line("Input", "Window", "Classes", "Bins", *map(latex_text, learners))]
    rows = []
    for _, own in table.groupby("dataset", sort=False):
        first = own.iloc[0]
        scores = [
            percent(mean) + (rf" $\pm$ {percent(sd)}" if sd >= 0 else "")
            for mean, sd in zip(own["accuracy"], own["std_dev"], strict=True)
        ]
        lead = [first.representation, str(first.window), str(first.classes), cut(first.discretisation)]
        rows.append(lead + scores)
    folds = " or ".join(_FOLDS[protocol] for protocol in table["protocol"].unique())
    caption = (
        f"Percentage of residues classified correctly: mean and standard deviation over {folds}. "
        f"Majority always answers the set's largest class. {_key(table['representation'])} {_BINS}"
    )
    return Float(caption, "lrrl" + "r" * len(learners), header, rows, 8)


def measures(psp: pd.DataFrame) -> pd.DataFrame:
    return psp[["dataset", *THESIS_MEASURES]]


def measures_latex(table: pd.DataFrame) -> Float:
    return measure_table(
        table, "PSP family", f"A name gives the input, the window and the classes. {DASHES}", 6
    )
