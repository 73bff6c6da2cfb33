import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from datascape import benchmark, read
from datascape.cli import main

LABELS = ["a"] * 11 + ["b"] * 7 + ["c"] * 5


@pytest.fixture
def split(tmp_path):
    def run(*options, labels=LABELS, output="out"):
        file = tmp_path / "set.csv"
        file.write_text("v,class\n" + "".join(f"{row / 2},{label}\n" for row, label in enumerate(labels)))
        return main(["split", str(file), "-o", str(tmp_path / output), *options])

    return run


def test_folds_are_a_stratified_partition(split, tmp_path, capsys):
    assert split("--folds", "3") == 0
    assert len(capsys.readouterr().out.splitlines()) == 6
    tests = [read(tmp_path / f"out/set-fold{fold}-test.csv") for fold in (1, 2, 3)]
    everything = [row / 2 for row in range(len(LABELS))]
    assert sorted(value for test in tests for value in test.X["v"]) == everything
    counts = pd.DataFrame([test.y.value_counts() for test in tests])
    assert (counts.max() - counts.min()).max() == 1
    assert sorted(map(len, tests)) == [7, 8, 8]
    for fold, test in enumerate(tests, start=1):
        train = read(tmp_path / f"out/set-fold{fold}-train.csv")
        assert sorted([*train.X["v"], *test.X["v"]]) == everything
        assert test.y.tolist() == [LABELS[int(value * 2)] for value in test.X["v"]]


def test_the_seed_decides_the_folds(split, tmp_path):
    for output, seed in (("one", "1"), ("again", "1"), ("two", "2")):
        split("--folds", "2", "--random-state", seed, output=output)
    one, again, two = (
        (tmp_path / name / "set-fold1-test.csv").read_text() for name in ("one", "again", "two")
    )
    assert one == again != two


def test_each_class_against_the_rest(split, tmp_path):
    assert split("--per-class", "--format", "arff") == 0
    assert read(tmp_path / "out/set-b-vs-rest.arff").y.tolist() == ["rest"] * 11 + ["b"] * 7 + ["rest"] * 5


def test_awkward_classes_get_a_file_each_inside_the_folder(split, tmp_path):
    assert split("--per-class", labels=["../up", "a/b", "a:b", "rest"] * 2) == 0
    files = list((tmp_path / "out").iterdir())
    assert [sorted(read(file).y.value_counts()) for file in files] == [[2, 6]] * 4


def test_nothing_is_overwritten_unasked(split, tmp_path, capsys):
    mine = tmp_path / "out/set-fold2-test.csv"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert split("--folds", "2") == 2
    assert "--overwrite" in capsys.readouterr().err
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "mine")
    assert split("--folds", "2", "--overwrite") == 0
    assert len(read(mine)) == 11


def test_too_many_folds_and_rare_classes(split, capsys):
    assert split("--folds", "24") == 2
    assert "set.csv: 24 folds cannot be cut from 23 rows" in capsys.readouterr().err
    assert split("--folds", "6") == 0
    assert "under 6 rows: 'c'" in capsys.readouterr().err
    assert split("--folds", "2", "--overwrite", labels=["checked"] * 4) == 0
    assert "the same class" in capsys.readouterr().err


def test_an_output_that_is_a_file(split, tmp_path, capsys):
    assert split("--folds", "2", output="set.csv") == 2
    assert "is an input of this command" in capsys.readouterr().err
    (tmp_path / "other.csv").touch()
    assert split("--folds", "2", output="other.csv") == 2
    assert "cannot be written" in capsys.readouterr().err


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("options", "column", "rows"),
    [(["--independent"], None, 2100), ([], "patient", 300), (["--time", "day"], "day", 300)],
)
def test_the_folds_and_the_sample_are_those_of_benchmark(tmp_path, capsys, options, column, rows):
    random, patients = np.random.default_rng(0), np.arange(rows) // 5
    X = pd.DataFrame(
        random.normal(size=(rows, 3))[patients] + random.normal(0, 0.2, (rows, 3)), columns=[*"abc"]
    )
    extra = {"patient": patients, "day": pd.date_range("2020", periods=rows)}
    table = X.assign(**{column: extra[column]} if column else {}, kind=X["a"] > random.normal(size=rows))
    table.sample(frac=1, random_state=0).to_csv(file := tmp_path / "set.csv", index=False)
    out = tmp_path / "out"
    assert main(["split", str(file), "--folds", "3", "--random-state", "7", "-o", str(out), *options]) == 0
    assert ("2,000 of its 2,100 rows" in capsys.readouterr().err) == (rows > 2000)
    scores = []
    for fold in (1, 2, 3):
        train, test = (pd.read_csv(out / f"set-fold{fold}-{role}.csv") for role in ("train", "test"))
        assert not column or not set(train[column]) & set(test[column])
        scores.append(GaussianNB().fit(train[[*X]], train["kind"]).score(test[[*X]], test["kind"]))
    dataset = read(file, independent=not column, time="day" if column == "day" else None)
    result = benchmark({"Mine": GaussianNB()}, dataset, "Logistic", folds=3, random_state=7, jobs=1)
    assert result.scores.query("learner == 'Mine'")["accuracy"].tolist() == pytest.approx(scores)


def test_too_few_groups(tmp_path, capsys):
    (file := tmp_path / "set.csv").write_text("site,v,class\n" + "x,1,a\nx,2,b\ny,3,a\ny,5,b\n")
    assert main(["split", str(file), "--folds", "3", "--group", "site", "-o", str(tmp_path / "out")]) == 2
    assert "allow 2 folds, not 3" in capsys.readouterr().err
