import re

import numpy as np
import pandas as pd
from made_up_contest import SEED, SIZE

from datascape import measure, read
from datascape.cli import main
from datascape.evaluation.protocols import Protocol
from datascape.thesis.contest.problems import open_contest


def test_nothing_public_names_a_seed_an_id_or_an_answer(published):
    files = [path for path in (published / "public").rglob("*") if path.is_file()]
    assert len(files) == 1 + 2 * SIZE + 3 * 4 * SIZE
    for path in files:
        text = path.read_text()
        assert not re.search(r"plain|mixed|height|colour|green|tall|\b000\d\d\b", path.name + text)
        if "-test" in path.name:
            assert all(line.endswith(",?") for line in text.splitlines()[-15:])
    assert "120 seconds" in (published / "public" / "README.txt").read_text()


def test_a_disguised_set_is_the_same_problem(run, published):
    contest, names = open_contest(run), ["F1", "F2", "N1", "N2", "N3"]
    for name, set_id in contest.ids("S1").items():
        original = contest.run.dataset(set_id)
        for suffix in ("csv", "arff"):
            copy = read(published / "public" / "S1" / f"{name}.{suffix}")
            assert copy.X.isna().sum().sum() == original.X.isna().sum().sum()
            assert sorted(copy.y.value_counts()) == sorted(original.y.value_counts())
            assert not np.isin(copy.X.select_dtypes("number"), original.X["height"]).any()
            assert pd.factorize(copy.y)[0].tolist() != pd.factorize(original.y)[0].tolist()
        if not original.nominal.any():
            assert np.allclose(*(measure(own.X, own.y, names, preset="thesis") for own in (copy, original)))


def test_the_test_rows_are_the_reserved_ones_in_no_telling_order(run, published):
    contest = open_contest(run)
    for name, set_id in contest.ids("S2").items():
        dataset = contest.run.dataset(set_id)
        heights = (
            dataset.X["height"]
            .iloc[next(Protocol("reserved", by_name=True).splits(dataset, SEED))[2:][1]]
            .to_numpy()
        )
        test = pd.read_csv(published / "public" / "S2" / f"{name}-test.csv").select_dtypes("number")
        (column,) = (
            x for _, x in test.items() if np.corrcoef(np.sort(x), np.sort(heights))[0, 1] > 1 - 1e-12
        )
        assert np.corrcoef(column, heights)[0, 1] < 0.9


def test_export_gives_the_same_files_and_replaces_none_unasked(run, published, tmp_path, capsys):
    command = ["export", str(run), "S2", "-o", str(tmp_path)]
    assert main(command) == 0
    for path in tmp_path.rglob("*.*"):
        assert path.read_bytes() == (published / path.relative_to(tmp_path)).read_bytes()
    stale, mine = (tmp_path / "public" / "S2" / name for name in ("S2-999-test.csv", "S2-notes.txt"))
    stale.touch()
    mine.touch()
    assert main(command) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert main([*command, "--overwrite"]) == 0
    assert mine.exists()
    assert not stale.exists()
    assert main(["export", str(run), "S3", "-o", str(tmp_path)]) == 0
    assert main(["export", str(run), "S5", "-o", str(tmp_path)]) == 2
    assert main(["export", str(run), "S1", "-o", str(tmp_path / "S1.csv")]) == 2
