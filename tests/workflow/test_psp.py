"""The PSP rules on a mirror of made-up structures."""

import gzip
import json
import os

import pytest
import yaml
from made_up_proteins import cif_text, pdb_text, peptide, random_sequence
from workflow_runs import new_project, planned, snakemake

import datascape
from datascape.io.tables import load_table
from datascape.measures.registry import THESIS_MEASURES

RULES = ["extract_residues", "build_psp", "measure_psp", "gather_psp", "score_psp"]


def test_the_rules_go_from_structures_to_measures_and_scores(tmp_path):
    project = new_project(tmp_path / "project")
    run = project / "results/test"
    (tmp_path / "pdb").mkdir()
    for number, (suffix, text) in enumerate([("pdb", pdb_text), ("cif", cif_text), ("cif", cif_text)], 1):
        content = text(peptide(random_sequence(number), seed=number), f"{number}abc")
        (tmp_path / f"pdb/{number}abc.{suffix}.gz").write_bytes(gzip.compress(content.encode()))
    (project / "entries.txt").write_text("1abc 2abc 3abc 9old")
    psp = {"enabled": True, "entries": "entries.txt", "windows": [1], "classes": [2], "profile_windows": []}
    config = project / "config/test.yaml"
    config.write_text(config.read_text() + yaml.safe_dump({"psp": psp, "mirror": str(tmp_path)}))
    # The jobs compile what they need, which saves two more.
    (run / "kernels").mkdir(parents=True)
    for name in ("measures", "learners"):
        (run / "kernels" / name).touch()

    targets = ["results/test/measures/psp.csv", "results/test/evaluation/psp/AA-w1-2UF.parquet"]
    output = snakemake(project, *targets, "--cores", "1", "--allowed-rules", *RULES)

    record = json.loads((run / "data/psp/record.json").read_text())
    assert (record["residues"], record["skipped_entries"], record["profiles"]) == (90, ["9old"], None)
    assert "9old" in output
    measures = load_table(run / "measures/psp.csv").set_index("dataset")
    assert measures.index.tolist() == ["AA-w1-2UF", "AA-w1-2UL"]
    dataset = datascape.read(run / "data/psp/AA-w1-2UL.parquet")
    expected = datascape.measure(dataset.X, dataset.y, preset="thesis").tolist()
    assert measures.loc["AA-w1-2UL", list(THESIS_MEASURES)].tolist() == pytest.approx(expected)
    scores = load_table(project / targets[1]).groupby(["dataset", "learner"])["accuracy"]
    assert scores.count().tolist() == [3] * 6

    revised = tmp_path / "pdb/1abc.pdb.gz"
    revised.write_bytes(gzip.compress(pdb_text(peptide(random_sequence(7), seed=7), "1abc").encode()))
    os.utime(revised, (0, 0))
    assert planned(project, "results/test/data/psp/record.json") == {"extract_residues": 1, "build_psp": 1}
