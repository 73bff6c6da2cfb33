import json
import shutil

import numpy as np
import pandas as pd
import pytest
from made_up_run import made_up_run

import datascape
from datascape import DatascapeError
from datascape.datasets.seeds import build_seed
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import evaluate
from datascape.generation.sampling.projection import project
from datascape.generation.store import seed_checksum
from datascape.io.tables import save_table
from datascape.learners.registry import THESIS_LEARNERS, LearnerSpec
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.folder import Run
from datascape.run.map import OFF_MAP
from datascape.run.packaged import FOLDER, package, packaged_run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A run's folder with made-up measures and scores over real seeds."""
    folder, tables, rng = tmp_path_factory.mktemp("run"), made_up_run(size=5), np.random.default_rng(0)
    settings = {"pima": {}, "wave": {"rows": 90}}
    seeds = {name: build_seed(name, own, 7) for name, own in settings.items()}
    for name, seed in seeds.items():
        datascape.write(seed, folder / f"data/seeds/{name}.parquet")
    projected = project(tables["landscape"].drop(columns=["pc1", "pc2", "cell"]), "thesis", 4)
    masks = projected.landscape[["id", "seed"]].assign(labels=None)
    masks["mask"] = [np.packbits(rng.random(len(seeds[name])) < 0.5).tobytes() for name in masks["seed"]]
    masks["seed_checksum"] = masks["seed"].map({name: seed_checksum(seed) for name, seed in seeds.items()})
    scores = tables["scores"]
    failed = scores.index[(scores["dataset"] == "00001") & (scores["learner"] == "NB")][0]
    scores.loc[failed, ["accuracy", "log_loss", "error"]] = [np.nan, np.nan, "ValueError: no"]
    files = {
        "landscape.parquet": projected.landscape,
        "projection/grid.csv": projected.grid,
        "projection/components.csv": projected.components,
        "masks.parquet": masks,
        "collections.csv": tables["collections"],
        "scores.parquet": scores,
        "measures/uci.csv": tables["uci"].assign(rows=100, attributes=3),
    }
    for name, table in files.items():
        save_table(table, folder / name)
    config = {"name": "made-up", "seed": 7, "seeds": settings, "learners": {}, "measures": {"C": 1}}
    config["data"] = {"collection": "data/clinic"}
    config["evaluation"] = {"protocol": {"name": "kfold", "folds": 3}}
    (folder / "provenance.json").write_text(json.dumps({"format_version": 1, "config": config}))
    return folder


def test_a_packaged_run_gives_what_its_run_gave_without_holding_pima(run, tmp_path):
    package(Run(run), tmp_path)
    assert [path.name for path in tmp_path.glob("data/*/*")] == ["wave.parquet"]
    reference, stored = Run(tmp_path), Run(run)
    assert (reference.config, reference.map.bins) == (stored.config, 4)
    pd.testing.assert_frame_equal(reference.problems, stored.problems, check_exact=True)
    first, second = (
        each.score_table(stored.problems.index, None, "log_loss") for each in (reference, stored)
    )
    assert first.equals(second)
    sets = reference.collection("S1", "S2", "S3", "S4")
    assert len(sets) == 20 and reference.map.spots["sets"].sum() == 240
    assert reference.map.place(sets)["cell"].equals(sets["cell"])
    for name in sets.index:
        assert seed_checksum(reference.dataset(name)) == seed_checksum(stored.dataset(name))


def test_isa_of_a_run_averages_its_folds_and_counts_a_failure_against_its_learner(run):
    with pytest.warns(datascape.DatascapeWarning, match="where NB failed"):
        metadata = datascape.isa(run).metadata.set_index("instances")
    assert len(metadata) == 20 + 12
    assert metadata.at["00001", "algo_NB"] == Run(run).scores.means("accuracy").loc["00001"].min()
    folds = pd.read_parquet(run / "scores.parquet").query("dataset == '00007' and learner == 'C4.5'")
    assert metadata.at["00007", "algo_C4_5"] == pytest.approx(
        folds.query("protocol == 'kfold'").accuracy.mean()
    )


@pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
def test_the_tools_take_a_runs_folds_learners_and_map_and_say_that_it_is_small(run, tmp_path, capsys):
    stored = Run(run)
    assessment = datascape.assess("NB", name="mine", run=run, progress=False)
    assert list(assessment.scores.columns[1:]) == stored.learners_on("S1")
    name = assessment.scores.index[0]
    folds = evaluate(
        [stored.dataset(name)],
        [LearnerSpec.from_config("NB")],
        Protocol(folds=3, by_name=True),
        ["accuracy"],
        7,
    )
    assert assessment.scores.at[name, "mine"] == pytest.approx(folds["accuracy"].mean())
    assert "too small to test rules" in " ".join(str(assessment).split())

    datascape.write(dataset := stored.dataset(name), file := tmp_path / "own.csv")
    audit = datascape.audit([file], run=run)
    measured = datascape.measure(dataset.X, dataset.y, preset="thesis", C=1)
    assert audit.datasets["L1"].item() == pytest.approx(measured["L1"])
    assert audit.coverage["uci_problems"] == 12 and "12 clinic problems" in " ".join(str(audit).split())
    assert audit.fillers(1)[0].name in stored.ids and audit.regions["cells"].sum() == len(stored.map.cells)


def test_an_unfinished_run_is_named(run, tmp_path):
    shutil.copytree(run, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("scores.*"))
    with pytest.raises(DatascapeError, match="has no scores.parquet"):
        datascape.isa(tmp_path)


def test_the_package_is_small_and_complete():
    reference = packaged_run()
    assert sum(file.stat().st_size for file in FOLDER.rglob("*.*")) < 2_000_000
    assert not any("pima" in file.name for file in FOLDER.rglob("*"))
    assert set(reference.problems["collection"]) == {"S1", "S2", "S3", "S4", "UCI"}
    known = reference.collection("S1", "UCI").index
    assert reference.score_table(known, THESIS_LEARNERS, "accuracy").notna().all(axis=None)
    assert set(reference.problems.loc[["pim", "tao"], "family"]) <= set(reference.collection("S1")["family"])


def test_packaged_sets_have_their_stored_measures_and_places():
    reference = packaged_run()
    sets = reference.collection("S1", "S2", "S3", "S4")
    pd.testing.assert_frame_equal(reference.map.place(sets), sets[["pc1", "pc2", "cell"]])
    for name, stored in sets.sort_values("rows").groupby("family").head(1).iterrows():
        dataset = reference.dataset(name)
        measured = datascape.measure(dataset.X, dataset.y, preset="thesis", **reference.config["measures"])
        np.testing.assert_allclose(
            measured, stored[list(THESIS_MEASURES)].astype(float), rtol=1e-6, atol=1e-9
        )


def test_a_far_problem_is_off_the_map_and_an_undefined_measure_is_passed_over():
    reference = packaged_run()
    problem = reference.collection("S1").head(1)
    assert reference.map.place(problem.assign(T2=1e30))["cell"].item() == OFF_MAP
    assert reference.map.place(problem.assign(N2=np.nan)).notna().all(axis=None)
    assert reference.map.distances(problem.assign(N2=np.nan), problem).iloc[0, 0] == 0


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("provenance.json", b'{"format_version": 99}', "format version 99 is unknown"),
        ("map/map.json", b"{", "damaged"),
        ("scores.parquet", b"PAR1", "scores.parquet"),
    ],
)
def test_damaged_tables_are_refused(tmp_path, name, content, cause):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DatascapeError, match=cause):
        datascape.isa(tmp_path)


def test_another_seed_never_stands_in(tmp_path):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    datascape.write(build_seed("pima", {"label_noise": 0.01}), tmp_path / "data/seeds/pima.parquet")
    with pytest.raises(DatascapeError, match="is not the seed"):
        Run(tmp_path).seed("pima")
