import shutil
from itertools import chain, combinations

import numpy as np
import pandas as pd
import pytest
from figure_checks import exhibits_in
from made_up_run import as_fits

from datascape.datasets.seeds import build_seed
from datascape.generation.store import seed_checksum
from datascape.io.reading import read
from datascape.io.tables import load_table, save_table
from datascape.io.writing import write
from datascape.run.folder import Run
from datascape.thesis.drawing import draw, typeset
from datascape.thesis.favoured import likeness_tree
from datascape.thesis.scatters import scatter_table, unpacked
from datascape.thesis.storage import load, store
from datascape.thesis.tabulating import tabulate


def pool_of(accuracies, ids):
    wide = pd.DataFrame(accuracies, index=pd.Index(ids, name="dataset"))
    return as_fits(
        wide.reset_index().melt("dataset", var_name="learner", value_name="accuracy").assign(protocol="kfold")
    )


def test_the_likest_learners_join_first():
    accuracies = {"A": [0.9, 0.5], "B": [0.6, 0.8], "C": [0.8, 0.5], "D": [np.nan, np.nan]}
    tree = likeness_tree(pool_of(accuracies, ["a", "b"]), pd.DataFrame({"learner": list(accuracies)}))
    assert tree["learner"].dropna().tolist() == ["A", "B", "C"]
    assert set(tree.loc[3, ["left", "right"]]) == {0, 2}
    assert tree["distance"].dropna().tolist() == pytest.approx([0.05, 0.275])


def test_pima_is_drawn_but_never_stored(tmp_path):
    path = tmp_path / "data" / "seeds" / "ours.parquet"
    write(build_seed("ours", {"kind": "pima", "label_noise": 0.2, "added_attributes": 1}), path)
    seed = read(path)
    mask = np.arange(len(seed)) % 3 == 0
    entry = {"id": "a", "seed": "ours", "mask": np.packbits(mask).tobytes(), "labels": None}
    sets = pd.DataFrame([entry | {"seed_checksum": seed_checksum(seed)}])
    save_table(sets, tmp_path / "masks.parquet")
    table = scatter_table(Run(tmp_path), sets.assign(learner="NB", status="confirmed"), {"ours": "pima"})
    assert len(table) == 1
    assert table[["x", "y", "class"]].isna().all(axis=None)
    store({"fig-7-9": table}, [tmp_path / "fig-7-9.csv"])
    shutil.rmtree(tmp_path / "data")
    points = unpacked(load(tmp_path / "fig-7-9.csv"))
    glucose = seed.X["Plas"]
    assert points["x"].to_numpy() == pytest.approx(glucose[mask].to_numpy() / glucose.max(), abs=1e-3)
    assert points["class"].tolist() == seed.y.cat.codes[mask].tolist()


def test_every_verdict_is_drawn_and_typeset(run, tmp_path):
    ids = ["00000", "00001", "00002"]
    favoured = pd.DataFrame(
        {
            "learner": ["A", "B_2", "C", "D"],
            "id": ["00001", "00000", "00001", None],
            "accuracy": [0.9, 0.8, 0.7, None],
            "lead": [0.1, 0.05, -0.2, None],
            "fresh_lead": [0.02, -0.01, None, None],
            "confirmed": [True, False, False, False],
        }
    )
    pool = pool_of({"A": [0.7, 0.9, 0.5], "B_2": [0.8, 0.8, 0.5], "C": [0.5, 0.7, 0.2]}, ids)
    landscape = load_table(run / "landscape.parquet")
    sources = {name: load_table(run / "projection" / f"{name}.csv") for name in ("grid", "components")}
    sources |= {"masks_file": run / "masks.parquet", "seed_kinds": {"plain": "wave", "mixed": "file"}}
    tables = tabulate(
        chain(*exhibits_in("favoured")), favoured=favoured, pool=pool, landscape=landscape, **sources
    )
    store(tables, [tmp_path / f"{name}.csv" for name in tables])

    typeset(tmp_path / "table-7-3.csv", tmp_path / "table.tex")
    latex = (tmp_path / "table.tex").read_text()
    assert r"B\_2 & 00000 & 200 & 80.00 & +5.00 & $-$1.00 & not confirmed" in latex
    assert "$-$20.00 & -- & leads nowhere" in latex
    assert "D & -- & -- & -- & -- & -- & no score" in latex

    n1 = tables["fig-7-8"].query("learner == 'A' and measure == 'N1'").iloc[0]
    assert n1["percentile"] == pytest.approx(
        100 * ((landscape["N1"][:3] < landscape["N1"][1]).sum() + 0.5) / 3, 0.01
    )
    tree, grid, scatters, places = (draw(tmp_path / f"fig-7-{number}.csv") for number in (7, 8, 9, 10))
    assert {label.get_text() for label in tree.axes[0].get_yticklabels()} == {"A", "B_2", "C"}
    assert [label.get_text()[:4] for label in grid.axes[0].get_yticklabels()] == ["A (m", "B_2†", "C‡ ("]
    assert sum(len(line.get_xdata()) for line in scatters.axes[0].lines) == Run(run).mask("00001").sum()
    labels = places.axes[0].texts
    assert {label.get_text() for label in labels} == {"A\nC", "B_2"}
    assert not any(a.get_window_extent().overlaps(b.get_window_extent()) for a, b in combinations(labels, 2))
