"""The real workflow on config/test.yaml: what it writes, and what it reruns."""

import base64
import fcntl
import json
import os
import shutil
import sys
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import metadata
from pathlib import Path
from threading import Thread

import pytest
from workflow_runs import jobs_in, new_project, planned, snakemake

import datascape
from datascape.cli import main
from datascape.io.tables import load_table
from datascape.measures.registry import THESIS_MEASURES

SEARCH_RULES = {"evolve", "assemble_landscape", "project_landscape", "draw_collections"}


def test_the_run_holds_what_the_config_asks_for(run):
    landscape, collections = load_table(run / "landscape.parquet"), load_table(run / "collections.csv")
    assert (
        len(landscape)
        == landscape["id"].nunique()
        == load_table(run / "masks.parquet")["mask"].nunique()
        == 200
    )
    assert landscape.groupby(["seed", "objectives", "directions"]).ngroups == 32
    assert landscape[[*THESIS_MEASURES, "pc1", "pc2", "cell"]].notna().all(axis=None)
    assert collections["collection"].value_counts().to_dict() == {"S1": 12, "S2": 12, "S3": 12, "S4": 12}
    assert collections["id"].is_unique
    assert collections["learner"].notna().equals(collections["collection"] == "S4")

    scores = load_table(run / "scores.parquet")
    fits = scores.groupby(["protocol", "dataset"]).size()
    assert (fits["kfold"][collections["id"]] == 6 * 3).all()
    assert set(fits["reserved"].index) == set(collections["id"][collections["collection"] != "S1"])
    assert fits["kfold"]["pima"] == 8 * 3
    assert scores["error"].isna().all()
    assert json.loads((run / "provenance.json").read_text())["format_version"] == 2


def test_pima_has_its_published_measures(run):
    # Orriols-Puig, Macià and Ho (2010), the DCoL manual.
    published = {"F1": 0.576, "F2": 0.252, "N1": 0.438, "N3": 0.294, "T2": 96}
    pima = load_table(run / "measures/uci.csv").set_index("dataset").loc["pima"]
    assert dict(pima[list(published)]) == pytest.approx(published, abs=0.0015)


@pytest.mark.parametrize("suffix", ["csv", "arff"])
def test_exported_sets_measure_as_the_landscape_says(run, tmp_path, capsys, suffix):
    landscape = load_table(run / "landscape.parquet").set_index("id")[::4]
    for name in landscape.index:
        assert main(["export", str(run), name, "-o", str(tmp_path / "sets" / f"{name}.{suffix}")]) == 0
    assert main(["measure", str(tmp_path / "sets"), "--format", "csv", "--preset", "thesis"]) == 0
    (tmp_path / "measured.csv").write_text(capsys.readouterr().out)
    measured = load_table(tmp_path / "measured.csv").set_index("dataset").loc[landscape.index]
    assert measured[list(THESIS_MEASURES)].to_numpy() == pytest.approx(
        landscape[list(THESIS_MEASURES)].to_numpy(), abs=1e-9
    )


def test_export_names_what_is_wrong(run, tmp_path, capsys):
    copy = shutil.copytree(run, tmp_path / "run")
    name = load_table(run / "landscape.parquet").query("seed == 'pima'")["id"].iloc[0]

    def complaint(folder=copy, set_id=name, output=tmp_path / "set.csv"):
        assert main(["export", str(folder), set_id, "-o", str(output)]) == 2
        return capsys.readouterr().err

    assert "no set 'nope'" in complaint(set_id="nope")
    assert "not a run's folder" in complaint(folder=tmp_path)
    assert "is an input" in complaint(output=copy / "collections.csv")
    (tmp_path / "taken.csv").touch()
    assert "--overwrite" in complaint(output=tmp_path / "taken.csv")
    shutil.copy(copy / "data/seeds/yinyang.parquet", copy / "data/seeds/pima.parquet")
    assert "checksum differs" in complaint()
    (copy / "masks.parquet").write_bytes((run / "masks.parquet").read_bytes()[:500])
    assert "masks.parquet is cut short" in complaint()
    (copy / "provenance.json").write_text('{"format_version": 99}')
    assert "format version 99" in complaint()


def test_a_second_run_does_nothing(project):
    assert planned(project) == {}


