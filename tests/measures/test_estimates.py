"""The route of a large table, on small ones: its sizes are scaled down."""

import io
import json

import naive
import numpy as np
import pandas as pd
import pytest

import datascape
from datascape.cli import main
from datascape.io.dataset import as_dataset
from datascape.measures import estimates, threads
from datascape.measures._kernels.distance import ROW
from datascape.measures._searches import LabelledPoints
from datascape.measures._survey import graph
from datascape.measures.inputs import attribute_table, check_settings
from datascape.measures.instances import instance_measures
from datascape.measures.problem import Problem
from datascape.measures.threads import Workers

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
NAMES = {"thesis": ["N1", "N2", "N3", "N4", "T1"], "survey": ["N1", "N2", "N3", "N4", "T1", "LSC"]}


@pytest.fixture(autouse=True)
def small(monkeypatch):
    for name, value in {"EXACT_ROWS": 600, "ASKED": 400, "_MOST_ERROR": 0.025, "_ROWS_SCREENED": 0}.items():
        monkeypatch.setattr(estimates, name, value)


def clouds(rows=2000, attributes=6, classes=2):
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=rows)
    return rng.normal(size=(rows, attributes)) + 0.7 * y[:, None], y


@pytest.mark.parametrize("family", NAMES)
def test_estimates_lie_within_their_errors(problems, family):
    _, y, _, X = problems(3, 3000, 7, 3)
    found, truth = (datascape.measure(X, y, NAMES[family], family=family, exact=it) for it in (False, True))
    errors = pd.Series(found.attrs["standard_errors"])
    assert (list(errors.index), truth.attrs["standard_errors"]) == (NAMES[family], {})
    assert ((found - truth).abs() < 3.5 * errors).all()
    assert errors.drop("N2").max() <= 0.025


def test_asking_every_row_makes_up_for_a_search_that_misses_most(monkeypatch):
    monkeypatch.setattr(estimates, "ASKED", 2000)
    monkeypatch.setattr(estimates, "_LEAST_FOUND", 0)
    monkeypatch.setattr(estimates, "_DESCENTS", 0)
    X, y = clouds(attributes=2)
    X = np.column_stack((X, X / 2, X.sum(axis=1)))
    found, truth = (datascape.measure(X, y, "N2,N3,T1", exact=exact) for exact in (False, True))
    assert truth["T1"] < 0.99 and found.attrs["standard_errors"]
    assert found.to_dict() == pytest.approx(truth.to_dict())


@pytest.mark.parametrize("grouped", [False, True])
def test_a_descent_keeps_the_nearest_of_all_rows_within_two_hops(problems, grouped):
    X, y, nominal, frame = problems(0, 900, 3, 3)
    whole, groups = (
        Problem(*attribute_table(as_dataset(frame, y, screen=False)), y, check_settings()),
        np.arange(900) // (1 + 2 * grouped),
    )
    cloud = LabelledPoints(*whole.embedding(), whole.sample.labels, Workers(), 6, groups)
    cloud.index, filled = cloud.index._replace(reach=1e-3), naive.fill(X, y, nominal)
    lengths = naive.rounded(naive.squared_distances(filled, filled, X, y, nominal))
    before = np.hstack((cloud.friends().tags, cloud.enemies().tags)) & ROW
    cloud.descend()
    for row in range(0, 900, 7):
        others = np.union1d(before[row], before[before[row]])
        for found, own in ((cloud.friends(), True), (cloud.enemies(), False)):
            rivals, listed = (
                others[(groups[others] != groups[row]) & ((y[others] == y[row]) == own)],
                found.tags[row] & ROW,
            )
            assert (
                len(set(listed)) == 6
                and ((y[listed] == y[row]) == own).all()
                and groups[row] not in groups[listed]
            )
            assert (lengths[row, listed] <= np.sort(lengths[row, rivals])[:6] * (1 + 1e-6)).all()


def test_errors_match_the_spread_over_seeds():
    X, y = clouds(1500, 10)
    found = [datascape.measure(X, y, "N2,N3,N4", random_state=seed) for seed in range(25)]
    ratios = (
        pd.DataFrame(found).std() / pd.DataFrame([each.attrs["standard_errors"] for each in found]).mean()
    )
    assert ratios.between(0.3, 1.4).all()


