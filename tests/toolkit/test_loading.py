import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.utils import Bunch

import datascape
from datascape import DatascapeError
from datascape.evaluation.protocols import Protocol
from datascape.io.dataset import as_dataset
from datascape.toolkit.loading import load_all

X, y = load_iris(return_X_y=True)


def names(on):
    return [dataset.name for dataset in load_all(on)]


def test_every_kind_of_source_gives_problems_with_names_of_their_own(tmp_path):
    for name in ("a", "b"):
        datascape.write(as_dataset(X, y), tmp_path / f"{name}.csv")
    frame = pd.DataFrame({"size": X[:, 0], "colour": pd.Categorical(np.where(X[:, 1] > 3, "red", None))})
    fetched = Bunch(data=frame, target=pd.Series(y.astype(str), dtype="category"), details={"name": "openml"})
    sources = [tmp_path, str(tmp_path / "a.csv"), (X, y), load_iris(), fetched, as_dataset(X, y, "own")]
    assert names(sources) == ["a", "b", "a (2)", "data", "data (2)", "openml", "own"]
    assert names((X, y)) == names(load_iris()) == ["data"]
    assert names({"first": (X, y), "second": fetched}) == ["first", "second"]
    assert names((tmp_path / "a.csv", tmp_path / "b.csv")) == ["a", "b"]
    assert list(next(load_all(fetched)).nominal) == [False, True]


def test_a_collection_brings_its_families():
    first = next(load_all("S1"))
    assert (first.source, first.family) == ("S1", first.name.partition("-")[0])


@pytest.mark.parametrize(
    ("on", "cause"),
    [("ucip", "nor a collection"), (X, "not ndarray"), (Bunch(data=X, target=None), "has no class")],
)
def test_what_is_no_problem_is_named(on, cause):
    with pytest.raises(DatascapeError, match=cause):
        names(on)


@pytest.mark.parametrize("seed", range(20))
def test_a_sample_is_stratified_and_loses_no_class(seed):
    rng = np.random.default_rng(seed)
    labels = rng.choice(6, 500, p=rng.dirichlet(np.full(6, 0.4)))
    whole, rows = as_dataset(np.arange(500.0), labels), int(rng.integers(30, 499))
    sample = Protocol().capped(whole, rows, seed)
    kept, sizes = sample.y.value_counts(sort=False), whole.y.value_counts(sort=False)
    assert len(sample) == rows and (np.diff(sample.X.iloc[:, 0]) > 0).all()
    assert (sample.y.to_numpy() == labels[sample.X.iloc[:, 0].astype(int)]).all()
    assert (kept >= sizes.clip(upper=2)).all()
    assert (kept - sizes * rows / 500).abs().max() <= 2 * len(sizes)
    assert sample.X.equals(Protocol().capped(whole, rows, seed).X) and not sample.X.equals(
        Protocol().capped(whole, rows, 99).X
    )
