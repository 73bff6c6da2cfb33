"""Columns that alone predict the class very well, by their values or by where those are missing."""

import numpy as np
import pandas as pd

from datascape._utils.messages import shown
from datascape.datasets.closeness import MOST_COLUMNS, MOST_ROWS
from datascape.io.dataset import Dataset, Finding

# Of the way from chance to no error: a balanced accuracy of 0.925 for two classes, and 0.9 for three.
STRONG = 0.85
_FEWEST_ROWS, _FEWEST_OF_A_CLASS, _BINS_A_CLASS = 30, 5, 8
# A gap is telling if it marks half of a class, and is twenty times as common there as elsewhere.
_MARKED, _MARKED_BY_ZERO, _TIMES_AS_COMMON, _CHANCE = 0.5, 0.95, 20, 1e-4


def strong_predictors(dataset: Dataset) -> list[str]:
    """The attributes that alone predict held-out rows very well, as petal length does. The best is first."""
    return column_skills(dataset).loc[lambda skills: skills >= STRONG].index.tolist()


def column_skills(dataset: Dataset) -> pd.Series:
    """How well each attribute alone predicts held-out rows, from 0 for chance to 1. The best is first."""
    classes = pd.factorize(dataset.y.array.codes)[0]
    sizes = np.bincount(classes)
    order = np.random.default_rng(0).permutation(np.flatnonzero(sizes[classes] >= _FEWEST_OF_A_CLASS))
    count = np.count_nonzero(sizes >= _FEWEST_OF_A_CLASS)
    if count < 2 or len(order) < _FEWEST_ROWS:
        return pd.Series(dtype=float)
    rows = order[pd.Series(order).groupby(classes[order]).cumcount() < max(MOST_ROWS // count, 20)]
    X, classes = dataset.X.iloc[rows], pd.factorize(classes[rows])[0]
    if X.shape[1] > MOST_COLUMNS:
        numbers = X.loc[:, ~dataset.nominal]
        promise = (numbers.groupby(classes).mean().std() / numbers.std()).fillna(0)
        X = X.loc[:, dataset.nominal | X.columns.isin(promise.nlargest(MOST_COLUMNS).index)]
    skills = pd.Series([_skill(_bins(column, classes), classes) for _, column in X.items()], X.columns)
    return skills.sort_values(ascending=False, kind="stable")


def telling_gaps(dataset: Dataset) -> list[Finding]:
    """The attributes that are missing, filled in or 0 for much of one class and hardly anywhere else."""
    from scipy.special import bdtrc

    classes, labels = pd.factorize(dataset.y)
    sizes, width, found = np.bincount(classes), dataset.X.shape[1], []
    for name, column in dataset.X.items():
        states = {"missing": gaps, "filled in": ~gaps} if (gaps := column.isna().to_numpy()).any() else {}
        # A balance of 0 marks the loans that were repaid.
        if column.dtype != "category" and (zeros := column.to_numpy() == 0).any() and column.nunique() > 20:
            states["0"] = zeros
        for state, rows in states.items():
            counts = np.bincount(classes[rows], minlength=len(sizes))
            code = counts.argmax()
            within = counts[code] / sizes[code]
            outside = (counts.sum() - counts[code]) / max(len(classes) - sizes[code], 1)
            chance = bdtrc(counts[code] - 1, counts.sum(), sizes[code] / len(classes))
            least = _MARKED_BY_ZERO if state == "0" else _MARKED
            if within >= max(least, _TIMES_AS_COMMON * outside) and chance * width < _CHANCE:
                rates = f"{within:.0%} of the rows of {shown(labels[code])}, and {outside:.1%} of the others"
                message = f"column {shown(name)} is {state} in {rates}"
                found.append(Finding("leak", (name,), message, classes=(labels[code],)))
                break
    return found


def _bins(column: pd.Series, classes: np.ndarray) -> np.ndarray:
    """Numbers are cut at each class's own quantiles, so that a rare class has bins too."""
    if column.dtype == "category" or column.nunique() <= 2 * _BINS_A_CLASS:
        return pd.factorize(column, use_na_sentinel=False)[0]
    values = column.fillna(-np.inf).to_numpy()
    edges: list[float] = []
    for code, size in enumerate(np.bincount(classes)):
        count = min(size // _FEWEST_OF_A_CLASS, _BINS_A_CLASS)
        # Cuts near its ends keep a few stray rows from merging its outer bins with another class's.
        places = [*(size * np.arange(count) // count), size // 30, size - 1 - size // 30]
        edges.extend(np.sort(values[classes == code])[places])
    return np.searchsorted(np.unique(edges), values, side="right")


def _skill(bins: np.ndarray, classes: np.ndarray) -> float:
    """Leave-one-out balanced accuracy of each bin's vote, from 0 for chance to 1."""
    sizes = np.bincount(classes)
    counts = np.zeros((bins.max() + 1, len(sizes)))
    np.add.at(counts, (bins, classes), 1)
    own = classes[:, None] == np.arange(len(sizes))
    votes = (counts[bins] - own) / sizes
    right = votes[own] > np.where(own, 0, votes).max(axis=1)
    return float(((right / sizes[classes]).sum() - 1) / (len(sizes) - 1))
