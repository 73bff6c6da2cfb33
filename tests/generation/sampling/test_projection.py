import numpy as np
import pandas as pd
import pytest
from examples import random_sets
from sklearn.decomposition import PCA

from datascape.generation.sampling.projection import PROJECTED, Projection, grid_cells, project


@pytest.mark.parametrize("kind", ["thesis", "standardised"])
def test_components_match_scikit_learn(kind):
    sets = random_sets(200)
    values = sets[PROJECTED].copy()
    if kind == "standardised":
        values[["F1v", "T2"]] = np.log1p(values[["F1v", "T2"]])
        values = values / values.std()
    reference, projection = PCA(svd_solver="full").fit(values), Projection.fit(sets, kind)
    assert projection.components()["variance"].to_numpy() == pytest.approx(
        reference.explained_variance_ratio_
    )
    assert projection.std_dev**2 == pytest.approx(reference.explained_variance_)
    assert projection.coordinates(sets).to_numpy() == pytest.approx(reference.transform(values)[:, :2])
    assert np.array_equal(projection.loadings.max(axis=1), np.abs(projection.loadings).max(axis=1))


def test_a_constant_measure_does_no_harm():
    landscape = project(random_sets(50).assign(L3=0.1), "standardised", 10).landscape
    assert landscape[["pc1", "pc2"]].notna().all(axis=None)


def test_cells_span_the_range():
    points = pd.DataFrame({"pc1": [-1, 1, 0.05, 1], "pc2": [0, 5, 1.2, 0]})
    assert list(grid_cells(points, 10)) == [0, 99, 52, 90]
