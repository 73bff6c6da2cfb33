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
from datascape.thesis.typesetting import Float, cells, measure_table, spaced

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


def _clustered_board(rows: int, mixture: GaussianMixture, random_state: int) -> Dataset:
    dataset = board(SIDE, rows, random_state)
    names = [str(number + 1) for number in range(mixture.n_components)]
    # Clusters are numbered by their place, from the lower left.
    places = np.argsort(_reading_order(mixture))
    clusters = pd.Categorical.from_codes(places[mixture.predict(dataset.X)], pd.Index(names))
    return Dataset(dataset.X.assign(cluster=clusters), dataset.y, dataset.name)


def _reading_order(mixture: GaussianMixture) -> np.ndarray:
    x, y = mixture.means_.T
    return np.lexsort((x, np.floor(y * SIDE)))


def trees(random_state: int = 0) -> pd.DataFrame:
    fresh = board(SIDE, FRESH_ROWS, random_state)
    return pd.concat(
        _judged_tree(f"{rows:,} rows", board(SIDE, rows, random_state), fresh, _MOST_LEAVES // 2)
        for rows in SIZES
    )


def mixture(random_state: int = 0) -> GaussianMixture:
    model = GaussianMixture(
        SIDE * SIDE, covariance_type="diag", n_init=5, random_state=derive_seed(random_state, "mixture")
    )
    with threadpool_limits(1):
        return model.fit(board(SIDE, SIZES[-1], random_state).X)


def clusters(mixture: GaussianMixture, random_state: int = 0) -> pd.DataFrame:
    """The largest board's rows, then a row for each cluster."""
    clustered = _clustered_board(SIZES[-1], mixture, random_state)
    columns = np.column_stack([mixture.means_, np.sqrt(mixture.covariances_), mixture.weights_])
    components = pd.DataFrame(
        columns[_reading_order(mixture)], columns=["x", "y", "x_std", "y_std", "weight"]
    )
    components["cluster"] = clustered.X["cluster"].cat.categories
    return pd.concat([clustered.X.assign(**{"class": clustered.y}), components]).round(4)


def tree_on_clusters(mixture: GaussianMixture, random_state: int = 0) -> pd.DataFrame:
    train, fresh = (_clustered_board(rows, mixture, random_state) for rows in (SIZES[-1], FRESH_ROWS))
    return _judged_tree(f"{len(train):,} rows and their clusters", train, fresh, _MOST_LEAVES)


def spread(boards: pd.DataFrame, board_scores: pd.DataFrame) -> pd.DataFrame:
    """`boards` is as `measure_boards` gives it. A board's spread needs the accuracy of every learner."""
    learners = mean_accuracies(board_scores).groupby("dataset")["accuracy"]
    deviations = boards["dataset"].map(learners.agg(lambda values: values.std(skipna=False)))
    return boards[["dataset", "squares", "rows", "N1"]].assign(accuracy_std=deviations).dropna().round(6)


def accuracies(boards: pd.DataFrame, board_scores: pd.DataFrame) -> pd.DataFrame:
    return boards[["dataset", "squares", "rows"]].merge(mean_accuracies(board_scores).dropna()).round(6)


def description(boards: pd.DataFrame) -> pd.DataFrame:
    table = boards[["dataset", "squares", "rows", "attributes"]].assign(
        rows_per_square=boards["rows"] / boards["squares"],
        majority_percent=100 * (1 - boards["minority"]),
        minority_percent=100 * boards["minority"],
    )
    return table.round(4)


def description_latex(table: pd.DataFrame) -> Float:
    rows = cells(table, "", "", ",", "", ".1f", ".2f")
    header = [r"Data set & Squares & \#Inst & \#Att & \#Inst per square & \%Maj & \%Min \\"]
    caption = (
        r"The Checkerboard collection: instances (\#Inst), attributes (\#Att), and the shares of the larger "
        r"(\%Maj) and the smaller class (\%Min). Every board has two classes, real attributes and no gaps."
    )
    return Float(caption, "l" + "r" * 6, header, spaced(rows, table["squares"]))


def measures(boards: pd.DataFrame) -> pd.DataFrame:
    return boards[["dataset", *THESIS_MEASURES]]


def measures_latex(table: pd.DataFrame) -> Float:
    whole = measure_table(table, "Checkerboard collection", "A name gives the squares and the instances.")
    return whole._replace(rows=spaced(whole.rows, table["dataset"].str.partition("-")[0]))
