from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, load_wine

import datascape
from datascape.datasets.structure import strong_predictors, with_structure
from datascape.datasets.units import may_name_units
from datascape.evaluation.protocols import Protocol
from datascape.io.dataset import Dataset, as_dataset

pytestmark = pytest.mark.filterwarnings("ignore:.*holds dates")
ROWS = 600


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def plain(random):
    X = pd.DataFrame(random.normal(size=(ROWS, 6))).add_prefix("x")
    return X, (X["x0"] + X["x1"] + random.normal(size=ROWS) > 0).to_numpy()


@pytest.fixture
def visits(plain, random):
    """Six rows of each patient, one after another."""
    (X, y), patients = plain, np.arange(ROWS) // 6
    return X.iloc[patients].reset_index(drop=True) + random.normal(0, 0.3, X.shape), y[patients], patients


def kinds(dataset):
    return [finding.kind for finding in dataset.findings if finding.kind != "date"]


def kept_apart(dataset, units):
    return not any(set(units[split.train]) & set(units[split.test]) for split in Protocol().splits(dataset))


@pytest.mark.parametrize("name", ["patient_id", "code"])
@pytest.mark.parametrize("text", [True, False])
def test_a_column_of_units_becomes_the_groups(visits, random, name, text):
    X, y, patients = visits
    ids, order = random.permutation(ROWS)[patients], random.permutation(ROWS)
    found = with_structure(
        as_dataset(X.assign(**{name: [f"P{id}" for id in ids] if text else ids}), y).take(order)
    )
    assert (kinds(found), found.findings[0].columns) == (["groups"], (name,))
    assert may_name_units(found.spare) == (text or name != "code")
    assert name not in found.X
    assert kept_apart(found, patients[order])
    assert name in Protocol().describe(found)
    assert with_structure(found) is found


def test_a_subject_that_only_tells_the_class_is_a_unit_but_a_store_is_not(plain, random):
    X, units = plain[0], random.integers(60, size=ROWS)
    y = random.random(ROWS) < random.random(60)[units]
    assert kinds(with_structure(as_dataset(X.assign(subject=units), y))) == ["groups"]
    assert not kinds(with_structure(as_dataset(X.assign(store_id=units), y)))


def test_the_user_overrules(visits):
    X, y, patients = visits
    assert "patient" in with_structure(as_dataset(X.assign(patient=patients), y, keep="patient")).X
    assert with_structure(as_dataset(X.assign(patient=patients), y, independent=True)).groups is None


def test_a_copy_joins_two_units(visits):
    X, y, patients = visits
    rows = np.r_[:ROWS, :120:6]
    found = with_structure(as_dataset(X.iloc[rows].assign(patient=np.r_[patients, 50:70]), y[rows]))
    assert kinds(found) == ["groups", "duplicates"]
    assert kept_apart(found, rows)
    assert kept_apart(found, np.r_[patients, 50:70])


def test_copies_stay_together_but_a_common_row_does_not(plain, random):
    X, y = plain
    rows = random.integers(ROWS, size=ROWS)
    found = with_structure(as_dataset(X.iloc[rows], y[rows]))
    assert kinds(found) == ["duplicates"]
    assert kept_apart(found, rows)
    assert not kinds(with_structure(as_dataset(X.mul(random.random(ROWS) < 0.7, axis=0).abs(), y)))


