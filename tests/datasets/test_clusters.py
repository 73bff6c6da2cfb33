import numpy as np
import pytest

from datascape.datasets.seeds import cluster_process


def brood_sizes(mothers, seed):
    points, black = cluster_process(np.random.default_rng(seed), 900, 9, mothers, spread=0)
    centres, sizes = np.unique(points, axis=0, return_counts=True)
    assert len(np.unique(np.column_stack([points, black]), axis=0)) == len(centres)
    return sizes


def test_uniform_mothers_have_equal_broods():
    assert list(brood_sizes("uniform", 0)) == [100] * 9


def test_the_number_of_poisson_mothers_has_its_mean_and_variance():
    counts = [len(brood_sizes("poisson", seed)) for seed in range(200)]
    assert np.mean(counts) == pytest.approx(9, abs=0.7)
    assert np.var(counts) == pytest.approx(9, abs=3)


def test_daughters_scatter_by_the_spread():
    points, black = cluster_process(np.random.default_rng(0), 4000, 2, spread=0.03)
    assert points[black].std(axis=0) == pytest.approx(0.03, rel=0.1)