def test_a_stage_builds_only_what_it_needs(tmp_path):
    rules = set(planned(new_project(tmp_path), "sampling"))
    assert SEARCH_RULES | {"find_dominance", "draw_s4"} <= rules
    assert not {"score_uci", "measure_uci", "merge_scores", "compare_learners"} & rules


def test_a_learners_setting_leaves_generation_and_s1_to_s3_alone(project):
    jobs = planned(project, "--config", "learners={IB3: {params: {k: 5}}}")
    assert jobs["score_uci"] == 1
    assert not SEARCH_RULES & set(jobs)


def test_a_new_learner_computes_only_its_own_scores(project):
    jobs = planned(project, "--config", "learners={Ridge: {class: 'sklearn.linear_model:RidgeClassifier'}}")
    assert (jobs["score_uci"], jobs["score_collections"]) == (1, 2)
    assert not (SEARCH_RULES | {"find_dominance", "draw_s4"}) & set(jobs)


def test_a_classifier_of_the_project_is_scored_again_when_a_module_behind_it_is_edited(tmp_path):
    (tmp_path / "mine.py").write_text("from helper import Majority\n")
    (tmp_path / "helper.py").write_text("from sklearn.dummy import DummyClassifier as Majority\n")
    scores = "results/test/evaluation/uci/Mine.parquet"
    settings = ["--config", "learners={Mine: {class: 'mine:Majority'}}", "data={only: [pima, iris]}"]
    snakemake(new_project(tmp_path), scores, "results/test/provenance.json", *settings)
    accuracy = load_table(tmp_path / scores).groupby("dataset")["accuracy"].mean()
    assert dict(accuracy) == pytest.approx({"pima": 500 / 768, "iris": 2 / 3}, abs=1e-3)
    (tmp_path / "helper.py").write_text("from sklearn.naive_bayes import GaussianNB as Majority\n")
    assert planned(tmp_path, scores, "data", *settings) == {"score_uci": 1, "record_provenance": 1, "data": 1}


def test_after_an_upgrade_of_scikit_learn_any_target_renews_all_scores_and_says_why(project, tmp_path):
    (tmp_path / "scikit_learn-99.0.dist-info").mkdir()
    (tmp_path / "scikit_learn-99.0.dist-info/METADATA").write_text("Name: scikit-learn\nVersion: 99.0\n")
    path = os.pathsep.join([str(tmp_path), str(Path(datascape.__file__).parents[1])])
    output = snakemake(project, "data", "--dry-run", PYTHONPATH=path)
    assert f"scikit-learn went from {metadata.version('scikit-learn')} to 99.0" in output
    jobs = jobs_in(output)
    assert (jobs["score_uci"], jobs["score_collections"], jobs["score_pool"]) == (2, 4, 2)
    assert {"hold_contest", "score_checkerboards", "compare_learners", "record_provenance"} <= set(jobs)
    assert "evolve" not in jobs


def test_a_seeds_file_counts_by_its_content_and_not_by_its_date(tmp_path):
    file, seed = tmp_path / "mine.csv", "results/test/data/seeds/pima.parquet"
    arguments = [seed, "--max-checksum-file-size", "0", "--config", "seeds={pima: {file: mine.csv}}"]
    file.write_text("x,class\n1.5,a\n2.5,b\n")
    snakemake(new_project(tmp_path), *arguments)
    assert datascape.read(tmp_path / seed).X["x"].tolist() == [1.5, 2.5]
    file.touch()
    assert "Nothing to be done" in snakemake(tmp_path, *arguments)
    file.write_text("x,class\n1.5,a\n3.5,b\n")
    os.utime(file, (0, 0))
    assert planned(tmp_path, *arguments) == {"build_seed": 1}
    with pytest.raises(AssertionError, match="made with seeds.pima.file=mine.csv, which this command lacks"):
        snakemake(tmp_path, seed)
    assert len(datascape.read(tmp_path / seed)) == 2


