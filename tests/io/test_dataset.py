from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from datascape import DatascapeError
from datascape.io.dataset import as_dataset

ROWS = [[1, 0], [0, 2], [3, 4]]
LABELS = ["a", "b", "a"]


@pytest.mark.parametrize(
    "convert",
    [
        list,
        np.array,
        lambda rows: np.array(rows, np.float32),
        lambda rows: np.array(rows, object),
        lambda rows: np.array(rows).astype(str),
        lambda rows: [[Decimal(value) for value in row] for row in rows],
        scipy.sparse.csr_matrix,
        scipy.sparse.coo_array,
        lambda rows: pd.DataFrame(rows, index=[7, 3, 3]),
        lambda rows: pd.DataFrame(rows, dtype="Int64"),
        lambda rows: pd.DataFrame(rows, columns=["x", "x"]),
        lambda rows: pd.DataFrame(rows).convert_dtypes(dtype_backend="pyarrow"),
        lambda rows: pd.DataFrame(rows).astype(pd.SparseDtype(float, 0)),
    ],
)
def test_every_container_gives_the_same_floats(convert):
    dataset = as_dataset(convert(ROWS), pd.Series(LABELS, index=[9, 8, 7]))
    assert dataset.X.to_numpy().tolist() == ROWS
    assert list(dataset.X.dtypes) == [np.float64] * 2
    assert list(dataset.X.index) == list(dataset.y.index) == [0, 1, 2]
    assert dataset.y.tolist() == LABELS


def test_kinds_of_column():
    frame = pd.DataFrame(
        {
            "text": ["red", "?", "blue"],
            "flag": [True, False, True],
            "maybe": pd.array([True, None, False], "boolean"),
            "declared": pd.Categorical(["?", "low", "high"], ["low", "high", "?", "unused"]),
            "count": pd.array([1, None, 3], "Int64"),
            "spelled": ["1.5", "?", "2"],
            "day": pd.to_datetime(["1970-01-02", None, "1970-01-03"]),
        }
    )
    dataset = as_dataset(frame, [True, False, True], keep="day")
    assert dataset.nominal.tolist() == [True] * 4 + [False] * 3
    codes = dataset.X.iloc[:, :4].apply(lambda column: column.cat.codes).T.to_numpy().tolist()
    assert codes == [[1, -1, 0], [1, 0, 1], [1, -1, 0], [2, 0, 1]]
    np.testing.assert_array_equal(dataset.X.iloc[:, 4:], [[1, 1.5, 86400], [np.nan] * 3, [3, 2, 172800]])
    assert frame["text"].tolist() == ["red", "?", "blue"]


def test_mixed_rows_keep_their_numbers_and_gaps():
    dataset = as_dataset([[1.5, "red"], [np.nan, None], [2, "blue"]], [2, 10, 2])
    assert dataset.nominal.tolist() == [False, True]
    assert dataset.X.isna().sum().tolist() == [1, 1]
    assert dataset.y.cat.categories.tolist() == [2, 10]


def test_masked_values_are_missing():
    assert as_dataset(np.ma.masked_equal(ROWS, 0), LABELS).X.isna().sum().tolist() == [1, 1]


def test_a_flat_array_is_one_attribute_and_is_not_copied():
    values = np.arange(3.0)
    dataset = as_dataset(values, np.array(LABELS)[:, None])
    assert dataset.X.shape == (3, 1)
    assert np.shares_memory(dataset.X.to_numpy(), values)


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([], [], "no rows"),
        (np.empty((3, 0)), LABELS, "no attributes"),
        ([[1, 2], [3, -np.inf], [5, 6]], LABELS, "position 1: column 'x2' has an infinite value"),
        (pd.DataFrame({"c": LABELS, "v": [1, 2, np.inf]}), LABELS, "'v' has an infinite value"),
        (ROWS, [0.1, 0.25, 0.7], "continuous"),
        (np.arange(50), np.arange(50) * 3, "continuous"),
        (ROWS, [0, 1, np.inf], "infinite"),
        (ROWS, ["a", None, "b"], "missing label at position 1"),
        (ROWS, ["a", "b", np.nan], "missing label at position 2"),
        (ROWS, ["?", "a", "b"], "missing label at position 0"),
        (ROWS, pd.array([1, None, 2], "Int64"), "missing label"),
        (ROWS, ["a", "b"], "3 rows, but y has 2"),
        (ROWS, ROWS, "one class for each row"),
        (ROWS, None, "y is missing"),
        ([[1, 2], [3], [4, 5]], LABELS, "one length"),
        (np.zeros((3, 2, 2)), LABELS, "3 dimensions"),
        (np.ones((3, 1)) * 1j, LABELS, "complex"),
        (pd.DataFrame({"v": [[1], [2], [3]]}), LABELS, "lists"),
        (pd.DataFrame({"v": ["1", "oops", "3"]}), LABELS, "position 1: 'oops'"),
        (scipy.sparse.csr_matrix((100_000, 100_000)), LABELS, "limit"),
    ],
)
def test_bad_input_names_its_cause(X, y, cause):
    with pytest.raises(DatascapeError, match=cause):
        as_dataset(X, y)


def test_the_digest_follows_the_values_alone():
    def digest(numbers, words, labels="pqp"):
        return as_dataset(pd.DataFrame({"x": numbers, "w": words}), list(labels), screen=False).digest

    plain = digest([0.0, np.nan, 2], ["a", None, "b"])
    assert plain == digest([-0.0, -np.nan, 2], pd.Categorical(["a", None, "b"], ["b", "unused", "a"]))
    assert plain != digest([0.0, 0.0, 2], ["a", None, "b"])
    assert plain != digest([0.0, np.nan, 2], ["b", None, "a"])
    assert plain != digest([0.0, np.nan, 2], ["a", None, "b"], "pqq")
