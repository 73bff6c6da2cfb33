import pytest

import datascape
from datascape import DatascapeError
from datascape.datasets.catalogue import collection_entries


def test_the_collections_that_need_no_network(saved, tmp_path):
    packaged, sample = datascape.collection("packaged"), datascape.collection("S1")
    assert (len(packaged), len(sample), len(set(sample.families.values()))) == (23, 300, 5)
    assert packaged["bupa"].X.shape == (345, 6) and packaged.families["bupa"] == "liver"
    assert next(iter(sample)).name == sample[0].name == sample.names[0]
    saved("a,c\n1,x\n5,y\n3,z\n", "mine.csv")
    assert [(dataset.name, len(dataset)) for dataset in datascape.collection(tmp_path)] == [("mine", 3)]
    with pytest.raises(DatascapeError, match="packaged, dcol, ucipp, core, atlas, .* S1"):
        datascape.collection("uci")


def test_ucipp_is_one_problem_a_family_and_says_why_the_rest_are_left_out():
    chosen, everything = datascape.collection("ucipp"), datascape.collection("ucipp", everything=True)
    assert len(chosen) == len(set(chosen.families.values())) >= 80
    assert len(everything) == len(chosen) + len(chosen.left_out) == 207
    assert chosen.families["pima-indians-diabetes"] == datascape.collection("dcol").families["pim"]
    with pytest.raises(DatascapeError, match="left out .synthetic"):
        chosen["twonorm"]


@pytest.mark.filterwarnings("error::datascape.DatascapeWarning")
def test_ucipp_comes_from_a_mirror_into_the_users_cache_without_its_leaks(
    shared, server, tmp_path, monkeypatch
):
    listed = {entry.mirrored: entry.checksum for entry in collection_entries("ucipp").values()}
    assert listed == dict(
        line.split()[::-1] for line in (shared / "data/ucipp.sha256").read_text().splitlines()
    )
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    server.answer = lambda path: (200, body := (shared / "data" / path[1:]).read_bytes(), len(body))
    for _ in range(2):
        dataset = datascape.collection("ucipp", mirror=server.url)["cardiotocography-3class"]
    assert (dataset.X.shape, dataset.y.nunique(), len(server.asked)) == ((2126, 22), 3, 1)
    assert (tmp_path / "datascape/downloads/ucipp/cardiotocography-3class.arff").is_file()
