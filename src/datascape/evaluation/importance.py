"""Permutation importance: what a forest loses on held-out rows when one column is shuffled among them."""

import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from datascape._utils.streams import derive_seed, stream
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.uncertainty import JackknifeScore, clusters
from datascape.io.dataset import Dataset
from datascape.learners.table import encode

# In each fold, only the columns that the forest uses most are shuffled.
_MOST_COLUMNS = 30
_FOREST = {"n_estimators": 50, "min_samples_leaf": 3, "class_weight": "balanced"}


@dataclass(frozen=True, eq=False)
class Permutations:
    """Of the tested rows: their `probabilities`, and by a column's position what its shuffling adds."""

    names: pd.Index
    classes: np.ndarray
    clusters: np.ndarray
    probabilities: np.ndarray
    changes: dict[int, np.ndarray]

    def losses(self, pair: tuple[int, int] | None = None) -> pd.DataFrame:
        """By column, the largest first: the fall in the right class's probability. Classes weigh alike.

        It has a 95% interval, and is `clear` if it is above 0 even allowing for the number of columns.
        With a `pair` of classes, it is of their rows and of the choice between the two.
        """
        among = list(pair or range(self.probabilities.shape[1]))
        rows = np.flatnonzero(np.isin(self.classes, among))
        classes, together = self.classes[rows], pd.factorize(self.clusters[rows])[0]
        sizes = np.bincount(classes).clip(1)
        weights = 1 / sizes[classes] / len(np.unique(classes))

        def right(probabilities: np.ndarray) -> np.ndarray:
            return (probabilities[rows, classes] + 1e-4) / (probabilities[rows][:, among] + 1e-4).sum(axis=1)

        found = {}
        for at, change in self.changes.items():
            falls = right(self.probabilities) - right(self.probabilities + change)
            sums = np.bincount(together, weights * (falls - (np.bincount(classes, falls) / sizes)[classes]))
            loss = JackknifeScore(value := weights @ falls, value + len(sums) * sums, len(rows))
            clear = value > max(loss.reach(1 - 0.025 / len(self.names)), 0.005)
            found[at] = value, value - loss.reach(), value + loss.reach(), clear
        table = pd.DataFrame(found.values(), self.names[list(found)], ["loss", "low", "high", "clear"])
        return table.rename_axis("column").sort_values("loss", ascending=False, kind="stable")


def permutations(dataset: Dataset, most_rows: int, seed: int, deadline: float) -> Permutations:
    """Three folds of a sample that spares the small classes. Only the first starts past the deadline."""
    random, codes = stream(seed, "importance"), np.unique(dataset.y.array.codes, return_inverse=True)[1]
    order = random.permutation(len(dataset))
    places = pd.Series(order).groupby(codes[order]).cumcount().to_numpy()
    chosen = np.sort(order[np.argsort(places, kind="stable")[: max(most_rows, 3 * codes.max() + 3)]])
    sample, classes = dataset.take(chosen), codes[chosen]
    # The forest takes missing values as they are, so a column's gaps count as part of it.
    X = pd.DataFrame(encode(sample).columns.T).rank().to_numpy(np.float32)
    found, tested = np.zeros((len(X), codes.max() + 1), np.float32), np.zeros(len(X), bool)
    changes: dict[int, np.ndarray] = {}
    for _, fold, train, test in Protocol(folds=3, forward=False).splits(sample, seed):
        if fold and time.monotonic() > deadline:
            break
        forest = RandomForestClassifier(**_FOREST, random_state=derive_seed(seed, fold))
        forest.fit(X[train], classes[train])
        cells, tested[test] = np.ix_(test, forest.classes_), True
        found[cells] = forest.predict_proba(X[test])
        for at in np.argsort(-forest.feature_importances_, kind="stable")[:_MOST_COLUMNS].tolist():
            shuffled = X[test]
            shuffled[:, at] = random.permutation(shuffled[:, at])
            change = changes.setdefault(at, np.zeros_like(found))
            change[cells] = forest.predict_proba(shuffled) - found[cells]
    together = clusters(sample, np.flatnonzero(tested), random)
    changes = {at: change[tested] for at, change in changes.items()}
    return Permutations(dataset.X.columns, classes[tested], together, found[tested], changes)