@pytest.mark.parametrize("family", NAMES)
def test_neither_threads_nor_other_measures_change_an_estimate(family, monkeypatch):
    monkeypatch.setattr(threads, "_WORTH_THREADS", 0)
    X, y = clouds(5003, 8, 3)
    together = datascape.measure(X, y, NAMES[family], family=family, threads=3)
    for name in ("N1", "N3", "T1"):
        assert datascape.measure(X, y, name, family=family, threads=1)[name] == together[name]


def test_few_rows_few_attributes_and_many_copies_stay_exact():
    X, y = clouds()
    for table in ((X[:600], y[:600]), (X[:, :4], y), (X > 0, y)):
        found = datascape.measure(*table)
        assert found.equals(datascape.measure(*table, exact=True)) and not found.attrs["standard_errors"]


@pytest.mark.parametrize("values", [1, 2])
def test_the_survey_estimates_a_table_of_very_few_different_rows(values):
    X, y = clouds()
    X = X[:, :2] * (values - 1) > 0
    found, truth = (datascape.measure(X, y, "N2,N3,T1", family="survey", exact=it) for it in (False, True))
    assert found.to_dict() == pytest.approx(truth.to_dict())
    assert 0 < datascape.measure(X, y, "N1", family="survey")["N1"] < 1


def test_the_graph_keeps_its_value_and_gains_an_error(monkeypatch):
    monkeypatch.setattr(graph, "MAX_ROWS", 120)
    found, truth = (
        datascape.measure(*clouds(), "Density,Hubs", family="survey", exact=it) for it in (False, True)
    )
    assert found.equals(truth) and 0 < found.attrs["standard_errors"]["Density"] < 0.02


@pytest.mark.parametrize("size", [1, 40])
def test_an_interval_from_a_part_of_the_rows_is_no_narrower_than_from_all(size):
    X, y = clouds(4000)
    groups = np.arange(len(y)) // size
    found, truth = (datascape.intervals(X, y, "F1,N3", groups=groups, exact=it) for it in (False, True))
    assert found["standard_error"].isna().tolist() == [True, False] and "standard_error" not in truth
    assert ((found["high"] - found["low"]) / (truth["high"] - truth["low"])).between(0.7, 5).all()


@pytest.mark.parametrize("groups", [None, np.arange(2000) // 3])
def test_each_rows_measures_are_off_by_about_their_errors(groups):
    found, truth = (instance_measures(as_dataset(*clouds()), groups=groups, exact=it) for it in (False, True))
    off = np.sqrt(((found - truth) ** 2).mean()) / pd.Series(found.attrs["standard_errors"])
    assert off.between(0.4, 1.6).all() and not truth.attrs["standard_errors"]


def test_every_output_says_which_values_are_estimates(tmp_path, capsys):
    X, y = clouds(700, classes=3)
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(path := tmp_path / "large.csv", index=False)
    error = datascape.measure(path, None, "N3").attrs["standard_errors"]["N3"]

    def output(*options):
        assert main(["measure", str(path), "--measures", "F1,N3", *options]) == 0
        return capsys.readouterr().out

    assert f"± {error:.3f}" in output() and "--exact" in output() and "±" not in output("--exact")
    row = json.loads(output("--format", "json"))[0]
    assert list(row)[-2:] == ["family", "N3_standard_error"] and row["N3_standard_error"] == error
    assert pd.read_csv(io.StringIO(output("--format=csv", "--per-class")))["N3_standard_error"].count() == 3
    assert f"± {error:.3f}" in output("--intervals")
    assert output("--intervals", "--format=csv").splitlines()[0].endswith("reason,family,standard_error")


def test_hardness_says_so_too(monkeypatch):
    monkeypatch.setattr("datascape.toolkit.hard_rows.out_of_fold", lambda *_, **__: np.full((1, 700, 2), 0.5))
    with pytest.warns(datascape.DatascapeWarning, match="estimates.* in kDN"):
        assert "N2" in datascape.hardness(*clouds(700)).attrs["standard_errors"]
    assert not datascape.hardness(*clouds(700), exact=True).attrs["standard_errors"]
