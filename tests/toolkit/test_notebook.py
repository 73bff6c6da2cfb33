from dataclasses import replace

import pandas as pd
import pytest

import datascape
from datascape.datasets.seeds import draw_seed

NAME = "<b>mine</b>"


@pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
def test_every_result_shows_as_a_table_in_which_names_stay_text():
    dataset = replace(draw_seed("wave", rows=80), name=NAME)
    scores = pd.DataFrame({"A": [0.9, 0.8], "B": [0.7, 0.6]}, index=[NAME, "other"])
    named = [
        datascape.assess("NB", name=NAME, sets=10, against="NB", progress=False),
        datascape.audit([dataset], scores, resamples=10),
        datascape.recommend(dataset, budget=1e-9, jobs=0),
    ]
    for result in named:
        html = result._repr_html_()
        assert "<table" in html and "&lt;b&gt;mine" in html and NAME not in html
    assert ">feature_N1</th>" in datascape.isa(collections="UCI")._repr_html_()
    generated = datascape.generate(dataset, minimise="F2", count=1, population=4, generations=1)
    assert ">F2</th>" in generated._repr_html_()
