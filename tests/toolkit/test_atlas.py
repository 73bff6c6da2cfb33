import json

import numpy as np
import pandas as pd
import pytest

import datascape
from datascape import DatascapeError
from datascape.cli import main
from datascape.evaluation.engine import Engine
from datascape.evaluation.metrics import METRICS
from datascape.evaluation.race import ORDER
from datascape.learners.registry import RIVALS, UNTUNED
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.atlas import fit_rivals, problem_digests, stored_atlas
from datascape.toolkit.atlas.building import problems
from datascape.toolkit.atlas.leaderboard import leaderboard
from datascape.toolkit.loading import load_all

CORE = datascape.collection("core")


def test_the_package_carries_the_rivals_in_under_ten_megabytes():
    result = datascape.atlas()
    assert len(result.scores.groupby(["dataset", "learner"])) == len(result.datasets) * len(RIVALS)
    assert set(result.leaderboard.index) == set(RIVALS)
    assert set(result.datasets["name"]) == set(datascape.collection("atlas").names)
    assert {"family", "structure", *THESIS_MEASURES} <= set(result.datasets)
    assert list(result.scores) == ["dataset", "learner", "protocol", "repeat", "fold", *METRICS, "error"]
    assert result.scores[list(METRICS)].notna().all(axis=None)
    assert tuple(leaderboard(result.fits.select(UNTUNED), "accuracy").index) == ORDER
    assert result.leaderboard.at["RF", "elo"] == pytest.approx(1000)
    assert sum(path.stat().st_size for path in stored_atlas().folder.iterdir()) < 10e6


def test_every_problem_is_found_by_its_digest(shared):
    found = stored_atlas().find(problem_digests(problems("atlas", shared / "data")), list(RIVALS.values()))
    assert len(found) == len(stored_atlas().fits)


# Between them they have categories, missing values, several classes and groups.
@pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
@pytest.mark.parametrize(
    ("name", "rivals"),
    [
        ("cleveland", ["Logistic", "kNN", "RBFSVM", "CART", "ExtraTrees", "LightGBM", "XGBoost"]),
        ("haberman", ["Logistic (tuned)", "CART (tuned)", "LightGBM (tuned)"]),
        ("iris", ["RF", "HistGB", "NeuralNet", "CatBoost"]),
    ],
)
def test_a_sample_of_the_stored_scores_comes_out_again(name, rivals):
    (dataset,), rivals = problems(CORE[name]), [RIVALS[rival] for rival in rivals]
    stored = stored_atlas().find(problem_digests([dataset]), rivals)
    again = fit_rivals(Engine(0), dataset, rivals)
    assert stored["digest"].tolist() == again["digest"].tolist()
    assert stored[list(METRICS)].to_numpy() == pytest.approx(again[list(METRICS)].to_numpy(), abs=1e-4)


def test_the_command_writes_the_leaderboard_and_the_map_with_its_verdict(tmp_path, capsys):
    assert main(["atlas", "--on", "core", "--metric", "brier", "--format", "json", "-o", str(tmp_path)]) == 0
    record = json.loads(capsys.readouterr().out)
    board = pd.DataFrame(record["leaderboard"]).set_index("learner")
    assert board["elo"].is_monotonic_decreasing and board.at["CART", "mean"] > board.at["RF", "mean"]
    assert len(record["datasets"]) == len(CORE)
    assert f"{record['competence'][2]['pairs']:.1%} of pairs" in record["verdict"]
    assert (tmp_path / "atlas.html").read_text().count("<img") == len(list(tmp_path.glob("*.pdf"))) == 2


def test_a_test_bed_is_a_folder_that_the_tools_take(tmp_path, capsys):
    assert main(["testbed", "--size", "12", "-o", str(tmp_path)]) == 0
    names = capsys.readouterr().out.split()
    assert names == datascape.testbed(12).names == [each.name for each in load_all(tmp_path)]
    assert len(set(names) & set(CORE.names)) == 12
    small, whole = (datascape.atlas(on).leaderboard["rank"] for on in (tmp_path, "core"))
    assert np.corrcoef(small[whole.index], whole)[0, 1] > 0.9


def test_a_test_bed_like_some_data_starts_with_their_nearest_problems():
    own = [(CORE[name].X, CORE[name].y) for name in ("iris", "pima")]
    assert set(datascape.testbed(4, like=own).names[:2]) == {"iris", "pima"}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: datascape.atlas(metric="f1"), "has no metric 'f1'"),
        (lambda: datascape.atlas("packaged"), "no part of the atlas"),
        (lambda: datascape.atlas(folder="nowhere"), "provenance.json: cannot be read"),
        (lambda: datascape.testbed(100), "too few to pick 100"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(DatascapeError, match=cause):
        call()
