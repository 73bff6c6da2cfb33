"""`datascape hardness` and `datascape measure --intervals`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import datascape
from datascape.cli import main


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    """Line 14 has the wrong label."""
    monkeypatch.chdir(tmp_path)
    x = np.random.default_rng(0).random(60) + np.arange(60) % 2 * 3
    labels = np.where((x > 2) != (np.arange(60) == 10), "=$hi$", "lo")
    Path("set.csv").write_text("A title\n\n" + pd.DataFrame({"x": x, "class": labels}).to_csv(index=False))


def test_hardness_lists_writes_and_draws_rows_by_line(capsys):
    assert main(["hardness", "set.csv", "--top", "1", "-o", "rows.csv", "--plot", "rows.svg"]) == 0
    listed = capsys.readouterr().out.split("\n\n")[1].splitlines()
    assert len(listed) == 2 and listed[1].split()[:4] == ["14", "=$hi$", "lo", "yes"]
    written = pd.read_csv("rows.csv")
    assert written["line"].tolist() == list(range(4, 64)) and written["class"][10] == "'=$hi$"
    assert written["hardness"].to_numpy() == pytest.approx(datascape.hardness("set.csv")["hardness"])
    assert "14: =$hi$ → lo" in Path("rows.svg").read_text()


def test_hardness_does_not_replace_its_input(capsys):
    assert main(["hardness", "set.csv", "-o", "set.csv"]) == 2
    assert "is an input" in capsys.readouterr().err


def test_intervals_in_text_json_and_a_figure(capsys):
    words = ["measure", "set.csv", "--intervals", "--measures", "N3,T2"]
    _, low, high, _ = datascape.intervals("set.csv", measures="N3").loc["N3"]
    assert main([*words, "--per-class", "--plot", "bars.svg"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert f"{low:.3f} to {high:.3f}" in text and "No interval for T2: the table's shape" in text
    assert "set: =$hi$" in Path("bars.svg").read_text()
    assert main([*words, "--format", "json"]) == 0
    first, second = json.loads(capsys.readouterr().out)
    assert list(first) == ["dataset", "measure", "value", "low", "high", "reason", "family"]
    assert (first["low"], first["high"], second["low"], second["family"]) == (low, high, None, "thesis")
