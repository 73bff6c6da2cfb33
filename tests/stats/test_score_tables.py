import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from made_up_run import made_up_run

from datascape import DatascapeError, DatascapeWarning
from datascape.evaluation.score_sources import as_scores
from datascape.io.scores.layout import Choices
from datascape.toolkit.comparison import compare

pytestmark = pytest.mark.filterwarnings("error")

WIDE = pd.DataFrame(
    {"dataset": ["iris", "wine", "zoo"], "A": [0.9, 0.8, 0.7], "B": [0.85, 0.82, 0.6], "C": [0.5, 0.6, 0.7]}
)
LONG = WIDE.melt("dataset", var_name="learner", value_name="score")
EXPECTED = WIDE.set_index("dataset")


def means_of(scores, **options):
    return as_scores(scores, Choices(**options), lower_is_better=False).means("score")


def folds(**columns):
    return pd.concat(
        [LONG.assign(fold=n, score=LONG["score"] + step, **columns) for n, step in enumerate([-0.05, 0.05])],
        ignore_index=True,
    )


def assert_expected(scores, **options):
    table = means_of(scores, **options)
    assert list(table.columns) == list(EXPECTED.columns)
    np.testing.assert_allclose(table, EXPECTED, rtol=1e-12)


LAYOUTS = {
    "wide": WIDE,
    "wide with names in the index": EXPECTED,
    "wide with an unnamed index": EXPECTED.rename_axis(None),
    "wide with no names": WIDE.drop(columns="dataset"),
    "wide with names last": WIDE[["A", "B", "C", "dataset"]],
    "wide with any header": WIDE.rename(columns={"dataset": "Conjunto"}),
    "wide with numbered tasks": WIDE.assign(dataset=[31.0, 1464.0, 3.0]).rename(
        columns={"dataset": "task_id"}
    ),
    "wide with a saved index": WIDE.reset_index(names="Unnamed: 0"),
    "wide by fold": folds().pivot(index=["dataset", "fold"], columns="learner", values="score"),
    "wide in float32": WIDE.astype(dict.fromkeys("ABC", "float32")),
    "wide as printed": WIDE.assign(A=["0.9 ± 0.01", "80%", "0,7 (0,1)"]),
    "learners in rows": EXPECTED.T.reset_index(names="Classifier"),
    "long": LONG,
    "long in Arrow": pa.table(LONG),
    "long in another order": LONG[["score", "learner", "dataset"]],
    "long with other headers": LONG.set_axis(["Data set", "classifier_name", "AUC"], axis=1),
    "long with a saved index": LONG.reset_index(names="Unnamed: 0"),
    "long in the index": LONG.set_index(["dataset", "learner"]),
    "long with categories": LONG.astype({"dataset": "category", "learner": "category"}),
    "long by fold": folds(),
    "long with a column of metrics": pd.concat(
        [LONG.assign(metric="auc", score=0.5), LONG.assign(metric="accuracy")]
    ),
    "long with padded names": folds().assign(
        learner=lambda table: table["learner"].where(table["fold"] == 0, table["learner"] + " ")
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_table(layout):
    assert_expected(LAYOUTS[layout])


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (LONG.set_axis(["x", "y", "z"], axis=1), "'x' for the data sets and column 'y' for the learners"),
        (
            pd.concat([WIDE, pd.DataFrame([["Avg. rank", 1, 2, 3]], columns=WIDE.columns)]),
            "'Avg. rank' looks like",
        ),
        (WIDE.assign(Mean=0.7), "'Mean' looks like"),
        (WIDE.assign(n_samples=[150, 178, 101], A_std=0.01), "sizes or spreads.*n_samples, A_std"),
        (WIDE.assign(notes=["easy", None, "small"]), "hold text and not scores: the columns notes"),
        (WIDE.assign(dataset=[1, 2, 3]).rename(columns={"dataset": "n"}), "only counts the rows"),
    ],
)
def test_a_guess_is_announced(scores, message):
    with pytest.warns(DatascapeWarning, match=message):
        assert_expected(scores)


