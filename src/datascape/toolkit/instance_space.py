"""`datascape.isa`: the scored problems as the metadata.csv of Instance Space Analysis."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from datascape._utils.checks import name_list
from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape._utils.messages import listing, warn
from datascape.evaluation.metrics import direction
from datascape.generation.sampling.projection import AXES
from datascape.io.spreadsheet import csv_table
from datascape.measures.registry import THESIS_MEASURES
from datascape.reports.blocks import Paragraph, Picture, Section, Table
from datascape.reports.report import Report
from datascape.reports.text import counted
from datascape.run.folder import REAL, Run
from datascape.run.packaged import chosen_run
from datascape.toolkit.common import saved

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class InstanceSpace(Report):
    """`metadata` has the columns instances, source, feature_* and algo_*, and no missing value.

    `places` (source, pc1 and pc2 of each row) and `grid` say where the instances lie on our map.
    """

    metadata: pd.DataFrame
    metric: str
    places: pd.DataFrame
    grid: pd.DataFrame

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        check_output(Path(path), overwrite)
        write_text(csv_table(self.metadata), path)

    def plot(self, path: str | Path | None = None) -> "Figure":
        """The instances on the map by source, saved if a path is given."""
        from datascape.plots.placement import source_map

        return saved(source_map(self.grid, self.places), path)

    def sections(self) -> list[Section]:
        sources = self.metadata["source"].value_counts(sort=False)
        features, algorithms = (list(self.metadata.filter(regex=f"^{kind}_")) for kind in ("feature", "algo"))
        is_loss = direction(self.metric) < 0
        values = {"instances": len(self.metadata), "sources": sources, "features": features}
        values |= {"algorithms": algorithms, "metric": self.metric, "lower_is_better": is_loss}
        said = Paragraph(
            counted(len(self.metadata), "instance"),
            f"({', '.join(f'{name} {count:,}' for name, count in sources.items())}),",
            f"with {len(features)} features and the {self.metric} of {', '.join(algorithms)}.",
            f"Set perf.MaxPerf={'false, as lower' if is_loss else 'true, as higher'} is better.",
            "Set perf.AbsPerf=false, so that good means near the best on each instance.",
        )
        columns = {name: (name, "") for name in ("instances", "source")}
        columns |= {name: (name, ".3f") for name in ("feature_N1", *algorithms[:3])}
        start = Table(self.metadata.head(3), columns, caption="The first rows, in part.")
        picture = Picture("instances", self.plot, "The instances by source.")
        return [Section("", said, start, picture, values=values)]


def check_output(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise DatascapeError(f"{path} exists; choose another name, or ask to overwrite it (--overwrite)")


def isa(
    run: str | Path | Run | None = None,
    *,
    metric: str = "accuracy",
    learners: str | Iterable[str] | None = None,
    collections: str | Iterable[str] | None = None,
) -> InstanceSpace:
    """The measures and scores of a run's folder, or by default of the packaged thesis run.

    `collections` picks among S1 to S4 and UCI. `learners` defaults to those scored on all the chosen
    collections. A failed fit takes the worst score on its problem. A problem that lacks a measure, or on
    which a learner was not run, is left out with a warning.
    """
    run = chosen_run(run)
    present = list(run.problems["collection"].unique())
    chosen = present if collections is None else name_list(collections)
    if unknown := [name for name in chosen if name not in present]:
        raise DatascapeError(f"there is no collection {unknown[0]!r}; choose from {', '.join(present)}")
    problems = run.collection(*chosen)
    scores = run.score_table(problems.index, None if learners is None else name_list(learners), metric)
    if learners is None:
        scores = scores.loc[:, scores.notna().groupby(problems["collection"]).any().all()]
    filled = scores.fillna(run.scores.filled(metric))
    if len(failed := scores.columns[(scores.isna() & filled.notna()).any()]):
        warn(f"where {listing(failed)} failed, the score is the worst that any learner has there")

    features = problems[list(THESIS_MEASURES)].add_prefix("feature_")
    table = features.join(filled.set_axis(_algorithm_columns(scores.columns), axis=1))
    whole = table.abs().lt(float("inf")).all(axis=1)
    if scores.columns.empty or not whole.any():
        raise DatascapeError(
            "these collections and learners have no scores in common; choose fewer of either"
        )
    if not whole.all():
        lacking = problems.loc[~whole, "collection"].value_counts(sort=False)
        where = listing(f"{count} of {name}" for name, count in lacking.items())
        warn(f"left out, as they lack a score or a measure: {where}")
    sources = problems["family"].mask(problems["collection"] == REAL, REAL)
    table.insert(0, "source", sources)
    places = problems.loc[whole, AXES].assign(source=sources)
    return InstanceSpace(table[whole].reset_index(names="instances"), metric, places, run.map.grid)


def _algorithm_columns(learners: Iterable[str]) -> list[str]:
    """Names that MATLAB takes as they are: C4.5 becomes algo_C4_5."""
    columns: list[str] = []
    for learner in learners:
        column = "algo_" + re.sub(r"\W+", "_", learner, flags=re.ASCII)
        while column in columns:
            column += "_"
        columns.append(column)
    return columns
