import numpy as np
import pandas as pd
import pytest

from datascape import Dataset


@pytest.fixture
def labelled():
    """Overlapping clouds of the given sizes, by label."""

    def make(name="clouds", **sizes):
        sizes = sizes or {"well": 40, "ill": 20}
        codes = np.repeat(range(len(sizes)), list(sizes.values()))
        X = np.random.default_rng(0).normal(size=(len(codes), 2)) + codes[:, None]
        y = pd.Series(pd.Categorical.from_codes(codes, list(sizes)))
        return Dataset(pd.DataFrame(X, columns=["a", "b"]), y, name)

    return make
