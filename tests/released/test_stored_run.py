"""A run that a8a0276 stored, in format 1, opens whole and gives what it gave then.

run-format-1.tar.gz is a real run, with its `.written/` records, less the rows of Pima and UCI. Its config is
in its provenance.json. stored_run.json holds what a8a0276 read from it. Never make either again.
run-format-1-forest.tar.gz is one of e807456, cut down likewise, in which the thesis's forest is called RF.
"""

import hashlib
import json
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import datascape
from datascape.cli import main
from datascape.run.folder import Run
from datascape.run.provenance import upgrade_run
from datascape.thesis.drawing import draw

HERE = Path(__file__).resolve().parent
THEN = json.loads((HERE / "stored_run.json").read_text())


@pytest.fixture
def run(tmp_path):
    subprocess.run(["tar", "-xf", HERE / "run-format-1.tar.gz"], cwd=tmp_path, check=True)
    return tmp_path / "small"


def command(*words):
    return main([str(word) for word in words])


def digest(*files):
    """Of the values, so that Pima's rows are checked without being stored."""
    tables = (pd.read_csv(file).to_csv(index=False, float_format="%.6g") for file in files)
    return hashlib.sha256("".join(tables).encode()).hexdigest()[:16]


def submit(contest, folder):
    """Predict class 1 throughout."""
    folder.mkdir()
    for test in contest.glob("public/S*/*-test.csv"):
        (folder / test.name.replace("-test", "")).write_text("1\n" * len(pd.read_csv(test)))
    return folder


def assert_holds(table, records):
    old = pd.DataFrame(records)
    pd.testing.assert_frame_equal(table[old.columns], old, check_dtype=False, check_categorical=False)


def test_the_run_holds_no_real_rows(run):
    assert [path.name for path in (run / "data").rglob("*.*")] == ["yinyang.parquet"]
    assert not (run / "contest").exists()


@pytest.mark.parametrize("set_id", THEN["sets"])
def test_an_exported_set_has_its_rows_and_its_stored_measures(run, tmp_path, set_id):
    assert command("export", run, set_id, "-o", tmp_path / "set.csv") == 0
    assert digest(tmp_path / "set.csv") == THEN["sets"][set_id]
    data = datascape.read(tmp_path / "set.csv")
    measures = datascape.measure(data.X, data.y, ["F1", "F2", "N1", "N3", "T2"])
    stored = pd.read_parquet(run / "landscape.parquet").set_index("id").loc[set_id, measures.index]
    assert measures.to_dict() == pytest.approx(stored.to_dict())


def test_the_contest_has_the_same_problems_and_scores(run, tmp_path, capsys):
    contest = tmp_path / "contest"
    assert command("export", run, "contest", "-o", contest) == 0
    assert {part: digest(*sorted(contest.glob(f"{part}/*.csv"))) for part in THEN["contest"]} == THEN[
        "contest"
    ]

    mine = submit(contest, tmp_path / "mine")
    card = datascape.score(run, mine)
    assert card.complete and not card.faults
    assert_holds(card.summary, THEN["score"]["summary"])
    assert_holds(card.sets, THEN["score"]["sets"])

    (mine / "S2-001.csv").unlink()
    capsys.readouterr()
    assert command("score", run, mine, "--format", "json") == 2
    printed = json.loads(capsys.readouterr().out)
    assert printed["complete"] is False
    assert printed["faults"][0].keys() >= {"file", "line", "cause"}
    for table, records in THEN["score"].items():
        assert printed[table][0].keys() >= records[0].keys()
    fault = datascape.score(run, mine).faults[0]
    assert (fault.file, fault.line) == (str(mine), None) and "S2-001" in fault.cause


def test_compare_gives_the_same_ranks(run, capsys):
    assert command("compare", run, "--post-hoc", "nemenyi", "--format", "json") == 0
    printed = json.loads(capsys.readouterr().out)
    for key, old in THEN["compare"].items():
        assert printed[key] == pytest.approx(old), key


def test_isa_gives_the_same_table(run, tmp_path):
    assert command("isa", run, "-o", tmp_path / "metadata.csv") == 0
    table = pd.read_csv(tmp_path / "metadata.csv")
    assert table["source"].value_counts().to_dict() == THEN["isa"]["sources"]
    means = THEN["isa"]["means"]
    assert table[list(means)].mean().to_dict() == pytest.approx(means)


def points(figure):
    return sum(len(marks.get_offsets()) for axes in figure.axes for marks in axes.collections)


@pytest.mark.parametrize("name", THEN["points"])
def test_a_stored_figure_is_drawn_with_all_its_points(run, name):
    assert points(draw(run / "figures" / name)) == THEN["points"][name]


def test_a_cut_file_is_refused(run):
    table = run / "figures" / "fig-7-1.csv"
    table.write_bytes(b"".join(table.read_bytes().splitlines(keepends=True)[:-1]))
    with pytest.raises(datascape.DatascapeError, match="cut short"):
        draw(table)


def test_an_edited_file_is_not(run):
    # As short as a cut file, so only the lines' checksums can tell them apart.
    table = run / "figures" / "fig-7-1.csv"
    lines = table.read_bytes().splitlines(keepends=True)
    table.write_bytes(b"".join(lines[:-2] + lines[-1:]))
    assert points(draw(table)) == THEN["points"]["fig-7-1.csv"] - 1


@pytest.fixture
def forest(tmp_path):
    subprocess.run(["tar", "-xf", HERE / "run-format-1-forest.tar.gz"], cwd=tmp_path, check=True)
    return tmp_path / "forest"


@pytest.mark.parametrize("rewritten", [False, True])
def test_the_rf_of_format_1_is_the_thesiss_forest(forest, rewritten):
    stored = pd.read_parquet(forest / "scores.parquet").query("learner == 'RF' and dataset == 'iris'")
    (forest / "transfer").mkdir()
    (forest / "transfer/ranks.csv").write_text("learner\nRF\n")
    if rewritten:  # as the workflow does before it writes to the folder
        upgrade_run(forest)
        assert json.loads((forest / "provenance.json").read_text())["format_version"] == 2
    run = Run(forest)
    assert run.learners_on("S1") == ["IBk", "NB", "WekaRF", "SMO"]
    assert run.means("accuracy").at["iris", "WekaRF"] == pytest.approx(stored["accuracy"].mean())
    assert run.config["competence"]["learners"] == ["IBk", "WekaRF", "SMO"]
    assert run.table("competence/favoured.csv")["learner"].tolist() == ["IBk", "WekaRF", "SMO"]
    assert "RF" in run.config["transfer"]["learners"]
    assert run.table("transfer/ranks.csv")["learner"].tolist() == ["RF"]


def test_a_users_own_rf_keeps_its_name(forest):
    record = json.loads((forest / "provenance.json").read_text())
    record["config"]["learners"]["RF"] = {"class": "mine:Forest"}
    (forest / "provenance.json").write_text(json.dumps(record))
    assert "RF" in Run(forest).learners_on("S1")


def test_the_contest_of_format_1_names_the_thesiss_forest(forest, tmp_path):
    assert command("export", forest, "S2", "-o", tmp_path / "contest") == 0
    card = datascape.score(forest, submit(tmp_path / "contest", tmp_path / "mine"), "S2")
    assert card.summary["learner"].tolist() == ["(submission)", "NB", "WekaRF"]