def test_columns_can_be_named():
    assert_expected(
        LONG.set_axis(["x", "y", "z"], axis=1)[["y", "z", "x"]], dataset_column="x", learner_column="Y"
    )


@pytest.mark.parametrize("name", ["model", "SET", "REP", "Index"])
def test_a_learner_may_bear_the_name_of_a_role(name):
    assert list(means_of(WIDE.rename(columns={"dataset": "x", "A": name}))) == [name, "B", "C"]


def test_an_accent_is_one_letter_however_it_is_stored():
    scores = folds().replace({"A": "Na\u00efve"})
    scores.loc[0, "learner"] = "Nai\u0308ve"
    assert list(means_of(scores)) == ["Na\u00efve", "B", "C"]


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (WIDE.assign(B=WIDE["B"] * 100), "B look like percentages, and those of A, C like shares"),
        (WIDE.rename(columns={"B": "a"}), "'A' and 'a' count as two names"),
    ],
)
def test_a_likely_slip_is_questioned(scores, message):
    with pytest.warns(DatascapeWarning, match=message):
        assert means_of(scores).shape == (3, 3)


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        (WIDE.head(1), {}, r"only one data set \(iris\)"),
        (folds().query("dataset == 'zoo'"), {}, r"only one data set \(zoo\)"),
        (folds().query("dataset == 'zoo'").drop(columns="dataset"), {}, "folds of one data set"),
        (LONG.head(7)[::3].drop(columns="dataset"), {}, "scores of one data set"),
        (WIDE[["dataset", "A"]], {}, r"only one learner \(A\)"),
        (WIDE.head(0), {}, "holds no scores"),
        (
            WIDE.assign(**dict.fromkeys("ABC", (np.nan, np.nan, 0.6))),
            {},
            "after leaving out iris, wine, with no score for A",
        ),
        (WIDE.assign(B=[0.5, "oops", 0.6]), {}, "learner 'B' on data set 'wine': 'oops' is not a number"),
        (WIDE.assign(B=[0.5, np.inf, 0.6]), {}, "learner 'B' on data set 'wine': the score is infinite"),
        (WIDE.assign(dataset=["iris", None, "zoo"]), {}, "row 2 of the scores names no data set"),
        (WIDE.set_axis(["dataset", "A", "A", "C"], axis=1), {}, "two columns are named 'A'"),
        (
            LONG.rename(columns={"score": "auc"}).assign(kappa=0.1),
            {},
            "several metrics; pick one of auc, kappa",
        ),
        (LONG, {"metric": "auc"}, "no metric 'auc'; pick one of score"),
        (LONG, {"protocol": "kfold"}, "no column 'protocol'"),
        (pd.concat([LONG.assign(protocol=name) for name in "xy"]), {}, "several protocols; pick one of x, y"),
        (LONG, {"learners": "A,Z"}, "no learner is named 'Z'"),
        (pd.DataFrame(np.ones((3, 101))), {}, "more than the limit of 100"),
        (EXPECTED.T.reset_index(names="Model").assign(Model=None), {}, "'Model' is empty"),
        (LONG, {"exclude": ["Z"]}, "no data set or learner 'Z'"),
        (LONG, {"where": {"learner": "Z"}}, "no score has the learner 'Z'; there are A, B, C"),
        (LONG, {"dataset_column": "dataset", "learner_column": "1"}, "only one part"),
        (LONG, {"exclude": "iris,wine,zoo"}, "no learner has scores"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(scores, options, message):
    with pytest.raises(DatascapeError, match=message):
        compare(scores, **options)


def test_noise_in_a_mean_breaks_no_tie():
    by_learner = {"A": [0.1, 0.2, 0.3], "B": [0.3, 0.3, 0.0], "C": [0.2, 0.2, 0.2]}
    rows = [
        (dataset, learner, score + shift)
        for dataset, shift in [("x", 0), ("y", 0.35), ("cancelling", -0.2)]
        for learner, scores in by_learner.items()
        for score in scores
    ]
    scores = pd.DataFrame(rows, columns=["dataset", "learner", "kappa"])
    assert scores.groupby(["dataset", "learner"])["kappa"].mean().nunique() > 3
    assert compare(scores).ranks.tolist() == [2, 2, 2]


def test_a_tiny_real_difference_is_no_tie():
    assert compare(
        pd.DataFrame({"A": [1e-15, 0.5 + 1e-9], "B": [1e-16, 0.5]}), lower_is_better=False
    ).ranks.tolist() == [1, 2]


def test_one_failed_fold_counts_against_its_learner_with_the_reason():
    scores = folds(error=None)
    scores.loc[4, ["score", "error"]] = [np.nan, "singular matrix"]
    with pytest.warns(DatascapeWarning, match=r"B failed on wine \(singular matrix\)"):
        found = compare(scores)
    assert found.failures.to_numpy().tolist() == [["wine", "B", "singular matrix"]]
    assert found.ranks_by_dataset.loc["wine", "B"] == 3 and found.scores.loc["wine", "B"] == pytest.approx(
        0.6
    )


def test_a_fold_that_is_undefined_for_all_costs_no_data_set():
    with pytest.warns(DatascapeWarning, match="no learner has a score .* iris, wine, zoo"):
        assert_expected(pd.concat([folds(), LONG.assign(fold=2, score=np.nan)]))


@pytest.mark.parametrize("scores", [folds().iloc[1:], LONG.iloc[1:]])
def test_a_row_that_was_never_written_is_a_failure(scores):
    with pytest.warns(DatascapeWarning, match=r"A failed on iris \(a row is missing"):
        assert len(compare(scores).scores) == 3


def test_a_learner_may_have_fewer_repeats_throughout():
    with pytest.warns(DatascapeWarning, match="different numbers of rows on iris"):
        assert compare(folds().query("learner != 'A' or fold == 0")).failures.empty


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (WIDE.assign(B=WIDE["B"] * 100), "divided by 100"),
        (LONG.assign(dataset=[*LONG["dataset"][:-1], "Zoo"]), "'zoo' and 'Zoo' count as one name"),
    ],
)
def test_a_slip_with_one_meaning_is_mended(scores, message):
    with pytest.warns(DatascapeWarning, match=message):
        assert_expected(scores)


