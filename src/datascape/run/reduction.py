"""From a run's folder to a `Reference`."""

import json
import warnings
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError, DatascapeWarning
from datascape.evaluation.merging import SCORE_KEYS
from datascape.evaluation.metrics import METRICS
from datascape.generation.store import open_run, seed_checksum
from datascape.io.dataset import Dataset
from datascape.io.tables import load_table, load_tables
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.reference import AXES, REAL, Reference
from datascape.sampling.projection import LATTICE, Projection, grid_rows
from datascape.stats.folds import mean_scores

# The collection of sets that a run scored besides S1-S4.
FURTHER = "further"
_NEEDED = ("provenance.json", "landscape.parquet", "collections.csv", "scores.parquet", "measures/uci.csv")


def reduce_run(folder: str | Path) -> Reference:
    """The scored problems of a run. The pool's scores on S1 are taken too, if it has them."""
    run = open_run(folder)
    folder = run.folder
    if missing := [name for name in _NEEDED if not (folder / name).is_file()]:
        raise DatascapeError(f"{folder} has no {missing[0]}; let the workflow finish first")
    landscape = load_table(folder / "landscape.parquet")
    seeds = {name: run.seed(name) for name in landscape["seed"].unique()}
    scores = _mean_scores(folder)
    real = load_table(folder / "measures" / "uci.csv").set_index("dataset")
    generated = _generated(folder, landscape, scores, seeds)
    reference = Reference(_about(folder, landscape, seeds), generated, scores, _spots(landscape), seeds)
    real = real.join(reference.place(real)).assign(collection=REAL)
    return replace(reference, problems=pd.concat([generated, real]).rename_axis("dataset"))


def _mean_scores(folder: Path) -> pd.DataFrame:
    files = [folder / name for name in ("scores.parquet", "pool.parquet")]
    scores = load_tables(file for file in files if file.is_file()).drop_duplicates(SCORE_KEYS)
    keys = ["dataset", "learner"]
    # The run has already said on which folds a metric such as AUC is undefined.
    with warnings.catch_warnings(action="ignore", category=DatascapeWarning):
        means = [mean_scores(scores, name).set_index(keys)[name] for name in METRICS if name in scores]
    return pd.concat(means, axis=1).sort_index().reset_index()


def _generated(
    folder: Path, landscape: pd.DataFrame, scores: pd.DataFrame, seeds: dict[str, Dataset]
) -> pd.DataFrame:
    collections = load_table(folder / "collections.csv").set_index("id")["collection"]
    sets = landscape[landscape["id"].isin(scores["dataset"])].set_index("id")
    sets = sets.assign(
        collection=collections.reindex(sets.index).fillna(FURTHER),
        family=sets["seed"],
        attributes=[seeds[name].X.shape[1] for name in sets["seed"]],
    )
    masks = load_table(folder / "masks.parquet").set_index("id")[["mask", "labels"]]
    columns = ["collection", "family", "rows", "attributes", *THESIS_MEASURES, *AXES, "cell"]
    return sets[columns].join(masks).sort_values(["collection", "id"])


def _spots(landscape: pd.DataFrame) -> pd.DataFrame:
    """Sets closer than the width of a dot become one row."""
    step = (landscape[AXES].max() - landscape[AXES].min()).replace(0, 1) / LATTICE
    snapped = ((landscape[AXES] / step).round() * step).assign(cell=landscape["cell"])
    return snapped.groupby(["cell", *AXES]).size().reset_index(name="sets")


def _about(folder: Path, landscape: pd.DataFrame, seeds: dict[str, Dataset]) -> dict[str, Any]:
    config = json.loads((folder / "provenance.json").read_bytes())["config"]
    grid, components = (load_table(folder / "projection" / f"{name}.csv") for name in ("grid", "components"))
    kinds = {"map": grid["projection"].iloc[0], "distance": "standardised"}
    return {
        "run": config["name"],
        "seed": config["seed"],
        "protocol": config["evaluation"]["protocol"],
        "forest_trees": config["evaluation"].get("forest_trees"),
        "learners": config["learners"],
        "measures": config["measures"],
        "seeds": {
            name: {"settings": config["seeds"][name], "checksum": seed_checksum(seed)}
            for name, seed in seeds.items()
        },
        "projections": {role: _plain(Projection.fit(landscape, kind)) for role, kind in kinds.items()},
        "extent": landscape[AXES].agg(["min", "max"]).to_numpy().tolist(),
        "grid": grid_rows(grid, components).drop(columns="panel").to_dict("list"),
    }


def _plain(projection: Projection) -> dict[str, Any]:
    return {key: np.asarray(value).tolist() for key, value in asdict(projection).items()}
