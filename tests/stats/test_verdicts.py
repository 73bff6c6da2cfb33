"""The default verdict: paired, sized, by family, and unforgiving of failures."""

import json
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from datascape import compare
from datascape.evaluation.scores import Scores
from datascape.stats.effects import effect
from datascape.stats.ranking import Ranking
from datascape.stats.significance import wilcoxon

pytestmark = pytest.mark.filterwarnings("ignore:.*failed on")


def table(seed=0, sets=20, leads=(0.02, 0, 0.03, -0.05)):
    scores = np.random.default_rng(seed).normal(0.8 + np.array(leads), 0.03, (sets, len(leads)))
    return pd.DataFrame(scores, [f"set{n}" for n in range(sets)], list("ABCDE")[: len(leads)])


def scored(means, **fields):
    return Scores.from_means(means, "accuracy", **fields)


def test_the_verdict_is_wilcoxons_with_holms_adjustment_over_the_controls_rivals():
    means = table()
    duels = compare(means, control="A").against_control().sort_values("p")
    raw = [stats.wilcoxon(means["A"], means[other], method="exact").pvalue for other in duels["other"]]
    assert duels["p_adjusted"].tolist() == pytest.approx(np.maximum.accumulate(np.multiply(raw, [3, 2, 1])))


@pytest.mark.parametrize("failures", [0, 4])
def test_bystanders_change_neither_the_test_of_a_pair_nor_its_size(failures):
    means = table()
    means.iloc[:failures, 1] = means.iloc[failures // 2 : failures + failures // 2, 0] = np.nan
    alone, pooled = (
        compare(scored(own), control="A").against_control().set_index("other").loc["B"]
        for own in (means[["A", "B"]], means)
    )
    columns = ["wins", "losses", "p", "difference"]
    assert alone[columns].tolist() == pooled[columns].tolist()


@pytest.mark.parametrize("ties", [0, 3])
def test_the_interval_is_what_the_test_retains(ties):
    values = np.random.default_rng(ties).normal(0.5, 1, 14)
    found = effect(np.r_[values, np.zeros(ties)], 0.05, wilcoxon(np.r_[values, np.zeros(ties)]).p < 0.05)
    shifts = np.add.outer([found.low, found.high], [-1e-9, 1e-9]).ravel()
    rejected = [wilcoxon(np.r_[values - shift, np.zeros(ties)]).p < 0.05 for shift in shifts]
    assert rejected == [True, False, False, True]
    halves = [(a + b) / 2 for a, b in combinations_with_replacement(values, 2)]
    assert found.difference == pytest.approx(np.median([*halves, *np.repeat(values, ties)]))


@pytest.mark.parametrize("seed", range(6))
def test_interval_test_and_diagram_agree(seed):
    ranking = Ranking(table(seed, 8 + 3 * seed).round(2), control="A")
    duels, diagram = ranking.against_control().set_index("other"), ranking.diagram().set_index("learner")
    assert ((duels["low"] > 0) | (duels["high"] < 0)).equals(duels["significant"])
    assert (diagram.loc[duels.index, "on_bar"] != duels["significant"]).all()
    assert ranking.better_than == list(duels.index[duels["low"] > 0])


def test_twelve_wins_among_many_ties_are_significant_and_sized_where_they_differ():
    means = pd.DataFrame({"A": 0.8 + np.r_[np.linspace(0.01, 0.03, 12), np.zeros(228)], "B": 0.8})
    said = compare(means).conclusion
    assert said.startswith("A is significantly better than B by 0.02") and "p = 0.00049" in said
    assert "on the 12 data sets where they differ" in said


def test_where_nothing_is_found_it_says_what_could_have_been():
    result = compare(pd.DataFrame({"A": stats.norm.ppf(np.linspace(0.025, 0.975, 20), 0.8, 0.03), "B": 0.8}))
    assert (
        not result.significant and "20 data sets would show a true difference of about" in result.conclusion
    )
    # A paired t test needs 0.66 standard deviations of the differences.
    assert result.effects.at[0, "detectable"] == pytest.approx(0.66 * 0.03, rel=0.15)


def test_copies_of_a_data_set_add_no_evidence():
    means = table(sets=8, leads=(0.01, 0))
    copies = pd.concat(means.rename(index=f"{{}}-{n}".format) for n in range(10))
    related = compare(scored(copies, families={name: name.split("-")[0] for name in copies.index}))
    columns = ["difference", "low", "high", "p"]
    np.testing.assert_allclose(related.effects[columns], compare(means).effects[columns])
    assert compare(copies).p < related.p and "which leaves 8" in related.conclusion
    assert compare(scored(copies, families=dict.fromkeys(copies.index, "one"))).p == 1


@pytest.mark.parametrize("sign", [1, -1])
def test_failing_where_it_is_behind_gains_a_learner_nothing(sign):
    means = table(leads=(0, 0, 0))
    hard = means.index[means["A"] < means["B"]]
    crashing = means.assign(A=means["A"].drop(hard))
    fields = {
        "losses": frozenset({"accuracy"} if sign < 0 else ()),
        "majority": {"accuracy": {hard[0]: sign * 0.5}},
    }
    honest, result = (compare(scored(sign * own, **fields), control="A") for own in (means, crashing))
    assert len(result.scores) == 20 and (result.ranks_by_dataset.loc[hard, "A"] == 3).all()
    assert (sign * result.scores.loc[hard, "A"]).tolist() == [
        0.5,
        *means.loc[hard[1:], ["B", "C"]].min(axis=1),
    ]
    assert (result.leads["B"] <= honest.leads["B"]).all()
    assert f"A failed on {hard[0]}" in result.conclusion and "& failed" in result.table()


def test_a_learner_that_always_fails_is_last_by_no_known_amount():
    scores = scored(table(leads=(0, 0)).assign(C=np.nan))
    scores.fits["error"] = np.where(scores.fits["learner"] == "C", "timed out", None)
    result = compare(scores, control="A")
    assert result.ranks["C"] == 3 and "better than C by an unknown amount" in result.conclusion
    json.dumps(result.to_dict(), allow_nan=False)


def test_a_folder_gives_its_direction_control_families_and_majority(tmp_path):
    means = table()
    means.iloc[0, 1] = np.nan
    families, majority = {"set1": "set2"}, {"merit": {"set0": 5.0}}
    scores = Scores.from_means(
        means, "merit", losses=frozenset({"merit"}), families=families, majority=majority
    )
    scores.fits.to_parquet(tmp_path / "scores.parquet")
    config = {"learners": list("BACD"), "statistics": {"metric": "merit", "losses": ["merit"]}}
    record = {"kind": "benchmark", "config": config, "families": families, "majority": majority}
    (tmp_path / "provenance.json").write_text(json.dumps(record))
    stored = compare(tmp_path)
    assert stored.to_dict() == compare(scores, control="B").to_dict()
    assert (stored.ranks.index[0], stored.n_families, stored.scores.at["set0", "B"]) == ("D", 19, 5)
