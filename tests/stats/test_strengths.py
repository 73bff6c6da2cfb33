import numpy as np
import pandas as pd
import pytest

from datascape.stats.strengths import FEWEST_FAMILIES, find_strengths


def problems(count, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.random((count, 3)), columns=["N1", "F3", "rows"]), rng


def alone(traits):
    return pd.Series(traits.index.astype(str), traits.index)


def test_a_planted_region_is_found_and_noise_is_not():
    traits, rng = problems(60)
    leads = pd.DataFrame({"planted": traits["N1"] - 0.5, "noise": rng.normal(size=60)})
    found = find_strengths(leads, traits, alone(traits), 0)
    assert found.held_out["carries_over"].to_dict() == {"planted": True, "noise": False}
    (rule,) = found.rules.query("rival == 'planted'")["rule"]
    assert rule.startswith("N1 > ") and float(rule[5:]) == pytest.approx(0.5, abs=0.03)
    assert found.trends.query("p < 0.05")[["rival", "meta_feature"]].to_numpy().tolist() == [
        ["planted", "N1"]
    ]


def test_near_copies_cannot_vouch_for_each_other():
    traits, rng = problems(20)
    traits["lead"] = rng.normal(size=20)
    copies = traits.loc[traits.index.repeat(8)].reset_index()
    arguments = copies[["lead"]], copies[["N1", "F3", "rows"]]
    assert find_strengths(*arguments, alone(copies), 0).held_out.at["lead", "carries_over"]
    by_family = find_strengths(*arguments, copies["index"], 0).held_out.loc["lead"]
    assert (by_family["families"], by_family["carries_over"]) == (20, False)


def test_ties_do_not_count_and_too_few_families_give_no_rule():
    traits, _ = problems(FEWEST_FAMILIES + 5)
    leads = pd.DataFrame({"rival": (traits["N1"] - 0.5).mask(traits.index < 6, 0)})
    found = find_strengths(leads, traits, alone(traits), 0)
    assert found.held_out.at["rival", "families"] == FEWEST_FAMILIES - 1
    assert found.rules.empty and found.trends.empty and not found.held_out["carries_over"].any()


def test_undefined_and_infinite_measures_are_borne():
    traits, _ = problems(40)
    traits.loc[0, "F3"], traits.loc[1, "rows"] = np.nan, np.inf
    found = find_strengths(pd.DataFrame({"rival": traits["N1"] - 0.5}), traits, alone(traits), 0)
    assert found.held_out.at["rival", "carries_over"]
