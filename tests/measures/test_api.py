import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeError, DatascapeWarning, measure, read
from datascape.measures import _thesis, problem
from datascape.measures.registry import MEASURES, THESIS_MEASURES

quiet = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")


def test_two_separate_runs_of_one_attribute():
    with warnings.catch_warnings(action="error", category=DatascapeWarning):
        found = measure([0, 1, 2, 4, 5, 6], list("AAABBB"))
    expected = {"F1": 12, "F1v": 16, "F2": 0, "F3": 1, "F4": 1, "N1": 1 / 3, "N2": 1 / 3, "N3": 0}
    expected |= {"T1": 1 / 3, "T2": 6}
    assert tuple(found.index) == THESIS_MEASURES
    assert found[list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("scaling", ["range", "none", "std"])
@pytest.mark.parametrize(("shift", "stretch"), [(0, 1), (1e9, 1), (0, 1e-200), (0, 1e140)])
def test_extreme_units_lose_no_precision(shift, stretch, scaling):
    found = measure(np.array([0, 1, 3, 5]) * stretch + shift, list("AABB"), "F1,N2,N3", scaling)
    assert found.tolist() == pytest.approx([9.8, 6 / 11, 0.25], rel=1e-12)


def test_a_file_or_a_dataset_stands_for_x_and_y(saved):
    path = saved("x,class\n0,A\n1,A\n3,B\n5,B\n")
    for source in (path, str(path), read(path)):
        assert measure(source, measures="F1")["F1"] == pytest.approx(9.8)
        with pytest.raises(DatascapeError, match="leave y out"):
            measure(source, "F1")


def test_a_constant_column_changes_only_t2():
    found = measure([[7, 1], [7, 2], [7, 5], [7, 6]], list("AABB"))
    assert found[["F1", "F2", "T2"]].tolist() == pytest.approx([32, 0, 2])
    assert found.notna().all()


def test_classes_that_coincide():
    with pytest.warns(DatascapeWarning, match="N2 is undefined: every row coincides"):
        found = measure([1, 2, 1, 2], list("AABB"))
    assert found[["N1", "N3", "T1", "L2"]].tolist() == [1, 1, 1, 0.5]
    assert np.isnan(found["N2"])


def test_an_attribute_that_is_the_class_is_named():
    with pytest.warns(DatascapeWarning) as caught:
        found = measure(pd.DataFrame({"leak": [0.1, 0.1, 0.1, 0.7, 0.7, 0.7]}), list("AAABBB"))
    messages = " ".join(str(warning.message) for warning in caught)
    assert all(part in messages for part in ("F1 skips 'leak'", "F1 is undefined", "F1v is too low"))
    assert np.isnan(found["F1"])


@quiet
@pytest.mark.parametrize("y", [list("abcabcab"), [0] * 7 + [1], [True, False] * 4, [2.5, -1.0] * 4])
def test_any_kind_of_class(y):
    found = measure(np.random.default_rng(0).normal(size=(8, 2)), y)
    assert all(
        MEASURES[name].bounds[0] <= found[name] <= MEASURES[name].bounds[1] for name in THESIS_MEASURES
    )


def test_missing_values_are_filled_and_reported():
    X = pd.DataFrame({"colour": ["red", "?", "blue", "blue"], "size": [1, 2, 3, 5], "depth": np.nan})
    with pytest.warns(DatascapeWarning) as caught:
        found = measure(X, list("AABB"), "N2,T2")
    assert [str(warning.message) for warning in caught] == [
        "no value at all in 'depth': measured as constant",
        "filled 1 missing value in 'colour' with the mean or mode of the column",
    ]
    assert found.equals(measure(X.replace("?", "blue").fillna(0), list("AABB"), "N2,T2"))


@pytest.mark.parametrize("cell", [3.4e38, -1e20])
def test_an_extreme_cell_is_named(cell):
    X = pd.DataFrame({"income": [0, 900, 4e4, 2e6], "flag": [0, 0, 0, 5000], "depth": [1, cell, np.nan, 3]})
    with pytest.warns(DatascapeWarning) as caught:
        measure(X, list("AABB"), "N3")
    assert f"in 'depth' looks like a code for a missing one ({cell:g}," in str(caught[0].message)


@quiet
def test_a_wide_table_needs_no_square_matrix():
    X, y = np.random.default_rng(0).normal(size=(20, 30_000)), np.arange(20) % 2
    measure(X[:, :30], y)
    tracemalloc.start()
    found = measure(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.notna().all()
    assert peak < 30 * X.nbytes


def test_only_the_measures_asked_for_are_computed(monkeypatch):
    for name in ("fisher_direction", "overlap.overlap_measures"):
        monkeypatch.delattr(f"{_thesis.__name__}.{name}")
    for name in ("fit_hyperplane", "embed"):
        monkeypatch.delattr(problem, name)
    assert measure([0, 1, 3, 5], list("AABB"), ["t2", "F1"]).to_dict() == pytest.approx({"T2": 4, "F1": 9.8})


@quiet
def test_per_class_is_each_class_against_the_rest(problems):
    _, y, _, frame = problems(0, classes=3)
    names = np.array(["c", "a", "b"])[y]
    table = measure(frame, names, per_class=True)
    assert table.index.tolist() == ["a", "b", "c"]
    for name, row in table.iterrows():
        np.testing.assert_array_equal(row, measure(frame, names == name))
    np.testing.assert_allclose(table.mean(skipna=False)[:8], measure(frame, names)[:8])


def test_per_class_leaves_out_a_class_with_no_row():
    y = pd.Categorical(list("AABB"), categories=list("BXA"))
    assert measure([0, 1, 3, 5], y, "T2", per_class=True)["T2"].to_dict() == {"B": 4, "A": 4}


@pytest.mark.parametrize(
    ("X", "y", "options", "cause"),
    [
        ([1, 2], ["A", "A"], {}, "two classes"),
        ([1, 2], None, {}, "y is missing"),
        (np.empty((0, 2)), [], {}, "no rows"),
        ([1, np.inf], [0, 1], {}, "infinite"),
        ([1, 1e200], [0, 1], {}, "beyond"),
        (np.arange(50), np.linspace(0, 1, 50), {}, "continuous"),
        (np.arange(4004), pd.Categorical(np.arange(4004) // 4), {}, "limit is 1,000"),
        ([1, 2], [0, 1], {"measures": ["N9"]}, "unknown measure 'N9'"),
        ([1, 2], [0, 1], {"measures": []}, "no measure"),
        ([1, 2], [0, 1], {"scaling": "minmax"}, "scaling must be one of range"),
        ([1, 2], [0, 1], {"nominal": None}, "nominal must be"),
        ([1, 2], [0, 1], {"missing": "drop"}, "missing must be"),
        ([1, 2], [0, 1], {"C": 0}, "C must be"),
        ([1, 2], [0, 1], {"C": np.nan}, "C must be"),
        ([1, 2], [0, 1], {"random_state": -1}, "random_state must be"),
        ([1, 2], [0, 1], {"threads": 0}, "threads must be"),
    ],
)
def test_bad_input_names_its_cause(X, y, options, cause):
    with pytest.raises(DatascapeError, match=cause):
        measure(X, y, **options)


def test_a_matrix_past_the_limit_is_refused():
    with pytest.raises(DatascapeError, match="at most 5,000"):
        measure(np.zeros((5001, 5001)), np.arange(5001) % 2, "L2")
