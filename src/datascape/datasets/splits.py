"""Stratified folds, and one class against the rest."""

from dataclasses import replace

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.streams import shuffled_by_class
from datascape.io.dataset import Dataset


def stratified_folds(y: pd.Series, folds: int, random_state: int = 0) -> np.ndarray:
    """Each row's fold, from 0. Folds differ by at most one row, in all and in each class."""
    if not 2 <= folds <= len(y):
        raise DatascapeError(
            f"{folds} folds cannot be cut from {len(y):,} rows; choose from 2 to that number"
        )
    by_class = shuffled_by_class(pd.factorize(y)[0], np.random.default_rng(random_state))
    return np.argsort(by_class) % folds


def against_the_rest(dataset: Dataset, positive: object) -> Dataset:
    """The same rows, with every class but `positive` merged into one called "rest"."""
    names = [str(positive), "others" if str(positive).casefold() == "rest" else "rest"]
    labels = pd.Categorical.from_codes((dataset.y != positive).to_numpy(np.int8), names)
    return replace(dataset, y=pd.Series(labels, name=dataset.y.name))
