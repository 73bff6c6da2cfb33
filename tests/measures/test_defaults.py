"""What the defaults do that the thesis's settings do not."""

import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeError, DatascapeWarning, collection, measure, read
from datascape.measures.inputs import check_settings, pooled
from datascape.measures.registry import THESIS_MEASURES
from datascape.toolkit.measurements import real_problems

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")


def test_filling_reads_no_label():
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    X = pd.DataFrame(
        np.where(rng.random((300, 6)) < 0.5, np.nan, rng.normal(size=(300, 6)) + 0.7 * y[:, None])
    )
    for family in ("thesis", "survey"):
        filled = measure(X.fillna(X.mean()), y, "N2,L2,F3", family=family).tolist()
        assert measure(X, y, "N2,L2,F3", family=family).tolist() == pytest.approx(filled)
    assert measure(X, y, "N3", preset="thesis")["N3"] < measure(X, y, "N3")["N3"] - 0.1


@pytest.mark.parametrize(("rows", "attributes"), [(40, 2), (300, 1), (3000, 10), (1500, 250)])
@pytest.mark.parametrize("share", [0.5, 0.1])
def test_a_clear_margin_is_found(rows, attributes, share):
    rng = np.random.default_rng(rows)
    X = rng.random((rows, attributes))
    along = X @ rng.normal(size=attributes)
    along -= np.quantile(along, share)
    clear = np.abs(along) > np.ptp(along) / 40
    found = measure(X[clear], along[clear] > 0, "L1,L2")
    assert found["L2"] < 0.005 and found["L1"] < 0.05


def test_l1_is_the_hinge_loss_of_a_firm_svm():
    from sklearn.svm import SVC

    rng, y = np.random.default_rng(0), np.arange(60) % 2
    X = rng.normal(size=(60, 2)) + y[:, None]
    unit = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    margins = SVC(kernel="linear", C=1000, tol=1e-8).fit(unit, y).decision_function(unit) * (2 * y - 1)
    expected = [np.maximum(1 - margins, 0).mean(), (margins < 0).mean()]
    assert measure(X, y, "L1,L2").tolist() == pytest.approx(expected, abs=1e-3)
    assert measure(X, y, "L1", C=1000)["L1"] == pytest.approx(np.abs(1 - margins).mean(), abs=1e-3)


def test_a_wide_svm_that_stops_early_says_so_and_is_near():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1200, 210))
    y = X[:, 0] + rng.normal(size=1200) > 0
    found = measure(X, y, "L2")
    assert "stopped early" in found.attrs["notes"][0]
    assert found["L2"] == pytest.approx(measure(X, y, "L2", C=1000)["L2"], abs=0.06)


@pytest.mark.parametrize("family", ["thesis", "survey"])
def test_a_text_column_of_many_values_decides_nothing(family):
    rng, y = np.random.default_rng(0), np.arange(1200) % 2
    X = pd.DataFrame(rng.normal(size=(1200, 2)) + y[:, None], columns=["a", "b"])
    noisy = X.assign(note=[f"w{value}" for value in rng.integers(300, size=1200)])
    with pytest.warns(DatascapeWarning, match="'note': of over 50 values"):
        found = measure(noisy, y, family=family)
    same = ["F1", "F1v", "F3", "L2", "N1", "N2", "N3", "T1"]
    assert found[same].tolist() == pytest.approx(measure(X, y, same, family=family).tolist(), abs=1e-3)


def test_the_codes_of_thirty_values_do_not_decide_f1():
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    X = pd.DataFrame({"a": rng.normal(size=400) + y, "town": [f"t{v}" for v in rng.integers(30, size=400)]})
    assert measure(X, y, "F1").equals(measure(X[["a"]], y, "F1"))
    assert measure(X, y, "F1", preset="thesis")["F1"] > 1


def test_common_values_keep_their_order_and_a_missing_one_stays_missing():
    codes = np.concatenate((np.arange(60), np.repeat([40, 7], [90, 30]), [-1]))
    assert pooled(codes)[[7, 40, 0, 59, -1]].tolist() == [0, 1, 2, 2, -1]


def test_options_overrule_the_preset():
    assert check_settings(missing="overall", C=2, preset="thesis")[2:4] == (False, 2)
    with pytest.raises(DatascapeError, match="preset must be one of thesis"):
        measure([0, 1], [0, 1], preset="ecol")


def test_percentiles_are_among_values_of_the_same_settings():
    real = real_problems(check_settings(preset=None)).set_index("name")[list(THESIS_MEASURES)]
    for name in ("pima", "penguins"):
        assert measure(collection("core")[name]).tolist() == pytest.approx(real.loc[name].tolist(), abs=1e-5)
    assert real_problems(check_settings(scaling="std", preset=None)).empty


def test_the_presets_percentiles_are_among_the_thesis_problems(shared):
    real = real_problems(check_settings(preset="thesis")).set_index("dataset")[list(THESIS_MEASURES)]
    for name in ("pim", "col", "aut.2c0"):
        found = measure(read(shared / "data" / "uci" / f"{name}.dat", independent=True), preset="thesis")
        assert found.tolist() == pytest.approx(real.loc[name].tolist(), rel=1e-6, abs=1e-9)
