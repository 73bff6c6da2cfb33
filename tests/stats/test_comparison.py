import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import datascape
from datascape import DatascapeError, DatascapeWarning
from datascape.stats.ranking import TESTS
from datascape.stats.wording import p_text
from datascape.toolkit.comparison import compare

# AUC from Table 6 of Demšar (2006). On its 13th set two learners print as 0.975 but rank 2 and 3.
DEMSAR = pd.DataFrame(
    [
        [0.763, 0.768, 0.771, 0.798],
        [0.599, 0.591, 0.590, 0.569],
        [0.954, 0.971, 0.968, 0.967],
        [0.628, 0.661, 0.654, 0.657],
        [0.882, 0.888, 0.886, 0.898],
        [0.936, 0.931, 0.916, 0.931],
        [0.661, 0.668, 0.609, 0.685],
        [0.583, 0.583, 0.563, 0.625],
        [0.775, 0.838, 0.866, 0.875],
        [1.000, 1.000, 1.000, 1.000],
        [0.940, 0.962, 0.965, 0.962],
        [0.619, 0.666, 0.614, 0.669],
        [0.972, 0.981, 0.9751, 0.975],
        [0.957, 0.978, 0.946, 0.970],
    ],
    columns=["C4.5", "C4.5+m", "C4.5+cf", "C4.5+m+cf"],
)


def rows_of(comparison, test):
    return comparison.pairs[comparison.pairs["test"] == test].set_index("other")


def chain():
    """Only learners that are neighbours in rank are alike."""
    rankings = [
        [1, 2, 3, 4],
        [2, 1, 4, 3],
        [1, 3, 2, 4],
        [2, 1, 4, 3],
        [1, 2, 3, 4],
        [2, 3, 1, 4],
        [1, 2, 4, 3],
    ]
    return -pd.DataFrame(rankings * 2, columns=list("ABCD"), dtype=float)


def test_ranks_and_critical_differences_are_demsars():
    result = datascape.compare(DEMSAR, post_hoc="nemenyi")
    assert result.ranks[DEMSAR.columns].tolist() == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=1e-3)
    assert result.critical_difference == pytest.approx(1.25, abs=5e-3)
    assert result.control_difference == pytest.approx(1.16, abs=1e-2)
    assert result.significant and not result.different
    assert "cannot tell which pairs differ" in result.conclusion
    lenient = compare(DEMSAR, alpha=0.10, post_hoc="nemenyi")
    assert lenient.critical_difference == pytest.approx(1.12, abs=5e-3)
    assert lenient.different == [("C4.5+m+cf", "C4.5"), ("C4.5+m", "C4.5")]


def test_friedman_is_demsars_once_his_is_corrected_for_ties():
    omnibus = compare(DEMSAR).omnibus.set_index("test")
    # Three sets have two tied learners, and one has four.
    correction = 1 - (3 * (2**3 - 2) + (4**3 - 4)) / (14 * (4**3 - 4))
    chi_square = omnibus.loc["friedman", "statistic"]
    assert chi_square * correction == pytest.approx(9.28, abs=5e-3)
    # Conover's form of the statistic is the two-way ANOVA of the ranks.
    ranks = DEMSAR.rank(axis=1)
    between = 14 * ((ranks.mean() - 2.5) ** 2).sum()
    f = (between / 3) / ((((ranks - 2.5) ** 2).to_numpy().sum() - between) / 39)
    assert omnibus.loc["iman_davenport", ["statistic", "p"]].tolist() == pytest.approx(
        [f, stats.f.sf(f, 3, 39)]
    )


def test_tests_against_a_control_are_demsars():
    result = compare(DEMSAR, control="C4.5")
    holm = rows_of(result, "holm")
    assert holm["statistic"].tolist() == pytest.approx([-2.416, -2.342, -0.512], abs=1e-3)
    assert holm["p"].tolist() == pytest.approx([0.016, 0.019, 0.607], abs=2e-3)
    assert holm["significant"].tolist() == [True, True, False]
    assert rows_of(result, "bonferroni_dunn")["significant"].tolist() == [True, False, False]
    smallest, middle, largest = holm["p"]
    assert holm["p_adjusted"].tolist() == pytest.approx([3 * smallest, 3 * smallest, largest])
    assert rows_of(result, "hommel")["p_adjusted"].tolist() == pytest.approx(
        [2 * smallest, 2 * middle, largest]
    )


