import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

import datascape
from datascape.io.dataset import as_dataset
from datascape.measures.instances import instance_measures

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")


def naive(X, y, groups):
    numbers, words = X.select_dtypes("number"), X["word"].to_numpy()
    unit = ((numbers.fillna(numbers.mean()) - numbers.min()) / (numbers.max() - numbers.min())).to_numpy()
    squares = (((unit[:, None] - unit) ** 2).sum(axis=2) + (words[:, None] != words)).astype(np.float32)
    tree, rows = minimum_spanning_tree(squares).toarray(), []
    for row, far in enumerate(np.sqrt(squares.astype(float))):
        others = np.array([other for other in np.argsort(far, kind="stable") if groups[other] != groups[row]])
        friend, enemy = far[others[y[others] == y[row]]].min(), far[others[y[others] != y[row]]].min()
        rows.append(
            {
                "kDN": np.mean(y[others[:5]] != y[row]),
                "N1": np.mean(y[tree[row] + tree[:, row] > 0] != y[row]),
                "N2": friend / (friend + enemy) if friend + enemy else 0.5,
                "LSC": 1 - np.sum(far[[row, *others]] < enemy) / (1 + np.sum(y[others] == y[row])),
            }
        )
    return pd.DataFrame(rows)


@pytest.mark.parametrize("grid", [0, 2, 9])
@pytest.mark.parametrize(("rows", "size"), [(21, 1), (700, 1), (700, 100), (90, 3)])
def test_they_match_their_definitions(rows, size, grid):
    rng = np.random.default_rng(rows)
    X = pd.DataFrame(rng.integers(grid, size=(rows, 3)) if grid else rng.random((rows, 3)), dtype=float)
    y = (3 * X[0] / X[0].max() + rng.normal(0, 0.3, rows)).clip(0, 2).astype(int).to_numpy()
    X.loc[[3, 8], 1], X["word"] = np.nan, rng.choice(list("uvw"), rows)
    groups = rng.permutation(rows) // size
    found, expected = instance_measures(as_dataset(X, y, screen=False), groups=groups), naive(X, y, groups)
    columns = ["kDN", "N2", "LSC"] if grid else list(expected)  # ties allow several trees
    assert found[columns].to_numpy() == pytest.approx(expected[columns].to_numpy(), abs=1e-6)
    assert (found["N1"] > 0).mean() == pytest.approx(
        datascape.measure(X, y, "N1", missing="overall", preset="thesis")["N1"]
    )


def test_a_row_without_a_friend_among_few_rows():
    found = instance_measures(as_dataset([0, 1, 4], list("aab")))
    expected = [[0.5, 0, 1 / 5, 0], [0.5, 0.5, 1 / 4, 0], [1, 1, 1, 0]]
    assert found.to_numpy() == pytest.approx(np.array(expected))
