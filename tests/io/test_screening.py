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
    write(
        as_dataset(clean.X.assign(who=pd.Categorical(NAMES)), clean.y, keep="who"),
        path := tmp_path / f"set.{suffix}",
    )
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


ROWS = 200
RANDOM = np.random.default_rng(0)
Y = pd.Series(RANDOM.choice(["good", "bad"], ROWS), name="outcome")
BASE = pd.DataFrame(RANDOM.normal(size=(ROWS, 2)).round(3), columns=["a", "b"])
AGES = RANDOM.integers(18, 90, ROWS).astype(float)


def sometimes(code, values):
    return np.where(np.arange(ROWS) % 10 == 3, code, values)


@pytest.fixture(params=["file", "frame"])
def take(request, saved):
    """A table with one more column as a Dataset, by way of a CSV file or not."""

    def taken(name, values, **options):
        X = BASE.assign(**{name: values})[["a", name, "b"]]
        if request.param == "frame":
            return as_dataset(X, Y, **options)
        return read(saved(X.join(Y).to_csv(index=False)), **options)

    return taken


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("who", [f"person {number % 190}" for number in range(ROWS)], "identifier"),
        ("n", range(ROWS), "identifier"),
        ("case", RANDOM.permutation(ROWS) + 5001, "identifier"),
        ("line", np.sort(RANDOM.permutation(3 * ROWS)[:ROWS]), "identifier"),
        ("PatientID", RANDOM.integers(0, 10**6, ROWS), "identifier"),
        ("day", pd.date_range("2024-01-01", periods=ROWS), "date"),
        ("day", ["2024-01-01", "2024-01-02"] * (ROWS // 2), "date"),
        ("month", pd.period_range("2001-01", periods=ROWS, freq="M"), "date"),
        ("paid", np.where(Y == "good", 7.5, 0), "leak"),
        ("paid", Y == "good", "leak"),
        ("status", Y.map({"good": "closed", "bad": "lost"}).mask(AGES > 80), "leak"),
        ("recovered", np.where(Y == "good", np.nan, AGES), "leak"),
        ("reason", np.where(Y == "good", None, RANDOM.choice(["late", "gone"], ROWS)), "leak"),
        ("Remarks", "checked", "remarks"),
    ],
)
def test_what_is_no_attribute_is_left_out_unless_kept(take, name, values, kind):
    with pytest.warns(DatascapeWarning, match=f"'{name}' .* is left out; .*keep"):
        dataset = take(name, values)
    pd.testing.assert_frame_equal(dataset.X, BASE)
    assert [finding[:2] for finding in dataset.findings] == [(kind, (name,))]
    assert list(dataset.spare) == [name] and (dataset.spare[name].dtype.kind == "M") == (kind == "date")
    kept = take(name, values, keep=name)
    assert list(kept.X) == ["a", name, "b"] and not kept.findings
    # Neither a Dataset nor its parts are screened again, and a column can be kept afterwards.
    for again in (as_dataset(kept), as_dataset(kept.X, kept.y), as_dataset(dataset, keep=name)):
        pd.testing.assert_frame_equal(again.X, kept.X)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("sorted", np.sort(RANDOM.normal(size=ROWS))),
        ("income", np.sort(RANDOM.permutation(90_000)[:ROWS])),
        ("age", np.sort(AGES)),
        ("year", np.arange(1821, 1821 + ROWS)),
        ("petal length", np.where(Y == "good", 1, 4) + RANDOM.random(ROWS)),
        ("grade", np.where(Y == "good", 0, 1) + 2 * RANDOM.integers(0, 3, ROWS)),
        ("nearly", ((Y == "good") ^ (np.arange(ROWS) == 150)) * 1),
        ("often missing", np.where((Y == "good") & (AGES > 25), np.nan, AGES)),
        ("vote", RANDOM.integers(-1, 2, ROWS)),
        ("floor", RANDOM.integers(-1, 30, ROWS)),
        ("correlation", sometimes(-1, RANDOM.uniform(-1, 1, ROWS))),
        ("score", sometimes(999, RANDOM.integers(0, 950, ROWS))),
        ("price", sometimes(999, RANDOM.choice([99, 149, 199], ROWS))),
        ("balance", sometimes(-999, RANDOM.integers(-900, 900, ROWS))),
        ("store_id", RANDOM.integers(0, 30, ROWS)),
        ("postcode", [f"P{number}" for number in RANDOM.integers(0, 120, ROWS)]),
    ],
)
def test_innocent_columns_stay_as_they_are(take, name, values):
    given = pd.Series(values, name=name)
    pd.testing.assert_series_equal(take(name, values).X[name].astype(given.dtype), given)


