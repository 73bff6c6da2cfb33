import numpy as np
import pandas as pd
import pytest
from examples import mixed_problem

from datascape import DatascapeError, DatascapeWarning
from datascape.evaluation.protocols import Protocol
from datascape.generation.sampling.collections import describe_draws, draw_collections


def landscape(*cell_sizes):
    cells = np.repeat(np.arange(len(cell_sizes)), cell_sizes)
    return pd.DataFrame({"id": [f"set-{number}" for number in range(len(cells))], "cell": cells})


def test_collections_are_disjoint_even_and_share_rare_cells():
    drawn = draw_collections(landscape(500, 100, 3), 9, 0)
    assert drawn["id"].is_unique
    assert pd.crosstab(drawn["collection"], drawn["cell"]).to_numpy().tolist() == [[4, 4, 1]] * 3
    assert not describe_draws(drawn, 5)["past_limit"].any()


def test_going_past_the_limit_is_reported():
    with pytest.warns(DatascapeWarning, match="2 sets past 5"):
        draws = describe_draws(draw_collections(landscape(500, 3), 8, 0), 5)
    assert list(draws["most_per_cell"]) == [7] * 3


def test_draws_do_not_depend_on_the_order_of_rows():
    table = landscape(30, 20, 10)
    assert draw_collections(table, 7, 0).equals(draw_collections(table[::-1], 7, 0))
    assert not draw_collections(table, 7, 0).equals(draw_collections(table, 7, 1))


def test_a_small_landscape_is_refused():
    with pytest.raises(DatascapeError, match="too few"):
        draw_collections(landscape(5), 2, 0)


def test_a_third_of_each_class_is_reserved():
    dataset = mixed_problem(classes=3)
    labelled, reserved = next(Protocol("reserved", by_name=True).splits(dataset, 0))[2:]
    assert sorted([*labelled, *reserved]) == list(range(len(dataset)))
    assert (dataset.y[reserved].value_counts() - dataset.y.value_counts() / 3).abs().max() < 1
