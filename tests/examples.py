"""Small made-up inputs that several test files share."""

import numpy as np
import pandas as pd

from datascape import Dataset
from datascape.measures.registry import THESIS_MEASURES


def mixed_problem(rows=160, classes=2):
    """Numeric and nominal attributes with gaps, the categories declared out of sorted order."""
    rng = np.random.default_rng(5)
    codes = rng.integers(classes, size=rows)
    colour = np.where(rng.random(rows) < 0.1, -1, (codes + rng.integers(2, size=rows)) % 3)
    X = pd.DataFrame(
        {
            "size": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(codes, 1.0)),
            "age": rng.integers(20, 30, rows).astype(float),
            "colour": pd.Categorical.from_codes(colour, ["red", "blue", "green"]),
        }
    )
    y = pd.Series(pd.Categorical.from_codes(codes, ["yes", "no", "maybe"][:classes]), name="class")
    return Dataset(X, y, "mixed")


def random_sets(count, seed=0):
    """A table like the landscape's, with random measures."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.random((count, len(THESIS_MEASURES))), columns=list(THESIS_MEASURES))
    table["T2"] *= 500
    return table.assign(
        id=[f"set-{number:04}" for number in range(count)],
        seed="wave",
        objectives="N1-N2",
        directions=rng.choice(["00", "01", "10", "11"], count),
    )
