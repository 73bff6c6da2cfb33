"""Columns that are no attributes and classes that are none, in every format and in DataFrames."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeError, DatascapeWarning, measure, read, write
from datascape.io.dataset import as_dataset

pytestmark = pytest.mark.filterwarnings("error::datascape.DatascapeWarning")

SAMPLES = Path(__file__).parent / "samples"
NAMES = [f"person {number % 37}" for number in range(40)]


@pytest.fixture
def frame():
    return pd.read_csv(SAMPLES / "table-clean.csv")


def read_noting(path, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DatascapeWarning)
        return read(path, **options), [str(warning.message) for warning in caught]


def assert_clean(dataset):
    clean = read(SAMPLES / "table-clean.csv")
    pd.testing.assert_frame_equal(dataset.X, clean.X)
    pd.testing.assert_series_equal(dataset.y, clean.y)


def test_the_clean_table():
    clean = read(SAMPLES / "table-clean.csv")
    assert measure(clean.X, clean.y, ["F1", "N3", "T2"]).tolist() == pytest.approx(
        [0.1103, 0.275, 13.33], 1e-3
    )


@pytest.mark.parametrize(
    ("name", "left_out"),
    [
        ("text-ids.csv", ["Customer No", "Remark"]),
        ("nominal-id.arff", ["sample"]),
        ("orange.tab", ["note"]),
        ("workbook.xlsx", []),
    ],
)
def test_tables_as_they_are_published_give_the_clean_one(name, left_out):
    dataset, notes = read_noting(SAMPLES / f"table-{name}")
    assert_clean(dataset)
    assert [note.split("--keep ")[1] for note in notes] == [f"{column!r} keeps it" for column in left_out]


@pytest.mark.parametrize("suffix", ["csv", "arff", "parquet"])
def test_names_are_left_out_in_any_format(tmp_path, suffix):
    clean = read(SAMPLES / "table-clean.csv")
    write(as_dataset(clean.X.assign(who=pd.Categorical(NAMES)), clean.y), path := tmp_path / f"set.{suffix}")
    with pytest.warns(
        DatascapeWarning, match="'who' is text that differs in nearly every row and is left out"
    ):
        assert_clean(read(path))
    assert read(path, keep="who").X["who"].tolist() == NAMES


def test_remarks_in_the_last_column_are_not_the_class(frame, saved):
    with pytest.warns(DatascapeWarning, match="left out, and the class is 'outcome'"):
        assert_clean(read(saved(frame.assign(why=NAMES[:15] + [None] * 25).to_csv(index=False))))
    with pytest.warns(
        DatascapeWarning, match="the class is the last column, 'Notes'.*can be 'plan', 'outcome'"
    ):
        read(saved(frame.assign(Notes=["seen", "new"] * 20).to_csv(index=False)))


def test_an_attribute_with_many_values_stays(frame, saved):
    frame.insert(0, "town", NAMES[:13] * 3 + ["Oslo"])
    assert "town" in read(saved(frame.to_csv(index=False))).X


def test_a_column_named_like_a_class_is_pointed_out():
    with pytest.warns(DatascapeWarning, match="last column, 'plan', although another is named 'Class'"):
        assert read(SAMPLES / "table-class-first.arff").y.name == "plan"


def test_a_last_column_that_is_no_class_lists_those_that_can_be():
    with pytest.raises(
        DatascapeError, match="'bill' is continuous.*--label, which can be 'outcome', 'plan';"
    ):
        read(SAMPLES / "table-class-in-middle.csv")


def test_python_gives_the_verdict_of_a_file_on_a_quantity(frame, saved):
    frame["outcome"] = np.arange(40) % 18 * 7.0
    with pytest.warns(DatascapeWarning, match="18 different numbers, and may be a quantity"):
        read(saved(frame.to_csv(index=False)))
    with pytest.warns(DatascapeWarning, match="18 different numbers, and may be a quantity"):
        measure(frame.iloc[:, :2].to_numpy(), frame["outcome"].to_numpy(), ["T2"])


def test_of_the_small_public_problems_only_the_names_of_rows_are_left_out(shared):
    files = [*(shared / "data/uci").glob("*.dat"), *(shared / "data/ucipp").glob("*.arff")]
    small = [file for file in files if file.stat().st_size < 50_000]
    noted = {file.stem for file in small if read_noting(file)[1]}
    assert noted == {"audiology", "flags-colour", "flags-religion"}
