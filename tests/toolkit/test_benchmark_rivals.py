"""Which rivals a benchmark takes, and the scores that it need not make."""

import json
import shlex
from dataclasses import replace

import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB

import datascape
from datascape import DatascapeError
from datascape.cli import main
from datascape.learners.registry import BASELINES, UNTUNED, specify
from datascape.toolkit.benchmark.plan import plan_benchmark
from datascape.toolkit.benchmark.tables import search_spaces

CORE = datascape.collection("core")
TWO, QUICK = CORE.pick(["iris", "wine"]), {"jobs": 0, "progress": False}
OWN = CORE["iris"].X[::2], CORE["iris"].y[::2]


@pytest.fixture
def without_boosting(monkeypatch):
    monkeypatch.setattr("datascape.learners.registry.find_spec", lambda name: None)


@pytest.fixture
def without_pages(monkeypatch):
    monkeypatch.setattr("datascape.toolkit.benchmark.result.Benchmark.write", lambda *_: None)


def names(specs):
    return [spec.name for spec in specs]


def test_stored_rivals_need_no_library_and_no_fit(without_boosting):
    result = datascape.benchmark(GaussianNB, TWO, metric="log_loss,auc", **QUICK)
    assert list(result.means) == ["GaussianNB", *UNTUNED] and names(result.plan.to_fit) == ["GaussianNB"]
    assert "No learner was tuned. The scores of the rivals are those that" in " ".join(str(result).split())
    assert names(plan_benchmark(GaussianNB, [TWO, OWN]).learners[1:]) == list(BASELINES)
    with pytest.raises(DatascapeError, match='LightGBM is not installed; it comes with the extra "boosting"'):
        datascape.benchmark(GaussianNB, OWN, "LightGBM", **QUICK)


def test_a_tuned_learner_meets_the_stored_tuned_rivals_and_the_leaderboard_shows_all(without_boosting):
    result = datascape.benchmark(
        "LDA", CORE.pick(CORE.names[:6]), tune=2, search={"LDA": {"solver": ["lsqr"]}}, **QUICK
    )
    tuned = [f"{name} (tuned)" for name in UNTUNED]
    assert list(result.means) == ["LDA", *tuned] and names(result.plan.to_fit) == ["LDA"]
    assert set(result.leaderboard.index) == {"LDA", *UNTUNED, *tuned}
    assert "tried up to 10 settings (2 for LDA)" in " ".join(str(result).split())
    assert all(name in result.conclusion for name in tuned)
    spaces = search_spaces(result.plan.learners).rows()
    assert list(spaces[1]) == ["LDA", "solver", "'lsqr'"] and {row[0] for row in spaces} > set(tuned)


def test_refitting_gives_the_same_table():
    stored, again = (
        datascape.benchmark("LDA", [TWO, OWN], "CART,kNN", refit=refit, **QUICK) for refit in (False, True)
    )
    pd.testing.assert_frame_equal(stored.scores, again.scores)
    assert (stored.times["reused"].sum(), again.times["reused"].sum()) == (40, 0)


@pytest.mark.parametrize(
    "change",
    [
        {"random_state": 1},
        {"folds": 5},
        {"max_rows": 100},
        {"metric": "f1_macro"},
        {"tune": 3},
        {"against": [specify("CART", params={"max_depth": 2})]},
        {"against": [specify("CART", scaling="none")]},
        {"on": replace(CORE["iris"], X=CORE["iris"].X.assign(more=1.0))},
        {"on": replace(CORE["iris"], groups=pd.RangeIndex(150).to_numpy() // 2)},
    ],
)
def test_any_change_makes_a_rival_be_fitted(change):
    usual = {"on": CORE["iris"], "against": "CART"}
    assert names(plan_benchmark("kNN", **usual).to_fit) == ["kNN"]
    assert names(plan_benchmark("kNN", **usual | change).to_fit) == ["kNN", "CART"]


def test_the_rivals_are_tuned_if_the_learner_is():
    tuned = [f"{name} (tuned)" for name in UNTUNED]
    assert names(plan_benchmark(GaussianNB, OWN).learners[1:]) == list(UNTUNED)
    searching = plan_benchmark(GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1]}), OWN).learners[1:]
    assert names(searching) == tuned and {spec.tune for spec in searching} == {10}
    asked = plan_benchmark("C4.5", OWN, tune=3, search={"RF": {"max_depth": [1, 2]}}).learners
    assert names(asked[1:]) == tuned and {spec.tune for spec in asked} == {3}
    assert asked[1 + tuned.index("RF (tuned)")].space == {"max_depth": [1, 2]}