def test_copies_are_found_where_one_column_alone_tells_rows_apart(plain, random):
    X, y = (plain[0] > 0).assign(x0=plain[0]["x0"]), plain[1]
    rows = random.permutation(np.r_[:ROWS, : ROWS // 10])
    assert kinds(with_structure(as_dataset(X.iloc[rows], y[rows]))) == ["duplicates"]


@pytest.mark.parametrize("by_class", [False, True])
def test_runs_are_held_out_in_blocks_that_cut_none(visits, by_class):
    X, y, patients = visits
    order = np.argsort(y & by_class, kind="stable")
    found = with_structure(as_dataset(X, y).take(order))
    assert (kinds(found), found.time) == (["time"], None)
    assert kept_apart(found, patients[order])
    assert all(found.y[split.test].nunique() == 2 for split in Protocol().splits(found))


def test_classes_in_long_runs_reach_every_block(visits):
    found = with_structure(as_dataset(visits[0], np.arange(ROWS) // 90 % 3 == 0))
    assert found.y.groupby(found.groups).nunique().tolist() == [2] * 10


@pytest.mark.parametrize(("dated", "keep"), [(False, ()), (True, ()), (True, "when")])
def test_a_drifting_rule_is_tested_on_later_rows(plain, random, dated, keep):
    X, angle = plain[0], np.linspace(0, 2, ROWS)
    y = (X["x0"] * np.cos(angle) + X["x1"] * np.sin(angle) > 0).to_numpy()
    order = random.permutation(ROWS) if dated else np.arange(ROWS)
    X = X.assign(when=pd.date_range("2020", periods=ROWS)) if dated else X
    found = with_structure(as_dataset(X, y, keep=keep).take(order))
    assert kinds(found) == ["time"]
    assert all(order[split.train].max() < order[split.test].min() for split in Protocol().splits(found))


def test_innocent_tables_are_left_alone(plain, random):
    X, y = plain
    codes, grid = random.integers(40, size=ROWS), np.array(list(product(range(4), repeat=5)))
    place = pd.DataFrame(random.normal(size=(40, 8))[codes]).add_prefix("at")
    together = X.add(2 * X["x0"], axis=0)
    tables = {
        "plain": as_dataset(X, y),
        "by class": as_dataset(X, y).take(np.argsort(y)),
        "by a column": as_dataset(together, y).take(np.argsort(X["x0"])),
        "a grid": as_dataset(grid, grid.sum(axis=1) > 7),
        "yes or no": as_dataset(together > 0, y),
        "counts": as_dataset((2 * together).round(), y),
        "a carrier": as_dataset(X.assign(x0=X["x0"] + codes, carrier=[f"C{code}" for code in codes]), y),
        "a postcode": as_dataset(X.join(place).assign(postcode=codes), y),
        "a route": as_dataset(X.join(place).assign(at0=place["at0"] + X["x0"] / 9, route=codes), y),
        "sorted twice": as_dataset(together, y).take(np.lexsort((X["x0"], X.index > 400))),
        "by sex and a band": as_dataset(X.assign(x1=X["x1"] > 0), y).take(
            np.lexsort((X["x1"] > 0, X["x0"].round()))
        ),
        "an idle date": as_dataset(X.assign(when=pd.date_range("2020", periods=ROWS)), y),
        "iris": as_dataset(*load_iris(return_X_y=True)),
        "wine": as_dataset(*load_wine(return_X_y=True)),
        "constant": as_dataset(np.zeros(ROWS), y),
        "half missing": as_dataset(X.where(X > 0), y),
    }
    assert [name for name, table in tables.items() if with_structure(table) is not table] == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("eeg-eye-state", ["time"]),
        ("connectionist-vowel", ["time"]),
        ("parkinsons", ["time"]),
        ("wine-quality-red", ["duplicates"]),
        ("teaching-assistant-evaluation", ["duplicates"]),
        ("car-evaluation", []),
        ("tic-tac-toe", []),
    ],
)
def test_real_problems_are_found_as_the_catalogue_records_them(shared, name, expected):
    recorded = datascape.collection("ucipp", mirror=shared / "data")[name]
    assert kinds(with_structure(Dataset(recorded.X, recorded.y))) == expected
    assert with_structure(recorded) is recorded
    assert (recorded.groups is not None) == bool(expected)


def test_strong_predictors(plain, random):
    iris = load_iris(as_frame=True)
    assert set(strong_predictors(as_dataset(iris.data, iris.target))) == set(iris.data.columns[2:])
    X, rare = plain[0], np.arange(ROWS) < 12
    X = X.assign(name=pd.Categorical(random.integers(200, size=ROWS)))
    assert strong_predictors(as_dataset(X, plain[1])) == []
    assert strong_predictors(as_dataset(X.assign(sign=X["x0"] + 9 * rare), rare)) == ["sign"]
    assert strong_predictors(replace(as_dataset(X, rare), y=pd.Series(["a"] * ROWS, dtype="category"))) == []
