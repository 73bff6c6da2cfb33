import numpy as np
import pandas as pd
import pytest
import yaml
from examples import random_sets

from datascape import DatascapeError
from datascape.generation.coverage import BOUNDED, occupied_cells
from datascape.generation.experiments import average_crowding_distance
from datascape.generation.landscape import assemble
from datascape.generation.plan import sample_searches
from datascape.generation.reach import hypervolumes
from datascape.measures.registry import THESIS_MEASURES


def offers():
    table = random_sets(40).assign(directions=["00"] * 20 + ["11"] * 20, turn=list(range(20)) * 2)
    table[list(THESIS_MEASURES)] = 0.5
    return table


def test_runs_give_in_turn_and_repeats_are_skipped():
    table = offers()
    table.loc[20, "id"] = table.loc[0, "id"]
    chosen = assemble(table, 7)
    assert chosen.groupby("directions")["turn"].agg(list).tolist() == [[0, 1, 2, 3], [1, 2, 3]]


def test_a_set_in_an_empty_cell_jumps_the_queue():
    table = offers()
    table.loc[39, "N4"] = 0.95
    assert "set-0039" in set(assemble(table, 4)["id"])


def test_too_few_offers_name_the_setting():
    with pytest.raises(DatascapeError, match="40 distinct sets.*generation.size"):
        assemble(offers(), 41)


def test_cells_are_closed_at_one_and_skip_undefined_values():
    table = pd.DataFrame(0.0, index=range(5), columns=list(BOUNDED)).assign(N1=[0.29, 0.3, 0.95, 1.0, np.nan])
    cells = occupied_cells(table)
    assert (len(cells), cells["N1-N3"], cells["F2-F3"]) == (36, 3, 1)


def test_published_uci_values_fill_21_cells(shared):
    published = pd.read_csv(shared / "data/uci-measures.csv").query(
        "scaling == 'range' and nominal == 'overlap'"
    )
    assert round(occupied_cells(published).mean()) == 21


def test_average_crowding_distance():
    assert average_crowding_distance(np.array([10, 0, 1, 4])) == pytest.approx((0.4 + 0.9) / 2)
    assert np.isnan(average_crowding_distance(np.array([0, 1])))


def test_hypervolumes_share_one_scale():
    assert hypervolumes([np.array([[0, 0]]), np.array([[0, 10], [4, 0]])]) == pytest.approx([1.21, 0.21])


def test_a_sample_of_searches_repeats_no_seed_and_objectives_until_it_must(request):
    generation = yaml.safe_load((request.config.rootpath / "config/config.yaml").read_text())["generation"]
    sample = sample_searches(generation["seeds"], generation["objectives"], 60, 0)
    assert len({(run.seed, run.objectives) for run in sample}) == 60
