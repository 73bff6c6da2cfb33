import os
import signal
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from made_up_contest import SIZE
from sklearn.dummy import DummyClassifier

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape.io.tables import load_table
from datascape.learners.registry import LearnerSpec
from datascape.thesis.contest.entrants import STAND_INS, entrant
from datascape.thesis.contest.hosting import enter, hold
from datascape.thesis.contest.problems import open_contest
from datascape.thesis.drawing import draw, typeset
from datascape.thesis.storage import store
from datascape.thesis.tabulating import tabulate


class Unruly(DummyClassifier):
    """Does at each fit what the next word of its script says. A file keeps count across processes."""

    def __init__(self, script="", count=""):
        super().__init__()
        self.script, self.count = script, count

    def fit(self, X, y):
        with Path(self.count).open("a") as file:
            action = [*self.script.split(), *["go"] * 9][file.tell()]
            file.write(".")
        if action == "raise":
            raise RuntimeError("no luck")
        if action == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(600 * (action == "hang"))
        return super().fit(X, y)


@pytest.fixture
def unruly(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "unruly", SimpleNamespace(Unruly=Unruly))
    return lambda script: LearnerSpec("U", "unruly:Unruly", {"script": script, "count": str(tmp_path / "n")})


def test_an_entrant_scores_as_it_does_on_the_reserved_split(run, published, tmp_path):
    entrants = [entrant(name) for name in ("LDA", *STAND_INS)]
    results = hold(open_contest(run), [each.spec for each in entrants], published / "public", tmp_path)
    assert results["outcome"].eq("answered").all()
    assert results.groupby("learner")["accuracy"].mean().min() > 0.5
    scores = pd.read_parquet(run / "scores.parquet")
    ours = scores.query("protocol == 'reserved'").set_index("dataset")["accuracy"]
    # Which category fills a gap may turn on their order, so only the sets of numbers must agree.
    entered = results.query("learner == 'LDA'").set_index("id")["accuracy"].sort_index()[1::2]
    assert entered.to_dict() == pytest.approx(ours[entered.index].to_dict())

    results.loc[results["problem"] == "S3-003", ["accuracy", "outcome"]] = [None, "timed out"]
    sources = {name: load_table(run / "projection" / f"{name}.csv") for name in ("grid", "components")}
    sources |= {"landscape": load_table(run / "landscape.parquet"), "results": results, "scores": scores}
    tables = tabulate(["fig-7-6", "table-7-2"], entrants={each.spec.name: {} for each in entrants}, **sources)
    store(tables, [tmp_path / f"{name}.csv" for name in tables])
    titles = [axes.get_title("left").split("\n")[0] for axes in draw(tmp_path / "fig-7-6.csv").axes]
    assert titles[:2] == ["(a) LDA", "(b) Boosting (stand-in)"]
    typeset(tmp_path / "table-7-2.csv", tmp_path / "table.tex")
    latex = (tmp_path / "table.tex").read_text()
    assert (latex.count("& Stand-in &"), latex.count(r"(2/3)$^\mathrm{t}$")) == (3, 4)


def test_an_error_or_crash_costs_one_problem_and_a_hang_in_s3_the_rest_of_it(unruly, published, tmp_path):
    with pytest.warns(DatascapeWarning, match="U (failed|crashed|timed out) on"):
        table = enter(unruly("raise go go go hang go go die"), published / "public", tmp_path, 1, 0)
    assert table["outcome"].str[0].sum() == "faaattaac"
    died = f"its process ended with status -9 ({signal.strsignal(9)})"
    assert table["error"][[0, 8]].tolist() == ["RuntimeError: no luck", died]
    assert len(list(tmp_path.rglob("*.csv"))) == 3 * SIZE - 4


def test_a_hang_outside_s3_ends_too(unruly, published, tmp_path):
    with pytest.warns(DatascapeWarning, match="timed out"):
        table = enter(unruly("go " * 6 + "hang"), published / "public", tmp_path, 1, 0, patience=1)
    assert table["outcome"].str[0].sum() == "aaaaaattt"


def test_entrants_by_name():
    tuned = entrant("RBF-SVM", {"params": {"gamma": 2}})
    assert (tuned.stand_in, tuned.spec.params) == (True, {"C": 10, "gamma": 2})
    assert not entrant("Boosting", {"class": "sklearn.svm:SVC"}).stand_in
    with pytest.raises(DatascapeError, match="'Bosting' is unknown.*Boosting"):
        entrant("Bosting")
