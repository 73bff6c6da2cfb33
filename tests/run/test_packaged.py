import json
import shutil
import zipfile
from dataclasses import replace
from importlib import resources

import numpy as np
import pandas as pd
import pytest
from made_up_run import made_up_run

import datascape
from datascape import DatascapeError
from datascape.data.seeds import build_seed
from datascape.generation.store import open_run, seed_checksum
from datascape.io.tables import save_table
from datascape.learners.registry import THESIS_LEARNERS
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.packaged import load_reference, packaged_reference, save_reference
from datascape.run.reduction import reduce_run
from datascape.run.reference import OFF_MAP
from datascape.sampling.projection import project

TABLES = resources.files("datascape.run") / "reference_tables"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A run's folder with made-up measures and scores over real seeds."""
    folder, tables, rng = tmp_path_factory.mktemp("run"), made_up_run(size=5), np.random.default_rng(0)
    settings = {"pima": {"label_noise": 0.1}, "wave": {"rows": 90}}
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
    config["evaluation"] = {"protocol": {"name": "kfold", "folds": 3}}
    (folder / "provenance.json").write_text(json.dumps({"format_version": 1, "config": config}))
    return folder


def test_saved_tables_rebuild_a_runs_sets_without_holding_pima(run, tmp_path):
    save_reference(reduce_run(run), tmp_path)
    assert [path.name for path in tmp_path.glob("seed-*")] == ["seed-wave.parquet"]
    reference, stored = load_reference(tmp_path), open_run(run)
    assert (reference.protocol.folds, reference.about["measures"], reference.bins) == (3, {"C": 1}, 4)
    sets = reference.collection("S1", "S2", "S3", "S4")
    assert len(sets) == 20 and reference.landscape["sets"].sum() == 240
    assert reference.place(sets)["cell"].equals(sets["cell"])
    for name in sets.index:
        assert seed_checksum(reference.dataset(name)) == seed_checksum(stored.dataset(name))


def test_isa_of_a_run_averages_its_folds_and_names_what_it_leaves_out(run):
    with pytest.warns(datascape.DatascapeWarning, match="left out.*1 of S1"):
        metadata = datascape.isa(run).metadata.set_index("instances")
    assert len(metadata) == 19 + 12 and "00001" not in metadata.index
    folds = pd.read_parquet(run / "scores.parquet").query("dataset == '00007' and learner == 'C4.5'")
    assert metadata.at["00007", "algo_C4_5"] == pytest.approx(
        folds.query("protocol == 'kfold'").accuracy.mean()
    )


def test_an_unfinished_run_is_named(run, tmp_path):
    shutil.copytree(run, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("scores.*"))
    with pytest.raises(DatascapeError, match="has no scores.parquet"):
        reduce_run(tmp_path)


def test_the_package_is_small_and_complete():
    reference = packaged_reference()
    assert sum(len(file.read_bytes()) for file in TABLES.iterdir()) < 2_000_000
    assert not any("pima" in file.name for file in TABLES.iterdir())
    assert set(reference.problems["collection"]) == {"S1", "S2", "S3", "S4", "UCI"}
    known = reference.collection("S1", "UCI").index
    assert reference.score_table(known, THESIS_LEARNERS, "accuracy").notna().all(axis=None)
    assert set(reference.problems.loc[["pim", "tao"], "family"]) <= set(reference.collection("S1")["family"])


def test_packaged_sets_have_their_stored_measures_and_places():
    reference = packaged_reference()
    sets = reference.collection("S1", "S2", "S3", "S4")
    pd.testing.assert_frame_equal(reference.place(sets), sets[["pc1", "pc2", "cell"]])
    for name, stored in sets.sort_values("rows").groupby("family").head(1).iterrows():
        dataset = reference.dataset(name)
        measured = datascape.measure(dataset.X, dataset.y, **reference.about["measures"])
        np.testing.assert_allclose(
            measured, stored[list(THESIS_MEASURES)].astype(float), rtol=1e-6, atol=1e-9
        )


def test_a_far_problem_is_off_the_map_and_an_undefined_measure_is_passed_over():
    reference = packaged_reference()
    problem = reference.collection("S1").head(1)
    assert reference.place(problem.assign(T2=1e30))["cell"].item() == OFF_MAP
    assert reference.place(problem.assign(N2=np.nan)).notna().all(axis=None)
    assert reference.distances(problem.assign(N2=np.nan), problem).iloc[0, 0] == 0


def test_the_tables_load_from_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "a wheel.zip", "w") as archive:
        for file in TABLES.iterdir():
            archive.writestr(f"tables/{file.name}", file.read_bytes())
    loaded = load_reference(zipfile.Path(tmp_path / "a wheel.zip", "tables/"))
    assert loaded.scores.equals(packaged_reference().scores)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("about.json", b'{"format_version": 99}', "format version 99 is unknown"),
        ("about.json", b"{", "damaged"),
        ("scores.parquet", b"PAR1", "scores.parquet"),
    ],
)
def test_damaged_tables_are_refused(tmp_path, name, content, cause):
    for file in TABLES.iterdir():
        (tmp_path / file.name).write_bytes(content if file.name == name else file.read_bytes())
    with pytest.raises(DatascapeError, match=cause):
        load_reference(tmp_path)


def test_another_seed_never_stands_in():
    reference = replace(packaged_reference(), seeds={})
    with pytest.raises(DatascapeError, match="not the one"):
        reference.add_seed("pima", build_seed("pima", {"label_noise": 0.01}))
