from functools import partial

import naive
import numpy as np
import pytest

from datascape import measure
from datascape.io.dataset import as_dataset
from datascape.measures import _spanning_tree, _thesis, problem
from datascape.measures._searches import LabelledPoints
from datascape.measures._spanning_tree import spanning_tree
from datascape.measures.inputs import attribute_table, check_settings
from datascape.measures.problem import Problem
from datascape.measures.subsets import SubsetScorer
from datascape.measures.threads import Workers

pytestmark = pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")


def assert_agree(frame, y, expected, tolerance=1e-9, **options):
    found = measure(frame, y, list(expected), preset="thesis", **options).to_dict()
    assert found == pytest.approx(expected, rel=tolerance, abs=tolerance, nan_ok=True)


@pytest.mark.parametrize("missing", ["class", "overall"])
def test_overlap_measures(problems, missing):
    for seed in range(15):
        X, y, nominal, frame = problems(seed)
        expected = naive.each_against_the_rest(naive.overlap_measures, X, y, nominal, missing)
        assert_agree(frame, y, expected, 1e-7, missing=missing)


@pytest.mark.parametrize("C", [0.05, 3])
def test_linear_measures(problems, C):
    for seed in range(5):
        X, y, nominal, frame = problems(seed, rows=30 + seed)
        expected = naive.each_against_the_rest(naive.linear_measures, X, y, nominal, "class", C, seed)
        assert_agree(frame, y, expected, 1e-5, C=C, random_state=seed)


@pytest.mark.parametrize("scaling", ["range", "none", "std"])
@pytest.mark.parametrize("metric", ["overlap", "vdm"])
def test_distance_measures(problems, scaling, metric):
    for seed in range(8):
        X, y, nominal, frame = problems(seed)
        missing = ("class", "overall")[seed % 2]
        expected = naive.distance_measures(X, y, nominal, scaling, metric, missing, seed)
        assert_agree(frame, y, expected, scaling=scaling, nominal=metric, missing=missing, random_state=seed)


@pytest.mark.parametrize(("rows", "attributes"), [(900, 2), (820, 8), (300, 40)])
def test_distance_measures_of_problems_with_deep_trees(problems, rows, attributes, monkeypatch):
    X, y, nominal, frame = problems(1, rows, attributes)
    expected = naive.distance_measures(X, y, nominal)
    assert_agree(frame, y, expected)
    # The routes of a large problem: lists of neighbours, and N4's points a block at a time.
    monkeypatch.setattr(problem, "list_length", lambda points: 6)
    monkeypatch.setattr(_thesis, "_COORDINATES_AT_A_TIME", 1)
    assert_agree(frame, y, expected)


def test_more_attributes_than_rows(problems):
    X, y, nominal, frame = problems(0, rows=21, attributes=50, classes=2)
    assert_agree(frame, y, naive.overlap_measures(X, y, nominal), 1e-7)
    assert_agree(frame, y, naive.linear_measures(X, y, nominal), 1e-5)
    assert_agree(frame, y, naive.distance_measures(X, y, nominal))


@pytest.mark.parametrize("list_length", [1, 2, 6])
def test_every_route_gives_prims_own_tree(problems, list_length, monkeypatch):
    monkeypatch.setattr(_spanning_tree, "_PART", 1)
    monkeypatch.setattr(_spanning_tree, "_SECONDS_OF_REST", 0)
    monkeypatch.setattr(_spanning_tree, "usable_cores", lambda: 3)
    for seed in range(12):
        X, y, nominal, frame = problems(seed, rows=20 + 30 * seed)
        filled = naive.fill(X, y, nominal)
        expected = naive.prim(naive.squared_distances(filled, filled, X, y, nominal))
        settings = check_settings("range", "overlap", "class", 1, 0)
        whole = Problem(*attribute_table(as_dataset(frame, y)), y, settings)
        assert np.array_equal(whole.tree(), expected)
        points, metric = whole.embedding()
        cloud = LabelledPoints(points, metric, whole.sample.labels, Workers(), list_length)
        assert np.array_equal(spanning_tree(cloud), expected)
        workers = Workers(list_length)
        shared = partial(_spanning_tree.dense_tree, points, metric, workers)
        assert np.array_equal(workers.run(shared, work=1e12, steps=1), expected)


@pytest.mark.parametrize("nominal", [False, True])
def test_a_few_rows_many_times_over(nominal):
    rng = np.random.default_rng(0)
    X = (rng.random((500, 4)) < [0.5, 0.5, 0.1, 0.02]).astype(float)
    y = (X[:, 0] + (X[:, 1] * rng.random(500) > 0.9)).astype(int)
    assert_agree(X > 0 if nominal else X, y, naive.distance_measures(X, y, np.full(4, nominal)))


def test_equidistant_rows_with_more_codes_than_a_byte_holds():
    codes = np.arange(600.0)[:, None].repeat(30, axis=1)
    y = np.random.default_rng(0).integers(0, 2, 600)
    names = np.char.mod("v%03d", codes.astype(int))
    assert_agree(names, y, naive.distance_measures(codes, y, np.ones(30, bool)))


def test_rows_closer_than_single_precision_can_tell():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 2, (400, 3)) + 1e-9 * rng.integers(0, 2**20, (400, 3)) / 2**20
    X[:2] = [[0], [2]]
    y = rng.integers(0, 2, 400)
    expected = naive.distance_measures(X, y, np.zeros(3, bool))
    assert_agree(X, y, expected)


@pytest.mark.parametrize("scaling", ["range", "none", "std"])
@pytest.mark.parametrize("cells", [[3.4e38], [-1e20], [-3.4e38] * 9, [1e140, -1e20, 9.97e36]])
def test_extreme_cells_leave_the_other_rows_their_neighbours(scaling, cells, monkeypatch):
    monkeypatch.setattr(problem, "list_length", lambda points: 6 if len(points) > 400 else 1)
    rng = np.random.default_rng(0)
    for rows, attributes in ((90, 1), (120, 3), (420, 30)):
        X = rng.normal(size=(rows, attributes))
        y = X[:, 0] + 0.2 * rng.normal(size=rows) > 0
        X[rng.choice(rows, len(cells), replace=False), np.arange(len(cells)) % min(attributes, 2)] = cells
        expected = naive.distance_measures(X, y, np.zeros(attributes, bool), scaling)
        assert_agree(X, y, expected, scaling=scaling)
        scorer = SubsetScorer(as_dataset(X, y, screen=False), scaling=scaling)
        assert scorer.score(np.ones((1, rows), bool), list(expected))[0] == pytest.approx(
            [*expected.values()]
        )
