"""Figures 5.3, 6.1 and 6.3, Tables 6.2 and A.1: the real problems by size, beside their complexity."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from datascape.io.dataset import Dataset
from datascape.sampling.projection import Projection
from datascape.stats.folds import mean_scores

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


def mean_accuracies(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each data set and learner. Its accuracy is NaN if a fit failed."""
    if scores["accuracy"].isna().all():
        return scores[["dataset", "learner", "accuracy"]].drop_duplicates()
    return mean_scores(scores, "accuracy")[["dataset", "learner", "accuracy"]]


def customary_table(counted: pd.DataFrame) -> pd.DataFrame:
    rows = [(title, papers, name) for title, (papers, names) in CUSTOMARY.items() for name in names]
    customary = pd.DataFrame(rows, columns=["problem", "papers", "dataset"])
    return customary.merge(counted[["dataset", "attributes", "rows"]], on="dataset")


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


def extrinsic_tables(counted: pd.DataFrame, scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`counted` is as `characteristics` gives it. `scores` may hold other data sets too."""
    accuracies = mean_accuracies(scores[scores["dataset"].isin(counted["dataset"])]).dropna()
    shown = counted[["dataset", "rows", "attributes"]].assign(
        integer_percent=100 * counted["integer"] / counted["attributes"],
        nominal_percent=100 * counted["nominal"] / counted["attributes"],
    )
    return {
        "fig-5-3": shown.join(counted[["missing_rows_percent", "minority_percent"]]).round(4),
        "fig-6-3": counted[["dataset", "attributes", "rows"]].merge(accuracies).round(6),
        "table-6-2": customary_table(counted),
        "table-a-1": counted,
    }
