import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

import datascape
from datascape import DatascapeError, DatascapeWarning
from datascape.run.packaged import packaged_run
from datascape.stats.fragility import fragility, overturning_drops


@pytest.fixture(scope="module")
def bed():
    """Reference sets from the two ends of the map, and a copy of one."""
    run = packaged_run()
    places = run.collection("S1").query("rows < 300")["pc1"]
    easy, hard = run.dataset(places.idxmin()), run.dataset(places.idxmax())
    return {"easy": easy, "hard": hard, "copy": (easy.X, easy.y)}


@pytest.fixture(scope="module")
def result(bed):
    return datascape.audit(bed)


def test_sets_land_in_their_own_cells_and_a_copy_is_redundant(bed, result):
    stored = packaged_run().problems.loc[[bed["easy"].name, bed["hard"].name, bed["easy"].name]]
    assert list(result.datasets["cell"]) == list(stored["cell"])
    assert result.datasets["repeats"].dropna().to_dict() == {"copy": "easy"}
    assert result.coverage["yours"] == result.regions["covered"].sum() == 2
    assert result.regions["cells"].sum() == result.coverage["landscape"]
    assert list(result.datasets["region"].str.split().str[-1]) == ["left", "right", "left"]


def test_the_coverage_of_random_uci_problems_agrees_with_drawing_them(result):
    run, rng = packaged_run(), np.random.default_rng(0)
    real, cells = run.collection("UCI")["cell"].to_numpy(), set(run.map.spots["cell"])
    draws = [len(cells & set(rng.choice(real, 3, replace=False))) for _ in range(2000)]
    assert result.coverage["uci_at_your_size"] == pytest.approx(np.mean(draws), abs=0.1)


def test_each_empty_cell_gets_one_filler_and_exported_ones_fill_theirs(result, tmp_path):
    sampled = set(packaged_run().collection("S1", "S2", "S3")["cell"])
    assert sorted(result.gaps["cell"]) == sorted(sampled - set(result.datasets["cell"]))
    index = result.export(tmp_path, 3)
    assert list(datascape.audit(tmp_path / name for name in index["file"]).datasets["cell"]) == list(
        index["cell"]
    )
    with pytest.raises(DatascapeError, match="exists"):
        result.export(tmp_path)


@pytest.mark.filterwarnings("ignore:.*F1v is too low")
def test_awkward_data_sets_are_placed_with_a_caution():
    rng = np.random.default_rng(0)
    datasets = [([1, 2, 1, 2], list("aabb")), (rng.random((9, 40)), np.arange(9) % 3)]
    with pytest.warns(DatascapeWarning, match="N2 is undefined"):
        result = datascape.audit(datasets)
    outside, classes, undefined = json.loads(json.dumps(result.to_dict(), allow_nan=False))["cautions"]
    assert (
        "Outside" in outside and "data (2)" in outside and "data (2)" in classes and "data (N2)" in undefined
    )
    assert undefined in str(result)
    assert result.plot().axes[0].get_ylim()[0] < result.datasets["pc2"].min()


def test_names_are_matched_loosely_and_mismatches_are_named(bed):
    names = ["data/Easy.csv", "copy", "other"]
    scores = pd.DataFrame({"dataset": names, "A": [0.9, 0.9, 0.7], "B": [0.8, 0.8, 0.8]})
    with pytest.warns(DatascapeWarning) as caught:
        result = datascape.audit(bed, scores, resamples=10)
    assert (result.unscored, result.unmeasured, len(caught)) == (("hard",), ("other",), 2)
    assert (result.fragility.winners, result.winners_without_redundant) == (["A"], ["A", "B"])
    assert "Dropping 2 of the 3" in " ".join(str(result).split())
    assert result.datasets["winner"].dropna().to_dict() == {"easy": "A", "copy": "A"}
    assert {"A (2)", "No scores (1)"} <= {text.get_text() for text in result.plot().legends[0].get_texts()}


