"""Tables as papers and programs lay them out. Each holds the scores of inputs/scores-clean.csv."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeError, DatascapeWarning, compare
from datascape.evaluation.score_sources import as_scores
from datascape.io.scores.headers import lower_is_better
from datascape.io.scores.layout import Choices

INPUTS = Path(__file__).parent / "inputs"
WIDE = pd.read_csv(INPUTS / "scores-clean.csv")
CLEAN = WIDE.set_index("dataset")
LONG = WIDE.melt("dataset", var_name="learner", value_name="accuracy")
RANKS = [7 / 6, 2, 17 / 6]


def means_of(scores, **options):
    return as_scores(scores, Choices(**options), lower_is_better=False).means("score")


def below(*rows, table=WIDE):
    return pd.concat([table, pd.DataFrame(list(rows), columns=table.columns)], ignore_index=True)


def twice(table, column, right, wrong, **more):
    """The table's rows, and beside them rows whose scores would reverse the ranking."""
    reverse = {name: 3 - 3 * table[name] for name in table.select_dtypes("float")}
    return pd.concat([table.assign(**reverse, **{column: wrong}), table.assign(**{column: right})]).assign(
        **more
    )


def cv_results(**more):
    score = LONG["accuracy"]
    return LONG[["dataset"]].assign(
        mean_fit_time=1 - score,
        param_C=LONG["learner"].map({"Forest": 0.1, "Linear": 1, "Bayes": 10}),
        params=[{"C": name} for name in LONG["learner"]],
        split0_test_score=score - 0.01,
        split1_test_score=score + 0.01,
        mean_test_score=score,
        std_test_score=0.01,
        rank_test_score=1,
        split0_train_score=1 - score,
        split1_train_score=1 - score,
        **more,
    )


def read(scores, warning=None, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        table = means_of(scores, **options)
    said = " ".join(str(note.message) for note in caught)
    assert warning in said if warning else not said, said
    return table


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("clean.csv", None),
        ("summary-rows.csv", "looks like a summary"),
        ("train-and-test.csv", "'split' is 'test'"),
        ("learners-in-rows.csv", None),
        ("logloss.csv", None),
        ("few-marks.csv", None),
        ("no-names.csv", "is empty"),
        ("weka.arff", None),
    ],
)
def test_a_file_gives_the_clean_ranks(name, warning):
    with (
        pytest.warns(DatascapeWarning, match=warning) if warning else warnings.catch_warnings(action="error")
    ):
        result = compare(INPUTS / f"scores-{name}")
    weka = ["trees.J48 -C 0.25", "trees.J48 -C 0.05", "bayes.NaiveBayes"]
    assert result.ranks.to_dict() == pytest.approx(
        dict(zip(weka if "weka" in name else CLEAN, RANKS, strict=True))
    )


def test_a_failed_fold_with_its_own_seed_is_not_forgiven():
    with pytest.warns(DatascapeWarning, match="Bayes failed on fir"):
        assert len(compare(str(INPUTS / "scores-failed-fold.csv")).scores) == 6


