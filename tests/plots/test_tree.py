from itertools import combinations

import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.transforms import Bbox
from naive_learners import random_problem

from datascape import DatascapeError
from datascape.learners import C45, PART
from datascape.learners.tree_table import tree_table
from datascape.plots.style import save
from datascape.plots.tree import draw_tree, tree_panels
from datascape.thesis.storage import load, store


def labels_of(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def assert_labels_are_clear(figure):
    renderer = FigureCanvasAgg(figure).get_renderer()
    extents = [text.get_window_extent(renderer) for text in figure.axes[0].texts]
    assert not any(one.overlaps(other) for one, other in combinations(extents, 2))
    assert Bbox.union([figure.bbox, *extents]).bounds == pytest.approx(figure.bbox.bounds)


@pytest.mark.parametrize("seed", [3, 4, 7])
def test_every_node_is_drawn_inside_the_figure_and_no_labels_overlap(seed):
    model = C45().fit(*random_problem(seed, n_rows=150)[:2])
    figure = draw_tree(model)
    assert len(labels_of(figure)) == 2 * len(list(model.tree_.walk())) - 1 > 5
    assert_labels_are_clear(figure)


def test_stored_trees_of_sixteen_leaves_share_a_page_at_full_size(tmp_path):
    bits = pd.DataFrame({f"F{bit}": [row >> bit & 1 for row in range(16)] * 100 for bit in range(4)})
    codes = [f"kind {row}" for row in range(16)] * 100
    models = {"Bits": C45().fit(bits, codes), "Names": C45().fit(pd.DataFrame({"name": codes}), codes)}
    table = pd.concat([tree_table(model).assign(panel=name) for name, model in models.items()])
    store({"trees": table}, [tmp_path / "trees.csv"])
    figure = tree_panels(load(tmp_path / "trees.csv"))
    assert {"(a) Bits", "(b) Names", "= kind 3", "≤ 0", "kind 15 (100)"} <= set(labels_of(figure))
    assert len(labels_of(figure)) == 2 * (31 + 17)
    assert min(text.get_size() for text in figure.axes[0].texts) == 7
    assert figure.get_figwidth() <= 7 and figure.get_figheight() <= 9
    assert_labels_are_clear(figure)


def test_a_stored_tree_may_be_a_single_leaf(tmp_path):
    store({"leaf": tree_table(C45().fit([[0]] * 5, list("11101")))}, [tmp_path / "leaf.csv"])
    assert labels_of(tree_panels(load(tmp_path / "leaf.csv"))) == ["1\n(5/1)"]


def test_names_stay_text_and_thresholds_are_short(tmp_path):
    X = pd.DataFrame({r"$\oops$": [1 / 3] * 4 + [1.0] * 4})
    figure = draw_tree(C45().fit(X, list("aaaabbbb")))
    save(figure, tmp_path / "tree.png")
    assert set(labels_of(figure)) == {r"$\oops$", "≤ 0.3333", "> 0.3333", "a\n(4)", "b\n(4)"}


def test_a_huge_tree_is_refused_unless_it_is_folded():
    rows = range(25 * 300)
    model = C45().fit([[row] for row in rows], [row // 25 % 2 for row in rows])
    with pytest.raises(DatascapeError, match="set max_depth"):
        draw_tree(model)
    assert len(labels_of(draw_tree(model, max_depth=2))) == 9
    assert labels_of(draw_tree(model, max_depth=0)) == ["0\n(7500/3750)"]


def test_rules_cannot_be_drawn():
    with pytest.raises(DatascapeError, match="not PART"):
        draw_tree(PART())
