import numpy as np

from datascape.evaluation.tuning import halving

TRIED = [{"at": at} for at in range(10)]


def test_poor_candidates_stop_early_and_the_best_total_wins():
    merits, asked = np.tile(np.arange(10.0), (3, 1)), []
    merits[2, 8] = 20

    def merit(params, split):
        asked.append(split)
        return merits[split, params["at"]]

    assert halving(TRIED, range(3), merit) == {"at": 8}
    assert np.bincount(asked).tolist() == [10, 4, 2]


def test_the_defaults_win_a_tie_a_failure_loses_and_an_undefined_split_drops_nobody():
    assert halving(TRIED, range(3), lambda params, split: 1.0) == {"at": 0}
    assert halving(TRIED, range(3), lambda params, split: -5.0 if params["at"] else np.nan) == {"at": 1}
    assert halving(TRIED, range(3), lambda params, split: params["at"] if split else np.nan) == {"at": 9}
