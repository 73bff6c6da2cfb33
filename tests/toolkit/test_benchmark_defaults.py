"""What a benchmark does when it is told nothing: the number that would be published."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import make_scorer, zero_one_loss
from sklearn.model_selection import GroupKFold, PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB

import datascape
from datascape import DatascapeError
from datascape.cli import main
from datascape.io.dataset import as_dataset
from datascape.toolkit.benchmark.folder import claimed
from datascape.toolkit.benchmark.plan import plan_benchmark
from datascape.toolkit.benchmark.result import Benchmark

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
QUICK = {"folds": 3, "jobs": 0, "progress": False}


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    monkeypatch.setattr(Benchmark, "to_html", lambda _: "")
    monkeypatch.setattr("datascape.toolkit.benchmark.paper._float", lambda *_: "")


def noisy(seed, rows=90, cut=0.0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 3))
    return X, X[:, 0] + random.normal(size=rows) > cut


def patients():
    """Each patient's visits are alike, and the class is a coin's toss for each patient."""
    random = np.random.default_rng(0)
    who = random.permutation(np.repeat(np.arange(60), 5))
    X = pd.DataFrame(
        random.normal(size=(60, 4))[who] + random.normal(0, 0.05, (300, 4)), columns=list("abcd")
    )
    return X.assign(patient=[f"p{number}" for number in who]), (who % 2).astype(str)


def test_units_are_found_and_the_shuffled_score_stands_beside_the_headline():
    result = datascape.benchmark("IBk", patients(), "NB", **QUICK)
    assert result.means.at["data", "IBk"] < 0.7 and result.variants["score"].item() > 0.95
    assert "'patient'" in str(result) and "rows shuffled" in str(result)
    asserted = datascape.benchmark("IBk", as_dataset(*patients(), independent=True), "NB", **QUICK)
    assert asserted.means.at["data", "IBk"] > 0.95


def test_a_strong_predictor_stays_and_the_score_without_it_is_given():
    X, y = noisy(0, 300)
    X[:, 1] = y * 5 + X[:, 1]
    result = datascape.benchmark("LDA", (X, y), "NB", **QUICK)
    (variant,) = result.variants.itertuples()
    assert variant.change == "without 'x2'" and variant.score < 0.85 < result.means.at["data", "LDA"]


def test_a_splitter_gets_the_groups_and_rows_that_it_names_are_all_kept():
    (X, y), groups = noisy(0), np.arange(90) // 9
    for splitter, size in ((GroupKFold(3), None), (PredefinedSplit(groups % 2), 30)):
        grouped = as_dataset(X, y, groups=groups)
        result = datascape.benchmark(
            GaussianNB(), grouped, "LDA", **QUICK | {"folds": splitter}, max_rows=size
        )
        theirs = cross_val_score(GaussianNB(), X, y, cv=list(splitter.split(X, y, None if size else groups)))
        assert result.scores.query("learner == 'GaussianNB'")["accuracy"].tolist() == theirs.tolist()


def test_skewed_classes_are_not_judged_by_accuracy_unless_it_is_named():
    result = datascape.benchmark("LDA", noisy(0, 200, cut=1.8), "NB", **QUICK)
    assert result.metric == "balanced_accuracy" and "skewed" in str(result) and "accuracy" in result.scores
    assert plan_benchmark("LDA", noisy(0, 200, cut=1.8), metric="accuracy").metrics[0].name == "accuracy"


class Quitter(GaussianNB):
    def fit(self, X, y):
        if len(X) > 62:
            raise ValueError("too hard")
        return super().fit(X, y)


def test_compare_on_the_folder_agrees_about_failures_families_and_direction(tmp_path):
    problems = [noisy(seed, 90 + 30 * (seed % 2)) for seed in (0, 1, 2, 3, 4, 0)]
    metric = {"cost": make_scorer(zero_one_loss, greater_is_better=False), "brier": "brier"}
    result = datascape.benchmark(Quitter, problems, "LDA,Stump", metric, out=tmp_path, **QUICK)
    assert len(result.comparison.scores) == 6 and result.comparison.n_families == 5
    for name, comparison in result.comparisons.items():
        again = datascape.compare(tmp_path, metric=name)
        assert again.conclusion == comparison.conclusion and again.scores.equals(comparison.scores)


def test_the_paper_has_every_metric_the_tuning_and_each_package(tmp_path):
    from imblearn.over_sampling import RandomOverSampler
    from imblearn.pipeline import make_pipeline

    mine, search = (
        make_pipeline(RandomOverSampler(), GaussianNB()),
        {"gaussiannb__var_smoothing": [1e-3, 0.1]},
    )
    options = {"tune": 2, "search": {"Mine": search}, "out": tmp_path, **QUICK}
    result = datascape.benchmark({"Mine": mine}, [noisy(0), noisy(1)], "Logistic", "auc,kappa", **options)
    text, paper = " ".join(str(result).split()), tmp_path / "paper"
    assert "Every learner was tuned for auc" in text and "tuned for auc, which may cost kappa" in text
    assert all("kappa" in (paper / f"{name}.tex").read_text() for name in ("methods", "results", "scores"))
    assert r"\ensuremath{-}0." in (paper / "results.tex").read_text()
    assert "imbalanced-learn" in (paper / "methods.tex").read_text()
    assert "imbalanced-learn" in json.loads((tmp_path / "provenance.json").read_text())["packages"]


def test_a_second_benchmark_into_one_folder_at_once_is_refused(tmp_path):
    with claimed(plan_benchmark("NB", noisy(0), "LDA"), tmp_path):
        with pytest.raises(DatascapeError, match="another benchmark is writing"):
            datascape.benchmark("Stump", noisy(0), "LDA", out=tmp_path, **QUICK)
        assert not (tmp_path / "scores.parquet").exists()


class Chatty(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        print("still fitting")
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return self.classes_[np.zeros(len(X), int)]


def test_what_a_learner_prints_goes_to_the_log(tmp_path, capfd):
    datascape.benchmark(Chatty, noisy(0), "NB", out=tmp_path, **QUICK)
    assert "still fitting" not in "".join(capfd.readouterr())
    assert (tmp_path / "learners.log").read_text().count("still fitting") == 3


def test_parameters_reach_every_learner_that_has_them_or_the_one_that_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    datascape.write(replace(as_dataset(*noisy(0)), name="one"), "one.csv")
    line = "benchmark NB CART Stump --against kNN,CART --on one.csv --folds 2 --jobs 0 -o out"
    assert main([*line.split(), "-p", "min_samples_leaf=7", "-p", "kNN:n_neighbors=9"]) == 0
    methods = (tmp_path / "out/paper/methods.tex").read_text().replace("\\", "")
    assert (
        methods.count("min_samples_leaf=7") == 2 and "n_neighbors=9" in methods and "CART (rival)" in methods
    )
    assert main([*line.split(), "-p", "SVM:C=1"]) == 2
    assert "no learner is called 'SVM'" in capsys.readouterr().err
