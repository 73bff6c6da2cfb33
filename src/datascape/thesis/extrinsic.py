"""The real problems by what can be counted in them, and their measures beside others'."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape.evaluation.scores import Scores
from datascape.generation.sampling.projection import Projection
from datascape.io.dataset import Dataset
from datascape.io.stored import load_dataset
from datascape.measures.registry import THESIS_MEASURES
from datascape.reports.latex import latex_text
from datascape.thesis.typesetting import ROWS_PER_PAGE, Float, cells, five_wide, header_line, nothing

# Those of the thirty most used data sets in Figure 2.1 of Macià (2011) that either collection holds:
# the number of papers that use each, and its names in the catalogue.
CUSTOMARY = {
    "Iris": (40, ["iris", "irs.2c0"]),
    "Wine": (39, ["wine", "wne.2c0"]),
    "Ionosphere": (39, ["ionosphere", "ion"]),
    "Glass": (31, ["glass", "gls.2c0"]),
    "Breast cancer (Wisconsin)": (31, ["breast-wisconsin", "wbcd"]),
    "Vehicle": (24, ["vehicle", "veh.2c0"]),
    "Heart": (22, ["cleveland", "h-s"]),
    "Voting": (18, ["vot"]),
    "Balance scale": (18, ["balance", "bal.2c0"]),
    "Pima Indians diabetes": (17, ["pima", "pim"]),
    "Liver disorders": (17, ["bupa", "bpa"]),
    "Waveform-5000": (14, ["wav40.2c0"]),
    "Segment": (13, ["seg.2c0"]),
    "Pen digits": (13, ["pen.2c0"]),
    "German credit": (13, ["german-credit"]),
    "Ecoli": (13, ["ecoli"]),
    "Yeast": (10, ["yeast", "yea.2c0"]),
    "Hepatitis": (10, ["hepatitis", "hep"]),
    "Car": (10, ["car-evaluation", "car.2c0"]),
}
MOST_GENERATED_DOTS = 2000
# For the comparison with the measures that the DCoL manual gives.
PUBLISHED_C = 0.05
_ABSOLUTE, _RELATIVE = 0.0015, 0.002
_RANDOM = ("L3", "N4")


def _characteristics(dataset: Dataset) -> dict[str, object]:
    gaps, numeric = dataset.X.isna().to_numpy(), dataset.X.iloc[:, ~dataset.nominal]
    whole = int((np.nan_to_num(numeric.to_numpy(float)) % 1 == 0).all(axis=0).sum())
    shares = dataset.y.cat.remove_unused_categories().value_counts(normalize=True)
    return {
        "dataset": dataset.name,
        "classes": len(shares),
        "rows": len(dataset),
        "attributes": dataset.X.shape[1],
        "real": numeric.shape[1] - whole,
        "integer": whole,
        "nominal": int(dataset.nominal.sum()),
        "missing_rows_percent": 100 * gaps.any(axis=1).mean(),
        "missing_attributes_percent": 100 * gaps.any(axis=0).mean(),
        "missing_values_percent": 100 * gaps.mean(),
        "majority_percent": 100 * shares.max(),
        "minority_percent": 100 * shares.min(),
    }


def characteristics(datasets: Iterable[Dataset]) -> pd.DataFrame:
    """What can be counted in each data set. An attribute is an integer one if its known values are whole."""
    table = pd.DataFrame(map(_characteristics, datasets)).round(4)
    return table.sort_values("dataset", key=lambda names: names.str.lower(), ignore_index=True)


def counted(uci_files: Sequence[str]) -> pd.DataFrame:
    return characteristics(map(load_dataset, uci_files))


def counted_latex(table: pd.DataFrame) -> Float:
    rows = cells(table, latex_text, *[","] * 6, ".2f")
    counts = (rf"\#{name}" for name in ("Cl", "Inst", "Att", "Real", "Int", "Nom"))
    header = [
        header_line(*[""] * 7, r"\multicolumn{3}{c}{Missing (\%)}", "", ""),
        r"\cmidrule{8-10}",
        header_line("Data set", *counts, "Inst", "Att", "Val", r"\%Maj", r"\%Min"),
    ]
    caption = (
        r"Extrinsic characteristics of the UCI collection: classes (\#Cl), instances (\#Inst) and attributes "
        r"(\#Att), which are real, integer or nominal; the shares of instances and of attributes with a "
        r"missing value, and of values that are missing; and the shares of the larger (\%Maj) and the "
        r"smaller class (\%Min). An attribute counts as integer if all its known values are whole."
    )
    return Float(caption, "l" + "r" * 11, header, rows)


def shares(counted: pd.DataFrame) -> pd.DataFrame:
    shown = counted[["dataset", "rows", "attributes"]].assign(
        integer_percent=100 * counted["integer"] / counted["attributes"],
        nominal_percent=100 * counted["nominal"] / counted["attributes"],
    )
    return shown.join(counted[["missing_rows_percent", "minority_percent"]]).round(4)


def mean_accuracies(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each data set and learner. Its accuracy is NaN if a fit failed."""
    return Scores(scores).averaged("accuracy")[["dataset", "learner", "accuracy"]]