def test_another_learner_joins_a_folder_and_its_command_makes_it_again(tmp_path, monkeypatch, without_pages):
    monkeypatch.chdir(tmp_path)
    datascape.write(CORE["iris"], "my data.csv")
    line = ["benchmark", "LDA", "--on", "my data.csv", "--against", "CART", "--jobs", "0", "-o", "out"]
    assert main([*line, "--mirror", "http://me:secret@127.0.0.1/data"]) == 0
    command = json.loads((tmp_path / "out/provenance.json").read_text())["command"]
    assert shlex.split(command) == ["datascape", *line, "--mirror", "http://127.0.0.1/data"]

    first = pd.read_parquet("out/scores.parquet").groupby("learner")["accuracy"].mean()
    second = datascape.benchmark("NB", "my data.csv", "CART", out="out", **QUICK)
    assert list(second.means) == ["NB", "CART"]
    assert second.leaderboard.at["LDA", "mean"] == pytest.approx(first["LDA"])
    command = json.loads((tmp_path / "out/provenance.json").read_text())["command"]
    pd.testing.assert_frame_equal(eval(command.replace(")", ", jobs=0)")).scores, second.scores)
    assert (
        "LDA"
        not in datascape.benchmark("NB", "my data.csv", "CART", folds=3, out="out", **QUICK).leaderboard.index
    )


@pytest.fixture
def predicted(tmp_path, monkeypatch):
    """Three folds of a file, and what another program predicts for them."""
    monkeypatch.chdir(tmp_path)
    CORE["wine"].X.assign(kind=CORE["wine"].y.cat.codes + 1).to_csv("wine.csv", index=False)
    assert main(["split", "wine.csv", "--folds", "3", "-o", "theirs"]) == 0
    for fold, options in (
        (1, {}),
        (2, {"sep": ";", "decimal": ","}),
        (3, {"sep": " ", "index_label": False}),
    ):
        train, test = (pd.read_csv(f"theirs/wine-fold{fold}-{role}.csv") for role in ("train", "test"))
        model = GaussianNB().fit(train.drop(columns="kind"), train["kind"])
        table = pd.DataFrame(model.predict_proba(test.drop(columns="kind")), columns=model.classes_)
        table.assign(prediction=table.idxmax(axis=1) * 1.0).to_csv(
            f"theirs/wine-fold{fold}-predictions.csv", **options
        )
    return lambda **more: datascape.benchmark(
        "theirs", "wine.csv", [specify(GaussianNB, scaling="none")], "brier,f1_macro", 3, **QUICK | more
    )


def test_another_programs_predictions_score_as_a_learner_does(predicted):
    scores = predicted(out="out").scores.set_index(["learner", "fold"])[["brier", "f1_macro"]]
    assert scores.loc["theirs"].to_numpy() == pytest.approx(scores.loc["GaussianNB"].to_numpy())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x\n1\n", "must name a column 'prediction'"),
        ("prediction\n1\n", "needs 60 whole rows"),
        ("prediction\n" + "4\n" * 60, "'4' is none of the classes"),
        ("prediction\n" + "1\n" * 60, "brier needs a column of probabilities"),
        ("prediction,1,2\n" + "1,0.5,0.2\n" * 60, "add up to 1"),
    ],
)
def test_bad_predictions_are_named(predicted, tmp_path, text, cause):
    (tmp_path / "theirs/wine-fold1-predictions.csv").write_text(text)
    with pytest.raises(DatascapeError, match=f"wine-fold1-predictions.csv: .*{cause}"):
        predicted()


def test_predictions_for_other_folds_are_refused(predicted):
    with pytest.raises(DatascapeError, match="is not this benchmark's fold"):
        predicted(random_state=1)