def test_a_users_families_can_be_averaged():
    scores = LONG.assign(family=LONG["dataset"].replace("wine", "iris"))
    found = compare(scores, dataset_column="family", fold_column="dataset")
    assert found.scores["A"].tolist() == pytest.approx([0.85, 0.7])


def test_a_runs_scores_default_to_accuracy_and_its_own_protocol():
    scores = made_up_run()["scores"]
    usual = compare(scores, learners=["NB", "C4.5"])
    assert (usual.metric, usual.protocol, usual.scores.shape) == ("accuracy", "kfold", (92, 2))
    reserved = compare(scores, metric="log_loss", protocol="reserved")
    assert reserved.lower_is_better and reserved.scores.shape == (60, 6) and reserved.control == "C4.5"


def test_a_seed_of_its_own_forgives_no_failed_fit_and_spoils_no_undefined_fold():
    scores = pd.concat([folds(), LONG.assign(fold=2, score=np.nan)], ignore_index=True)
    scores = scores.assign(seed=range(len(scores)))
    scores.loc[4, "score"] = np.nan
    with pytest.warns(DatascapeWarning):
        assert compare(scores).failures[["dataset", "learner"]].values.tolist() == [["wine", "B"]]


def test_each_score_keeps_its_spread():
    np.testing.assert_allclose(compare(folds()).spreads, 0.05 * 2**0.5)
    assert compare(WIDE).spreads.isna().all(axis=None)
