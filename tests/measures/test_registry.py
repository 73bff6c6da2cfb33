import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeError, generate, intervals, measure
from datascape.cli import main
from datascape.measures.problem import two_class
from datascape.measures.registry import MEASURES, THESIS_MEASURES, Measure, parse_names

X, Y = np.arange(60.0), np.repeat(list("abc"), [30, 20, 10])


def majority(problem):
    return np.bincount(problem.sample.labels).max() / len(problem.sample.labels)


@pytest.fixture(autouse=True)
def new_measure(monkeypatch):
    monkeypatch.setitem(MEASURES, "Major", Measure("balance", majority, "Share of the largest class"))


def test_a_new_measure_is_there_on_request_and_leaves_the_default_alone():
    assert measure(X, Y, "T2,major").to_dict() == {"T2": 60, "Major": 0.5}
    assert tuple(measure(X, Y).index) == THESIS_MEASURES


def test_a_new_two_class_measure_is_averaged(monkeypatch):
    monkeypatch.setitem(MEASURES, "Pair", Measure("balance", two_class(lambda pair: majority(pair)), ""))
    assert measure(X, Y, "Pair")["Pair"] == pytest.approx((30 + 40 + 50) / 180)


def test_the_command_explains_and_draws_a_new_measure(saved, capsys):
    path = saved(pd.DataFrame({"x": X, "class": Y}).to_csv(index=False))
    words = ["measure", str(path), "--measures", "Major"]
    assert main([*words, "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["Major"] == 0.5
    assert main([*words, "--plot", str(path.with_suffix(".svg"))]) == 0
    assert "Share of the largest class" in capsys.readouterr().out
    assert "Share of the largest class" in path.with_suffix(".svg").read_text()


@pytest.mark.parametrize("relabel", [False, True])
def test_generate_aims_at_a_new_measure(relabel):
    made = generate(
        (X, X < 30), want={"Major": 0.7}, minimise="N3", relabel=relabel, population=16, generations=8
    )
    assert made.index["Major"].tolist() == [data.y.value_counts(normalize=True).max() for data in made]
    assert made.index["Major"].tolist() == pytest.approx([0.7] * len(made), abs=0.01)


def test_names_in_any_case_once_each():
    assert parse_names("n1, F1V,N1") == ("N1", "F1v")


def test_the_registry_loads_no_heavy_library():
    code = "import sys, datascape.measures.registry; sys.exit(bool({'numba', 'pandas'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_function_is_a_measure_in_its_place():
    def largest(X, y):
        return np.unique(y, return_counts=True)[1].max() / len(X[:, 0])

    found = measure(X, Y, [largest, "t2,F3", lambda X, y: 1, lambda X, y: 2])
    assert list(found.index) == ["largest", "T2", "F3", "<lambda>", "<lambda>'"]
    assert found.drop("F3").tolist() == [0.5, 60, 1, 2] and found.attrs["family"] == "thesis"
    assert measure(X, Y, largest, per_class=True)["largest"].tolist() == pytest.approx([1 / 2, 2 / 3, 5 / 6])
    assert measure(pd.DataFrame({"size": X % 7}), Y, [lambda X, y: X["size"].max()]).tolist() == [6]
    assert intervals(X, Y, [largest])["low"].isna().all()
    with pytest.raises(DatascapeError, match="must return one number"):
        measure(X, Y, [lambda X, y: X])
