import numpy as np
import pandas as pd
import pytest
from figure_checks import assert_fits_a_page, exhibits_in
from made_up_proteins import arff_text
from made_up_run import made_up_run

from datascape.thesis.drawing import draw, typeset
from datascape.thesis.proteins.family import Member, Variant
from datascape.thesis.proteins.measuring import measure_family
from datascape.thesis.storage import load, store
from datascape.thesis.tabulating import tabulate

PLOTS, TABLES = exhibits_in("psp")
VARIANTS = [Variant("AA", 1, 2, "UF"), Variant("AA", 4, 2, "UF"), Variant("PSSM", 4, 3, "")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("psp")
    family = [Member(variant, (str(folder / f"{variant.name}.arff"),)) for variant in VARIANTS]
    for (representation, window, classes, _), files, _ in family:
        text = arff_text(window, classes, rows=300, numeric=representation != "AA")
        (folder / files[0]).write_text(text)
    measures, costs = measure_family(family)
    folds = {"Majority": [0.5, 0.5], "C4.5": [0.6, 0.8], "NB": [0.9, np.nan]}
    scores = pd.DataFrame(
        [
            (variant.name, "chains", name, value)
            for variant in VARIANTS[1:]
            for name in folds
            for value in folds[name]
        ],
        columns=["dataset", "protocol", "learner", "accuracy"],
    )
    tables = tabulate(
        PLOTS + TABLES, psp=measures, uci=made_up_run()["uci"], psp_costs=costs, psp_scores=scores
    )
    store(tables, [folder / f"{name}.csv" for name in tables])
    return folder


def latex(folder, name):
    typeset(folder / f"{name}.csv", folder / f"{name}.tex")
    return (folder / f"{name}.tex").read_text()


@pytest.mark.parametrize("name", PLOTS)
def test_a_figure_has_a_panel_a_measure_and_fits_a_page(folder, name):
    figure = draw(folder / f"{name}.csv")
    assert len(figure.axes) == 14
    assert_fits_a_page(figure, widest=7)


def test_sets_that_differ_in_their_window_share_a_row(folder):
    text = latex(folder, "table-5-1")
    assert "AA & 2 & UF & 2 & 1--4 & 3--9 & 300 & 50.0 & 50.0" in text
    assert "PSSM & 3 & -- & 1 & 4 & 180 & 300 & 33.3 & 33.3" in text
    assert all(f"{variant.name} & " in latex(folder, "table-a-3") for variant in VARIANTS)


def test_memory_counts_the_set_and_its_working_copies(folder):
    peaks = load(folder / "table-5-2.csv").set_index("attributes")["peak_mb"]
    assert peaks[9] < 3 * 300 * 180 * 8 / 1e6 < peaks[180]
    assert "PSSM & 4 & 180 & 300 & 1 & " in latex(folder, "table-5-2")


def test_a_learner_that_failed_on_a_fold_has_no_mean(folder):
    assert r"AA & 4 & 2 & UF & 50.0 $\pm$ 0.0 & 70.0 $\pm$ 14.1 & -- \\" in latex(folder, "table-5-3")
