from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from datascape.plots.critical_difference import critical_difference
from datascape.toolkit.comparison import compare


def bars(figure):
    return [line for line in figure.axes[0].lines if line.get_gid() == "bar"]


def diagram(ranks, ends):
    facts = {"control": False, "test": "nemenyi", "critical_difference": 1.0, "p": 0.001, "alpha": 0.05}
    return pd.DataFrame({"learner": list("ABCD"), "rank": ranks, "bar_end": ends, "datasets": 20, **facts})


def test_a_chain_is_three_bars_on_separate_levels():
    found = bars(critical_difference(diagram([1.3, 2.1, 2.9, 3.7], [2.1, 2.9, 3.7, np.nan])))
    assert len({bar.get_ydata()[0] for bar in found}) == 3
    (a, first_b), (second_b, first_c), (second_c, d) = (bar.get_xdata() for bar in found)
    assert a < first_b == second_b < first_c == second_c < d


def test_no_bar_when_every_pair_differs_and_one_when_none_does():
    apart = pd.DataFrame({"A": [0.9] * 200, "B": 0.8, "C": 0.7})
    assert bars(critical_difference(compare(apart).diagram())) == []
    (bar,) = bars(critical_difference(compare(apart * 0, lower_is_better=False).diagram()))
    assert len(bar.get_xdata()) == 3


def test_the_controls_bar_reaches_both_sides_of_it():
    scores = pd.DataFrame([[5, 4, 3, 2, 1]] * 10, columns=list("ABCDE"))
    table = compare(scores, control="C", lower_is_better=False).diagram(control=True)
    assert table.dropna(subset="bar_end")[["learner", "bar_end"]].values.tolist() == [["B", 4]]
    texts = critical_difference(table).axes[0].texts
    assert [text.get_text() for text in texts if text.get_weight() == "bold"] == ["C"]


@pytest.mark.parametrize("name", ["L", "Gradient boosting with $500 trees_and a very long name indeed, no. "])
@pytest.mark.parametrize(("learners", "sets"), [(2, 8), (3, 2), (8, 30), (21, 40)])
def test_no_text_overlaps_or_leaves_the_figure(learners, sets, name):
    scores = np.random.default_rng(0).normal(np.linspace(0, 3, learners), size=(sets, learners))
    control = f"{name}1".strip() if learners % 2 else None
    figure = compare(pd.DataFrame(scores).add_prefix(name), control=control, lower_is_better=False).plot()
    figure.set_dpi(200)
    renderer = FigureCanvasAgg(figure).get_renderer()
    texts = figure.axes[0].texts
    assert sum(text.get_gid() == "learner" for text in texts) == learners
    boxes = [text.get_window_extent(renderer) for text in texts]
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in boxes)
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
