import json
import shutil

import pandas as pd
import pytest
from made_up_contest import SIZE

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape.cli import main
from datascape.thesis.contest.scoring import SUBMISSION, score


@pytest.fixture
def submission(published, tmp_path):
    return shutil.copytree(published / "answers", tmp_path / "mine")


def test_accuracy_is_the_mean_over_problems(run, submission):
    path = submission / "S3" / "S3-002.csv"
    classes = pd.read_csv(path)["class"]
    classes[:4] = classes[:4] % 2 + 1
    path.unlink()
    classes.to_csv(submission / "s3_2_predictions.txt")
    card = score(run, submission)
    assert card.complete and "<td>(submission)</td>" in card._repr_html_()
    summary = card.summary.set_index(["learner", "collection"])["accuracy"]
    assert summary[SUBMISSION].tolist() == pytest.approx([1, 1 - 4 / len(classes) / SIZE, 1])
    ours = pd.read_parquet(run / "scores.parquet").query("protocol == 'reserved'")
    ids = card.sets.query("collection == 'S3'")["id"]
    assert summary["LDA", "S3"] == pytest.approx(ours.set_index("dataset")["accuracy"][ids].mean())


def test_every_fault_is_named_and_a_part_is_never_scored_as_the_whole(run, submission, capsys, tmp_path):
    (submission / "S2" / "S2-001.csv").unlink()
    (submission / "S2" / "S2-002.csv").write_text("class\n1\nmaybe\n")
    shutil.copy(submission / "S3" / "S3-003.csv", submission)
    plot = tmp_path / "map.svg"
    assert main(["score", str(run), str(submission), "--plot", str(plot)]) == 2
    out, err = capsys.readouterr()
    for words in (
        "S2-001.csv is missing",
        "has 2 predictions",
        "S2-002.csv: line 3: 'maybe'",
        "also answered",
    ):
        assert words in err
    assert "(submission) incomplete (1 of 3) incomplete (2 of 3) 1.0000" in " ".join(out.split())
    assert "2 of 3 not scored" in plot.read_text()
    assert main(["score", str(run), str(submission), "--format", "json"]) == 2
    record = json.loads(capsys.readouterr().out)
    assert (record["complete"], len(record["faults"]), record["summary"][0]["accuracy"]) == (False, 4, None)
    assert main(["score", str(run), str(submission), "--collections", "s4", "--format", "csv"]) == 0
    assert "S4,(submission),3,3,1.0" in capsys.readouterr().out


def test_predictions_may_lie_among_the_published_files(run, published, submission):
    shutil.copytree(published / "public", submission, dirs_exist_ok=True)
    shutil.copy(submission / "S2" / "S2-001.csv", submission / "S2-077.csv")
    with pytest.warns(DatascapeWarning, match="no problem for 'S2-077.csv'"):
        assert score(run, submission).complete


def test_bad_arguments(run, tmp_path):
    assert [fault.cause[:18] for fault in score(run, tmp_path, ["S2"]).faults] == ["has no file for S2"]
    with pytest.raises(DatascapeError, match="no such folder"):
        score(run, tmp_path / "nowhere")
    with pytest.raises(DatascapeError, match="'S1' is not among"):
        score(run, tmp_path, "S1")
    (shutil.copytree(run, tmp_path / "run") / "provenance.json").unlink()
    with pytest.raises(DatascapeError, match="provenance.json is missing"):
        score(tmp_path / "run", tmp_path)
