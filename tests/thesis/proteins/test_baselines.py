import pandas as pd
from made_up_proteins import arff_text

from datascape.learners.registry import LearnerSpec
from datascape.thesis.proteins.baselines import score_family
from datascape.thesis.proteins.family import Member, Variant

VARIANT = Variant("AA", 1, 2, "UF")
NEAREST = [LearnerSpec.from_config("IBk")]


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
