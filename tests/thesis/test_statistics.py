import numpy as np
import pytest
from made_up_run import made_up_run
from scipy import stats

from datascape import DatascapeWarning
from datascape.thesis.statistics import run_statistics


def statistics(run, **settings):
    return run_statistics(run["scores"], run["uci"], run["landscape"], run["collections"], **settings)


def test_each_seed_is_tested_alone_without_s4_and_the_pool_is_descriptive():
    run = made_up_run()
    tables = statistics(run)
    assert tables["conclusions"][
        ["collection", "subset", "descriptive", "datasets", "learners"]
    ].values.tolist() == [
        ["uci", "sets", False, 12, 7],
        ["uci", "families", False, 11, 7],
        ["landscape", "pima", False, 30, 6],
        ["landscape", "wave", False, 30, 6],
        ["landscape", "pooled", True, 60, 6],
    ]
    assert "significant" not in tables["conclusions"]["conclusion"].iloc[-1]
    ids = run["landscape"].head(60).query("seed == 'wave'")["id"]
    scores = run["scores"][run["scores"]["dataset"].isin(ids)].query("protocol == 'kfold'")
    expected = stats.friedmanchisquare(*scores.pivot_table("accuracy", "learner", "dataset").to_numpy())
    found = tables["omnibus"].query("subset == 'wave' and test == 'friedman'").iloc[0]
    assert found["statistic"] == pytest.approx(expected.statistic)


def test_settings_choose_tests_metric_and_control():
    with pytest.warns(DatascapeWarning, match="RF has no score here"):
        tables = statistics(
            made_up_run(), tests=["friedman", "holm"], metric="log_loss", control="RF", alpha=0.1
        )
    assert set(tables["omnibus"]["test"]) == {"friedman", "iman_davenport"}
    assert set(tables["pairs"]["test"]) == {"holm"}
    assert tables["conclusions"]["control"].tolist() == ["RF", "RF", "C4.5", "C4.5", "C4.5"]
    assert set(tables["diagrams"]["alpha"]) == {0.1}


def test_a_failed_fit_is_listed_and_kept_out_of_its_family():
    run = made_up_run()
    run["scores"].loc[0, ["accuracy", "error"]] = [np.nan, "out of memory"]
    with pytest.warns(DatascapeWarning, match="set_0"):
        tables = statistics(run)
    assert tables["left-out"][["dataset", "learner", "reason"]].values.tolist() == [
        ["set_0", "C4.5", "out of memory"]
    ]
    assert tables["conclusions"]["datasets"].tolist()[:2] == [11, 11]


def test_a_subset_too_small_to_compare_says_so():
    with pytest.warns(DatascapeWarning, match="not compared"):
        tables = statistics(made_up_run(size=1, seeds=("a", "b", "c", "d")))
    said = tables["conclusions"].set_index("subset")["conclusion"]
    assert said["a"].startswith("Not compared: there is only one data set")
    assert said["d"].startswith("Not compared")
    assert set(tables["ranks"]["subset"]) == {"sets", "families", "pooled"}
