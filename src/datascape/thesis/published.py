"""Table A.2's companion: the run's measures beside those that the DCoL manual gives."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape.measures.registry import THESIS_MEASURES

PUBLISHED_C = 0.05
_ABSOLUTE, _RELATIVE = 0.0015, 0.002
_RANDOM = ("L3", "N4")


def load_published(path: str | Path) -> pd.DataFrame:
    return pd.read_csv(path, comment="#")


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
