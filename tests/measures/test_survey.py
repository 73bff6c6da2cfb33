import naive
import naive_survey
import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeError, measure
from datascape.io.dataset import as_dataset
from datascape.measures._survey import graph
from datascape.measures._survey.problem import SurveyProblem
from datascape.measures.inputs import attribute_table, check_settings
from datascape.measures.registry import FAMILIES

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")


def assert_agree(frame, y, expected, tolerance):
    found = measure(frame, y, list(expected), family="survey", preset="thesis").to_dict()
    assert found == pytest.approx(expected, abs=tolerance, nan_ok=True)


def test_column_measures(problems):
    for seed in range(8):
        X, y, nominal, frame = problems(seed, rows=24 + seed)
        expected = naive_survey.column_measures(naive.fill(X, y, nominal), y, nominal, with_svm=seed < 3)
        assert_agree(frame, y, expected, 1e-5)


def test_distance_measures(problems):
    for seed in range(8):
        X, y, nominal, frame = problems(seed, rows=None if seed else 450)
        assert_agree(frame, y, naive_survey.distance_measures(naive.fill(X, y, nominal), y, nominal), 1e-5)


def test_interpolated_points_and_the_errors_on_them():
    rng, y = np.random.default_rng(0), np.arange(60) % 3 > 0
    X = np.column_stack((rng.normal(y, size=(2, 60)).T, rng.integers(2, size=60) + y))
    nominal, frame = np.array([False, False, True]), pd.DataFrame(X).astype({2: "category"})
    settings = check_settings("range", "overlap", "class", 1, 0)
    problem = SurveyProblem(*attribute_table(as_dataset(frame, y)), y, settings)
    points, truths = problem.between(X.T, np.array([-1, -1, 2]))
    for point, truth in zip(points.T, truths, strict=True):
        own = X[y == truth]
        ways = own[:, :2] - point[:2]
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        assert (ways @ ways.T).min() == pytest.approx(-1, abs=1e-12) and point[2] in own[:, 2]

    Z, numeric = naive_survey.coded(np.vstack((X, points.T)), nominal)
    Z[:, numeric] /= X[:, :2].std(axis=0, ddof=1)
    weights, bias = naive.svm(Z[:60], 2.0 * y - 1, 1)
    expected = {
        "L3": naive.linear_error((Z[60:] @ weights + bias) * (2 * truths - 1)),
        "N4": naive.nearest_neighbour_error(naive_survey.gower(points.T, X, nominal), truths, y),
    }
    assert min(expected.values()) > 0
    assert_agree(frame, y, expected, 1e-9)


def test_only_the_known_differences_from_ecol_remain(shared):
    published = pd.read_csv(shared / "data" / "ecol.csv", index_col="dataset").drop(columns=["L3", "N4"])
    different = []
    for name, expected in published.iterrows():
        found = measure(shared / "data" / "ucipp" / f"{name}.arff", family="survey", preset="thesis")[
            expected.index
        ]
        different += [(name, measure) for measure in found.index[~((found - expected).abs() <= 0.005)]]
    # docs/reference/measures.md gives the causes.
    assert different == [("habermans-survival", "N1"), ("habermans-survival", "N3")]


def test_threads_class_names_and_other_measures_change_nothing(problems):
    _, y, _, frame = problems(0, rows=1200, attributes=40, classes=3)
    alone = measure(frame, y, family="survey", threads=1)
    assert alone.equals(measure(frame, -y, family="survey", threads=3))
    assert alone[["N4", "L3"]].equals(measure(frame, y, "N4,L3", family="survey"))


@pytest.mark.parametrize("X", [[1, 2, 1, 2], [0, 0, 0, 0], list("uuvw"), [0, 1, 2, 3.4e38]])
@pytest.mark.parametrize("y", ["AABB", "AAAB", "ABCC"])
def test_tiny_problems_stay_in_bounds_or_say_why_not(X, y, recwarn):
    found = measure(X, list(y), family="survey")
    told = " ".join(str(warning.message) for warning in recwarn)
    for name, value in found.items():
        low, high = FAMILIES["survey"][name].bounds
        assert low <= value <= high or f"{name} is undefined" in told
    assert (len(found), found.attrs["family"], found.index.name) == (22, "survey", "survey")


def test_a_large_graph_is_sampled_and_says_so(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.random((1500, 3)), rng.random(1500) < 0.3
    whole = measure(X, y, "Density,ClsCoef", family="survey")
    monkeypatch.setattr(graph, "MAX_ROWS", 700)
    sampled = measure(X, y, "Density,ClsCoef", family="survey")
    assert (whole.attrs["notes"], "random 700" in sampled.attrs["notes"][0]) == ([], True)
    assert 0 < (sampled - whole).abs().max() < 0.02


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        ([0, 1], {"family": "ecol"}, "family must be one of thesis, survey"),
        ([0, 1], {"measures": "LSC"}, "the thesis's measures are"),
        ([0, 1], {"family": "survey", "scaling": "std"}, "the survey fixes"),
        (np.arange(2020) // 20, {"family": "survey"}, "101 classes"),
    ],
)
def test_bad_input_names_its_cause(y, options, cause):
    with pytest.raises(DatascapeError, match=cause):
        measure(np.arange(len(y)), y, **options)


@pytest.mark.parametrize("unit", [1e9, 1e140])
def test_huge_units_beside_a_constant_column(unit):
    rng = np.random.default_rng(0)
    for rows, attributes in ((200, 4), (20, 50)):
        X, y = rng.normal(size=(rows, attributes)), np.arange(rows) % 2
        X[:, 0] = 1
        expected = measure(X * 1000, y, "F1,F1v,L1,L2,T3", family="survey").to_dict()
        assert_agree(X * unit, y, expected, 1e-4)
