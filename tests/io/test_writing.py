import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeError, read, write
from datascape.io.dataset import as_dataset

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")

SUFFIXES = ["csv", "arff", "parquet", "csv.gz", "arff.gz"]


def written_and_read(dataset, path):
    write(dataset, path)
    return read(path)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_floats_come_back_bit_for_bit(tmp_path, suffix):
    values = np.random.default_rng(0).integers(0, 2**64, 3000, np.uint64).view(np.float64)
    values = np.r_[values[np.isfinite(values)], -0.0, 5e-324, 1e22, 0.1, 1.234, 100.0, np.nan]
    back = written_and_read(as_dataset(values, np.arange(len(values)) % 2), tmp_path / f"set.{suffix}")
    assert back.X.to_numpy().tobytes() == values.tobytes()
    assert back.name == "set"


@pytest.mark.parametrize("suffix", ["csv", "arff", "parquet"])
def test_no_guess_costs_a_written_row_or_column(tmp_path, suffix):
    rng = np.random.default_rng(1)
    names = [
        "x",
        "y",
        "id",
        "index",
        "0",
        "1",
        "2.5",
        "class",
        "Total",
        "NA",
        "a b",
        "a;b",
        'q"',
        "no",
        "notes",
    ]
    columns = [
        lambda n: np.arange(n),
        lambda n: np.arange(1, n + 1),
        lambda n: np.sort(rng.integers(-8, 8, n)) / 4,
        lambda n: rng.integers(1000, 9999, n) / 1000,
        lambda n: np.where(rng.random(n) < 0.5, np.nan, rng.integers(0, 3, n)),
        lambda n: np.zeros(n),
    ]
    classes = [
        ["0", "1"],
        ["+1", "-1"],
        ["black", "white"],
        ["Total", "mean"],
        ["x", "y"],
        ["1", "rest"],
        ["NA", "?"],
    ]
    for _ in range(150):
        n, picked = rng.choice([2, 3, 5, 30]), rng.permutation(names)[: rng.integers(2, 6)].tolist()
        X = pd.DataFrame({name: columns[rng.integers(len(columns))](n) for name in picked[1:]})
        labels = pd.Categorical(rng.choice(classes[rng.integers(len(classes))], n))
        dataset = as_dataset(
            X, pd.Series(labels, name="class" if "class" in picked else picked[0]), screen=False
        )
        write(dataset, tmp_path / f"set.{suffix}")
        back = read(tmp_path / f"set.{suffix}", screen=False)
        assert back.X.equals(dataset.X), (tmp_path / f"set.{suffix}").read_bytes()
        assert back.y.tolist() == dataset.y.tolist()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_awkward_categories_come_back(tmp_path, suffix):
    values = ["?", "NA", "it's", 'a "b"', "big, cat", "two\nlines", "back\\slash", "50%", "{x}", "é", "Total"]
    declares = "csv" not in suffix
    categories = [*values, "down ", "", "unused"] if declares else sorted(values)
    column = pd.Categorical([None, *values], categories)
    dataset = as_dataset(pd.DataFrame({"the value": column}), pd.Categorical(["z", "a"] * 6, ["z", "a"]))
    back = written_and_read(dataset, tmp_path / f"set.{suffix}")
    pd.testing.assert_frame_equal(back.X, dataset.X)
    assert back.y.cat.categories.tolist() == (["z", "a"] if declares else ["a", "z"])


def test_parquet_keeps_categories_that_are_not_text(tmp_path):
    dataset = as_dataset(pd.DataFrame({"v": pd.Categorical([3, 1], [3, 2, 1]), "f": [True, False]}), [1, 0])
    back = written_and_read(dataset, tmp_path / "set.parquet")
    pd.testing.assert_frame_equal(back.X, dataset.X)
    pd.testing.assert_series_equal(back.y, dataset.y)


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(DatascapeError, match="must end in .csv"):
        write(as_dataset([1, 2], ["a", "b"]), tmp_path / "set.xlsx")
    assert not list(tmp_path.iterdir())
