"""A benchmark's folder as e807456 stored it, less its page and figures, with what `compare` then said."""

import json
import tarfile
from pathlib import Path

import pandas as pd
import pytest

import datascape


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(Path(__file__).with_name("benchmark-format-1.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def test_its_scores_are_compared_as_they_were(stored):
    then, now = json.loads((stored / "compare.json").read_text()), datascape.compare(stored / "out")
    assert (now.metric, now.lower_is_better) == ("log_loss", True)
    assert now.ranks.to_dict() == then["ranks"]
    assert now.scores.mean().to_dict() == pytest.approx(then["means"])


def test_a_benchmark_goes_on_in_it_and_loses_no_fit(stored):
    fits = {file: file.read_bytes() for file in (stored / "out/fits").rglob("*.fits")}
    quick = {"folds": 2, "jobs": 0, "progress": False, "out": stored / "out"}
    result = datascape.benchmark("NB", stored / "data", "LDA,Stump", "log_loss", **quick)
    assert pd.read_parquet(stored / "out/scores.parquet").equals(result.scores)
    assert fits and all(file.read_bytes() == content for file, content in fits.items())
