import numpy as np
import pandas as pd
import pytest

import datascape
from datascape.io.dataset import as_dataset
from datascape.toolkit.duplicates import Rows, same_rows

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")


def table(kind, seed):
    rng = np.random.default_rng(seed)
    if kind == "numbers":
        values = rng.normal(size=(300, 6)).round(2)
        return pd.DataFrame(np.where(rng.random(values.shape) < 0.05, np.nan, values)).add_prefix("x")
    if kind == "words":
        return pd.DataFrame(rng.choice(list("abcd"), (300, 10))).add_prefix("x")
    return pd.DataFrame((rng.random((300, 30)) < rng.uniform(0.2, 0.5, 30)).astype(int)).add_prefix("x")


def rows(X, seed):
    return Rows.of(as_dataset(X, np.random.default_rng(seed).integers(2 + seed, size=len(X))))


CHANGES = {
    "other classes": lambda X: X,
    "shuffled and renamed": lambda X: X.sample(frac=1, random_state=0).to_numpy()[:, ::-1],
    "some rows": lambda X: X.sample(60, random_state=0).to_numpy(),
    "some rows, other order": lambda X: X.iloc[:100, ::-1],
    "some columns": lambda X: X.iloc[:, 2:],
    "a further column": lambda X: X.reset_index(),
    "overlapping": lambda X: pd.concat([X[60:], X[:60].apply(lambda c: np.roll(c, int(c.name[1:])))]),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("kind", ["numbers", "words", "bits"])
def test_a_changed_copy_is_found_and_another_draw_is_not(kind, change):
    original = rows(table(kind, 0), 0)
    copy, other = (rows(CHANGES[change](table(kind, seed)), 1) for seed in (0, 1))
    assert same_rows(original, copy) and same_rows(copy, original)
    assert not same_rows(original, other)


def test_a_shared_row_number_or_a_full_grid_proves_nothing():
    numbered = (rows(table("numbers", seed).iloc[:, :1].reset_index(), seed) for seed in (0, 1))
    assert not same_rows(*numbered)
    assert not same_rows(*(rows(table("bits", seed).iloc[:, :5], seed) for seed in (0, 1)))


@pytest.mark.parametrize("seed", range(10))
def test_correlated_columns_with_few_values_match_only_by_chance(seed):
    def counts(size):
        return pd.DataFrame((rng.normal(size=(size, 1)) + rng.normal(size=(size, 7)) / 4).round())

    rng = np.random.default_rng(seed)
    large, small = counts(1000), counts(300)
    assert len(small.drop_duplicates().merge(large.drop_duplicates())) > len(small.drop_duplicates()) / 2
    assert not same_rows(rows(large, 0), rows(small, 1))
    assert same_rows(rows(large, 0), rows(large[:600], 1))


def test_two_designed_problems_that_share_many_rows_are_unrelated_as_files(tmp_path):
    for name in ("designed-003", "designed-088"):
        datascape.write(datascape.collection("designed")[name], tmp_path / f"{name}.csv")
    assert not datascape.audit(tmp_path).datasets["same_rows"].any()


def test_a_table_that_is_there_twice_over_is_a_copy():
    X = table("numbers", 0)
    assert same_rows(rows(pd.concat([X, X]), 0), rows(X, 1))


def test_a_category_matches_the_number_that_it_spells():
    X = table("bits", 0)
    assert same_rows(rows(X, 0), rows(X[:100].astype(str).astype("category"), 1))


def test_the_two_vertebral_columns(shared):
    files = [shared / f"data/ucipp/vertebra-column-{classes}c.arff" for classes in (2, 3)]
    assert same_rows(*(Rows.of(datascape.read(file)) for file in files))
