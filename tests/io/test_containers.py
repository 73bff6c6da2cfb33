"""One table gives one answer, whatever holds it."""

import bz2
import datetime
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.datasets import dump_svmlight_file
from sklearn.utils import Bunch

import datascape
from datascape import DatascapeError, DatascapeWarning, measure, read
from datascape.io.dataset import as_dataset
from datascape.io.scores.layout import Choices, long_scores

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")

ROWS = 60
Y = pd.Series(["no", "yes"] * (ROWS // 2), name="class")
SIZES = np.random.default_rng(0).normal(size=ROWS).round(2) + (Y == "yes")


def random_table(seed):
    """Columns of every kind in a random order, some with missing values, and the class last."""
    rng = np.random.default_rng(seed)
    y = rng.choice([["yes", "no"], [1, 2], ["b", "c", "a"]][seed % 3], ROWS)
    signal = (y == y[0]) + rng.normal(size=ROWS)
    columns = {
        "size": signal.round(3),
        "count": rng.integers(0, 9, ROWS),
        "colour": rng.choice(["red", "green", "blue"], ROWS),
        "flag": signal + rng.normal(size=ROWS) > 0.5,
        "share": rng.choice(["5%", "12.5%", "40%", "100%"], ROWS),
        "price": rng.choice(["$900", "$1,500", "$12,000.50"], ROWS),
        "town": rng.choice(["Oslo", "oslo", "Oslo", "Rome", "NA"], ROWS),
        "age": np.where(rng.random(ROWS) < 0.1, -9999, rng.integers(18, 90, ROWS)),
        "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, ROWS), "D"),
        "case": rng.permutation(ROWS),
        "name": [f"row {number}" for number in rng.permutation(ROWS)],
    }
    table = pd.DataFrame({name: columns[name] for name in rng.permutation(list(columns)).tolist()})
    for name in ("size", "colour", "share"):
        table[name] = table[name].mask(rng.random(ROWS) < 0.1)
    return table.assign(**{"class": y})


def as_openml(X, y, as_frame):
    """What `fetch_openml` makes of a table whose nominal columns are declared."""
    if as_frame:
        return Bunch(data=X, target=y.astype(str).astype("category"), categories=None)
    nominal = {name: X[name].cat for name in X.select_dtypes("category")}
    codes = X.assign(**{name: column.codes.where(column.codes >= 0) for name, column in nominal.items()})
    categories = {name: column.categories.astype(str).tolist() for name, column in nominal.items()}
    target = y.astype(str).to_numpy(object)
    return Bunch(data=codes.to_numpy(float), target=target, feature_names=list(X), categories=categories)


def containers(table, folder):
    X, y = table.iloc[:, :-1], table["class"]
    table.to_csv(folder / "t.csv", index=False)
    table.to_parquet(folder / "t.parquet")
    table.to_excel(folder / "t.xlsx", index=False)
    table.to_json(folder / "t.jsonl", orient="records", lines=True, date_format="iso")
    polars, arrow, clean = pl.from_pandas(table), pa.table(table), read(folder / "t.csv")
    return {
        **{suffix: read(folder / f"t.{suffix}") for suffix in ("csv", "parquet", "xlsx", "jsonl")},
        "pandas": (X, y),
        "pandas on Arrow": (X.convert_dtypes(dtype_backend="pyarrow"), y),
        "polars": (polars.drop("class"), polars["class"]),
        "Arrow": (arrow.drop_columns("class"), arrow["class"]),
        **{f"OpenML {as_frame}": as_openml(clean.X.copy(), y, as_frame) for as_frame in (True, False)},
    }


@pytest.mark.parametrize("seed", range(3))
def test_a_random_table_gives_one_answer_in_every_container(tmp_path, seed):
    table, answers = random_table(seed), {}
    for name, source in containers(table, tmp_path).items():
        dataset = as_dataset(source)
        assert list(dataset.X) == [
            column for column in table if column not in ("day", "case", "name", "class")
        ]
        values = measure(*source) if isinstance(source, tuple) else measure(dataset)
        scores = datascape.benchmark(["Logistic", "NB"], on=[source], against=[], folds=2, jobs=1).scores
        answers[name] = [*values, *scores["accuracy"]]
    for name, answer in answers.items():
        assert answer == pytest.approx(answers["csv"], rel=1e-9), name


def test_labels_are_kept_as_given_but_spelled_one_way():
    assert as_dataset(SIZES, [1, -1] * 30).y.cat.categories.tolist() == [-1, 1]
    assert as_dataset(SIZES, ["1", "0", "1.0", "0.0", "1", "0"] * 10).y.tolist() == ["1", "0"] * 30
    assert as_dataset(SIZES, ["Yes", "no", "Yes", "no", " yes", "NO"] * 10).y.tolist() == ["Yes", "no"] * 30


def test_one_index_in_two_orders_is_refused():
    X = SIZES.to_frame("b").sort_values("b")
    with pytest.raises(DatascapeError, match="one index in two orders"):
        measure(X, Y)
    assert measure(X, Y.loc[X.index], ["F1"])["F1"] == pytest.approx(measure(SIZES, Y, ["F1"])["F1"])


@pytest.mark.parametrize("dtype", [object, "period[D]", "date32[pyarrow]", "timestamp[s][pyarrow]"])
def test_dates_of_any_type_are_dates(tmp_path, dtype):
    days = [datetime.date(1970, 1, 1 + row % 28) for row in range(ROWS)]
    column = pd.Series(days if dtype is object else pd.Series(pd.to_datetime(days))).astype(dtype)
    X = pd.DataFrame({"day": column, "size": SIZES})
    X.join(Y).to_parquet(path := tmp_path / "t.parquet")
    assert list(as_dataset(X, Y).X) == list(read(path).X) == ["size"]
    for kept in (as_dataset(X, Y, keep="day"), read(path, keep="day")):
        assert kept.X["day"].tolist() == [86400 * (row % 28) for row in range(ROWS)]


def test_declared_categories_stay_nominal_and_in_order(tmp_path):
    pd.DataFrame({"v": pd.Categorical([10, 20, 30] * 20), "class": Y}).to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet").X["v"].cat.categories.tolist() == [10, 20, 30]
    levels = ["low", "mid", "high"]
    X = pl.DataFrame({"level": pl.Series(levels[::-1] * 20, dtype=pl.Enum(levels)), "size": SIZES.tolist()})
    dataset = as_dataset(X, pl.Series("kind", Y.tolist(), pl.Categorical))
    assert (list(dataset.X), dataset.y.name) == (["level", "size"], "kind")
    assert dataset.X["level"].cat.categories.tolist() == levels


def test_a_polars_frame_of_scores():
    scores = {"dataset": ["iris", "zoo"], "A": [0.9, 0.8], "B": [0.7, 0.6]}
    rows = long_scores(pl.DataFrame(scores), Choices()).rows
    pd.testing.assert_frame_equal(rows, long_scores(pd.DataFrame(scores), Choices()).rows)


@pytest.mark.parametrize("name", ["Remarks", "source"])
def test_a_constant_last_column_is_not_the_class(saved, name):
    assert (
        read(saved(pd.DataFrame({"size": SIZES, "class": Y, name: "ok"}).to_csv(index=False))).y.name
        == "class"
    )


def test_two_columns_of_one_name_are_told_apart():
    assert list(as_dataset(pd.DataFrame(np.c_[SIZES, -SIZES], columns=["a", "a"]), Y).X) == ["a", "a.1"]


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name.replace("_", "."), text)
    return content.getvalue()


def test_files_as_uci_kaggle_and_libsvm_ship_them(saved):
    table = pd.DataFrame({"x1": SIZES, "x2": SIZES * (SIZES > 0), "class": (Y == "yes") * 2 - 1})
    text, sparse = table.to_csv(index=False).encode(), io.BytesIO()
    dump_svmlight_file(table.iloc[:, :2], table["class"], sparse, zero_based=False)
    files = {
        "t.csv.bz2": bz2.compress(text),
        "t.csv.xz": lzma.compress(text),
        "t.zip": zipped(t_data=text, t_names="About it", Index="t.data"),
        "t.json": table.to_json(orient="records", double_precision=15),
        "t.bz2": bz2.compress(sparse.getvalue()),
    }
    for name, content in files.items():
        dataset = read(saved(content, name))
        assert (dataset.name, dataset.y.tolist()) == ("t", table["class"].astype(str).tolist())
        pd.testing.assert_frame_equal(dataset.X, table.iloc[:, :2])
    with pytest.raises(DatascapeError, match="'train.csv', 'test.csv' with --sheet"):
        read(path := saved(zipped(train_csv=text, test_csv="a\n1\n")))
    assert len(read(path, sheet="train.csv")) == ROWS


@pytest.mark.parametrize("above", ["# exported today", "// all rows\n", "```json"])
def test_records_below_a_comment_are_not_cut_at_their_commas(saved, above):
    with pytest.raises(DatascapeError, match="cannot be read as JSON: .* line 1"):
        read(saved(above + '\n{"x": 1, "class": "a"}\n{"x": 2, "class": "b"}\n', "t.jsonl"))


@pytest.mark.parametrize(
    "options",
    [
        *({name: None} for name in ("ignore", "keep", "categorical", "na", "independent")),
        *({name: 1.5} for name in ("label", "group", "sheet", "separator", "encoding", "date_format")),
        {"header": "infer"},
        {"time": ["a", "b"]},
        {"path": pd.DataFrame()},
    ],
)
def test_a_wrong_argument_is_named(saved, options):
    with pytest.raises(DatascapeError, match=f"{next(iter(options))} (must|takes)"):
        read(**{"path": saved("a,b\n1,x\n2,y\n"), **options})


def test_words_among_numbers_are_pointed_out_in_a_frame_too():
    with pytest.warns(DatascapeWarning, match="'doors' is nominal, since it holds words among"):
        as_dataset(pd.DataFrame({"doors": ["2", "4", "more"] * 20}), Y)
