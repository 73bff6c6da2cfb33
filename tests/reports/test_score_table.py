import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from datascape import compare

HOSTILE = [
    "50% & #1",
    r"\input{x}",
    "[a]*_^~$",
    "ν-SVM",
    "随机森林",
    "Gąska--Þór",
    "HistGradientBoostingClassifier",
    "a\x1b|<b>",
]


def folds(datasets, learners):
    rows = pd.MultiIndex.from_product([datasets, learners, range(2)], names=["dataset", "learner", "fold"])
    return pd.Series(np.random.default_rng(0).uniform(-0.1, 1, len(rows)), rows, name="kappa").reset_index()


def test_means_spreads_bests_ranks_and_records():
    scores = folds(["a", "b"], ["A", "B"]).assign(kappa=[0.5, 0.7, 0.8, 0.8, -0.1, -0.1, -0.1, -0.1])
    latex = compare(scores, control="A").table(label="tab:all").replace(r"\ensuremath{\pm}", "±")
    assert r"a & \textbf{0.800}±0.000 & 0.600±0.141 \\" in latex
    assert latex.count(r"& \textbf{\ensuremath{-}0.100}") == 2 and r"\label{tab:all}" in latex
    assert r"Mean rank & \textbf{1.25} & 1.75 \\" in latex and r"W/T/L & 0/1/1 &  \\" in latex
    assert r"a & \textbf{0.600}" in compare(scores, lower_is_better=True).table()


def test_nine_learners_share_one_table():
    learners = ["SmoteLGBM", "Logistic", "kNN", "RBFSVM", "CART", "RF", "ExtraTrees", "HistGB", "NeuralNet"]
    scores = folds([f"climate-model-simulation-{number}" for number in range(40)], learners)
    assert compare(scores.assign(kappa=scores["kappa"].abs())).table().count(r"\begin{longtable}") == 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_hostile_names_and_many_learners_compile_within_the_page(tmp_path):
    result = compare(folds([*HOSTILE, *map(str, range(40))], [*HOSTILE, *"ABCDEFG"]))
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
    (tmp_path / "t.tex").write_text(preamble + result.table() + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "Overfull \\hbox" not in done.stdout, done.stdout
    assert int(re.search(r"\((\d+) pages", done.stdout)[1]) > 2
