import inspect

import numpy as np
import pytest

from datascape import read
from datascape.datasets.seeds import SHAPES, build_seed, builtin_seed, draw_seed, yinyang_is_black
from datascape.thesis.config import SHAPE_KEYS


def test_yinyang_rule_gives_every_label_of_tao(shared):
    tao = read(shared / "data/uci/tao.dat")
    assert np.array_equal(yinyang_is_black(tao.X.to_numpy()), tao.y == "black")
    # The file leaves the centre out, and holds the points on the axes twice.
    assert set(map(tuple, tao.X.to_numpy())) | {(0, 0)} == set(
        map(tuple, builtin_seed("yinyang").X.to_numpy())
    )


def test_pima_is_the_real_one():
    pima = builtin_seed("pima")
    assert pima.X.shape == (768, 8)
    assert sorted(pima.y.value_counts()) == [268, 500]


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_are_about_balanced_and_repeatable(shape):
    seed = builtin_seed(shape)
    assert 768 <= len(seed) <= 2000
    assert 0.45 < (seed.y == "black").mean() < 0.55
    assert seed.X.equals(builtin_seed(shape).X)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_config_knows_each_shapes_settings(shape):
    assert SHAPE_KEYS[shape] == set(inspect.signature(SHAPES[shape]).parameters) - {"rng"}


def test_checkerboard_squares_alternate():
    board = draw_seed("checkerboard", rows=900, squares=3)
    colours = board.y.groupby([(board.X.x * 3).astype(int), (board.X.y * 3).astype(int)]).unique()
    assert [list(colour) for colour in colours] == [["black"], ["white"]] * 4 + [["black"]]


def test_spiral_arms_do_not_touch():
    spiral = draw_seed("spiral", turns=3)
    phase = np.hypot(spiral.X.x, spiral.X.y) * 3 - np.arctan2(spiral.X.y, spiral.X.x) / (2 * np.pi)
    assert np.array_equal(phase % 1 < 0.5, spiral.y == "white")


def test_noise_flips_exactly_its_share_and_adds_attributes():
    clean = build_seed("wave", {"rows": 200})
    noisy = build_seed("wave", {"rows": 200, "label_noise": 0.1, "added_attributes": 2})
    assert (clean.y != noisy.y).sum() == 20
    assert list(noisy.X) == ["x", "y", "noise1", "noise2"]
    assert noisy.X[["x", "y"]].equals(clean.X)


def test_a_file_replaces_a_builtin_seed():
    seed = build_seed("pima", {"file": "mine.csv"}, from_file=draw_seed("wave", rows=50))
    assert (seed.name, len(seed)) == ("pima", 50)
