from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from figure_checks import assert_fits_a_page, exhibits_in
from made_up_run import as_fits, made_up_run

from datascape.measures.registry import THESIS_MEASURES
from datascape.thesis import verdicts
from datascape.thesis.claims import CLAIMS, Study, low_n3
from datascape.thesis.competence.problems import Problems
from datascape.thesis.drawing import draw, typeset
from datascape.thesis.storage import store
from datascape.thesis.tabulating import tabulate
from datascape.thesis.verdicts import FAILS, HOLDS, PARTLY, UNTESTED

PLOTS, TABLES = exhibits_in("winners", "domains", "claims")
TRIO = ["C4.5", "my_learner", "NB"]


def stability(*rates):
    table = pd.DataFrame(rates, columns=["win_rate", "seed_win_rate"])
    return table.assign(learner=TRIO[: len(rates)], sets=10)


def dominance(*learners):
    return pd.DataFrame({"learner": [*learners, "Lucky"], "confirmed": [True] * len(learners) + [False]})


def favoured(*confirmed):
    return pd.DataFrame({"lead": 0.1, "confirmed": confirmed})


def at(*values):
    return pd.DataFrame(dict.fromkeys(THESIS_MEASURES, values))


def all_tables(run, folder):
    uci = run["uci"].assign(rows=100 + 50 * run["uci"].index, attributes=2 + run["uci"].index)
    sources = {"uci": uci, "trio_scores": run["scores"], "trio": TRIO, "random_state": 0, "alpha": 0.05}
    sources |= {"landscape": run["landscape"], "pool": run["scores"], "collection_size": 20}
    tables = tabulate(PLOTS + TABLES[:-1], **sources)
    dominated = dominance("NB").assign(id=run["landscape"]["id"][0])
    study = Study(run["landscape"], run["scores"], dominated, stability((0.9, 0.2)), favoured(True))
    judged = {"winners": tables["table-2-6"], "learning": tables["table-4-1"], "psp": None}
    judged |= {"s4": dominated, "low_n3": replace(study, favoured=favoured(False))}
    studies = {"Landscape": study, "Copy": replace(study)}
    tables |= tabulate(["table-claims"], **sources, **judged, studies=studies)
    store(tables, [folder / f"{name}.csv" for name in tables])
    return tables


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(scope="module")
def tables(folder):
    return all_tables(made_up_run(learners=TRIO), folder)


@pytest.mark.parametrize(
    ("finding", "verdict"),
    [
        (verdicts.stable(stability((0.9, 0.2), (0.6, 0.5))), HOLDS),
        (verdicts.stable(stability((0.9, 0.2), (0.4, 0.1))), PARTLY),
        (verdicts.stable(stability((0.6, 0.7), (0.1, 0.1))), FAILS),
        (verdicts.stable(stability()), UNTESTED),
        (verdicts.local_winners(dominance("A", "B")), HOLDS),
        (verdicts.local_winners(dominance("A", "A")), FAILS),
        (verdicts.favoured(favoured(True, True, True)), HOLDS),
        (verdicts.favoured(favoured(True, True, False)), PARTLY),
        (verdicts.favoured(favoured(True, False, False)), FAILS),
        (verdicts.gaps(at(0.1), at(0.1), at(0.1, 0.5, 0.9)), HOLDS),
        (verdicts.gaps(at(0.1), at(0.5), at(0.1, 0.5, 0.9)), FAILS),
        (verdicts.gaps(at(0.1, 0.5), at(0.9), at(0.1, 0.5)), FAILS),
        (verdicts.gaps(at(0.1), None, at(0.1, 0.5)), UNTESTED),
        (verdicts.coverage(at(0.1), at(0.1, 0.5), 0), HOLDS),
        (verdicts.coverage(at(0.1, 0.5), at(0.9, 0.91), 0), FAILS),
    ],
)
def test_each_rule_can_go_either_way(finding, verdict):
    assert finding.verdict == verdict


def test_two_components_hold_only_while_units_are_mixed():
    landscape = made_up_run()["landscape"]
    assert verdicts.two_components(landscape, "thesis").verdict == HOLDS
    assert verdicts.two_components(landscape, "standardised").verdict == FAILS


