"""What the tools share: placing a user's problem, naming failed fits, and saving a figure."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from datascape._utils.messages import listing
from datascape.evaluation.scores import Scores
from datascape.io.dataset import Dataset
from datascape.io.source import naming
from datascape.reports.blocks import Section
from datascape.reports.text import counted
from datascape.run.folder import Run

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def locate(dataset: Dataset, run: Run) -> pd.DataFrame:
    """A row under its name: size, balance, the measures as the run took them, and the place on its map."""
    from datascape.measures.collection import measure_collection

    with naming(dataset.name):
        table = measure_collection([dataset], **run.config["measures"]).set_index("dataset")
    sizes = dataset.y.value_counts().loc[lambda sizes: sizes > 0]
    table.insert(2, "classes", len(sizes))
    table.insert(3, "minority", sizes.min() / len(dataset))
    table.insert(4, "imbalance", sizes.max() / sizes.min())
    return table.join(run.map.place(table))


def knows_only_two_classes(run: Run) -> bool:
    """A user's own seeds and collections may have more."""
    thesis_like = run.config["data"]["collection"] in ("packaged", "dcol")
    return thesis_like and not any("file" in seed for seed in run.config["seeds"].values())


def failure_section(scores: Scores) -> Section:
    failures = scores.failures
    said = [
        f"{learner} failed in {counted(len(fits), 'fit')}, on {listing(fits['dataset'].unique(), 5)}; "
        f"first with: {_abridged(fits['error'].iloc[0])}"
        for learner, fits in failures.groupby("learner", sort=False)
    ]
    return Section("Failed fits", *said, values={"failures": failures})


def _abridged(error: str) -> str:
    """A grid search quotes a whole traceback, whose end names the cause."""
    return error if len(error) <= 250 else f"{error[:100]} ... {error[-140:]}"


def saved(figure: "Figure", path: str | Path | None) -> "Figure":
    from datascape.plots.style import save

    if path is not None:
        save(figure, path)
    return figure
