"""Figures 5.9 to 5.13, Tables 5.4 and A.4: learners on the Checkerboard collection."""

import numpy as np
import pandas as pd
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from datascape._utils.streams import derive_seed
from datascape.io.dataset import Dataset
from datascape.learners import C45
from datascape.learners.tree_table import tree_table
from datascape.measures.registry import THESIS_MEASURES
from datascape.thesis.boards import SIZES, board
from datascape.thesis.extrinsic import mean_accuracies

SIDE = 4
FRESH_ROWS = 10_000
# As many as a page holds.
_MOST_LEAVES = 42


def _judged_tree(name: str, train: Dataset, fresh: Dataset, most_leaves: int) -> pd.DataFrame:
    """C4.5's tree, folded at the greatest depth that leaves at most `most_leaves`, under a title."""
    model = C45().fit(train.X, train.y)
    tables = (tree_table(model, depth) for depth in range(model.get_depth(), -1, -1))
    table = next(table for table in tables if table["class"].count() <= most_leaves)
    leaves, accuracy = model.get_n_leaves(), model.score(fresh.X, fresh.y)
    size = "a single leaf" if leaves == 1 else f"{leaves} leaves"
    return table.assign(panel=f"{name}: {size}, right on {accuracy:.1%} of fresh rows", accuracy=accuracy)


def _with_clusters(dataset: Dataset, mixture: GaussianMixture) -> Dataset:
    names = [str(number + 1) for number in range(mixture.n_components)]
    # Clusters are numbered by their place, from the lower left.
    places = np.argsort(_reading_order(mixture))
    clusters = pd.Categorical.from_codes(places[mixture.predict(dataset.X)], pd.Index(names))
    return Dataset(dataset.X.assign(cluster=clusters), dataset.y, dataset.name)


def _reading_order(mixture: GaussianMixture) -> np.ndarray:
    x, y = mixture.means_.T
    return np.lexsort((x, np.floor(y * SIDE)))


def _mixture_table(clustered: Dataset, mixture: GaussianMixture) -> pd.DataFrame:
    """The board's rows, then a row for each cluster."""
    order = _reading_order(mixture)
    components = pd.DataFrame(
        np.column_stack([mixture.means_, np.sqrt(mixture.covariances_), mixture.weights_])[order],
        columns=["x", "y", "x_std", "y_std", "weight"],
    )
    components["cluster"] = clustered.X["cluster"].cat.categories
    return pd.concat([clustered.X.assign(**{"class": clustered.y}), components]).round(4)


def tree_tables(random_state: int = 0) -> dict[str, pd.DataFrame]:
    fresh = board(SIDE, FRESH_ROWS, random_state)
    trees = [
        _judged_tree(f"{rows:,} rows", board(SIDE, rows, random_state), fresh, _MOST_LEAVES // 2)
        for rows in SIZES
    ]
    largest = board(SIDE, SIZES[-1], random_state)
    mixture = GaussianMixture(
        SIDE * SIDE, covariance_type="diag", n_init=5, random_state=derive_seed(random_state, "mixture")
    )
    with threadpool_limits(1):
        mixture.fit(largest.X)
        clustered, fresh = _with_clusters(largest, mixture), _with_clusters(fresh, mixture)
    return {
        "fig-5-11": pd.concat(trees),
        "fig-5-12": _mixture_table(clustered, mixture),
        "fig-5-13": _judged_tree(f"{len(largest):,} rows and their clusters", clustered, fresh, _MOST_LEAVES),
    }


def collection_tables(measures: pd.DataFrame, scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`measures` is as `measure_boards` gives it. A board's spread needs the accuracy of every learner."""
    places = measures[["dataset", "squares", "rows", "N1"]]
    accuracies = mean_accuracies(scores)
    spread = accuracies.groupby("dataset")["accuracy"].agg(lambda values: values.std(skipna=False))
    extrinsic = measures[["dataset", "squares", "rows", "attributes"]].assign(
        rows_per_square=measures["rows"] / measures["squares"],
        majority_percent=100 * (1 - measures["minority"]),
        minority_percent=100 * measures["minority"],
    )
    return {
        "fig-5-9": places.assign(accuracy_std=places["dataset"].map(spread)).dropna().round(6),
        "fig-5-10": places.drop(columns="N1").merge(accuracies.dropna()).round(6),
        "table-5-4": extrinsic.round(4),
        "table-a-4": measures[["dataset", *THESIS_MEASURES]],
    }
