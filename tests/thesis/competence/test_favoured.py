from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from made_up_run import as_fits

from datascape.datasets.seeds import draw_seed
from datascape.evaluation.protocols import Protocol
from datascape.learners.registry import BUILT_IN
from datascape.thesis.competence.dominance import favoured_sets

NAMES = ["RBFSVM", "Stump", "LDA", "Centroid"]


def favoured(folds):
    """Every set is a 2 x 2 board, which only the RBF SVM can learn, whatever `folds` claim."""
    board, asked = draw_seed("checkerboard", rows=120, squares=2), []
    run = SimpleNamespace(dataset=lambda name: asked.append(name) or board.take(np.arange(120), name))
    rows = [
        (dataset, learner, "kfold", accuracy)
        for dataset, results in folds.items()
        for learner, accuracies in zip(NAMES, results, strict=True)
        for accuracy in accuracies
    ]
    rows.append(("a", "LDA", "reserved", 1.0))
    scores = pd.DataFrame(rows, columns=["dataset", "learner", "protocol", "accuracy"])
    table = favoured_sets(run, as_fits(scores), [BUILT_IN[name] for name in NAMES], Protocol(folds=3), 0)
    return table.set_index("learner"), asked


def test_the_widest_lead_is_taken_and_checked_again():
    table, asked = favoured(
        {
            "a": [[0.9, 0.7], [0.7], [0.6], [np.nan]],
            "b": [[0.9], [0.5], [0.6], [np.nan]],
            "c": [[0.5], [0.8], [0.75], [0.99, np.nan]],
        }
    )
    assert table["id"].iloc[:3].tolist() == ["b", "c", "c"]
    assert table["accuracy"].iloc[:3].tolist() == pytest.approx([0.9, 0.8, 0.75])
    assert table["lead"].iloc[:3].tolist() == pytest.approx([0.3, 0.05, -0.05])
    assert table["confirmed"].tolist() == [True, False, False, False]
    assert table.loc["Stump", "fresh_lead"] < -0.2
    assert table.loc["Centroid"].drop("confirmed").isna().all()
    assert asked == ["b", "c"]


def test_rounding_noise_is_no_lead():
    table, asked = favoured({"a": [[0.1 + 0.2], [0.3], [0.2], [0.1]]})
    assert table["lead"].tolist() == [0, 0, -0.1, -0.2]
    assert not table["confirmed"].any()
    assert not asked