LAYOUTS = {
    "plural headers": (LONG.set_axis(["Data sets", "Methods", "Scores"], axis=1), None),
    "a corner that names both": (CLEAN.T.reset_index(names="Model \\ Data set"), None),
    "learners in rows, told by their names": (CLEAN.T, "are taken for learners"),
    "a corner that heads the columns": (WIDE.rename(columns={"dataset": "Method"}), "taken for data sets"),
    "described": (pd.concat([CLEAN, CLEAN.describe()]), "'75%' looks like a summary"),
    "instance space metadata": (
        pd.concat(
            [WIDE["dataset"].rename("Instances"), WIDE[list(CLEAN)].add_prefix("algo_")], axis=1
        ).assign(Source="uci", feature_N1=0.3),
        None,
    ),
    "sizes beside names": (
        WIDE.rename(columns={"dataset": "Name"}).assign(Instances=range(50, 56), did=range(400, 406)),
        "Instances, did",
    ),
    "cv_results_": (cv_results(), None),
    "cv_results_ of a named model": (cv_results(model="SVC"), None),
    "cross_validate": (
        LONG.rename(columns={"accuracy": "test_score"}).assign(train_score=1.0, fit_time=0.1),
        None,
    ),
    "folds across": (LONG.assign(fold1=LONG["accuracy"] + 0.1, fold2=LONG["accuracy"] - 0.1), None),
    "mean and spread": (LONG.rename(columns={"accuracy": "mean"}).assign(std=0.1), None),
    "a metric in each header": ((9 * CLEAN).add_suffix("_time").join(CLEAN.add_suffix("_acc")), None),
    "train and test in the headers": ((1 - CLEAN).add_prefix("train ").join(CLEAN.add_prefix("test ")), None),
    "merged cells": (
        LONG.sort_values("dataset", kind="stable").assign(
            dataset=lambda t: t["dataset"].mask(t["dataset"].duplicated())
        ),
        "merged cells",
    ),
    "phases, wide": (twice(WIDE, "Phase", "Validation", "Training"), "'Phase' is 'Validation'"),
    "phases, with a seed for each fit": (
        twice(LONG, "set", "test", "train", seed=range(36)),
        "'set' is 'test'",
    ),
    "named folds": (pd.concat([LONG.assign(Resample=f"Fold{n}.Rep1") for n in (1, 2)]), None),
    "an outcome that varies": (pd.concat([LONG, LONG]).assign(leaves=range(36)), "differ in 'leaves'"),
    "means by value": (below(["Moyenne", 0.838, 0.802, 0.763]), "'Moyenne' looks like a summary"),
    "ranks by value": (below(["Rang moyen", 1.17, 2, 2.83], ["Siege", 5, 1, 0]), "'Rang moyen' looks"),
    "wins by value": (below(["Victorias", 5, 1, 0]), "'Victorias' looks"),
    "tallies": (below(["G/E/P", None, "5/0/1", "6/0/0"]), "'G/E/P' looks"),
    "summaries by name": (
        below(
            ["avgRank", 3, 3, 3],
            ["# best", 9, 9, 9],
            ["Win/Tie/Loss", "-", "a", "b"],
            ["p-value", None, 0.1, 0.2],
        ),
        "'p-value' looks",
    ),
    "a summary on top": (
        below(["Average (6 sets)", 0.1, 0.2, 0.3]).iloc[[6, *range(6)]],
        "'Average (6 sets)' looks",
    ),
    "a summary of a long table": (
        below(*(["ALL DATASETS, mean", name, 0.1] for name in CLEAN), table=LONG),
        "summary",
    ),
    "marks": (
        WIDE.assign(
            Forest=[
                "**0.91**",
                r"$\mathbf{0.84} \pm .1$",
                "77 ± 2%",
                "0.95 v",
                "0.68†•",
                "0.88 (1) [0.8, 0.9]",
            ]
        ),
        None,
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_clean_table(layout):
    np.testing.assert_allclose(read(*LAYOUTS[layout]), CLEAN)


@pytest.mark.parametrize("name", ["win", "mean-shift", "Total Text", "rank2", "bestbuy"])
@pytest.mark.parametrize("scores", [[1, 1, 1], [0.84, 0.8, 0.7], [91, 86, 80], [0, 0, 0]])
def test_a_last_data_set_is_no_summary(name, scores):
    assert len(read(below([name, *scores]))) == 7


def test_a_data_set_named_like_a_summary_can_be_included():
    assert len(read(below(["Total", 0.1, 0.2, 0.3]), include="Total")) == 7


@pytest.mark.parametrize(
    ("scores", "column", "value"),
    [
        (twice(LONG, "C", 1.0, 0.1), "C", "1"),
        (twice(LONG, "depth", 2, 1, fold=0, seed=range(36)), "depth", 2),
        (twice(LONG, "split", "clean", "noisy"), "split", "clean"),
        (twice(LONG, "cost", 0.1, 10), "cost", 0.1),
        (twice(LONG, "train_size", 100, 10), "train_size", 100),
        (twice(WIDE, "noise", "low", "high"), "noise", "low"),
        (twice(WIDE, "noise", 0.1, 0.2), "noise", 0.1),
    ],
)
def test_rows_that_differ_in_a_setting_are_refused_until_an_option_settles_it(scores, column, value):
    with pytest.raises(DatascapeError, match=f"differ in '{column}'.*--where {column}="):
        compare(scores)
    np.testing.assert_allclose(read(scores, where={column: value}), CLEAN)
    np.testing.assert_allclose(read(scores, fold_column=column), 1.5 - CLEAN)
    assert len(read(scores, dataset_column=f"dataset,{column}")) == 12


def test_a_setting_can_join_the_learners_name():
    assert "Bayes C=0.1" in read(twice(LONG, "C", 1.0, 0.1), learner_column="learner,C")


def test_the_search_of_one_data_set_is_refused():
    with pytest.raises(DatascapeError, match="folds of one data set.*--dataset-column"):
        compare(cv_results().query("dataset == 'ash'").drop(columns="dataset"))


def test_rows_that_may_be_learners_are_questioned():
    table = CLEAN.T.set_axis(list("PQR")).reset_index(names="x")
    assert read(table, "give --learner-column 'x'").shape == (3, 6)
    np.testing.assert_allclose(read(table, learner_column="1"), CLEAN)


@pytest.mark.parametrize(
    ("names", "lower"),
    [
        (
            "logloss,Log-Loss,test_logLoss,Error rate (%),err,RMSE,mae,cross_entropy,Brier score,classif.ce",
            True,
        ),
        ("Percent_incorrect,processing_time,1-AUC,FPR,false negative rate,NLL,neg_log_likelihood,Q ↓", True),
        ("neg_log_loss,mean_test_neg_brier_score,d2_log_loss_score,Percent_correct,roc_auc,F1-macro", False),
        ("log_likelihood,time-dependent AUC,1-NN accuracy,rank correlation,f_measure,geometric_mean", False),
        ("sentiment,Q,negative predictive value", None),
    ],
)
def test_a_metrics_name_tells_its_direction(names, lower):
    assert {name: lower_is_better(name) for name in names.split(",")} == dict.fromkeys(
        names.split(","), lower
    )


@pytest.mark.parametrize(
    ("scores", "warning"),
    [
        (LONG[["dataset", "learner"]].assign(log_loss=LONG["accuracy"] - 1), "negative throughout"),
        (LONG[["dataset", "learner"]].assign(neg_log_loss=1 - LONG["accuracy"]), "positive throughout"),
        (LONG.rename(columns={"accuracy": "Q"}), "a higher 'Q' is taken to be better"),
        ((1 - CLEAN).rename_axis("Test error"), None),
        ((1 - CLEAN).add_suffix(" (error)"), None),
    ],
)
def test_the_direction_is_found_or_questioned(scores, warning):
    with (
        pytest.warns(DatascapeWarning, match=warning) if warning else warnings.catch_warnings(action="error")
    ):
        assert compare(scores).control.startswith("Forest")


@pytest.mark.parametrize("errors", [1 - CLEAN, 100 - 100 * CLEAN, 1000 * CLEAN, CLEAN - 1])
def test_unnamed_scores_that_are_unlike_accuracies_need_a_direction(errors):
    with pytest.raises(DatascapeError, match="--higher-is-better or --lower-is-better"):
        as_scores(errors)
    assert as_scores(errors, lower_is_better=True).losses >= {"score"}


@pytest.mark.parametrize("scores", [CLEAN, 100 * CLEAN])
def test_unnamed_shares_and_percentages_are_accuracies_unless_the_file_says_otherwise(scores, tmp_path):
    assert "score" not in as_scores(scores).losses
    scores.to_csv(tmp_path / "errors.csv")
    with pytest.raises(DatascapeError, match="'errors' suggests a loss"):
        as_scores(tmp_path / "errors.csv")
