"""Tables with many attributes take their own route, which must end where the plain one does."""

import naive
import numpy as np
import pytest

from datascape import measure
from datascape.measures import _scatter, _thesis
from datascape.measures._wide import WideProblem
from datascape.measures.dispatch import compute
from datascape.measures.inputs import check_settings
from datascape.measures.problem import Problem

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
NAMES = ("F1", "F1v", "F2", "F3", "F4", "L1", "L2", "L3")


def assert_alike(X, y, nominal=None, C=0.05, missing="class"):
    nominal = np.zeros(X.shape[1], bool) if nominal is None else nominal
    arguments = (X.T.astype(float, order="C"), nominal, y, check_settings("range", "overlap", missing, C, 3))
    wide, plain = WideProblem(*arguments), Problem(*arguments)
    assert compute(wide, NAMES) == pytest.approx(compute(plain, NAMES), rel=1e-7, abs=1e-8, nan_ok=True)
    assert (wide.remarks, wide.notes) == (plain.remarks, plain.notes)


def word_counts(rows, words, classes):
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=rows)
    return rng.poisson(0.1 * rng.exponential(size=(classes, words))[y]), y


@pytest.mark.parametrize("C", [0.05, 10])
@pytest.mark.parametrize(("rows", "attributes", "classes"), [(150, 20, 2), (150, 20, 12), (25, 60, 3)])
def test_both_routes_agree(problems, rows, attributes, classes, C):
    X, y, nominal, _ = problems(0, rows, attributes, classes)
    for missing in ("class", "overall") if np.isnan(X).any() else ("class",):
        assert_alike(X, y, nominal, C, missing)


@pytest.mark.parametrize("C", [1e-6, 0.05, 1, 1e4])
@pytest.mark.parametrize("shape", [(200, 60, 2), (200, 60, 7), (50, 90, 4)])
def test_both_routes_agree_on_sparse_rows(shape, C):
    assert_alike(*word_counts(*shape), C=C)


@pytest.mark.parametrize("noise", [0, 1e-7, 1e-5, 1e-4, 1e-2])
def test_both_routes_agree_around_the_cut_off_of_f1v(noise):
    X, y = word_counts(120, 30, 4)
    jitter = noise * np.random.default_rng(1).normal(size=120)
    for column in (X[:, 0] + jitter, (y == 2) + jitter):
        assert_alike(np.column_stack((X, column, np.ones(120))), y)


def test_both_routes_agree_on_constant_tables_and_lone_rows():
    X, y = word_counts(40, 60, 3)
    assert_alike(0 * X, y)
    assert_alike(X, np.append(y[1:], 3))
    assert_alike(X[:3], np.arange(3))


@pytest.mark.parametrize("shape", [(300, 60, 10), (40, 210, 3)])
def test_ordinary_wide_tables_need_neither_newton_nor_a_decomposition_a_class(shape, monkeypatch):
    X, y = word_counts(*shape)
    monkeypatch.delattr(Problem, "hyperplane")
    monkeypatch.delattr("datascape.measures._scatter.directional_fisher_ratio")
    values = measure(X, y, NAMES, preset="thesis", threads=2)
    assert values.equals(measure(X, y, NAMES, preset="thesis", threads=1))


def test_many_classes_from_one_sort(problems, monkeypatch):
    monkeypatch.setattr(_thesis, "_WORTH_SORTING", 0)
    for seed in range(8):
        X, y, nominal, frame = problems(seed, 60 + 20 * seed, 1 + 2 * seed, 7)
        expected = naive.each_against_the_rest(naive.overlap_measures, X, y, nominal, "overall")
        found = measure(frame, y, list(expected), preset="thesis", missing="overall").to_dict()
        assert found == pytest.approx(expected, rel=1e-7, nan_ok=True)


@pytest.mark.parametrize("noise", [0, 1e-7, 1e-5, 1e-4, 1e-2])
@pytest.mark.parametrize("shape", [(300, 80), (90, 88), (60, 150)])
def test_lanczos_gives_the_f1v_of_a_full_decomposition(shape, noise):
    X, y = word_counts(*shape, 2)
    jitter = noise * np.random.default_rng(1).normal(size=len(y))
    for column in (X[:, 0] + jitter, y + jitter):
        table = np.vstack((X.T, column)).copy()
        sample = Problem(table, np.zeros(len(table), bool), y, check_settings()).sample
        ratio, missed = _scatter._by_lanczos(sample, 1e-10)
        assert ratio == pytest.approx(naive.f1v(naive.unit_scale(table.T), y), rel=1e-5)
        assert missed == _scatter.directional_fisher_ratio(sample, 1e-10)[1]