def accuracy_by_size(counted: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    accuracies = mean_accuracies(scores[scores["dataset"].isin(counted["dataset"])]).dropna()
    return counted[["dataset", "attributes", "rows"]].merge(accuracies).round(6)


def customary_table(counted: pd.DataFrame) -> pd.DataFrame:
    rows = [(title, papers, name) for title, (papers, names) in CUSTOMARY.items() for name in names]
    customary = pd.DataFrame(rows, columns=["problem", "papers", "dataset"])
    return customary.merge(counted[["dataset", "attributes", "rows"]], on="dataset")


def customary_latex(table: pd.DataFrame) -> Float:
    rows = cells(table, "", "", latex_text, ",")
    caption = (
        "The classical experimental framework: those of the thirty most used problems that this run holds, "
        r"with the number of papers that use each in the survey of Maci\`a (2011, Figure 2.1), and the "
        r"attributes (\#Attr) and instances (\#Inst) of the run's file."
    )
    header = [header_line("Problem", "Papers", "Data set", r"\#Attr", r"\#Inst")]
    return Float(caption, "lrlrr", header, rows or nothing(5, "This run holds none of them."))


def real_and_artificial(uci: pd.DataFrame, boards: pd.DataFrame, landscape: pd.DataFrame) -> pd.DataFrame:
    """Problems on the landscape's standardised components. One with an undefined measure has no place."""
    projection = Projection.fit(landscape, "standardised")
    # An id ends in a hash, so its order is as good as a shuffle.
    sample = landscape.sort_values("id", key=lambda ids: ids.str[::-1]).head(MOST_GENERATED_DOTS)
    table = pd.concat(
        [
            projection.coordinates(sample).assign(collection="Landscape"),
            projection.coordinates(boards).assign(collection="Checkerboard", dataset=boards["dataset"]),
            projection.coordinates(uci).assign(collection="UCI").join(uci[["dataset", "N1", "N2"]]),
        ],
        ignore_index=True,
    )
    first, second = projection.components()["variance"][:2]
    real = table["collection"] == "UCI"
    table.loc[real, ["pc1_share", "pc2_share"]] = first, second
    return table.round(4)


def published(published_file: str | Path) -> pd.DataFrame:
    return pd.read_csv(published_file, comment="#")


def _allowance(pairs: pd.DataFrame) -> pd.Series:
    """Rounding; for an error rate on 2n random points, three standard errors of the difference."""
    rounding = np.maximum(_ABSOLUTE, _RELATIVE * pairs["published"])
    rate = ((pairs["ours"] + pairs["published"]) / 2).where(pairs["measure"].isin(_RANDOM), 0)
    return np.maximum(rounding, 3 * np.sqrt(rate * (1 - rate) / pairs["rows"]))


def published_table(
    uci: pd.DataFrame, counted: pd.DataFrame, published: pd.DataFrame, measuring: Mapping[str, Any]
) -> pd.DataFrame:
    """A row for each problem and measure that was published for the same data and the same settings."""
    settings = {key: measuring[key] for key in ("scaling", "nominal")}
    published = published[(published[list(settings)] == pd.Series(settings)).all(axis=1)]
    published = published.assign(published_as=published["dataset"])
    twins = published.dropna(subset="packaged")
    published = pd.concat([published, twins.assign(dataset=twins["packaged"])])
    if measuring["missing"] != "class":
        uci = uci[uci["dataset"].isin(counted.loc[counted["missing_values_percent"] == 0, "dataset"])]
    names = [name for name in THESIS_MEASURES if measuring["C"] == PUBLISHED_C or not name.startswith("L")]

    # The size is part of the key, since a user's catalogue may give a known name to another file.
    key = ["dataset", "rows", "attributes"]
    ours = uci.melt(key, names, "measure", "ours")
    theirs = published.melt([*key, "published_as"], names, "measure", "published")
    pairs = ours.merge(theirs, on=[*key, "measure"])
    pairs["agrees"] = (pairs["ours"] - pairs["published"]).abs() <= _allowance(pairs)
    pairs["ours"] = [float(f"{value:.6g}") for value in pairs["ours"]]
    pairs = pairs.sort_values("dataset", key=lambda names: names.str.lower(), kind="stable")
    return pairs[["dataset", "published_as", "measure", "ours", "published", "agrees"]].assign(**settings)


def published_latex(table: pd.DataFrame) -> Float:
    caption = "Our measures above those in the DCoL manual "
    caption += r"(Orriols-Puig, Maci\`a and Ho, 2010; in italics, under its name for the problem)"
    if table.empty:
        reason = "Nothing was published for this run's data under its settings."
        return Float(caption + ".", "l", [header_line("Data set")], nothing(1, reason))
    rows = []
    for dataset, own in table.groupby("dataset", sort=False):
        ours = zip(map(five_wide, own["ours"]), own["agrees"], strict=True)
        theirs = ("$-$1" if value == -1 else five_wide(value) for value in own["published"])
        rows += [
            [latex_text(dataset), *(text if agrees else rf"\underline{{{text}}}" for text, agrees in ours)],
            [rf"\textit{{{text}}}" for text in (rf"\ {latex_text(own['published_as'].iloc[0])}", *theirs)],
        ]
    agreeing = table.groupby("measure", sort=False)["agrees"]
    rows += [[r"\midrule Agreeing", *map(str, agreeing.sum())], ["Compared", *map(str, agreeing.size())]]
    # An even number of rows on each page keeps a problem's two together.
    rows += [[]] * (-len(rows) % (2 * ceil(len(rows) / ROWS_PER_PAGE)))
    caption += (
        f", both with scaling ``{table['scaling'].iloc[0]}'' and the nominal metric "
        f"``{table['nominal'].iloc[0]}''. Only problems with the same rows are compared, though their order "
        r"may differ and so break ties otherwise. Ours is underlined if it is off by more than both 0.0015 "
        r"and 0.2\%, and for the random L3 and N4 also by three standard errors. The manual's F1v is known "
        "to be wrong on scaled attributes."
    )
    header = [header_line("Data set", *agreeing.sum().index)]
    return Float(caption, "l" + "r" * agreeing.ngroups, header, rows, points=6)