def test_a_tiny_table_and_a_lone_column_are_taken_as_they_are():
    X = pd.DataFrame({"n": range(8), "side": [0, 1] * 4, "size": [1, 2, 3, 999] * 2})
    assert as_dataset(X, ["a", "b"] * 4).X.equals(X.astype(float))
    assert as_dataset((Y == "good").astype(float), Y).X.shape == (ROWS, 1)


@pytest.mark.parametrize(
    ("code", "values"),
    [
        (-9999, AGES * 1000),
        (-999, BASE["a"]),
        (999, AGES),
        (99, AGES % 5),
        (-1, AGES),
        (-9, AGES % 2),
        (-999.25, AGES - 50),
    ],
)
def test_a_code_is_read_as_a_missing_value_unless_kept(take, code, values):
    with pytest.warns(DatascapeWarning, match=f"'v', {code} is read as a missing value .20 of 200"):
        np.testing.assert_array_equal(take("v", sometimes(code, values)).X["v"], sometimes(np.nan, values))
    np.testing.assert_array_equal(
        take("v", sometimes(code, values), keep="v").X["v"], sometimes(code, values)
    )


def test_an_array_is_screened_but_not_changed():
    X = np.column_stack([sometimes(-9999, AGES), np.where(Y == "bad", -9999, AGES), BASE])
    before = X.copy()
    with pytest.warns(DatascapeWarning):
        dataset = as_dataset(X, Y)
    assert list(dataset.X) == ["x1", "x3", "x4"] and dataset.X["x1"].isna().sum() == 20
    assert np.array_equal(X, before) and np.array_equal(as_dataset(X, Y, screen=False).X, before)


def test_values_that_differ_in_case_or_spacing_are_one(take):
    towns = ["New York", "New York", "new  york", "Oslo", "OSLO.", "Oslo", "Route 1 2", "Route 12"]
    with pytest.warns(DatascapeWarning, match="'OSLO.' is read as 'Oslo', and 1 more alike"):
        column = take("town", towns * 25).X["town"]
    assert column.value_counts().to_dict() == {"New York": 75, "Oslo": 75, "Route 1 2": 25, "Route 12": 25}
    with pytest.warns(DatascapeWarning, match="is read as"):
        assert take("sex", ["M", "F", "m", "F"] * 50).X["sex"].nunique() == 2
    with pytest.raises(DatascapeError, match="'gene' may be one value or two.*categorical"):
        take("gene", ["AA", "Aa", "aa", "AA"] * 50)


def test_python_gives_the_verdict_of_a_file_on_a_quantity(frame, saved):
    frame["outcome"] = np.arange(40) % 18 * 7.0
    with pytest.warns(DatascapeWarning, match="18 different numbers, and may be a quantity"):
        read(saved(frame.to_csv(index=False)))
    with pytest.warns(DatascapeWarning, match="18 different numbers, and may be a quantity"):
        measure(frame.iloc[:, :2].to_numpy(), frame["outcome"].to_numpy(), ["T2"])


def test_of_the_small_public_problems_only_the_names_of_rows_are_left_out(shared):
    files = [*(shared / "data/uci").glob("*.dat"), *(shared / "data/ucipp").glob("*.arff")]
    small = [file for file in files if file.stat().st_size < 50_000]
    noted = {file.stem for file in small if read_noting(file, screen=False)[1]}
    assert noted == {"audiology", "flags-colour", "flags-religion"}