def test_rows_under_other_classes_are_redundant_and_balance_is_counted():
    X = np.random.default_rng(0).random((100, 3))
    result = datascape.audit({"even": (X, np.arange(100) % 2), "rare": (X, X[:, 0].argsort().argsort() < 5)})
    rare = result.datasets.loc["rare"]
    assert (rare["repeats"], rare["same_rows"], rare["minority"], rare["imbalance"]) == (
        "even",
        True,
        0.05,
        19,
    )
    assert rare["repeat_distance"] > 0.2 and "same rows" in str(result)
    assert result.to_dict()["balance"] == {"balanced": 1, "moderate": 0, "severe": 1}


@pytest.mark.parametrize("seed", range(4))
def test_the_fewest_drops_equal_brute_force(seed):
    rng = np.random.default_rng(seed)
    for _ in range(40):
        n, k = rng.integers(2, 8), rng.integers(2, 5)
        scores = rng.integers(0, 4, (n, k))
        totals = {
            kept: rankdata(-scores[list(kept)], axis=1).sum(axis=0)
            for size in range(1, n + 1)
            for kept in combinations(range(n), size)
        }
        ranks = rankdata(-scores, axis=1)
        winner = ranks.sum(axis=0).argmin()
        for rival in range(k):
            enough = [n - len(kept) for kept, total in totals.items() if total[rival] < total[winner]]
            drops = overturning_drops(ranks[:, rival] - ranks[:, winner])
            assert (None if drops is None else len(drops)) == min(enough, default=None)
            if drops is not None:
                left = totals[tuple(row for row in range(n) if row not in drops)]
                assert left[rival] < left[winner]


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_resampling_agrees_with_the_binomial(lower_is_better):
    scores = pd.DataFrame({"A": [0.9, 0.9, 0.9, 0.1], "B": 0.5}, index=list("wxyz"))
    found = fragility(
        datascape.compare(1 - scores if lower_is_better else scores, 0.05, lower_is_better), 20_000, 0
    )
    assert found.winners == ["A"] and found.fewest_drops == 3
    assert (found.change_rate, found.tie_rate) == pytest.approx((13 / 256, 54 / 256), abs=0.01)
    assert found.learners.at["B", "share"] == pytest.approx(40 / 256, abs=0.01)


def test_a_learner_that_never_loses_cannot_be_unseated(bed):
    scores = pd.DataFrame({"A": [0.9, 0.8, 0.7], "B": [0.5, 0.6, 0.7]}, index=list(bed))
    result = datascape.audit(bed, scores)
    assert (result.fragility.fewest_drops, result.fragility.change_rate) == (None, 0)
    assert "No choice of data sets" in result.to_dict()["fragility"]["conclusion"]


@pytest.mark.parametrize(
    ("datasets", "cause"),
    [
        ([], "no data set"),
        ("nowhere.csv", "no such file or folder"),
        ([np.eye(2)], "not ndarray"),
        ({"flat": ([1, 2], ["a", "a"])}, "flat: every row"),
    ],
)
def test_bad_test_beds_are_named(datasets, cause):
    with pytest.raises(DatascapeError, match=cause):
        datascape.audit(datasets)


def test_copies_are_resampled_as_one_and_the_verdict_is_that_of_compare(bed):
    scores = pd.DataFrame({"A": [0.9, np.nan, 0.9], "B": 0.8}, index=list(bed)).rename_axis("dataset")
    with pytest.warns(DatascapeWarning, match="A"):
        result, alone = datascape.audit(bed, scores, resamples=200_000), datascape.compare(scores)
    assert result.to_dict()["fragility"]["comparison"] == alone.to_dict()
    # Of two draws from (easy and its copy) and (hard), only hard twice puts B ahead.
    assert result.datasets["winner"].tolist() == ["A", "B", "A"]
    assert result.fragility.change_rate == pytest.approx(1 / 4, abs=0.004)
