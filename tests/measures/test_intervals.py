import numpy as np
import pandas as pd
import pytest

import datascape
from datascape.io.dataset import as_dataset
from datascape.measures.uncertainty import SPLITS, bounds, halves_of

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")


def clouds(seed, rows=120, gap=1.2):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=rows)
    return rng.normal(size=(rows, 2)) + gap * y[:, None], y


def test_they_hold_the_mean_over_samples_without_being_wide():
    names = ["F1", "N1", "N3"]
    values = pd.DataFrame([datascape.measure(*clouds(seed), names) for seed in range(200)])
    tables = [datascape.intervals(*clouds(seed), names, random_state=seed) for seed in range(200, 240)]
    covers = np.mean([values.mean().between(table["low"], table["high"]) for table in tables], axis=0)
    widths = np.mean([table["high"] - table["low"] for table in tables], axis=0)
    assert (covers >= 0.88).all()
    assert (widths < 1.7 * 2 * 1.96 * values.std()).all()


@pytest.mark.parametrize(("family", "lacking"), [("thesis", "F2 F4 L1 T1 T2"), ("survey", "F2 F4 T2 T3 T4")])
def test_each_value_is_measures_and_has_an_interval_or_a_reason(family, lacking):
    table = datascape.intervals(*clouds(0), family=family)
    assert table["value"].to_dict() == datascape.measure(*clouds(0), family=family).to_dict()
    assert table.attrs["family"] == family
    assert (
        list(table.index[table["reason"] != ""]) == list(table.index[table["low"].isna()]) == lacking.split()
    )
    given = table.dropna()
    assert given["value"].between(given["low"], given["high"]).all() and (given["low"] < given["high"]).all()


def test_an_error_of_zero_keeps_a_width():
    value, low, high, _ = datascape.intervals(*clouds(0, gap=50), "N3").loc["N3"]
    assert (value, low) == (0, 0) and 0.03 < high < 0.06


def test_only_the_seed_changes_an_interval():
    X, y = clouds(0, rows=400)
    X = np.tile(X, 60)  # enough work to share among threads
    one = datascape.intervals(X, y, "N3,F3", threads=1)
    assert one.loc["N3"].equals(datascape.intervals(X, y, "N3", threads=2).loc["N3"])
    assert one["low"]["N3"] != datascape.intervals(X, y, "N3", random_state=1)["low"]["N3"]


def test_too_few_rows_give_a_reason():
    X, y = clouds(0)
    assert datascape.intervals(X[:20], y[:20], "N3")["reason"]["N3"] == "there are fewer than 30 rows"
    reasons = datascape.intervals(X, np.arange(120) == 0, "F1,N3")["reason"]
    assert reasons.tolist() == ["a class has fewer than 10 rows", "many halves lack a value"]
    assert datascape.intervals(np.zeros(120), y, "N2")["reason"]["N2"] == "it is undefined"


def test_per_class_is_each_class_against_the_rest():
    X, y = clouds(0)[0], np.arange(120) % 3
    table = datascape.intervals(X, y, "F1,N3", per_class=True)
    pd.testing.assert_frame_equal(table.loc[2], datascape.intervals(X, y == 2, "F1,N3"))


def test_the_variance_is_a_quarter_of_the_halves_squared_difference():
    halves = np.tile([[1.0], [1.4]], (SPLITS, 1, 1))
    assert bounds(pd.Series({"F1": 1.2}), halves, "thesis", 10**6)[0] == pytest.approx(
        [0.685, 1.715], abs=1e-3
    )


def patients(seed):
    rng = np.random.default_rng(seed)
    patient = np.arange(240) // 8
    y = rng.integers(2, size=30)[patient]
    X = rng.normal(size=(30, 3))[patient] + 0.2 * rng.normal(size=(240, 3)) + y[:, None]
    return pd.DataFrame(X, columns=list("abc")).assign(patient=patient), y


def test_halves_keep_to_groups_named_or_found():
    X, y = patients(0)
    named, found = (datascape.intervals(X, y, "F1,T2", **how) for how in ({"groups": "patient"}, {}))
    pd.testing.assert_frame_equal(named, found)
    assert named["value"]["T2"] == 80 and "'patient'" in found.attrs["notes"][0]
    assert [datascape.measure(X, y, "T2", keep=keep)["T2"] for keep in ((), "patient")] == [80, 60]
    naive = datascape.intervals(X[list("abc")], y, "F1", independent=True)
    assert (named["high"] - named["low"])["F1"] > 2 * (naive["high"] - naive["low"])["F1"]
    assert "fewer than 10 groups" in datascape.intervals(X, y, "F1", groups=X["patient"] % 4)["reason"]["F1"]


def test_halves_take_whole_periods_and_whole_groups():
    X, y = patients(0)
    time = np.random.default_rng(0).permutation(240)
    for mask in halves_of(as_dataset(X, y, time=time), 0):
        assert np.ptp(mask[np.argsort(time)].reshape(12, 20).astype(int), axis=1).max() == 0
    for mask in halves_of(as_dataset(X, y, time=time, groups="patient"), 0):
        assert set(X["patient"][mask]).isdisjoint(X["patient"][~mask])


def test_the_thesis_s_small_cost_gives_no_interval():
    table = datascape.intervals(*clouds(0), "L1,L2,L3,N3", preset="thesis")
    assert table["low"].isna().tolist() == [True, True, True, False]
