"""Downloads are tried only against a server that the test starts on the loopback interface."""

import gzip
import socket

import pytest
from made_up_proteins import cif_text, pdb_text, peptide, random_sequence

from datascape import DatascapeError, DatascapeWarning
from datascape.thesis.proteins import archive
from datascape.thesis.proteins.archive import retrieve_structures

SEQUENCES = {f"{number}abc": random_sequence(number) for number in (1, 2, 3)}
ENTRIES = list(SEQUENCES)


def packed(entry, text=cif_text):
    return gzip.compress(text(peptide(SEQUENCES[entry]), entry).encode())


def sent(body):
    return 200, body, len(body)


def sequences(structures):
    return {entry: chains[0].sequence for entry, chains in structures.items()}


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


FAULTS = {
    "was cut": (200, packed("2abc")[:200], len(packed("2abc"))),
    "503": (503, b"", 0),
    "a web page": sent(b"<!DOCTYPE html><html>Sign in</html>"),
    "no atoms": sent(b""),
    "damaged gzip": sent(packed("2abc")[:-30]),
    "cut short": sent(gzip.compress(gzip.decompress(packed("2abc"))[:-300])),
    "holds the entry 3abc, not 2abc": sent(packed("3abc")),
}


@pytest.fixture(autouse=True)
def host(server, monkeypatch):
    monkeypatch.setattr(archive, "HOST", f"{server.url}/host")
    server.files = {f"/host/{entry}.cif.gz": sent(packed(entry)) for entry in ENTRIES}
    server.answer = lambda path: server.files.get(path, (404, b"", 0))


def test_downloads_are_kept_and_a_damaged_copy_is_replaced(server, tmp_path):
    structures, skipped = retrieve_structures(ENTRIES, tmp_path)
    assert (sequences(structures), skipped) == (SEQUENCES, [])
    files_in(tmp_path)[0].write_bytes(packed("1abc")[:99])
    assert sequences(retrieve_structures(ENTRIES, tmp_path)[0]) == SEQUENCES
    assert server.asked[3:] == ["/host/1abc.cif.gz"]


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_file_is_refused_and_the_next_run_fetches_only_the_rest(server, tmp_path, cause):
    server.files["/host/2abc.cif.gz"] = FAULTS[cause]
    with pytest.raises(DatascapeError, match=f"2abc: .*/host/2abc.cif.gz .*{cause}.*--config mirror="):
        retrieve_structures(ENTRIES, tmp_path)
    assert [path.name for path in files_in(tmp_path)] == ["1abc.cif.gz"]
    server.files["/host/2abc.cif.gz"] = sent(packed("2abc"))
    assert sequences(retrieve_structures(ENTRIES, tmp_path)[0]) == SEQUENCES
    assert server.asked.count("/host/1abc.cif.gz") == 1


def test_passing_faults_are_retried(server, tmp_path):
    answers = [FAULTS["was cut"], FAULTS["a web page"], FAULTS["damaged gzip"], sent(packed("2abc"))]
    server.answer = lambda path: answers.pop(0)
    assert sequences(retrieve_structures(["2abc"], tmp_path)[0]) == {"2abc": SEQUENCES["2abc"]}


def test_a_retired_entry_is_named_and_skipped(server, tmp_path):
    del server.files["/host/2abc.cif.gz"]
    with pytest.warns(DatascapeWarning, match="skipped 2abc: retired"):
        structures, skipped = retrieve_structures(ENTRIES, tmp_path)
    assert (list(structures), skipped, len(server.asked)) == (["1abc", "3abc"], ["2abc"], 3)


def test_a_wrong_mirror_is_an_error_even_with_the_hosts_files_at_hand(server, tmp_path):
    retrieve_structures(ENTRIES, tmp_path)
    with_password = server.url.replace("//", "//me:secret@")
    for mirror in (f"{with_password}/elsewhere", str(tmp_path / "nowhere")):
        with pytest.raises(DatascapeError, match="lacks most of the 3 PDB entries.*mirror=") as caught:
            retrieve_structures(ENTRIES, tmp_path, mirror)
        assert "secret" not in str(caught.value)


def test_the_cache_is_the_same_whatever_the_password(server, tmp_path):
    server.files = {f"/m/pdb/{entry}.cif.gz": sent(packed(entry)) for entry in ENTRIES}
    for password in ("old", "new"):
        retrieve_structures(ENTRIES, tmp_path, server.url.replace("//", f"//me:{password}@") + "/m")
    assert len(files_in(tmp_path)) == 3 and len(set(server.logins)) == 1


def test_a_mirror_holds_either_format(server, tmp_path):
    files = {
        "1abc.pdb.gz": packed("1abc", pdb_text),
        "2abc.cif.gz": packed("2abc"),
        "3abc.cif.gz": packed("3abc"),
    }
    server.files = {f"/m/pdb/{name}": sent(content) for name, content in files.items()}
    (tmp_path / "m/pdb").mkdir(parents=True)
    for name, content in files.items():
        (tmp_path / "m/pdb" / name).write_bytes(content)
    for mirror in (f"{server.url}/m/", str(tmp_path / "m")):
        assert sequences(retrieve_structures(ENTRIES, tmp_path / "cache", mirror)[0]) == SEQUENCES
    assert all(path.startswith("/m/pdb/") for path in server.asked)
    (tmp_path / "m/pdb/1abc.pdb.gz").write_bytes(packed("2abc", pdb_text))
    with pytest.raises(DatascapeError, match="1abc.pdb.gz: holds the entry 2abc"):
        retrieve_structures(ENTRIES, tmp_path / "cache", str(tmp_path / "m"))


def test_with_no_network_the_first_entry_says_what_to_do(tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(archive, "HOST", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(DatascapeError, match="^1abc: .*no connection.*check the network.*mirror="):
            retrieve_structures(ENTRIES, tmp_path)