def test_two_learners_get_wilcoxon_as_in_demsars_table_2():
    result = compare(DEMSAR[["C4.5", "C4.5+m"]])
    duel = rows_of(result, "wilcoxon").iloc[0]
    assert (duel["statistic"], duel["wins"], duel["ties"], duel["losses"]) == (12, 10, 2, 2)
    assert result.friedman_p is None and result.critical_difference is None
    assert result.conclusion.startswith("C4.5+m is significantly better than C4.5 by 0.0")


def test_wilcoxon_may_favour_the_learner_with_fewer_wins():
    gaps = np.r_[np.linspace(0.001, 0.002, 51), -np.linspace(0.1, 0.2, 49)]
    result = compare(pd.DataFrame({"often": 0.5 + gaps, "big": 0.5}), lower_is_better=False)
    assert result.ranks.index[0] == "often"
    assert result.different == [("big", "often")]
    assert result.conclusion.startswith("often is significantly worse than big")


def test_every_test_is_run():
    result = compare(DEMSAR)
    assert set(TESTS) <= {*result.omnibus["test"], *result.pairs["test"]}


def test_three_learners_on_ten_sets():
    assert compare(DEMSAR.iloc[:10, :3]).critical_difference == pytest.approx(1.048, abs=5e-4)


@pytest.mark.parametrize("sets", [200, 2000])
def test_one_ranking_on_every_set_is_significant_even_if_p_underflows(sets):
    result = compare(pd.DataFrame({"A": [0.9] * sets, "B": 0.8, "C": 0.7, "D": 0.6}), post_hoc="nemenyi")
    assert result.significant and result.groups == []
    assert result.diagram()["bar_end"].isna().all()
    assert "p < 0.0001" in result.conclusion and "every pair differs" in result.conclusion
    json.dumps(result.to_dict(), allow_nan=False)


def test_a_chain_of_likenesses_gives_overlapping_groups():
    result = compare(chain(), lower_is_better=False, post_hoc="nemenyi")
    assert result.groups == [["A", "B"], ["B", "C"], ["C", "D"]]
    assert result.different == [("A", "C"), ("A", "D"), ("B", "D")]
    assert "A is significantly better than C and D; B is significantly better than D." in result.conclusion


@pytest.mark.parametrize("seed", range(0, 10, 2))
def test_groups_join_exactly_the_pairs_that_do_not_differ(seed):
    rng = np.random.default_rng(seed)
    result = compare(
        pd.DataFrame(rng.normal(rng.random(6) * seed / 3, size=(15, 6))).add_prefix("L"),
        alpha=0.1,
        lower_is_better=False,
        post_hoc="nemenyi",
    )
    for row in rows_of(result, "nemenyi").itertuples():
        joined = any({row.learner, row.Index} <= set(group) for group in result.groups)
        wide = result.ranks[row.Index] - result.ranks[row.learner] > result.critical_difference
        assert row.significant == (not joined) == (wide and result.significant)


def test_lower_is_better_mirrors_every_test_and_is_stated():
    higher, lower = compare(DEMSAR, 0.1), compare(1 - DEMSAR, 0.1, lower_is_better=True)
    pd.testing.assert_frame_equal(higher.pairs, lower.pairs)
    pd.testing.assert_frame_equal(higher.diagram(), lower.diagram())
    assert lower.scores.loc["row 1", "C4.5"] == pytest.approx(0.237)
    assert (
        "lower is better" in str(lower)
        and "alpha = 0.1," in lower.conclusion
        and "alpha = 0.05" not in str(lower)
    )


def test_no_post_hoc_test_is_significant_unless_friedman_is():
    result = compare(DEMSAR, alpha=0.01, control="C4.5", post_hoc="nemenyi")
    assert not result.significant and result.groups == [list(result.ranks.index)]
    assert not result.pairs.query("test in ['nemenyi', 'holm', 'hommel', 'bonferroni_dunn']")[
        "significant"
    ].any()


@pytest.mark.parametrize("learners", ["AB", "ABCD"])
@pytest.mark.parametrize("sets", [3, 60])
def test_all_tied_is_no_difference(learners, sets):
    result = compare(pd.DataFrame(dict.fromkeys(learners, np.linspace(0, 1, sets))), lower_is_better=False)
    assert result.p == 1 and result.conclusion.startswith("There is no difference")
    assert (result.pairs["p_adjusted"] == 1).all() and (result.omnibus["p"] == 1).all()
    json.dumps(result.to_dict(), allow_nan=False)


