import numpy as np
import pandas as pd
import pytest
from made_up_proteins import LETTERS, pssm_text

from datascape import DatascapeError
from datascape.thesis.proteins._profiles import blosum_scores, profile_scores
from datascape.thesis.proteins.family import Variant
from datascape.thesis.proteins.sets import build_set

# The first chain lacks its fourth residue.
RESIDUES = pd.DataFrame(
    {
        "chain": [*"aaaaa", *"bbb"],
        "position": [0, 1, 2, 4, 5, 0, 1, 2],
        "residue": list("MKWAXGHC"),
        "coordination": [0.0, 1, 2, 3, 4, 5, 6, 20],
    }
)


def test_a_window_stops_at_ends_and_breaks():
    X = build_set(RESIDUES, Variant("AA", 2, 2, "UF")).X
    assert X.columns.tolist() == ["r-2", "r-1", "r0", "r+1", "r+2"]
    windows = ["".join(row).replace("end", ".") for row in X.to_numpy()]
    assert windows == ["..MKW", ".MKW.", "MKW.A", "W.AX.", ".AX..", "..GHC", ".GHC.", "GHC.."]


@pytest.mark.parametrize(
    ("classes", "discretisation", "expected"),
    [(2, "UF", "00001111"), (4, "UF", "00112233"), (2, "UL", "00000001"), (5, "UL", "00000114")],
)
def test_classes_have_uniform_frequency_or_length(classes, discretisation, expected):
    y = build_set(RESIDUES, Variant("AA", 0, classes, discretisation)).y
    assert "".join(map(str, y.cat.codes)) == expected


def test_a_profile_set_has_twenty_scores_a_residue_and_zeros_beyond_the_ends():
    X = build_set(RESIDUES, Variant("BLOSUM", 1, 2, "UF"), blosum_scores(RESIDUES)).X
    assert X.shape == (8, 60)
    assert X.loc[1, ["r-1_M", "r0_K", "r0_R", "r+1_W", "r+1_D"]].tolist() == [5, 5, 2, 11, -4]
    assert not X.loc[5].filter(like="r-1").any()


def test_profiles_are_found_by_their_sequence(saved):
    scores = np.random.default_rng(0).integers(-12, 12, (9, len(LETTERS)))
    files = [
        saved("Made with PSI-BLAST.", "README"),
        saved(pssm_text("AAGHCAAAA", scores), "longer.pssm"),
        saved(pssm_text("GHC", scores[:3]).replace("\n", "\r\n"), "second.txt"),
        saved(pssm_text("HHMKWDAEH", scores), "first.pssm"),
    ]
    np.testing.assert_array_equal(profile_scores(RESIDUES, files), scores[[2, 3, 4, 6, 7, 0, 1, 2]])
    with pytest.raises(DatascapeError, match="no profile has the sequence of a; .*chains.fasta"):
        profile_scores(RESIDUES, files[:3])
    with pytest.raises(DatascapeError, match="holds no matrix"):
        profile_scores(RESIDUES, files[:1])
    cut = saved(files[3].read_text().partition("    5 W")[0] + "    5 W  1 2", "cut.pssm")
    with pytest.raises(DatascapeError, match="cut.pssm: line 8: expected position 5 and 20 scores"):
        profile_scores(RESIDUES, [cut])
