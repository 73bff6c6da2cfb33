"""A run's folder with a small contest: a seed of numbers, and one with categories, gaps and three classes."""

import json

import numpy as np
import pandas as pd
from made_up_run import made_up_run

from datascape.evaluation.protocols import Protocol
from datascape.generation.store import seed_checksum
from datascape.io.dataset import as_dataset
from datascape.io.reading import read
from datascape.io.tables import save_table
from datascape.io.writing import write
from datascape.learners.registry import BUILT_IN
from datascape.run.folder import Run
from datascape.thesis.scoring import score_collections

SEED, SIZE, ROWS = 7, 3, 90


def made_up_contest(folder):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(50, 9, (ROWS, 2)), columns=["height", "weight"])
    mixed = X.assign(
        colour=rng.choice(["red", "green", None], ROWS), weight=X["weight"].mask(X.index % 9 == 0)
    )
    noisy = X["height"] + rng.normal(0, 5, ROWS)
    seeds = {
        "plain": as_dataset(X, np.where(noisy > 50, "tall", "short")),
        "mixed": as_dataset(mixed, pd.qcut(noisy, 3, labels=["short", "middling", "tall"])),
    }
    checksums = {}
    for name, seed in seeds.items():
        write(seed, path := folder / "data" / "seeds" / f"{name}.parquet")
        checksums[name] = seed_checksum(read(path))
    tables = made_up_run(sets=4 * SIZE, size=SIZE, seeds=tuple(seeds))
    masks = tables["landscape"][["id", "seed"]].assign(
        mask=[np.packbits(rng.random(ROWS) < 0.8).tobytes() for _ in range(4 * SIZE)],
        labels=None,
        seed_checksum=lambda table: table["seed"].map(checksums),
    )
    save_table(masks, folder / "masks.parquet")
    save_table(tables["landscape"].astype({"pc1": "float32", "pc2": "float32"}), folder / "landscape.parquet")
    save_table(tables["collections"], folder / "collections.csv")
    for name in ("grid", "components"):
        save_table(tables[name], folder / "projection" / f"{name}.csv")
    record = {"format_version": 1, "config": {"seed": SEED, "contest": {"time_limit": 120}}}
    (folder / "provenance.json").write_text(json.dumps(record))
    scoring = ([BUILT_IN["LDA"]], Protocol(folds=2), ["accuracy"], SEED)
    save_table(score_collections(Run(folder), tables["collections"], *scoring), folder / "scores.parquet")
    return folder