def test_what_is_left_out_or_failed_is_named_everywhere():
    scores = DEMSAR.rename(index=lambda row: f"set{row}").assign(broken=np.nan)
    scores.loc["set3", "C4.5+m"] = np.nan
    with pytest.warns(DatascapeWarning, match="learner broken|failed on set3"):
        result = compare(scores)
    assert result.scores.shape == (14, 4)
    for text in (
        str(result),
        result.to_latex(),
        json.dumps([result.to_dict()[key] for key in ("left_out", "failures")]),
    ):
        assert "set3" in text and "broken" in text


@pytest.mark.parametrize("alpha", [0, 1, 5, -0.1, float("nan"), "0.05"])
def test_alpha_is_checked(alpha):
    with pytest.raises(DatascapeError, match="alpha must be"):
        compare(DEMSAR, alpha)


def test_an_unknown_control_is_refused():
    with pytest.raises(DatascapeError, match="'J48' is not among"):
        compare(DEMSAR, control="J48")


def test_names_stay_text_in_latex():
    latex = compare(DEMSAR.set_axis(["a_b", "50%", "R&D", "$x$"], axis=1)).to_latex()
    assert all(name in latex for name in (r"a\_b", r"50\%", r"R\&D", r"for \$x\$ against"))


@pytest.mark.parametrize(
    ("p", "text"), [(0.04996, "0.04996"), (0.0504, "0.0504"), (0.3123, "0.31"), (0, "< 0.0001")]
)
def test_a_printed_p_is_on_the_right_side_of_alpha(p, text):
    assert p_text(p, 0.05) == text


def test_what_is_no_table_is_refused():
    with pytest.raises(DatascapeError, match="must be a data frame or a path"):
        compare(np.ones((3, 3)))
    with pytest.raises(TypeError, match="'metrik'"):
        compare(DEMSAR, metrik="auc")


def test_a_named_controls_conclusion_rests_on_the_tests_against_it():
    result = compare(DEMSAR, control="C4.5", post_hoc="holm")
    assert (result.different, result.better_than, result.worse_than) == ([], [], ["C4.5+m+cf", "C4.5+m"])
    assert result.conclusion.endswith(
        "By Holm's test against the control, C4.5 is significantly worse than C4.5+m+cf and C4.5+m. "
        "It does not differ significantly from C4.5+cf."
    )
    bar = result.diagram(test="holm").dropna(subset="bar_end")
    assert bar[["learner", "bar_end"]].values.tolist() == [["C4.5+cf", result.ranks["C4.5"]]]
    assert compare(DEMSAR, control="C4.5", post_hoc="bonferroni-dunn").worse_than == ["C4.5+m+cf"]


@pytest.mark.parametrize("learners", [["C4.5", "C4.5+m"], list(DEMSAR)])
def test_wins_ties_and_losses_are_the_controls_everywhere(learners):
    result = compare(DEMSAR[learners], control="C4.5")
    for text in (str(result), result.to_latex(), result.table(), result._repr_html_()):
        assert "2/2/10" in text and "10/2/2" not in text


def test_wilcoxon_holm_decides_text_and_diagram_alike():
    """B is always a little below A. C ranks last, but is far ahead now and then."""
    steps = np.arange(20) / 1000
    scores = pd.DataFrame({"A": 0.8 + steps, "B": 0.79, "C": np.where(np.arange(20) < 5, 0.99, 0.78 - steps)})
    result = compare(scores, post_hoc="wilcoxon-holm")
    assert (result.different, result.groups) == ([("A", "B")], [["B", "C"]])
    assert "A is significantly better than B by" in result.conclusion and "No other pair" in result.conclusion
    notes = [text.get_text() for text in result.plot().axes[0].texts]
    assert any("Wilcoxon-Holm" in note and "Nor does A from C" in note for note in notes)
    assert (
        "significant: that takes 7 data sets" in compare(scores.tail(5), post_hoc="wilcoxon-holm").conclusion
    )


def test_names_stay_text_in_a_notebook():
    html = compare(DEMSAR.set_axis(["<b>", "a&b", "$x$", "d"], axis=1))._repr_html_()
    assert "<table" in html and "&lt;b&gt;" in html and "<b>" not in html and "mathjax_ignore" in html