def test_a_mirrors_password_reaches_the_server_and_no_file(tmp_path):
    table, logins = b"x,class\n1.5,a\n2.5,b\n", []

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            logins.append(base64.b64decode(self.headers["Authorization"].split()[1]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(table)

    rows = [f"{name}\tdcol\tf\thttp://127.0.0.1/{name}\t{sha256(table).hexdigest()}\n" for name in "ab"]
    (tmp_path / "own.tsv").write_text("".join(["name\tcollection\tfamily\tsource\tchecksum\n", *rows]))
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        mirror = f"mirror=http://me:sesame@127.0.0.1:{server.server_port}"
        settings = ["--config", mirror, "data={catalogue: own.tsv, collection: dcol}"]
        output = snakemake(new_project(tmp_path), "data", "--verbose", *settings)
        server.shutdown()
    assert logins == [b"me:sesame"] * 2 and "sesame" not in output
    assert [file for file in tmp_path.rglob("*") if file.is_file() and b"sesame" in file.read_bytes()] == []


@pytest.fixture
def rerun_by_edit(project, tmp_path):
    def rerun_by_edit(file):
        library = Path(datascape.__file__).parent
        shutil.copytree(library, tmp_path / "src/datascape", ignore=shutil.ignore_patterns("__pycache__"))
        (tmp_path / "config").symlink_to(project / "config")
        edited = tmp_path / "src/datascape" / file
        edited.write_text(edited.read_text() + "\nEDITED = True\n")
        return set(planned(project, PYTHONPATH=str(tmp_path / "src")))

    return rerun_by_edit


def test_editing_a_plot_reruns_only_figures(rerun_by_edit):
    rules = rerun_by_edit("plots/style.py")
    assert "draw_measures" in rules and all(rule.startswith("draw_") for rule in rules - {"write_index"})
    assert not {"draw_collections", "draw_s4"} & rules


def test_editing_a_measure_kernel_reruns_what_depends_on_it(rerun_by_edit):
    rules = rerun_by_edit("measures/_kernels/svm.py")
    assert SEARCH_RULES | {"measure_uci", "score_collections"} <= rules
    assert not {"score_uci", "retrieve_uci", "build_seed"} & rules


def test_editing_a_learner_kernel_reruns_no_generation(rerun_by_edit):
    rules = rerun_by_edit("learners/_pruning.py")
    assert {"score_uci", "score_collections"} <= rules
    assert not SEARCH_RULES & rules


def test_editing_a_reader_reruns_no_search_and_no_scores_of_the_landscape(rerun_by_edit):
    rules = rerun_by_edit("io/dialect.py")
    assert {"retrieve_uci", "score_uci"} <= rules
    assert not (SEARCH_RULES | {"build_seed", "score_collections", "score_pool", "draw_s4"}) & rules


def test_the_textbook_study_is_a_run_of_its_own(run, tmp_path):
    landscape, main_landscape = (load_table(f / "landscape.parquet") for f in (run / "textbook", run))
    assert len(landscape) == 25 and not set(landscape["id"]) & set(main_landscape["id"])
    assert (load_table(run / "textbook/collections.csv")["collection"] == "S1").sum() == 4
    assert main(["export", str(run / "textbook"), landscape["id"][0], "-o", str(tmp_path / "set.csv")]) == 0
    assert "Textbook" in set(load_table(run / "tables/table-claims.csv")["on"])


def test_a_run_that_is_being_written_is_left_alone(tmp_path):
    (tmp_path / "results/test").mkdir(parents=True)
    with (tmp_path / "results/test/.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(AssertionError, match="another Snakemake is writing results/test"):
            snakemake(new_project(tmp_path), "data")
    assert not (tmp_path / "results/test/data").exists()


def test_the_environments_path_may_have_a_space(tmp_path):
    (tmp_path / "my env").symlink_to(sys.prefix)
    python = tmp_path / "my env" / Path(sys.executable).relative_to(sys.prefix)
    seed = "results/test/data/seeds/yinyang.parquet"
    snakemake(new_project(tmp_path), seed, python=python)
    assert len(datascape.read(tmp_path / seed)) == 1793


def test_a_wrong_key_stops_the_run_before_any_job(tmp_path):
    with pytest.raises(AssertionError, match="sampling.sise: unknown key; did you mean size"):
        snakemake(new_project(tmp_path), "--config", "sampling={sise: 5}")
    assert not (tmp_path / "results").exists()


def test_the_report_has_the_figures_by_chapter_and_names_what_is_left_out(project, tmp_path):
    snakemake(project, "--report", str(tmp_path / "report.html"))
    page = (tmp_path / "report.html").read_text()
    for text in ("Chapter 2: three winners", "fig-7-01", "table-claims", "This run has no protein problems"):
        assert text in page
    assert "fig-5-06" not in page


def test_forcing_a_stage_redoes_it_and_nothing_before_it(project):
    assert planned(project, "statistics", "--force") == {"compare_learners": 1, "statistics": 1}
