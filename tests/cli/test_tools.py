import json
import re
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

import datascape
from datascape.cli import main
from datascape.datasets.seeds import draw_seed
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.packaged import FOLDER, packaged_run

MODULE = """
from datascape.learners import IBk
print("importing")
ready = IBk()
def make(k):
    return IBk(k=k)
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    Path("bed").mkdir()
    for shape in ("wave", "spiral"):
        datascape.write(draw_seed(shape, rows=150), f"bed/{shape}.csv")
    return lambda line: (main(line.split()), *capsys.readouterr())


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("file", "target"),
    [("own_a.py", "own_a:IBk"), ("own_b.py", "own_b:ready"), ("bed/own-c.py", "bed/own-c.py:make")],
)
def test_assess_finds_a_users_classifier_and_sets_its_parameters(command, file, target):
    Path(file).write_text(MODULE)
    status, out, err = command(
        f"assess {target} -p k=3 --name mine --sets 10 --against IB3 --jobs 0 --format json"
    )
    assert status == 0 and "importing" in err and "/10" in err
    scores = pd.DataFrame(row["scores"] for row in strict(out)["sets"])
    assert len(scores) == 10 and list(scores["mine"]) == pytest.approx(list(scores["IB3"]))


def test_audit_reads_scores_that_lie_among_the_data_and_writes_fillers(command):
    Path("bed/errors.csv").write_text("dataset;A;B\nwave;0,1;0,2\nspiral;0,3;0,4\n")
    options = "--scores bed/errors.csv --lower-is-better -o more --count 2 --plot map.svg --format json"
    status, out, _ = command(f"audit bed ./bed/wave.csv {options}")
    result = strict(out)
    assert status == 0 and [row["dataset"] for row in result["datasets"]] == ["spiral", "wave"]
    assert (result["fragility"]["winners"], result["fragility"]["unscored"]) == (["A"], [])
    assert list(pd.read_csv("more/index.csv")["id"]) == [row["id"] for row in result["gaps"][:2]]
    assert Path("more/set-002.csv").exists() and Path("map.svg").exists()


def test_isa_writes_the_toolkits_format(command):
    status, out, err = command("isa -o metadata.csv --format json --plot isa.svg")
    table, run = pd.read_csv("metadata.csv"), packaged_run()
    assert (status, err, strict(out)["instances"]) == (0, "", len(run.problems))
    assert list(table.columns[:16]) == [
        "instances",
        "source",
        *(f"feature_{name}" for name in THESIS_MEASURES),
    ]
    assert all(re.fullmatch(r"algo_\w+", name) for name in table.columns[16:]) and "algo_C4_5" in table
    assert table["instances"].is_unique and table.notna().all(axis=None)
    assert set(table.dtypes.iloc[2:].astype(str)) == {"float64"}
    pim, stored = table.set_index("instances").loc["pim"], run.scores.fits.set_index(["dataset", "learner"])
    assert (pim["source"], pim["algo_NB"]) == ("UCI", pytest.approx(stored.at[("pim", "NB"), "accuracy"]))
    result = datascape.isa(collections="S1,UCI")
    assert "algo_WekaRF" in result.metadata and "AbsPerf=false" in str(result)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("assess SVC", "MODULE:CLASS"),
        ("assess absent:Mine", "No module named 'absent'"),
        ("assess absent.py:Mine", "no such file"),
        ("assess sklearn.svm:SVC -p cost=1", "'cost'"),
        ("assess sklearn.svm.SVR", "not a classifier"),
        ("assess NB --plot map.doc", "must end in"),
        ("audit bed absent.csv", "absent.csv"),
        ("audit bed --scores absent.csv", "absent.csv"),
        ("audit bed/spiral.csv -o bed/wave.csv", "not a folder"),
        ("recommend bed/wave.csv --metric speed", "'speed'"),
        ("recommend bed/wave.csv --budget -1", "the budget"),
        ("isa -o bed/wave.csv", "exists"),
        ("isa bed -o metadata.csv", "not a run's folder"),
        ("isa -o metadata.csv --collections S9", "'S9'"),
        ("isa -o metadata.csv --collections S2 --learners WekaRF", "no scores in common"),
    ],
)
def test_bad_input_is_one_line(command, line, cause):
    status, out, err = command(line)
    assert (status, out, len(err.splitlines())) == (2, "", 1) and cause in err


def test_what_c_code_prints_stays_out_of_the_report(capfd):
    assert (
        main(["assess", "sklearn.svm:SVC", "-p", "verbose=True", "--sets=10", "--jobs=1", "--format=json"])
        == 0
    )
    assert len(strict(capfd.readouterr().out)["sets"]) == 10


@pytest.mark.parametrize(
    "line",
    [
        "measure data.svg --plot ./bed/../data.svg",
        "measure *.svg --plot data.svg",
        "recommend link.csv --plot data.svg",
        "compare data.svg --plot data.svg",
        "audit bed --scores data.svg --plot data.svg",
        "audit bed -o bed --overwrite",
        "generate bed/set-001.csv --min N1 -o bed --overwrite",
        "isa run -o run/collections.csv --overwrite",
        "export run any -o run/masks.parquet --overwrite",
    ],
)
def test_no_output_replaces_an_input(command, line):
    for name in ("data.svg", "bed/set-001.csv"):
        shutil.copy("bed/wave.csv", name)
    Path("link.csv").symlink_to("data.svg")
    shutil.copytree(FOLDER, "run")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    status, out, err = command(line)
    assert (status, out) == (2, "") and "is an input of this command" in err
    assert before == {path: path.read_bytes() for path in Path().rglob("*.*")}


def test_an_earlier_output_among_the_inputs_is_still_replaced(command):
    shutil.copytree(FOLDER, "run")
    for line in (
        "isa run -o run/metadata.csv --overwrite",
        "split bed/wave.csv --folds 2 -o bed --overwrite",
    ):
        assert [command(line)[0] for _ in range(2)] == [0, 0]
