from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from datascape.stats.foretelling import foretold, mean_interval
from datascape.stats.ratings import ratings
from datascape.stats.subsets import representative


def rated(errors, families=None):
    errors = pd.DataFrame(errors)
    families = np.arange(len(errors)) if families is None else families
    return ratings(errors.rank(axis=1), errors, families).sort_index()


def made_errors(seed, count=30):
    return (np.random.default_rng(seed).random((count, 4)) + [0, 0.1, 0.2, 0.5]).round(1)


@pytest.mark.parametrize("seed", range(3))
def test_elo_is_a_logistic_regression_on_every_duel(seed):
    errors, unit = made_errors(seed), np.eye(4)
    duels = [
        (unit[a] - unit[b], np.sign(row[b] - row[a])) for row in errors for a, b in permutations(range(4), 2)
    ]
    X, sign = map(np.array, zip(*duels, strict=True))
    model = LogisticRegression(C=1e6, fit_intercept=False, tol=1e-10)
    model.fit([*X, *X], np.repeat([1, 0], len(X)), sample_weight=np.r_[1 + sign, 1 - sign])
    assert rated(errors)["elo"].tolist() == pytest.approx(1000 + 400 * model.coef_[0] / np.log(10), abs=0.1)


def test_improvability_is_the_share_of_the_error_that_the_best_avoids():
    table = rated([[0.1, 0.4], [0.0, 0.0]])
    assert table["improvability"].tolist() == pytest.approx([0, 0.375])
    assert table[["elo", "rank_low"]].isna().all(axis=None)


def test_copies_of_a_family_change_nothing_and_a_sure_winner_stays_finite():
    errors = made_errors(0)
    copied = np.r_[np.arange(30), np.zeros(20, int)]
    pd.testing.assert_frame_equal(rated(errors), rated(errors[copied], copied))
    assert np.isfinite(rated(errors + [0, 9, 9, 19])).all(axis=None)


def test_the_intervals_cover_the_true_mean_rank():
    truth = pd.DataFrame(made_errors(99, 50_000)).rank(axis=1).mean()
    tables = [rated(made_errors(seed, 50)) for seed in range(25)]
    assert 0.88 <= np.mean([truth.between(each["rank_low"], each["rank_high"]) for each in tables]) < 1


def test_only_a_feature_that_carries_over_to_other_families_foretells():
    random = np.random.default_rng(0)
    families = np.arange(120) // 3
    side = random.normal(size=40)[families]
    # The second names each family, and so gives the answer away unless whole families are held out.
    features = {"side": pd.DataFrame(side), "name": pd.DataFrame(random.random((40, 5))[families])}
    found = foretold(np.c_[side, -side], features, families)["pairs"]
    assert mean_interval(found["side"])[1] > 0.8 and mean_interval(found["name"])[1] < 0.5


def test_a_representative_subset_beats_nearly_all_others_and_keeps_to_its_candidates():
    features = np.random.default_rng(0).normal(size=(16, 3))

    def miss(rows):
        return np.linalg.norm(features[list(rows)].mean(axis=0) - features.mean(axis=0))

    picked = representative(features, 4, np.arange(2, 16))
    assert len(set(picked) - {0, 1}) == 4
    assert miss(picked) < np.quantile([miss(rows) for rows in combinations(range(2, 16), 4)], 0.05)
