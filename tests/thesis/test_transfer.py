from functools import partial

import numpy as np
import pandas as pd
import pytest
from figure_checks import assert_fits_a_page

from datascape.evaluation.engine import Engine
from datascape.generation.recipes.designed import designed_families
from datascape.measures.registry import THESIS_MEASURES
from datascape.plots import transfer as plots
from datascape.thesis import transfer

LEARNERS = ["CART", "kNN", "Logistic"]


def made_up(source, count, seed, shift=0.0, order=1):
    """The best accuracy is 1 − N3 / 2, less the shift."""
    table = pd.DataFrame(np.random.default_rng(seed).random((count, 14)), columns=THESIS_MEASURES)
    for behind, learner in enumerate(LEARNERS[::order]):
        table[learner] = 1 - table["N3"] / 2 - shift - behind / 100
    table["F1"] += 10 * shift
    names = [f"{source} {number}" for number in range(count)]
    return table.assign(source=source, dataset=names, family=[f"{source} {at % 4}" for at in range(count)])


@pytest.fixture(scope="module")
def problems():
    parts = [("designed", 60, 0), ("S1", 60, 1, 0.2, -1), ("shaping", 30, 2), ("held out", 30, 3)]
    return pd.concat([made_up(*part) for part in parts], ignore_index=True)


@pytest.fixture(scope="module")
def foretold(problems):
    return transfer.best_accuracies(problems, LEARNERS, 0)


DUELS = pd.DataFrame(
    [("A", "B", 0.2, 0.18, True), ("B", "A", 0.06, -0.01, False), ("A", "C", 0.01, 0.01, False)],
    columns=["favour", "over", "claimed", "lead", "met"],
)


def test_problems_like_the_real_ones_pass_and_others_do_not(problems, foretold, monkeypatch):
    forest = partial(transfer.RandomForestClassifier, n_estimators=20)
    monkeypatch.setattr(transfer, "RandomForestClassifier", forest)
    auc, error, tau, leads = transfer.verdicts(problems, foretold, DUELS, LEARNERS, 0).itertuples()
    assert auc.designed < 0.7 and auc.S1 == 1
    assert error.designed < 2 < error.constant < 18 < error.S1
    assert (tau.designed, tau.S1, tau.real) == (1, -1, 1)
    assert [row.verdict for row in (auc, error, tau)] == ["reached"] * 3
    assert (leads.designed, leads.verdict) == (0.5, "falls short")


def test_a_family_never_foretells_itself():
    real = made_up("real", 20, 0)
    odd = real["family"] == "real 0"
    real.loc[odd, LEARNERS] = 0.0
    real.loc[odd | (real["family"] == "real 1"), "source"] = "held out"
    problems = pd.concat([real, made_up("designed", 20, 1), made_up("S1", 20, 2)], ignore_index=True)
    assert transfer.best_accuracies(problems, LEARNERS, 0).loc[real.index[odd], "real"].min() > 0.5


def test_the_figures_fit_a_page(problems, foretold):
    assert_fits_a_page(plots.measure_spread(problems), widest=7.2)
    assert_fits_a_page(plots.foretold_accuracy(foretold), widest=7.2)
    assert_fits_a_page(plots.rank_profiles(transfer.ranks(problems, LEARNERS)), widest=7.2)
    assert_fits_a_page(plots.lead_matrix(DUELS[:2]), widest=7.2)


def test_a_family_that_shaped_the_collection_does_not_judge_it(tmp_path):
    subjects = list(transfer.subjects("packaged", 2, 100, 0, None, tmp_path))
    families = (
        pd.DataFrame({"source": each.source, "family": each.family} for each in subjects)
        .groupby("source")["family"]
        .agg(set)
    )
    shaping = set(designed_families().values())
    assert families["shaping"] <= shaping and not families["held out"] & shaping
    table = transfer.scored(Engine(jobs=0), subjects[-5:], LEARNERS, 2, 0)
    assert list(table["source"][1:]) == ["designed", "designed", "S1", "S1"]
    assert table[[*LEARNERS, *THESIS_MEASURES]].notna().all(axis=None)
