from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from datascape.thesis.competence.winners import chance_of_winning, pick_collections

LEARNERS = ["A", "B", "C"]


def made_up(seed, sets):
    scores = np.random.default_rng(seed).integers(0, 4, (sets, 3)) + [0, 1, 0]
    return pd.DataFrame(scores / 10, [f"set{number}" for number in range(sets)], LEARNERS)


def margins(accuracy, collections):
    ranks = dict(zip(accuracy.index, rankdata(-accuracy.to_numpy(), axis=1), strict=True))
    sums = [sum(ranks[name] for name in names) for names in collections]
    leads = [np.delete(total, winner).min() - total[winner] for winner, total in enumerate(sums)]
    return sum(lead > 0 for lead in leads), min(leads), sum(leads)


@pytest.mark.parametrize("seed", range(4))
def test_no_other_choice_gives_wider_wins(seed):
    accuracy = made_up(seed, 7)
    families = pd.Series(list("aabcdde"), accuracy.index)
    allowed = [pair for pair in combinations(accuracy.index, 2) if families[list(pair)].is_unique]
    choices = [trio for trio in product(allowed, repeat=3) if len({*trio[0], *trio[1], *trio[2]}) == 6]
    picked = tuple(map(tuple, pick_collections(accuracy, families, 2).values()))
    assert picked in choices
    assert margins(accuracy, picked) == max(margins(accuracy, trio) for trio in choices)


@pytest.mark.parametrize(("families", "size"), [("abcdefgh", 2), ("aaaaaaab", 1), ("ab", 0)])
def test_collections_shrink_to_what_the_families_allow(families, size):
    accuracy = made_up(0, len(families))
    picked = pick_collections(accuracy, pd.Series(list(families), accuracy.index), 20)
    assert [len(names) for names in picked.values()] == [size] * 3


def test_the_chance_of_winning_is_that_over_all_collections():
    accuracy = made_up(1, 7)
    sums = [
        rankdata(-accuracy.to_numpy()[list(rows)], axis=1).sum(axis=0) for rows in combinations(range(7), 3)
    ]
    exact = [np.mean([total[one] < np.delete(total, one).min() for total in sums]) for one in range(3)]
    assert list(chance_of_winning(accuracy, 3, 0)) == pytest.approx(exact, abs=0.02)
