"""Publishing a run, and the published one in results/reference."""

import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from workflow_runs import ROOT, new_project, planned, snakemake

import datascape
from datascape.datasets.retrieval import packaged_pima
from datascape.io.tables import load_table
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.folder import Run
from datascape.thesis import publishing
from datascape.thesis.drawing import FIGURES, draw, typeset
from datascape.thesis.exhibits import EXHIBITS

REFERENCE = ROOT / "results/reference"
TABLES = [name for name in EXHIBITS if name not in FIGURES]


@pytest.fixture
def clone(tmp_path):
    (new_project(tmp_path) / "results").mkdir()
    (tmp_path / "results/reference").symlink_to(REFERENCE)
    return tmp_path


def test_a_published_run_keeps_its_collections_without_pima(run, tmp_path):
    publishing.publish(run, sorted(run.glob("figures/fig-7-1.*")), ["yinyang"], tmp_path)
    assert {path.name for path in tmp_path.glob("figures/*")} == {"fig-7-1.csv", "fig-7-1.png"}
    assert [path.name for path in tmp_path.glob("data/*/*")] == ["yinyang.parquet"]
    whole, published = Run(run), Run(tmp_path)
    assert set(published.ids) == set(load_table(run / "collections.csv")["id"])
    for name in published.ids:
        pd.testing.assert_frame_equal(published.dataset(name).X, whole.dataset(name).X)
    small, full = (load_table(folder / "landscape.parquet") for folder in (tmp_path, run))
    assert small["N1"].dtype == np.float32
    pd.testing.assert_frame_equal(small, full, check_dtype=False, rtol=1e-6)
    before, after = (
        np.asarray(Image.open(folder / "figures/fig-7-1.png").convert("RGB"), int)
        for folder in (run, tmp_path)
    )
    assert np.abs(before - after).mean() < 1

    (tmp_path / "data/seeds/yinyang.parquet").unlink()
    with pytest.raises(datascape.DatascapeError, match="yinyang.parquet, which is missing"):
        Run(tmp_path).dataset(
            next(name for name in full.query("seed == 'yinyang'")["id"] if name in published.ids)
        )


def test_the_reference_is_small_and_complete():
    assert sum(file.stat().st_size for file in REFERENCE.rglob("*") if file.is_file()) <= 20_000_000
    for pattern, names in (("figures/*.png", FIGURES), ("figures/*.csv", FIGURES), ("tables/*.csv", TABLES)):
        assert {file.stem for file in REFERENCE.glob(pattern)} == set(names)
    gallery = (ROOT / "docs/reproduce/figures.md").read_text()
    assert [name for name in EXHIBITS if f"/{name}." not in gallery] == []
    config = json.loads((REFERENCE / "provenance.json").read_text())["config"]
    assert len(load_table(REFERENCE / "landscape.parquet")) == config["generation"]["size"] == 80_000


def test_the_reference_holds_no_row_of_pima():
    assert not list(REFERENCE.glob("data/uci")) + list(REFERENCE.rglob("*pima*"))
    # Its pedigree values are all but unique, so a table with its rows would hold many of them.
    pedigrees = packaged_pima().X.iloc[:, 6].to_numpy()
    for file in REFERENCE.rglob("*.csv"):
        for name, column in load_table(file).select_dtypes("float").items():
            values = column.dropna().unique()
            assert len(values) < 50 or np.isin(values, pedigrees).mean() < 0.9, (file, name)


def test_the_references_sets_measure_as_its_landscape_says():
    run, landscape = Run(REFERENCE), load_table(REFERENCE / "landscape.parquet").set_index("id")
    assert len(run.ids) == 1200
    for name in run.ids[::40]:
        dataset = run.dataset(name)
        stored = landscape.loc[name, list(THESIS_MEASURES)].to_numpy(float)
        measured = datascape.measure(dataset.X, dataset.y, preset="thesis")
        assert measured.to_numpy() == pytest.approx(stored, rel=1e-6, abs=1e-7)


def test_the_package_carries_the_same_run():
    published, packaged = datascape.isa(REFERENCE).metadata, datascape.isa().metadata
    pd.testing.assert_frame_equal(published, packaged, rtol=1e-6)


def test_every_stored_table_still_draws(tmp_path):
    assert [name for name in FIGURES if not draw(REFERENCE / f"figures/{name}.csv").axes] == []
    for name in TABLES:
        typeset(REFERENCE / f"tables/{name}.csv", tmp_path / "table.tex")
        assert r"\midrule" in (tmp_path / "table.tex").read_text()


def test_redrawing_needs_no_other_rule_and_one_figure_can_be_named(clone):
    assert planned(clone, "redraw") == {"redraw": 1}
    snakemake(clone, "results/redrawn/figures/fig-7-9.pdf")
    assert [path.name for path in clone.glob("results/redrawn/figures/*")] == ["fig-7-9.pdf"]


def test_a_restyled_figure_keeps_its_look_and_its_picture_follows(clone):
    (clone / "mine.py").write_text("def widen(figure):\n    figure.set_size_inches(9, 3)\n")
    picture = clone / "results/redrawn/figures/fig-2-3.png"
    picture.parent.mkdir(parents=True)
    picture.touch()
    snakemake(clone, "results/redrawn/figures/fig-2-3.pdf", "--config", "figures={edit: 'mine.py:widen'}")
    assert Image.open(picture).size == (2700, 900)
    assert planned(clone, "results/redrawn/figures/fig-2-3.pdf") == {}


def test_a_figure_named_by_its_file_is_drawn_alone(project):
    assert planned(project, "results/test/figures/fig-7-4.eps") == {"draw_one_of_scores": 1}
    assert planned(project, "results/test/figures/fig-7-4.pdf") == {}
    both = planned(project, "figures", "results/test/figures/fig-7-4.pdf", "--forceall")
    assert both["draw_scores"] == 1 and "draw_one_of_scores" not in both
    assert 'src="figures/fig-7-4.png"' in (project / "results/test/index.html").read_text()


def test_no_run_may_write_over_the_reference(clone):
    with pytest.raises(AssertionError, match="results/reference is kept"):
        snakemake(clone, "--config", "name=reference")
