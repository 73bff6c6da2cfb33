import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate
from datascape.io.dataset import as_dataset
from datascape.learners._preparation import numeric_matrices
from datascape.learners.pipelines import pipeline_source
from datascape.learners.presets import NATIVE
from datascape.learners.registry import MODERN, UNTUNED, specify
from datascape.learners.table import encode

pytestmark = pytest.mark.filterwarnings("ignore")
RANDOM = np.random.default_rng(0)
NUMBERS = RANDOM.normal(size=(40, 3))
Y = np.where(NUMBERS[:, 0] > 0, "yes", "no")
GAP = np.arange(40) % 7 == 3
WORDS = RANDOM.choice(["a", "a", "a", "b", "c"], 40).astype(object)
MIXED = pd.DataFrame(
    {
        'it\'s "x"\n': np.where(GAP, np.nan, NUMBERS[:, 0]),
        "text": pd.Series(np.where(GAP, None, WORDS), dtype=object),
        "flag": NUMBERS[:, 1] > 0,
        "kind": pd.Categorical(np.where(GAP, None, WORDS[::-1]), ["c", "b", "a", "unused"]),
        "count": pd.array(np.where(GAP, None, np.arange(40) % 5), "Int64"),
    }
)
PLAIN = {
    "array": np.where(GAP[:, None], np.nan, NUMBERS),
    "mixed": MIXED,
    "nullable": MIXED.convert_dtypes(),
    "only flags": MIXED[["flag"]],
    "flags with gaps": MIXED.assign(flag=pd.array(np.where(GAP, None, MIXED["flag"]), "boolean"))[["flag"]],
    "flags and categories": MIXED[["flag", "kind"]],
    "numbered categories": MIXED.assign(kind=pd.Categorical(np.where(GAP, np.nan, np.arange(40) % 3))),
    "only text": MIXED[["text"]],
    "numbered columns": MIXED.set_axis([4, 3, 2, 1, 0], axis=1),
    "an empty column": MIXED.assign(empty=np.nan),
    "wide": pd.DataFrame(RANDOM.normal(size=(40, 60))).add_prefix("c").assign(text=WORDS),
    "an id": MIXED.assign(id=[f"row {row}" for row in range(40)]),
    "wide with an id": pd.DataFrame(RANDOM.normal(size=(40, 60))).add_prefix("c").assign(id=range(40)),
    "dates": MIXED.assign(day=pd.date_range("2020-01-01", periods=40)),
}
ODD = {
    "question marks": MIXED.assign(text=np.where(GAP, "?", WORDS)),
    "numbers as text": MIXED.assign(count=np.where(GAP, "?", NUMBERS[:, 2].astype(str))),
    "words among numbers": MIXED.assign(text=[2, 2, 4, "more"] * 10),
    "one name twice": MIXED.set_axis(list("aabcc"), axis=1),
    "a code for missing": MIXED.assign(count=np.where(GAP, -9999, NUMBERS[:, 2])),
    "two spellings": MIXED.assign(text=np.where(GAP, "a ", WORDS)),
    "shares": MIXED.assign(count=[f"{value:.0%}" for value in NUMBERS[:, 2]]),
    "objects": MIXED.to_numpy(object),
    "lists": MIXED.to_numpy(object).tolist(),
    "flat": NUMBERS[:, 0],
    "series": MIXED["text"],
    "sparse": sparse.csr_array(NUMBERS),
}


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """OpenMP's threads wait for each other busily, which takes minutes when other tests hold the cores."""
    with threadpool_limits(1):
        yield


def built(spec, X):
    exec(source := pipeline_source(spec, as_dataset(X, Y), X, seed=3), names := {})
    return names["model"], source


@pytest.mark.parametrize("form", [*PLAIN, *ODD])
def test_a_pipeline_takes_its_input_as_given_and_prepares_it_as_the_engine_does(form):
    X = (PLAIN | ODD)[form]
    printed, source = built(MODERN["Logistic"], X)
    assert ("datascape" in source) == (form in ODD)
    assert np.array_equal(clone(printed).fit(X, Y).predict_proba(X), printed.fit(X, Y).predict_proba(X))
    assert printed.predict(X[:2]).tolist() == printed.predict(X)[:2].tolist()
    table = encode(as_dataset(X, Y))
    ours, theirs = numeric_matrices(table, table.columns, "standard")[0], printed[:-1].transform(X)
    # The features may stand in another order, which leaves the distances between rows alone.
    assert ((ours - ours[0]) ** 2).sum(axis=1) == pytest.approx(((theirs - theirs[0]) ** 2).sum(axis=1))


@pytest.mark.parametrize("name", UNTUNED)
def test_the_printed_lines_build_the_baseline(name):
    spec = specify(name, params={"iterations": 10} if name == "CatBoost" else None)
    printed, _ = built(spec, MIXED)
    params = (printed[-1].estimator if name in NATIVE else printed[-1]).get_params()
    assert params.get("random_state", 3) == 3 and params.items() >= spec.params.items()
    assert set(printed.fit(MIXED, Y).predict(MIXED.assign(text="new", extra="ignored"))) <= {"yes", "no"}


@pytest.mark.parametrize("name", NATIVE)
def test_boosting_learns_from_a_missing_value_and_from_sixty_categories_in_the_engine_and_printed(name):
    codes, y = np.arange(2400) % 60, np.arange(2400) % 60 % 3
    X = pd.DataFrame(
        {"word": [f"w{code}" for code in codes], "number": np.where(np.arange(2400) % 7, 1, np.nan)}
    )
    y = np.where(X["number"].isna(), "none", y)
    dataset = as_dataset(X, y, screen=False)
    few = {"iterations": 30} if name == "CatBoost" else {"learning_rate": 0.5}
    scores = evaluate([dataset], [spec := specify(name, params=few)], Protocol("holdout"))
    exec(pipeline_source(spec, dataset, X, seed=0), names := {})
    assert scores["accuracy"].item() == names["model"].fit(X, y).score(X[::-1], y[::-1]) == 1


def test_a_column_of_many_values_gets_the_engines_few_features():
    X = pd.DataFrame({"word": RANDOM.zipf(1.3, 2000) % 400}).map("w{}".format)
    dataset = as_dataset(X, y := RANDOM.integers(0, 2, 2000))
    exec(pipeline_source(MODERN["Logistic"], dataset, X, seed=0), names := {})
    table = encode(dataset)
    ours, theirs = (
        numeric_matrices(table, table.columns, "standard")[0],
        names["model"][:-1].fit_transform(X, y),
    )
    assert theirs.shape[1] == 50 and sorted(ours.sum(axis=0)) == sorted(theirs.sum(axis=0))
