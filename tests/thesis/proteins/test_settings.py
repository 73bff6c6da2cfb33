from pathlib import Path

import pytest
import yaml
from made_up_proteins import arff_text

from datascape import DatascapeError
from datascape.thesis.proteins.originals import originals_record
from datascape.thesis.proteins.sets import read_joined
from datascape.thesis.proteins.settings import baseline_members, check_settings, jobs, members, read_entries

CONFIG = Path(__file__).parents[3] / "config"
SETTINGS = yaml.safe_load((CONFIG / "config.yaml").read_text())["psp"]
SETTINGS |= {"enabled": True, "entries": str(CONFIG / "pdb-entries.txt")}


def names(family):
    return [member.variant.name for member in family]


def originals(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return SETTINGS | {"originals": str(folder)}


def test_the_thesis_family_has_sixty_sets_of_amino_acids_and_four_of_profiles():
    check_settings(SETTINGS)
    family = members(SETTINGS, "psp")
    assert len(set(names(family))) == 64
    assert names(family)[60:] == [f"BLOSUM-w{window}-2UF" for window in (0, 1, 2, 4)]
    assert names(members(SETTINGS | {"profiles": "folder"}, "psp"))[-1] == "PSSM-w4-2UF"
    assert sum(jobs(family, SETTINGS).values(), []) == family
    assert [member.variant.window for member in baseline_members(family)] == [4] * 7
    assert {member.variant.window for member in baseline_members(family[:18])} == {2}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"entries": "absent.txt"}, "psp.entries: absent.txt: no such file"),
        ({"profiles": "absent"}, "psp.profiles: absent is not a folder"),
        ({"originals": "absent"}, "psp.originals: absent is not a folder"),
        ({"profiles": ".", "originals": "."}, "cannot be set with"),
    ],
)
def test_missing_sources_are_refused_only_if_needed(change, cause):
    check_settings(SETTINGS | change | {"enabled": False})
    with pytest.raises(DatascapeError, match=cause):
        check_settings(SETTINGS | change)


def test_entries_as_people_list_them(saved):
    listed = saved("\ufeff# mine\r\n2TRX, 1aac\r\n\r\n1AAC pdb_00001e10 # again\r\n")
    assert read_entries(listed) == ["1aac", "1e10", "2trx"]
    with pytest.raises(DatascapeError, match="line 2: '1aacA' is not a PDB id"):
        read_entries(saved("2trx\n1aacA\n"))
    with pytest.raises(DatascapeError, match="lists no PDB id"):
        read_entries(saved("# none\n"))


def test_originals_are_described_by_their_headers_and_paths(tmp_path):
    folds = {
        f"Q3.uf/{part}Fold0{fold}.w4": arff_text(4, 3, rows)
        for fold in (0, 1)
        for part, rows in (("train", 30), ("test", 6))
    }
    others = {
        "README.txt": "Each file begins\n@relation ...",
        "whole.arff": "% A comment\n" + arff_text(1, relation="cn.q2.ul.w1"),
        "profile.arff": arff_text(1, numeric=True),
        "wide_UF.arff": arff_text(12),
        "regression.arff": arff_text(1).replace("{0,1}", "real"),
    }
    settings = originals(tmp_path, folds | others)
    family = members(settings, "unused")
    assert names(family) == ["AA-w1-2UL", "AA-w4-3UF", "PSSM-w1-2"]
    assert [len(member.folds) for member in family] == [0, 2, 0]
    dataset, training = read_joined(family[1].files, "set")
    assert (dataset.X.shape, dataset.nominal.all(), training) == ((36, 9), True, 30)
    record = originals_record(settings)
    assert (sorted(record["sets"]["AA-w4-3UF"]), record["not_asked_for"]) == (sorted(folds), ["AA-w12-2UF"])
    with pytest.raises(DatascapeError, match="are not those of"):
        read_joined([*family[0].files, *family[1].files], "set")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"all.tgz": "packed"}, "holds no ARFF file"),
        ({"a.arff": "<html>"}, "a.arff: is not an ARFF file"),
        ({"a.arff": arff_text(1), "b.arff": arff_text(1)}, "are both AA-w1-2"),
        ({"a.arff": arff_text(12)}, "holds AA-w12-2, but no set that"),
        ({"a.arff": arff_text(1).replace("@Attribute att_0", "%")}, "2 attributes are no window"),
        (dict.fromkeys(["TrainFold00w1", "TestFold00w1", "TestFold01w1"], arff_text(1)), "01w1: the other"),
    ],
)
def test_a_wrong_folder_of_originals_is_refused(tmp_path, files, cause):
    with pytest.raises(DatascapeError, match=cause):
        members(originals(tmp_path, files), "unused")
