import naive
import numpy as np
import pytest
from scipy.special import ndtri
from sklearn.svm import SVC

from datascape import measure
from datascape.measures._kernels.svm import MAX_STEPS, fit_hyperplane


def fit(unit, labels, C):
    weights, bias, steps = fit_hyperplane(
        unit.T.copy(), labels.astype(np.int64), float(C), np.zeros(2, np.int64)
    )
    assert steps < MAX_STEPS
    return weights, bias


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("C", [0.01, 0.05, 1, 100])
@pytest.mark.parametrize(("rows", "attributes"), [(300, 2), (150, 20), (25, 60)])
def test_the_objective_is_at_least_as_low_as_libsvms(problems, C, rows, attributes):
    X, y, nominal, _ = problems(0, rows, attributes, classes=2)
    unit, targets = naive.unit_scale(naive.fill(X, y, nominal)), 2.0 * y - 1
    libsvm = SVC(kernel="linear", C=C, tol=1e-7, max_iter=200_000).fit(unit, targets)
    theirs = naive.svm_objective(unit, targets, C, libsvm.coef_[0], libsvm.intercept_[0])
    assert naive.svm_objective(unit, targets, C, *fit(unit, y, C)) <= theirs * (1 + 1e-8)


def test_the_majority_rule_is_exact():
    unit, labels = np.random.default_rng(0).random((900, 2)), np.arange(900) % 5 == 0
    weights, bias = fit(unit, labels, 0.05)
    assert [*weights, bias] == pytest.approx([0, 0, -1], abs=1e-9)


def test_a_bias_that_is_not_unique_is_the_middle_one():
    weights, bias = fit(np.array([[0.0], [0.2], [0.8], [1.0]]), np.array([0, 0, 1, 1]), 0.05)
    assert [*weights, bias] == pytest.approx([0.08, -0.04])


@pytest.mark.parametrize("C", [1e-6, 1e4])
def test_the_ends_of_the_range_of_c_converge(problems, C):
    X, y, nominal, _ = problems(0, 200, 5, classes=2)
    assert np.isfinite(fit(naive.unit_scale(naive.fill(X, y, nominal)), y, C)[1])


@pytest.mark.parametrize(("attributes", "shift"), [(2, 0.1), (8, 0.0)])
def test_classes_one_row_apart_converge(attributes, shift):
    # Every row is then inside the margin for a while, and the loss is a straight line in the bias.
    # About one such problem in a thousand throws an unguarded line search.
    rng = np.random.default_rng(0)
    for _ in range(1500):
        rows = 2 * rng.integers(75, 250) + 1
        unit, labels = rng.random((rows, attributes)), np.arange(rows) % 2
        unit[:, 0] = unit[:, 0] * (1 - shift) + shift * labels
        # No hyperplane at all is a feasible answer, so the optimum is no worse.
        baseline = naive.svm_objective(unit, 2.0 * labels - 1, 0.05, np.zeros(attributes), -1.0)
        assert naive.svm_objective(unit, 2.0 * labels - 1, 0.05, *fit(unit, labels, 0.05)) <= baseline + 1e-9


@pytest.mark.parametrize("minority", [0.5, 0.05])
def test_many_copies_of_each_row_are_one_with_a_larger_cost(minority):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 3))
    y = X[:, 0] + 2 * rng.normal(size=600) > 2.2 * ndtri(1 - minority)
    many = measure(X.repeat(100, axis=0), y.repeat(100), "L1,L2", C=10, preset="thesis")
    assert many.to_dict() == pytest.approx(
        measure(X, y, "L1,L2", C=1000, preset="thesis").to_dict(), abs=1e-7
    )
