import numpy as np
import pandas as pd
import pytest
from figure_checks import assert_fits_a_page, exhibits_in
from made_up_run import made_up_run

from datascape.generation.sampling.projection import project
from datascape.io.dataset import as_dataset
from datascape.measures.registry import THESIS_MEASURES
from datascape.thesis.boards import board, measure_boards
from datascape.thesis.checkerboard import accuracies, spread
from datascape.thesis.costs import exponent
from datascape.thesis.drawing import draw, typeset
from datascape.thesis.extrinsic import accuracy_by_size, characteristics, real_and_artificial
from datascape.thesis.storage import store
from datascape.thesis.tabulating import tabulate

PLOTS, TABLES = exhibits_in("concepts", "checkerboard", "extrinsic", "costs")
ACCURACIES = {"C4.5": 0.5, "IB3": 0.9, "=Mine": 0.7}


def scores_of(datasets, means=ACCURACIES):
    rows = [
        (dataset, learner, "kfold", 0, fold, accuracy + shift, None)
        for dataset in datasets
        for learner, accuracy in means.items()
        for fold, shift in enumerate((-0.05, 0.05))
    ]
    return pd.DataFrame(
        rows, columns=["dataset", "learner", "protocol", "repeat", "fold", "accuracy", "error"]
    )


@pytest.fixture(scope="module")
def boards():
    return measure_boards()


@pytest.fixture(scope="module")
def counted():
    sizes = {"a_b": (10, 1), "iris": (150, 4)}
    return characteristics(
        as_dataset(np.ones(size), np.arange(size[0]) % 2, name) for name, size in sizes.items()
    )


@pytest.fixture(scope="module")
def tables(boards, counted):
    run = made_up_run()
    run["uci"].loc[0, "F1v"] = np.nan
    run |= {"boards": boards, "board_scores": scores_of(boards["dataset"]), "counted": counted}
    run["scores"] = scores_of([*counted["dataset"], "generated"])
    names = [name for name in PLOTS + TABLES if not name.startswith(("table-a-1", "table-a-2"))]
    return tabulate(names, **run, random_state=0, rows=(20, 40), attributes=(2, 4)) | {"table-a-1": counted}


def stored(tables, name, folder):
    store(tables, [folder / f"{name}.csv"])
    return folder / f"{name}.csv"


@pytest.mark.parametrize("name", PLOTS)
def test_a_figure_is_drawn_from_its_stored_table_and_fits_a_page(tables, name, tmp_path):
    figure = draw(stored(tables, name, tmp_path))
    assert_fits_a_page(figure, widest=7)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("table-3-1", r"& T2 & Rows per attribute & $[0, \infty)$ & low \\"),
        ("table-3-2", r"N1 & $O(n^2 m \log n)$ & "),
        ("table-5-4", "4x4-800 & 16 & 800 & 2 & 50.0 & "),
        ("table-6-2", r"Iris & 40 & iris & 4 & 150 \\"),
        ("table-a-1", r"a\_b & 2 & 10 & 1 & 0 & 1 & 0 & 0.00 & 0.00 & 0.00 & 50.00 & 50.00 \\"),
        ("table-a-4", r"& 800.0 \\"),
    ],
)
def test_a_table_is_typeset_from_its_stored_table(tables, name, text, tmp_path):
    typeset(stored(tables, name, tmp_path), tmp_path / "table.tex")
    assert text in (tmp_path / "table.tex").read_text()


def test_the_exponent_of_a_power_law():
    assert exponent([10, 20, 80], [3 * size**1.5 for size in (10, 20, 80)]) == pytest.approx(1.5)


def test_a_board_has_its_squares_and_its_boundary_grows_with_them(boards):
    dataset = board(5, 400)
    assert ((np.floor(dataset.X * 5).sum(axis=1) % 2 == 0) == (dataset.y == "black")).all()
    n1 = boards.pivot(index="squares", columns="rows", values="N1")
    assert (n1.loc[4] < n1.loc[36]).all() and (n1.loc[36] < n1.loc[400]).all()


def test_the_spread_is_over_the_learners_means_and_needs_them_all(boards):
    scores = scores_of(boards["dataset"])
    scores.loc[0, ["accuracy", "error"]] = np.nan, "broke"
    table = spread(boards, scores)
    assert list(table["dataset"]) == list(boards["dataset"][1:])
    assert set(table["accuracy_std"]) == {0.2}


@pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
def test_one_learner_has_no_spread_and_failed_fits_no_dots(boards, counted):
    alone = scores_of(boards["dataset"], {"NB": 0.5})
    assert spread(boards, alone).empty and len(accuracies(boards, alone)) == len(boards)
    failed = scores_of(counted["dataset"], {"NB": np.nan}).assign(error="broke")
    assert accuracy_by_size(counted, failed).empty


def test_the_tree_splits_on_the_clusters_that_are_drawn(tables):
    mixture, tree = tables["fig-5-12"], tables["fig-5-13"]
    rows, clusters = mixture[mixture["weight"].isna()], mixture.dropna(subset="weight").set_index("cluster")
    centres = rows.groupby("cluster")[["x", "y"]].mean()
    assert (centres - clusters[["x", "y"]]).abs().max(axis=None) < 0.05
    covered = tree["coverage"].str.extract(r"\((\d+)")[0].astype(float)
    assert (tree["test"][0], covered.sum()) == ("cluster", len(rows))
    for leaf in tree[tree["parent"].eq(0) & covered.notna()].itertuples():
        assert covered[leaf.Index] == rows["cluster"].eq(leaf.branch.removeprefix("= ")).sum()


def test_real_problems_are_placed_as_the_landscape_is(boards):
    sets = made_up_run()["landscape"][["id", *THESIS_MEASURES]]
    table = real_and_artificial(sets[:3].rename(columns={"id": "dataset"}), boards, sets)
    expected = project(sets, "standardised", 10).landscape[["pc1", "pc2"]][:3]
    np.testing.assert_allclose(table.query("collection == 'UCI'")[["pc1", "pc2"]], expected, atol=1e-4)
