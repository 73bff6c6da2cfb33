import numpy as np
import pandas as pd
import pytest
from made_up_run import as_fits

from datascape.measures.registry import THESIS_MEASURES
from datascape.thesis.competence.domains import BEST_LEARNER, domain_accuracy, domain_tree, rank_differences
from datascape.thesis.competence.explanation import explained_variance
from datascape.thesis.competence.problems import Problems


@pytest.fixture
def traits():
    return pd.DataFrame(
        np.random.default_rng(0).random((120, 16)), columns=["rows", "attributes", *THESIS_MEASURES]
    )


def problems(traits, first, groups=None):
    """A has the accuracy `first`, against 0.5 for B and 0.1 for C."""
    accuracy = pd.DataFrame({"A": first, "B": 0.5, "C": 0.1}, traits.index)
    return Problems(traits, accuracy, pd.Series(traits.index % 4 if groups is None else groups))


def test_a_real_domain_is_found_and_holds_on_other_groups(traits):
    real = problems(traits, traits["N3"])
    assert domain_tree(real, "A").to_text().startswith("N3 <=")
    table = domain_accuracy(real).set_index("learner")
    assert table.loc["A", "best_on"] == (traits["N3"] > 0.5).sum()
    assert table.loc[["A", BEST_LEARNER], "held_out"].min() > 0.95
    assert table.loc["A", ["held_out_without_error_rates", "baseline"]].max() < 0.7


def test_a_tree_that_only_recognises_the_group_gets_no_credit(traits):
    groups = traits.index % 4
    flat = (traits * 0).assign(F2=groups)
    table = domain_accuracy(problems(flat, np.where(groups % 2, 0.9, 0.2), groups)).set_index("learner")
    assert table.loc["A", "training"] == 1
    assert table.loc["A", "held_out"] <= 0.5


def test_ties_belong_to_no_domain(traits):
    table = domain_accuracy(problems(traits, np.where(traits.index < 20, 0.9, 0.5))).set_index("learner")
    assert table["best_on"].to_dict() == {"A": 20, "B": 0, "C": 0, BEST_LEARNER: 20}


@pytest.mark.parametrize("increasing", [True, False])
def test_rank_differences_accumulate_along_the_measure(traits, increasing):
    few = traits.head(30)
    table = rank_differences(problems(few, 0.2 + few["N3"]), increasing)
    curve = table.query("measure == 'F2' and learner == 'A' and other == 'B'")
    a_wins = (few.sort_values("F2", ascending=increasing)["N3"] > 0.3).to_numpy()
    assert list(curve["difference"]) == pytest.approx([abs(2 * a_wins[:n].mean() - 1) for n in range(1, 31)])


@pytest.mark.parametrize(
    ("cause", "explaining"),
    [("rows", {"size"}), ("N3", {"complexity"}), ("F2", {"complexity", "complexity_without_error_rates"})],
)
def test_accuracy_is_explained_by_its_cause_alone(traits, cause, explaining):
    explained = explained_variance(problems(traits.assign(F1=np.nan), traits[cause]))
    assert (explained[list(explaining)] > 0.9).all()
    assert (explained.drop(list(explaining)) < 0.1).all()


def test_one_group_cannot_be_held_out(traits):
    alone = problems(traits, traits["N3"], ["seed"] * len(traits))
    assert explained_variance(alone).isna().all()
    assert domain_accuracy(alone)["held_out"].isna().all()


def test_problems_leave_out_a_set_with_a_failed_fit(traits):
    landscape = traits.head(3).assign(id=list("xyz"), seed="wave", rows=200, T2=100)
    scores = pd.DataFrame(
        {"dataset": list("xxyy"), "learner": list("ABAB"), "accuracy": [0.6, 0.7, np.nan, 1]}
    )
    kept = Problems.generated(landscape, as_fits(scores.assign(protocol="kfold")), ["B", "A"])
    assert kept.accuracy.to_dict("index") == {"x": {"B": 0.7, "A": 0.6}}
    assert (kept.meta_features.loc["x", "attributes"], kept.winners["x"]) == (2, "B")
    assert kept.meta_features.index.name == "id"  # the heading in fig-4-3-landscape.csv
