"""`datascape hardness` and `datascape recommend`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import datascape
from datascape.cli import main
from datascape.evaluation import race

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    """Line 14 has the wrong label."""
    monkeypatch.chdir(tmp_path)
    x = np.random.default_rng(0).random(60) + np.arange(60) % 2 * 3
    labels = np.where((x > 2) != (np.arange(60) == 10), "=$hi$", "lo")
    columns = {
        "id": [f"{row:03}" for row in range(60)],
        "x": [f"{value:.1%}" for value in x],
        "class": labels,
    }
    Path("set.csv").write_text("A title\n\n" + pd.DataFrame(columns).to_csv(index=False))


def test_hardness_lists_writes_and_draws_rows_by_line(capsys):
    assert main(["hardness", "set.csv", "--top", "1", "-o", "rows.csv", "--plot", "rows.svg"]) == 0
    listed = capsys.readouterr().out.split("\n\n")[-2].splitlines()
    assert len(listed) == 2 and listed[1].split()[:4] == ["14", "=$hi$", "lo", "yes"]
    written = pd.read_csv("rows.csv")
    assert written["line"].tolist() == list(range(4, 64)) and written["class"][10] == "'=$hi$"
    assert written["hardness"].to_numpy() == pytest.approx(datascape.hardness("set.csv")["hardness"])
    typed = pd.read_csv("set.csv", skiprows=2, dtype=str)[["id", "x"]]
    assert pd.read_csv("rows.csv", dtype=str)[["id", "x"]].equals(typed)
    assert "14: =$hi$ → lo" in Path("rows.svg").read_text()


def test_hardness_does_not_replace_its_input(capsys):
    assert main(["hardness", "set.csv", "-o", "set.csv"]) == 2
    assert "is an input" in capsys.readouterr().err


def test_the_printed_code_goes_from_the_file_to_predictions_on_unlabelled_rows(capsys, monkeypatch):
    monkeypatch.setattr(race, "ORDER", ("Logistic", "CART"))
    days = np.random.default_rng(0).permutation(pd.date_range("2021-01-01", periods=90))
    table = pd.DataFrame({"it's due": days, "plan": ["a", "b", "b"] * 30})
    table.assign(late=table["it's due"] > "2021-02-15").to_csv("due.csv", date_format="%d/%m/%Y", index=False)
    words = ["recommend", "due.csv", "--label", "late", "--keep", "it's due", "--independent", "--jobs", "0"]
    assert main(words) == 0
    exec(capsys.readouterr().out.partition("IN SCIKIT-LEARN")[2], names := {})
    # Alone, these dates could be read with the month first.
    Path("new.csv").write_text("plan,it's due\nunseen,03/01/2021\n,01/03/2021\n")
    assert list(map(str, names["predict"]("new.csv"))) == ["False", "True"]
