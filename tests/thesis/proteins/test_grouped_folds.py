import numpy as np
import pandas as pd
import pytest
from made_up_proteins import arff_text

from datascape import DatascapeError
from datascape.learners.registry import LearnerSpec
from datascape.thesis.proteins._grouped_folds import grouped_folds
from datascape.thesis.proteins.baselines import score_family
from datascape.thesis.proteins.family import Member, Variant

VARIANT = Variant("AA", 1, 2, "UF")
NEAREST = [LearnerSpec.from_config("IBk")]


def test_a_group_stays_together_and_folds_differ_by_at_most_a_group():
    groups = np.random.default_rng(0).integers(0, 40, 900)
    folds = grouped_folds(groups, 10, seed=1)
    assert pd.Series(folds).groupby(groups).nunique().max() == 1
    assert np.ptp(np.bincount(folds, minlength=10)) <= np.bincount(groups).max()
    assert (folds == grouped_folds(groups, 10, seed=1)).all()
    assert (folds != grouped_folds(groups, 10, seed=2)).any()


def test_few_groups_give_few_folds():
    assert sorted(set(grouped_folds(pd.Series(list("aabcc")), 10))) == [0, 1, 2]
    with pytest.raises(DatascapeError, match="two groups are needed"):
        grouped_folds(np.zeros(5), 10)


def test_a_learner_cannot_recall_the_chain_that_it_is_tested_on(tmp_path):
    path = tmp_path / "set.csv"
    path.write_text("x,class\n" + "0,a\n" * 4 + "1,b\n" * 3 + "2,a\n" * 2)
    scores = score_family([Member(VARIANT, (str(path),))], pd.Series(list("ppppqqqrr")), NEAREST)
    assert scores.groupby("learner")["accuracy"].agg(sorted).to_dict() == {
        "IBk": [0, 0, 0],
        "Majority": [0, 1, 1],
    }


def test_originals_take_their_published_folds_or_else_blocks(tmp_path):
    path = tmp_path / "set.arff"
    path.write_text(arff_text(1))
    whole, paired = (Member(VARIANT, (str(path),), folds) for folds in ((), ((str(path), str(path)),)))
    scores = score_family([whole, paired], None, NEAREST, folds=4).query("learner == 'IBk'")
    assert scores["protocol"].tolist() == ["blocks"] * 4 + ["published"]
    assert scores["accuracy"].iloc[-1] == 1 > scores["accuracy"].iloc[:4].mean()
