"""One class against the rest."""

from dataclasses import replace

import numpy as np
import pandas as pd

from datascape.io.dataset import Dataset


def against_the_rest(dataset: Dataset, positive: object) -> Dataset:
    """The same rows, with every class but `positive` merged into one called "rest"."""
    names = [str(positive), "others" if str(positive).casefold() == "rest" else "rest"]
    labels = pd.Categorical.from_codes((dataset.y != positive).to_numpy(np.int8), names)
    return replace(dataset, y=pd.Series(labels, name=dataset.y.name))
