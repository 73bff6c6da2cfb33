import json
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import datascape
from datascape import DatascapeError, DatascapeWarning
from datascape.datasets.retrieval import packaged_pima
from datascape.learners.registry import THESIS_LEARNERS
from datascape.run.mean_scores import score_table
from datascape.run.packaged import packaged_run
from datascape.toolkit.recommender import regrets, track_record


@pytest.fixture(scope="module")
def pima():
    with warnings.catch_warnings(action="error", category=DatascapeWarning):
        return datascape.recommend(packaged_pima(), budget=0)


def test_the_ranking_follows_from_its_evidence(pima):
    assert pima.neighbours.index[0] == "pim" and pima.neighbours["family"].is_unique
    means = pima.neighbours[list(THESIS_LEARNERS)].mean()
    assert means[pima.learner] == pytest.approx(means.max())
    assert pima.ranking["regret"].is_monotonic_increasing
    assert json.loads(json.dumps(pima.to_dict(), allow_nan=False))["learner"] == pima.learner
    assert pima.plot().get_suptitle() == pima.verdict


def test_the_regret_equals_a_plain_recount(pima):
    run = packaged_run()
    known = run.collection("UCI", "S1")
    scores = score_table(run, known.index, THESIS_LEARNERS, "accuracy").to_numpy()
    points, families = run.map.standardised(known), known["family"].to_numpy()
    real = np.flatnonzero(known["collection"] == "UCI")
    means = {family: scores[real[families[real] == family]].mean(axis=0) for family in set(families[real])}
    found = {family: [] for family in means}
    for row in real:
        witnesses = {}
        for other in np.argsort(np.linalg.norm(points - points[row], axis=1), kind="stable"):
            if families[other] != families[row] and len(witnesses) < 10:
                witnesses.setdefault(families[other], scores[other])
        rest = [mean for family, mean in means.items() if family != families[row]]
        choices = [np.mean(group, axis=0).argmax() for group in (list(witnesses.values()), rest)]
        found[families[row]].append(scores[row].max() - scores[row, choices])
    expected = np.mean([np.mean(pairs, axis=0) for pairs in found.values()], axis=0)
    assert (pima.track_record.regret, pima.track_record.baseline_regret) == pytest.approx(expected)


def record_of(places, a_wins, families):
    merit = pd.DataFrame({"A": np.where(a_wins, 0.9, 0.7), "B": 0.8})
    distances = pd.DataFrame(np.abs(places[:, None] - places))
    return track_record(distances, regrets(merit), pd.Series(families))


def test_the_verdict_says_whether_the_baseline_is_beaten(pima):
    places = np.arange(60.0)
    telling = record_of(places, places < 25, np.arange(60))
    assert telling.beats_baseline and telling.best_single == "B"
    assert "NOT" not in str(replace(pima, track_record=telling))
    # Each family is alike within, which would be a perfect guide if it were not held out.
    families = np.arange(240) // 12
    assert not record_of(np.arange(240.0), families % 2 == 0, families).beats_baseline
    for change, words in (({"p": 0.2}, "NOT significantly beat"), ({"regret": 1.0}, "NOT beat")):
        assert words in str(replace(pima, track_record=replace(telling, **change)))


def test_unfamiliar_data_bring_warnings():
    X = np.random.default_rng(0).random((9, 400))
    with pytest.warns(DatascapeWarning) as caught:
        result = datascape.recommend(X, np.arange(9) % 3, budget=0)
    said = " ".join(str(warning.message) for warning in caught)
    assert "3 classes" in said and "attributes 400" in said and "Caution" in str(result)


@pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
@pytest.mark.parametrize(
    ("values", "caution"), [([1, 2, 1, 2], "without N2"), ([0, 1, 1e6, 1e6 + 1], "unlike anything known")]
)
def test_odd_measures_bring_a_caution(values, caution):
    assert caution in " ".join(datascape.recommend(values, list("aabb"), budget=0).cautions)


def test_classes_are_needed():
    with pytest.raises(DatascapeError, match="classes y"):
        datascape.recommend(np.eye(3))
