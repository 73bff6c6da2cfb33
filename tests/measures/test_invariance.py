import numpy as np
import pandas as pd
import pytest

from datascape import measure
from datascape.measures.registry import THESIS_MEASURES

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
SEEDS = range(6)


def assert_unchanged(before, after, but=()):
    np.testing.assert_allclose(after.drop(list(but)), before.drop(list(but)), rtol=1e-6, atol=1e-8)


def test_renaming_the_classes(problems):
    for seed in SEEDS:
        _, y, _, frame = problems(seed)
        renamed = pd.Categorical(np.array(list("zqbya"))[y], categories=list("yxzabq"))
        assert measure(frame, y, C=1).equals(measure(frame, renamed, C=1))


@pytest.mark.parametrize("scaling", ["range", "std"])
def test_shifting_and_stretching(problems, scaling):
    for seed in SEEDS:
        _, y, nominal, frame = problems(seed)
        moved = frame.copy()
        for j in np.flatnonzero(~nominal):
            moved[j] = frame[j] * (0.3, -7.1)[j % 2] + 1.7
        assert_unchanged(measure(frame, y, scaling=scaling), measure(moved, y, scaling=scaling))


def test_reordering_columns(problems):
    for seed in SEEDS:
        _, y, _, frame = problems(seed)
        assert_unchanged(measure(frame, y), measure(frame.iloc[:, ::-1], y), but=("F4", "L3", "N4"))


@pytest.mark.parametrize("C", [0.05, 10])
def test_reordering_rows(problems, C):
    for seed in SEEDS:
        _, y, _, frame = problems(seed)
        order = np.random.default_rng(seed).permutation(len(y))
        shuffled = measure(frame.iloc[order], y[order], C=C)
        assert_unchanged(measure(frame, y, C=C), shuffled, but=("N1", "N3", "L3", "N4"))


def test_a_measure_alone_equals_itself_among_others(problems):
    _, y, _, frame = problems(0, rows=1300, attributes=8)
    together = measure(frame, y)
    np.testing.assert_array_equal([measure(frame, y, name)[name] for name in THESIS_MEASURES], together)


def test_any_number_of_threads(problems):
    _, y, _, frame = problems(0, rows=3100, attributes=6)
    alone = measure(frame, y, threads=1)
    assert alone.equals(measure(frame, y, threads=2)) and alone.equals(measure(frame, y, threads=5))


def test_the_seed_moves_only_the_interpolated_points():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 3)), rng.integers(0, 2, 300)
    changed = measure(X, y, C=10) != measure(X, y, C=10, random_state=1)
    assert changed[changed].index.tolist() == ["L3", "N4"]
