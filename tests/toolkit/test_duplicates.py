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


def test_a_category_matches_the_number_that_it_spells():
    X = table("bits", 0)
    assert same_rows(rows(X, 0), rows(X[:100].astype(str).astype("category"), 1))


def test_the_two_vertebral_columns(shared):
    files = [shared / f"data/ucipp/vertebra-column-{classes}c.arff" for classes in (2, 3)]
    assert same_rows(*(Rows.of(datascape.read(file)) for file in files))
