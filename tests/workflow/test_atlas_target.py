import pandas as pd
from workflow_runs import new_project, snakemake

import datascape
from datascape.datasets.seeds import draw_seed


def test_the_target_fits_what_the_package_lacks_also_with_a_config_that_has_no_atlas(tmp_path):
    config = new_project(tmp_path) / "config/config.yaml"
    before, _, after = config.read_text().partition("\natlas:\n")
    config.write_text(before + "\n" + after.partition("\n\n")[2])
    (tmp_path / "config/test.yaml").write_text("name: test")
    datascape.write(draw_seed("wave", rows=40), tmp_path / "data/wave.csv")
    datascape.testbed(1, like=datascape.collection("core")["iris"], out=tmp_path / "bed")
    settings = "atlas={data: [bed, data], rivals: [CART, kNN], refit: false, jobs: 1}"
    snakemake(tmp_path, "atlas", "--config", settings)

    made = datascape.atlas(folder=tmp_path / "results/test/atlas/tables")
    direct = datascape.benchmark("kNN", [tmp_path / "bed", tmp_path / "data"], "CART", refit=True, jobs=0)
    pd.testing.assert_frame_equal(made.scores[list(direct.scores)], direct.scores)
    (store,) = (tmp_path / "results/test/atlas/fits").rglob("*.fits")
    assert len(store.read_text().splitlines()) == 20
