"""The target `study`, beside the function that it spreads over jobs."""

import os

import pandas as pd
from sklearn.tree import DecisionTreeClassifier
from workflow_runs import new_project, planned, snakemake

import datascape
from datascape.datasets.seeds import draw_seed

STUDY = "study={learners: [Mine], against: [LDA], data: [data], reading: {label: class}, folds: 2, jobs: 1"
STUDY += ", tune: 2, search: {Mine: {min_samples_leaf: [9]}}}"
ARGUMENTS = ["study", "--config", STUDY, "learners={Mine: {class: 'mine.py:Tree', params: {max_depth: 2}}}"]


def test_a_study_gives_the_benchmarks_scores_and_builds_nothing_of_the_thesis(tmp_path):
    (tmp_path / "mine.py").write_text("from sklearn.tree import DecisionTreeClassifier as Tree\n")
    for shape in ("wave", "spiral"):
        datascape.write(draw_seed(shape, rows=40), tmp_path / f"data/{shape}.csv")
    snakemake(new_project(tmp_path), *ARGUMENTS)
    run = tmp_path / "results/test"
    assert {path.name for path in run.glob("[!.]*")} == {"study", "logs", "timings", "config.yaml"}

    mine = {"Mine": DecisionTreeClassifier(max_depth=2)}
    direct = datascape.benchmark(
        mine,
        tmp_path / "data",
        "LDA",
        folds=2,
        tune=2,
        search={"Mine": {"min_samples_leaf": [9]}},
        jobs=0,
        progress=False,
    )
    pd.testing.assert_frame_equal(pd.read_parquet(run / "study/scores.parquet"), direct.scores)
    # Each process that fits appends to a file of its own, and the report's had nothing left to fit.
    assert len({file.name for file in (run / "study/fits").rglob("*") if file.is_file()}) == 1

    datascape.write(draw_seed("wave", rows=41), tmp_path / "data/wave.csv")
    os.utime(tmp_path / "data/wave.csv", (0, 0))
    assert planned(tmp_path, *ARGUMENTS)["score_benchmark"] == 1
