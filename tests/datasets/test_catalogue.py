import subprocess
import sys
from pathlib import Path

import pytest

from datascape import DatascapeError
from datascape.datasets.catalogue import collection_entries, load_catalogue
from datascape.datasets.retrieval import PIMA

CATALOGUE = Path(__file__).parents[2] / "config/datasets.tsv"
HEADER = "name\tcollection\tfamily\tsource\tchecksum\n"
ROW = f"a\tdcol\tf\tsomewhere\t{'0' * 64}\n"


def test_near_copies_share_a_family():
    entries = collection_entries("packaged", CATALOGUE) | collection_entries("dcol", CATALOGUE)
    assert entries["pima"] == PIMA
    assert entries["tao"].family == "yinyang"
    for names in (
        *("pima pim", "bpa liv bupa", "briv1.2c0 briv2.2c0", "col hrs", "seg.2c0 statlog-sgm.2c0"),
        *("shs.2c0 shu.2c0", "spect spectf spectf-heart", "wav21.2c0 wav40.2c0", "win.2c0 wne.2c0 wine"),
    ):
        assert len({entries[name].family for name in names.split()}) == 1


def test_checksums_are_those_of_the_reference_files(shared):
    listed = {
        f"{entry.name}.dat": entry.checksum
        for entry in load_catalogue(CATALOGUE)
        if entry.collection == "dcol"
    }
    assert listed == dict(
        line.split()[::-1] for line in (shared / "data/uci.sha256").read_text().splitlines()
    )


def test_loading_imports_no_pandas():
    code = "import sys, datascape.datasets.catalogue; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_catalogue_saved_by_a_spreadsheet(saved, encoding):
    text = f'# ours\n{HEADER}\t\t\n"a"{ROW[1:]}'.replace("\n", "\t\r\n")
    assert load_catalogue(saved(text.encode(encoding)))[0].family == "f"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER, "lists no data set"),
        (HEADER.replace("\t", ","), "line 1: the header"),
        (HEADER + ROW + ROW, "line 3: .* already taken"),
        (HEADER + "a\tdcol\n", "line 2: the family is missing"),
        (HEADER + "../" + ROW, "only letters"),
        (HEADER + ROW.replace("dcol", "../web"), "only letters"),
        (HEADER + ROW.replace("00", "0"), "SHA-256"),
    ],
)
def test_a_wrong_catalogue_names_the_line(saved, text, cause):
    with pytest.raises(DatascapeError, match=cause):
        load_catalogue(saved(text))


def test_every_problem_has_a_structure_with_its_reason():
    assert all(entry.structure and entry.structure_reason for entry in load_catalogue(CATALOGUE))


def test_a_structure_is_optional_but_must_be_known(saved):
    rows = f"name\tcollection\tfamily\tsource\tchecksum\tstructure\na\tmine\ta\t./a.csv\t{'0' * 64}"
    assert load_catalogue(saved(rows))[0].structure == ""
    with pytest.raises(DatascapeError, match="line 2: unknown structure 'runs'"):
        load_catalogue(saved(rows + "\truns"))


def test_a_column_of_notes_is_allowed(saved):
    assert list(collection_entries("dcol", saved(f"Notes\t{HEADER}ours\t{ROW}"))) == ["a"]


def test_a_row_may_be_in_more_collections_under_a_free_name(saved):
    text = HEADER.replace("\n", "\talso_in\n") + ROW.replace("\n", "\tsmall, old\n")
    assert collection_entries("old", saved(text))["a"].mirrored == "uci/a.dat"
    with pytest.raises(DatascapeError, match="line 3: .* already taken"):
        load_catalogue(saved(text + ROW.replace("dcol", "small")))
