import numpy as np
import pandas as pd
import pytest
from figure_checks import assert_fits_a_page, exhibits_in
from made_up_run import LEARNERS, made_up_experiments, made_up_run
from scipy import stats

from datascape import DatascapeError
from datascape.datasets.seeds import builtin_seed
from datascape.io.writing import write
from datascape.thesis.drawing import draw, draw_files, typeset
from datascape.thesis.statistics import run_statistics
from datascape.thesis.storage import load, store
from datascape.thesis.tabulating import tabulate
from datascape.thesis.typesetting import ROWS_PER_PAGE

PLOTS, TABLES = exhibits_in("repositories", "patterns", "experiments", "landscape", "accuracy", "statistics")


def without(run, *names):
    return {name: table for name, table in run.items() if name not in names}


def all_tables(run, experiments, shapes, folder):
    files = [folder / f"{name}.parquet" for name in shapes]
    for file in files:
        write(builtin_seed(file.stem), file)
    sources = dict(zip(("experiments", "summary"), experiments, strict=True))
    sources["diagrams"] = run_statistics(**without(run, "grid", "components"))["diagrams"]
    return tabulate(PLOTS + TABLES, **run, **sources, order=LEARNERS, shapes=shapes, shape_files=files)


def stored(tables, name, folder):
    path = folder / f"{name}.csv"
    store(tables, [path])
    return path


@pytest.fixture(scope="module")
def run():
    return made_up_run()


@pytest.fixture(scope="module")
def tables(run, tmp_path_factory):
    return all_tables(run, made_up_experiments(), ["wave"], tmp_path_factory.mktemp("seeds"))


@pytest.mark.parametrize("name", PLOTS)
def test_a_figure_is_drawn_from_its_stored_table_and_fits_a_page(tables, name, tmp_path):
    figure = draw(stored(tables, name, tmp_path))
    assert_fits_a_page(figure, widest=7.2)


def test_maps_account_for_every_set(run, tables):
    counts = tables["fig-7-1"].groupby("panel")["sets"].sum()
    assert (counts["Landscape"], counts["Collection S1"]) == (240, 20)
    wave = run["landscape"].query("seed == 'wave'")
    dots = tables["fig-7-11"].query("panel == 'Wave Boundary'")
    assert set(dots["cells"]) == {wave["cell"].nunique()}
    assert np.average(dots["pc1"], weights=dots["sets"]) == pytest.approx(wave["pc1"].mean(), abs=0.01)


def test_score_maps_use_the_right_learners_and_protocols(run, tables):
    assert list(tables["fig-7-3"]["learner"].dropna().unique()) == ["C4.5", "IB3", "NB"]
    assert list(tables["fig-7-4"]["learner"].dropna().unique()) == ["PART", "RT", "SMO"]
    means = run["scores"].groupby(["dataset", "learner", "protocol"])["accuracy"].mean()
    dots = tables["fig-7-5"].dropna(subset="id")
    assert len(dots) == 60
    for dot in dots.itertuples():
        protocol = "kfold" if dot.panel.startswith("S1") else "reserved"
        assert dot.score == pytest.approx(means[dot.id, "C4.5", protocol], abs=1e-4)


def test_boxes_and_correlations(run, tables):
    box = tables["fig-7-2"].query("collection == 'Landscape' and measure == 'T2'").iloc[0]
    assert box[["minimum", "median", "maximum"]].tolist() == pytest.approx(
        np.quantile(run["landscape"]["T2"], [0, 0.5, 1])
    )
    pair = tables["fig-5-5"].query("first == 'F1' and second == 'N1'").iloc[0]
    assert pair["pearson"] == pytest.approx(stats.pearsonr(run["uci"]["F1"], run["uci"]["N1"])[0], abs=1e-6)
    assert pair["spearman"] == pytest.approx(stats.spearmanr(run["uci"]["F1"], run["uci"]["N1"])[0], abs=1e-6)


def test_pooled_ranks_get_no_diagram(tables):
    assert list(tables["cd-landscape"]["panel"].unique()) == ["Pima", "Wave Boundary"]


def test_pareto_sets_are_circled(tables, tmp_path):
    axes = draw(stored(tables, "fig-6-10", tmp_path)).axes[1]
    assert axes.get_title("left") == "(b) N1↓ N2↑"
    expected = tables["fig-6-10"].query("seed == 'Yin Yang' and directions == '01' and pareto")
    np.testing.assert_allclose(axes.collections[1].get_offsets(), expected[["N1", "N2"]], rtol=1e-14)


@pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
def test_a_tiny_unusual_run_still_gives_every_figure(tmp_path):
    run = made_up_run(sets=9, size=2, seeds=("007",), learners=("Mine",), problems=2)
    run["scores"] = run["scores"].replace({"protocol": {"kfold": "holdout"}})
    run["uci"] = run["uci"].assign(F1=np.nan, L3=0.5)
    tables = all_tables(run, made_up_experiments([(2, "007", "N1")]), [], tmp_path)
    empty = {name for name in PLOTS if not draw(stored(tables, name, tmp_path)).axes}
    assert empty == {
        "fig-5-8",
        "fig-6-7",
        "fig-6-8",
        "fig-6-10",
        "fig-7-4",
        "cd-landscape",
        "cd-landscape-control",
    }


def test_files_are_the_same_each_time(tables, tmp_path):
    source = stored(tables, "cd-uci", tmp_path)
    targets = [tmp_path / folder / f"cd-uci.{suffix}" for folder in "ab" for suffix in ("png", "pdf")]
    draw_files([source], targets[:2])
    draw_files([source], targets[2:])
    assert [path.read_bytes() for path in targets[:2]] == [path.read_bytes() for path in targets[2:]]
    with pytest.raises(DatascapeError, match="no figure is named 'fig-9-9'"):
        draw(tmp_path / "fig-9-9.csv")


def test_names_survive_storage(tmp_path):
    table = pd.DataFrame(
        {
            "learner": ["=1+1", "NA", "010", "-x"],
            "=b": ["= red", "'a", "-1", "@"],
            "score": [-0.1, np.nan, 1 / 3, 1.0],
        }
    )
    path = stored({"t": table}, "t", tmp_path)
    assert "\n=" not in path.read_text()
    pd.testing.assert_frame_equal(load(path), table)


def latex(tables, name, folder):
    typeset(stored(tables, name, folder), folder / "table.tex")
    return (folder / "table.tex").read_text()


def test_table_7_1_sets_ours_beside_the_published(tables, tmp_path):
    assert "PC1 & 13.1970 & 0.93820 & 0.93820 & 150.0000 & 0.50000 & 0.50000 & 2.50000 &" in latex(
        tables, "table-7-1", tmp_path
    )


def test_table_a_2_goes_on_to_a_second_page(tmp_path):
    uci = made_up_run(problems=ROWS_PER_PAGE + 18)["uci"].assign(F1=np.nan, F1v=12.3456, T2=3488.714)
    text = latex(tabulate(["table-a-2"], uci=uci), "table-a-2", tmp_path)
    assert text.count(r"\begin{table}") == 2
    assert text.count(" & -- & 12.35 & ") == text.count(r"& 3489 \\") == text.count(r"set\_") == len(uci)


def test_table_6_3_has_a_row_for_each_search(tables, tmp_path):
    text = latex(tables, "table-6-3", tmp_path)
    assert (text.count("1 & Pima & 3 & F2"), text.count(r"2 & Yin Yang & 3 & N1$\uparrow$")) == (8, 2)