@pytest.mark.parametrize(
    ("leaders", "verdict"), [([0, 1, 2], HOLDS), ([0, 1, 1], PARTLY), ([1, 1, 1], FAILS)]
)
def test_three_winners_need_three_strengths(leaders, verdict):
    accuracy = pd.DataFrame(0.5 + 0.1 * np.eye(3)[leaders * 12], columns=TRIO).rename(index="set{}".format)
    accuracy = accuracy.rename_axis("dataset")
    traits = pd.DataFrame({"rows": 100, "attributes": 5}, accuracy.index)
    real = Problems(traits, accuracy, accuracy.index.to_series())
    summary = tabulate(["table-2-6"], real=real, collection_size=12, alpha=0.05, random_state=0)["table-2-6"]
    assert verdicts.winner(summary).verdict == verdict
    if verdict == HOLDS:
        assert summary["significant"].equals(summary["picked_for"])


def test_every_claim_is_judged(tables):
    claims = [claim.claim.format(seeds="Two seeds cover") for claim in CLAIMS.values()]
    assert list(tables["table-claims"]["claim"].unique()) == claims


def test_the_verdicts_that_change_without_contrary_sets_are_named(tables):
    rows = tables["table-claims"].set_index(["claim", "on"]).loc[CLAIMS["realistic"].claim, "ours"]
    assert rows["Landscape"].endswith("these change: Each learner has a favoured set (holds, then fails).")


def test_contrary_sets_are_counted_and_then_left_out():
    landscape = pd.DataFrame({"id": list("abcd"), "seed": "wave", "N3": [0.1, 0.2, 0.6, 0.9]})
    dominated = dominance("A", "B").query("confirmed").assign(id=["a", "c"])
    s4 = pd.DataFrame({"id": ["b", "d"], "learner": ["A", "B"], "anchor": ["a", "c"], "row_overlap": 0})
    scores = pd.DataFrame({"dataset": list("abcd") * 2, "learner": list("AAAABBBB"), "protocol": "kfold"})
    scores["accuracy"] = [0.9, 0.9, 0.1, 0.1, *[0.5] * 4]
    finding = verdicts.like_real(at(0.1, 0.2), landscape, ["d"], dominated)
    assert finding.verdict == FAILS
    assert "50% of the sets and 100% of S4, against 0 of" in finding.ours
    assert finding.ours.endswith("A 0 of 1, B 1 of 1.")
    assert verdicts.like_real(at(0.1, 0.6), landscape, [], dominated).verdict == HOLDS

    whole = Study(landscape, scores, dominated, stability(), dominated)
    drawn = pd.DataFrame({"id": list("abcd"), "collection": ["S1", "S4"] * 2})
    low = low_n3({"Landscape": whole}, drawn, s4, as_fits(scores), ["A", "B"])
    assert set(low.landscape["id"]) == set(low.pool["dataset"]) == {"a", "b"}
    assert list(low.dominance["learner"]) == list(low.favoured["learner"]) == ["A"]
    assert low.stability[["learner", "sets", "win_rate"]].to_numpy().tolist() == [["A", 1, 1.0]]


def test_table_4_1_gives_the_verdict_that_fitting_the_trees_again_does(tables):
    rows = tables["table-claims"].set_index(["claim", "on"]).loc[CLAIMS["learnable"].claim, "ours"]
    assert rows["Landscape"] == rows["Copy"] != rows["UCI"]


@pytest.mark.parametrize("name", ["fig-2-3", "fig-2-4", "fig-2-6", "fig-4-1", "fig-4-3", "fig-4-4"])
def test_a_figure_fits_a_page(tables, folder, name):
    figure = draw(folder / f"{name}.csv")
    assert_fits_a_page(figure, widest=7.2)


@pytest.mark.parametrize("name", TABLES)
def test_a_learners_name_stays_text_in_latex(tables, folder, name):
    typeset(folder / f"{name}.csv", folder / "table.tex")
    assert r"my\_learner" in (folder / "table.tex").read_text()
    assert "my_learner" not in (folder / "table.tex").read_text()


def test_a_run_too_small_to_judge_says_so(tmp_path):
    tables = all_tables(made_up_run(sets=16, size=2, seeds=("wave",), learners=TRIO, problems=2), tmp_path)
    untested = tables["table-claims"].query("verdict == @UNTESTED")["claim"]
    assert {CLAIMS[key].claim for key in ("winner", "explanation", "learnable")} <= set(untested)
    assert not draw(tmp_path / "fig-2-4.csv").axes
    for name in TABLES:
        typeset(tmp_path / f"{name}.csv", tmp_path / f"{name}.tex")
    assert "too few problems" in (tmp_path / "table-2-6.tex").read_text()
