from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from examples import random_sets
from made_up_run import as_fits

from datascape import DatascapeWarning
from datascape.datasets.seeds import draw_seed
from datascape.evaluation.protocols import Protocol
from datascape.generation.sampling.projection import Projection
from datascape.learners.registry import LearnerSpec
from datascape.thesis.competence.dominance import find_dominance
from datascape.thesis.competence.leaders import leaders
from datascape.thesis.competence.neighbourhoods import draw_s4, stability


def scores(**accuracies):
    rows = [
        (name, learner, "kfold", value)
        for name, values in accuracies.items()
        for learner, value in zip(["IB3", "NB"], values, strict=True)
    ]
    return as_fits(pd.DataFrame(rows, columns=["dataset", "learner", "protocol", "accuracy"]))


def test_leaders_ignore_reserved_parts_and_failed_fits():
    table = pd.concat(
        [
            scores(a=[0.9, 0.8], b=[0.9, 0.8]),
            scores(a=[0.0, 1.0]).assign(protocol="reserved"),
            scores(b=[np.nan, 0.8]).assign(fold=1),
        ]
    )
    assert leaders(table).to_dict("index") == {"a": {"learner": "IB3", "lead": pytest.approx(0.1)}}


def test_dominance_needs_the_margin_and_fresh_folds():
    board = draw_seed("checkerboard", rows=400)
    run = SimpleNamespace(dataset=lambda name: board.take(np.arange(400), name))
    claimed = scores(true=[0.82, 0.81], luck=[0.5, 0.9], narrow=[0.905, 0.9])
    learners = [LearnerSpec.from_config(name) for name in ("IB3", "NB")]
    found = find_dominance(run, claimed, learners, Protocol(), 0.01, 0)
    assert found.set_index("id")["confirmed"].to_dict() == {"true": True, "luck": False}


def test_s4_is_the_nearest_unused_sets_of_other_runs_shared_equally():
    landscape = random_sets(120).assign(cell=0)
    used = landscape["id"][:30]
    dominance = pd.DataFrame(
        {"id": used[:3], "learner": ["IB3", "NB", "RT"], "lead": 0.1, "confirmed": [1, 1, 0]}
    )
    run = SimpleNamespace(mask=lambda name: np.array([True, True, name in set(used), False]))
    s4 = draw_s4(run, landscape, used, dominance.astype({"confirmed": bool}), 10)

    assert s4["learner"].value_counts().to_dict() == {"IB3": 5, "NB": 5}
    assert s4["id"].is_unique and not s4["id"].isin(used).any()
    assert s4["row_overlap"].to_numpy() == pytest.approx(2 / 3)
    points = Projection.fit(landscape, "standardised").scaled(landscape)
    for anchor, learner in enumerate(["IB3", "NB"]):
        other_run = landscape["directions"] != landscape["directions"][anchor]
        taken = landscape["id"].isin(s4["id"][s4["learner"] == learner])
        left = other_run & ~landscape["id"].isin([*used, *s4["id"]])
        distances = np.linalg.norm(points - points[anchor], axis=1)
        assert other_run[taken].all()
        assert distances[taken].max() <= distances[left].min()


def test_s4_is_empty_when_nobody_dominates():
    landscape = random_sets(30)
    dominance = pd.DataFrame({"id": ["set-0000"], "learner": "NB", "lead": 0.1, "confirmed": False})
    with pytest.warns(DatascapeWarning, match="S4 is empty"):
        s4 = draw_s4(None, landscape, landscape["id"][:3], dominance, 5)
    assert s4.empty
    assert stability(s4, scores(a=[0.5, 0.5]), pd.Series({"a": "wave"}), pd.Series(["a"])).empty


def test_stability_sets_wins_beside_the_rate_on_the_same_seed():
    table = scores(a=[1, 0], b=[0, 1], c=[0, 1], d=[1, 1], other=[1, 0], near=[1, 0], tied=[1, 1])
    seeds = pd.Series("wave", index=table["dataset"].unique()).mask(
        lambda seeds: seeds.index == "other", "pima"
    )
    s4 = pd.DataFrame({"id": ["near", "tied"], "learner": "IB3", "anchor": "a", "row_overlap": [0.2, 0.4]})
    row = stability(s4, table, seeds, pd.Series(["a", "b", "c", "d", "other"])).iloc[0]
    assert list(row) == ["IB3", 1, 2, 0.5, 0.25, pytest.approx(0.3)]
