import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import datascape
from datascape.toolkit import hard_rows

FLIPPED = [4, 31, 77]


@pytest.fixture(scope="module")
def problem():
    rng, y = np.random.default_rng(0), np.arange(150) % 3
    X = pd.DataFrame(rng.normal(size=(150, 2)) + 6 * y[:, None], rng.permutation(150), ["a", "b"])
    y[FLIPPED] = (y[FLIPPED] + 1) % 3
    return X, np.array(list("pqr"))[y]


@pytest.fixture(scope="module")
def rows(problem):
    return datascape.hardness(*problem)


def test_flipped_labels_are_the_hardest_and_the_only_suspects(problem, rows):
    assert rows.index.equals(problem[0].index) and rows["class"].tolist() == list(problem[1])
    assert sorted(np.argsort(-rows["hardness"].to_numpy())[:3]) == FLIPPED
    assert np.flatnonzero(rows["suspect"]).tolist() == FLIPPED
    assert rows["predicted"].iloc[FLIPPED].tolist() == ["pqr"[row % 3] for row in FLIPPED]
    assert rows.select_dtypes("number").stack().between(0, 1).all()


def test_workers_change_nothing(problem, rows, monkeypatch):
    monkeypatch.setattr(hard_rows, "_CELLS_WORTH_WORKERS", 0)
    pd.testing.assert_frame_equal(datascape.hardness(*problem, threads=2), rows, check_exact=True)


def test_no_learner_sees_the_row_that_it_judges_even_when_it_trains_on_a_sample(monkeypatch):
    monkeypatch.setattr(hard_rows, "MOST_TRAINING_ROWS", 100)
    rng = np.random.default_rng(0)
    with pytest.warns(datascape.DatascapeWarning, match="nothing can be learnt"):
        rows = datascape.hardness(rng.random((200, 8)), np.arange(200) % 2)
    assert rows["hardness"].mean() == pytest.approx(0.5, abs=0.03)


def test_a_rare_class_is_hard_but_seldom_suspect():
    rng = np.random.default_rng(0)
    x = rng.normal(size=800)
    y = x + rng.normal(size=800) > 2.1
    rows = datascape.hardness(x, y)
    assert rows["hardness"][y].median() > 0.6 and rows["suspect"][y].mean() < 0.03
    likelihoods = np.array([norm.pdf(x, x[y == label].mean(), x[y == label].std()) for label in (0, 1)])
    expected = 1 - np.where(y, likelihoods[1], likelihoods[0]) / likelihoods.sum(axis=0)
    assert rows["CL"].to_numpy() == pytest.approx(expected, abs=0.01)


def test_the_only_row_of_a_class_is_suspect_as_a_typo_would_be():
    y = pd.Categorical(list("aaab"), list("zab"))
    with pytest.warns(datascape.DatascapeWarning, match="nothing can be learnt"):
        rows = datascape.hardness([0, 1, 2, 9], y)
    assert rows.loc[3, ["predicted", "hardness", "suspect"]].tolist() == ["a", 1, True]


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        (None, {}, "y is missing"),
        ([1, 1], {}, "every row has the class '1'"),
        ([0, 1], {"random_state": -1}, "random_state"),
        ([0, 1], {"threads": 0}, "threads"),
    ],
)
def test_bad_input_names_its_cause(y, options, cause):
    with pytest.raises(datascape.DatascapeError, match=cause):
        datascape.hardness([[0], [1]], y, **options)


@pytest.mark.filterwarnings("ignore:nothing can be learnt")
@pytest.mark.parametrize("kind", ["groups", "time", "found"])
def test_a_units_own_rows_do_not_vouch_for_its_label(kind):
    rng, units = np.random.default_rng(0), np.arange(150) // 5
    y = units % 2
    X = np.column_stack([4 * y + rng.normal(size=30)[units], rng.normal(size=30)[units]])
    y[units == 7] = 0
    if kind == "found":
        with pytest.warns(datascape.DatascapeWarning, match="copies"):
            rows = datascape.hardness(X, y)
    else:
        rows = datascape.hardness(X + rng.normal(0, 0.01, X.shape), y, **{kind: units})
    assert (rows.loc[units == 7, ["hardness", "kDN", "N2", "LSC"]] > 0.6).all(axis=None)
