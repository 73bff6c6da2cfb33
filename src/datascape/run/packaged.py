"""The run that the package carries: the thesis run, cut down to what the tools read."""

from functools import cache
from pathlib import Path

import pandas as pd

from datascape._utils.files import write_text
from datascape.datasets.seeds import SHAPES
from datascape.generation.plan import seed_kind
from datascape.generation.sampling.projection import AXES
from datascape.io.stored import save_dataset
from datascape.io.tables import save_table
from datascape.measures.registry import THESIS_MEASURES
from datascape.run.folder import FURTHER, Run

FOLDER = Path(__file__).with_name("reference_tables")


@cache
def packaged_run() -> Run:
    return Run(FOLDER)


def chosen_run(run: str | Path | Run | None) -> Run:
    """What a tool's argument `run` stands for."""
    return packaged_run() if run is None else run if isinstance(run, Run) else Run(run)


def package(run: Run, folder: Path) -> None:
    """Write a run that has only S1-S4 and the real problems, with their folds averaged."""
    kept = run.problems.index[run.problems["collection"] != FURTHER]
    for name in ("provenance.json", "collections.csv", "measures/uci.csv", "competence/favoured.csv"):
        if (run.folder / name).is_file():
            write_text((run.folder / name).read_text(encoding="utf-8"), folder / name)
    landscape = run.landscape[["id", "seed", "rows", *THESIS_MEASURES, *AXES, "cell"]]
    averaged = (run.scores.averaged(name).set_index(["dataset", "learner"])[name] for name in run.metrics)
    means = pd.concat(averaged, axis=1).sort_index().reset_index()
    for name, table in (("landscape", landscape), ("masks", run.masks.reset_index()), ("scores", means)):
        save_table(table[table.iloc[:, 0].isin(kept)], folder / f"{name}.parquet")
    run.map.save(folder / "map")
    # Only a synthetic seed's rows are ours to hand out. Drawing them again would not do: numpy may change
    # its streams, and sines differ between machines.
    for name in run.masks["seed"].unique():
        if seed_kind(name, run.config["seeds"][name]) in SHAPES:
            save_dataset(run.seed(name), folder / "data" / "seeds" / f"{name}.parquet")
